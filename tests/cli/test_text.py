"""The report that people read, and the concise one for editors."""
import fcntl
import json
import os
import pty
import re
import shutil
import struct
import subprocess
import termios
import unicodedata

from harness import RIGLINT, ROOT, SAMPLES, SHARED, CliTest, needs_device, needs_shared
from rigs import box, floating_ball, node, pulse, raised_arm, rig, skew_at_45, track


def heads(text):
    return re.findall(r"(?m)^(?:error|warning|note)\[.*", text)


def columns(line):
    return sum(2 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in line)


def chain(hips, thigh):
    """Two stretches along x, one under the other, so the foot at 45 degrees is under their product."""
    return rig([node("hips", position=[0, 5], shape=box()), node("thigh", "hips", shape=box()),
                node("foot", "thigh", rotation=45, shape=box())], pulse("hips", (hips, 1)), pulse("thigh", (thigh, 1)))


class Text(CliTest):
    def setUp(self):
        super().setUp()
        self.write("arm.json", raised_arm())

    def on_terminal(self, *args, width=0, **variables):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
        subprocess.run([RIGLINT, *args], cwd=self.dir, stdout=theirs, check=False,
                       env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables})
        os.close(theirs)
        with os.fdopen(ours, "rb", buffering=0) as screen:
            return screen.read(4096).decode()

    def test_a_finding_is_a_headline_and_a_fact_to_a_line(self):
        self.assertEqual(self.riglint("arm.json", status=1).stdout.splitlines()[:9], [
            "error[shear]: the scale of body skews arm by 36.9°",
            "         --> arm.json:41:5, move, frames 1-9",
            "        41 | {",
            '        42 | "target": "body",',
            "           |            ^^^^",
            "      worst: frame 5, at a scale of (2, 1)",
            "     effect: it moves the picture by 29.1% of its height",
            "        fix: riglint fix arm.json --in-place",
            '    by hand: set "inherit_scale" to "none" or "decompose" on arm'])

    def test_good_art_gets_one_line(self):
        self.write("good.json", rig([node("a", shape=box(offset=(0, 0.5)))], pulse("a", (2, 0.5))))
        self.assertEqual(self.riglint("good.json", status=0).stdout, "1 file, 1 clip, 11 frames: no findings.\n")

    def test_the_headlines_angle_is_the_whole_skew_whoever_shares_in_it(self):
        self.write("leg.json", chain(2, 1.5))
        found = {each["cause"]: each for each in self.findings("leg.json", "--select", "shear")}
        for cause, alone in (("hips", 2), ("thigh", 1.5)):
            self.assertTrue(found[cause]["headline"].endswith(f" foot by {skew_at_45(3):.1f}°"), found[cause])
            share, = (detail["text"] for detail in found[cause]["details"] if detail["kind"] == "share")
            self.assertTrue(share.startswith(f"{skew_at_45(alone):.1f}°"), share)

    def test_a_root_cause_is_one_entry_with_one_head(self):
        # The hips are worst in one, and the thigh in the other. In `nod` both are too slight to see.
        for document in (chain(2, 1.5), chain(1.2, 2)):
            document["clips"].append({**chain(1.03, 1.03)["clips"][0], "name": "nod"})
            self.write("leg.json", document)
            for engine in ("none", "unreal"):
                args = ["leg.json", "--select", "shear,engine-difference", "--engine", engine]
                head, = heads(self.riglint(*args, status=1).stdout)
                self.assertRegex(head, r"^error\[.* hips\b")
                self.assertEqual(heads(self.riglint(*args, "-v").stdout), [head])

    def test_causes_with_one_remedy_keep_their_heads_and_share_the_rest(self):
        nodes = [bone for i in range(5) for bone in (node(f"b{i}", scale=[2 + i, 1], shape=box()),
                                                     node(f"a{i}", f"b{i}", rotation=45, shape=box()))]
        self.write("many.json", rig(nodes))
        text, verbose = (self.riglint("many.json", *flags).stdout for flags in ([], ["-v"]))
        self.assertEqual((len(heads(text)), heads(text)), (5, heads(verbose)))
        self.assertEqual((text.count("effect:"), verbose.count("effect:")), (1, 5))

    def test_an_area_finding_draws_its_curve(self):
        self.write("grow.json", rig([node("a", shape=box())], track("a", "scale", (0, 1), (10, 1.2))))
        self.assertRegex(self.riglint("grow.json").stdout, "size ratio: ▁.*█ min 1, max 1.44")

    def test_a_pipe_gets_100_columns(self):
        self.write("wide.json", json.dumps(raised_arm(body="胴 体 " * 20 + "端"), ensure_ascii=False))
        self.write("ball.json", floating_ball())
        for args in (["."], [".", "-v", "--curves"], ["fix", ".", "--dry-run", "-v"], ["probe", "ball.json"],
                     ["diff", "arm.json", "wide.json"]):
            self.assertLessEqual(max(map(columns, self.riglint(*args).stdout.splitlines())), 100, args)

    @needs_device("pts/ptmx")
    def test_a_terminal_gets_its_own_width(self):
        words = self.riglint("arm.json").stdout.split()
        for width in (50, 64, 200):
            text = self.on_terminal("arm.json", width=width, NO_COLOR="1")
            self.assertLessEqual(max(map(columns, text.splitlines())), width)
            self.assertEqual(text.split(), words)
        self.write("ball.json", floating_ball())
        self.assertGreater(max(map(len, self.on_terminal("ball.json", width=200, NO_COLOR="1").splitlines())), 100)

    @needs_device("pts/ptmx")
    def test_colour_needs_a_terminal_and_honours_no_color(self):
        self.assertIn("\x1b[1;31merror", self.on_terminal("arm.json"))
        self.assertNotIn("\x1b", self.on_terminal("arm.json", NO_COLOR="1"))
        self.assertNotIn("\x1b", self.riglint("arm.json").stdout)
        self.assertIn("\x1b", self.riglint("arm.json", "--color", "always").stdout)

    def test_no_wrapped_line_starts_a_ci_command(self):
        for gap in (" ", " \u3000"):
            self.write("arm.json", raised_arm(body=f"x{gap}::error::y" * 30))
            for args in (["arm.json", "-v"], ["fix", "arm.json", "--dry-run", "-v"]):
                self.assertEqual([line for line in self.riglint(*args).stdout.splitlines()
                                  if line.strip().startswith("::")], [])

    def test_the_printed_command_repairs_the_finding(self):
        """With whatever name a shell would trip over, and the flags that brought the finding out."""
        programs = self.dir / "bin"
        programs.mkdir()
        (programs / "riglint").symlink_to(RIGLINT)
        creep, duck = ((SAMPLES / name).read_bytes() for name in ("ball_creeps.json", "engines/duck.json"))
        for name, content, flags in (("it's $HOME; `x`.json", creep, []), ("my ball.json", floating_ball(), []),
                                     ("-x.json", creep, []), ("duck.json", duck, ["--engine", "godot"])):
            self.write(name, content)
            args = [*flags, "--fail-on", "warning", "--", name]
            command, = re.findall(r"(?m)^ +fix: (riglint .*)", self.riglint(*args, status=1).stdout)
            subprocess.run(["sh", "-c", command], cwd=self.dir, capture_output=True, check=True,
                           env={**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"})
            self.riglint(*args, status=0)

    def test_a_long_line_is_shown_round_the_name(self):
        document = raised_arm()
        document["nodes"] = [node(f"spare{i}") for i in range(40)] + document["nodes"][::-1]
        self.write("arm.json", json.dumps(document))
        line, marks = self.riglint("arm.json", status=1).stdout.splitlines()[2:4]
        self.assertRegex(line, r"^ +1 \| ….*…$")
        self.assertEqual(line[marks.index("^") - 9:len(marks)], '"name": "body')

    def test_the_line_is_that_of_the_keys_or_else_of_the_node(self):
        self.write("still.json", rig([node("body", scale=[2, 1], shape=box()),
                                      node("arm", "body", rotation=45, shape=box())]))
        self.assertRegex(self.riglint("still.json").stdout, r'\d \| "name": "body"')
        spine = json.loads((ROOT / "tests/data/spine/stretchy_arm.json").read_text())
        spine["animations"] = {"flex": {"bones": {"arm": {"scale": [{}, {"time": 1, "x": 2}, {"time": 2}]}}}}
        lines = self.write("spine.json", spine).read_text().splitlines()
        line = lines.index('    "arm": {', lines.index(' "animations": {')) + 1
        self.assertIn(f'{line} | "arm": {{', self.riglint("spine.json").stdout)

    def test_the_totals_say_how_many_entries_the_findings_make(self):
        self.write("leg.json", chain(2, 1.5))
        self.assertIn(": 2 errors from 1 root cause.", self.riglint("leg.json", "--select", "shear").stdout)
        self.write("slight.json", rig([node("body", shape=box(1, 99)), node("arm", "body", rotation=45, shape=box())],
                                      pulse("body", (2, 1))))
        self.assertIn("no findings, 1 quiet note.", self.riglint("slight.json", "--select", "shear", "-v").stdout)

    def test_feet_that_one_stride_mends_are_one_entry(self):
        args = [SAMPLES / "motion/walk_slides.json", "--select", "foot-slide"]
        self.assertEqual((len(self.findings(*args)), len(heads(self.riglint(*args).stdout))), (2, 1))

    def test_a_merged_report_is_whole_without_its_files(self):
        self.riglint("arm.json", "--report", "json=run.json", status=1)
        (self.dir / "arm.json").unlink()
        self.assertEqual(self.riglint("merge", "run.json", status=1).stdout.splitlines()[1:3],
                         ["         --> arm.json:41, move, frames 1-9", "      worst: frame 5, at a scale of (2, 1)"])

    @needs_shared
    def test_a_real_character_fits_one_screen(self):
        dash = SHARED / "corpus/gltf/flutter-scene/dash.glb"
        self.assertLessEqual(len(self.riglint(dash, status=1).stdout.splitlines()), 24)
        # three.js gives 37.83 degrees at 30 fps.
        self.assertEqual(heads(self.riglint(dash, "--fps", 30).stdout),
                         ["error[shear]: the scale of Body skews Heel.L by 37.8°"])


class Concise(CliTest):
    def places(self, *args):
        """What an editor's pattern makes of each line."""
        return [(path, int(line), int(column), severity, rule) for path, line, column, severity, rule in re.findall(
            r"(?m)^(.+?):(\d+):(\d+): (\w+)\[([\w-]+)\] \S", self.riglint(*args, "--format", "concise").stdout)]

    def test_the_column_counts_characters_however_the_file_is_saved(self):
        line = "\t" + json.dumps({"description": "größer 胴", **raised_arm()}, ensure_ascii=False)
        for encoding, end in (("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")):
            self.write("arm.json", (end * 2 + line + end).encode(encoding))
            self.assertEqual(self.places("arm.json"), [("arm.json", 3, line.index("body") + 1, "error", "shear")])

    def test_a_scene_points_at_the_file_to_edit(self):
        shutil.copytree(SAMPLES / "unity", self.dir / "game")
        (path, line, column, *_), = self.places("game/Assets/creeps/Hero.prefab")
        self.assertEqual(path, "game/Assets/creeps/Breathe.anim")
        self.assertEqual((self.dir / path).read_text().splitlines()[line - 1][column - 1:], "- curve:")

    def test_binary_and_broken_files_fit_the_same_pattern(self):
        shutil.copy(SAMPLES / "glb/hero.glb", self.dir)
        self.write("torn.json", '{"riglint": 1,\n"nodes":\n[?')
        self.assertEqual(self.places("."),
                         [("hero.glb", 1, 1, "error", "shear"), ("torn.json", 3, 1, "error", "malformed")])

    def test_each_cause_of_a_chain_has_its_line(self):
        self.write("leg.json", chain(2, 1.5))
        self.assertEqual(len({line for _, line, *_ in self.places("leg.json", "--select", "shear")}), 2)
