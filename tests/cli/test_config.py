"""riglint.toml, and the `init` command that writes one."""
import re
import tomllib

from harness import CliTest, validate
from rigs import box, floating_ball, node, raised_arm, rig, track


class Config(CliTest):
    def configure(self, text, name="riglint.toml"):
        validate(tomllib.loads(text), "config")
        self.write(name, text)

    def severities(self, *args):
        return {file["path"]: [finding["severity"] for finding in file["findings"]]
                for file in self.report(*args)["files"]}

    def test_the_nearest_file_applies(self):
        for name in ("a.json", "sub/deep/b.json"):
            self.write(name, raised_arm())
        self.configure("checks.shear.error = 40")
        self.configure("[checks.shear]\nwarn = 40\nerror = 50", "sub/riglint.toml")
        self.assertEqual(self.severities("."), {"a.json": ["warning"], "sub/deep/b.json": []})
        self.assertEqual(self.severities("a.json", "--no-config"), {"a.json": ["error"]})
        self.assertEqual(self.severities("a.json", "--config", "sub/riglint.toml"), {"a.json": []})

    def test_settings_by_glob_and_exclusion(self):
        for name in ("hero.json", "props/rope.json", "wip/new.json"):
            self.write(name, raised_arm())
        self.configure('exclude = ["wip/**"]\n[[rig]]\nfiles = ["props/*"]\nchecks.shear.severity = "warning"')
        self.assertEqual(self.severities("."), {"hero.json": ["error"], "props/rope.json": ["warning"]})
        self.assertEqual(self.severities("wip/new.json"), {"wip/new.json": ["error"]})
        self.assertEqual(self.severities("wip/new.json", "--skip-non-rigs"), {})

    def test_flags_override_the_file(self):
        self.write("a.json", raised_arm())
        self.configure('fail_on = "never"')
        self.riglint("a.json", status=0)
        self.riglint("a.json", "--fail-on", "error", status=1)
        self.configure('ignore = ["shear"]')
        self.riglint("a.json", status=0)
        self.riglint("a.json", "--select", "shear", status=1)
        self.riglint("a.json", "--extend-select", "shear", status=1)

    def test_a_contact_by_point_or_offset(self):
        self.write("ball.json", floating_ball())
        for place in ("point = [0, 0, 0]", "offset = [0, -0.5]"):
            self.configure(f'[[contact]]\nnode = "ball"\n{place}')
            (finding,) = self.findings("ball.json")
            self.assertEqual((finding["kind"], finding["severity"], finding["value"]), ("floor", "error", 0.2))

    def test_a_loop_that_names_no_clip_is_noted_unless_other_files_may_have_it(self):
        self.write("a.json", floating_ball())
        clip = floating_ball()["clips"][0]["name"]
        hint = f'matches no clip; did you mean "{clip}"?'
        for text, expected in (
                (f'[[rig]]\nfiles = "a.json"\nloops = "{clip}s"', [f'riglint.toml:1: "{clip}s" in loops {hint}']),
                (f'one_shots = "{clip.upper()}"', [f'riglint.toml: "{clip.upper()}" in one_shots {hint}']),
                (f'loops = "{clip}s"\n[[rig]]\nfiles = "*.json"\nloops = "other"', []),
                (f'[[rig]]\nfiles = "a.json"\nloops = "{clip}"', [])):
            with self.subTest(text):
                self.configure(text)
                self.assertEqual(self.report("a.json")["files"][0].get("notices", []), expected)

    def test_floor_and_loops(self):
        self.write("a.json", rig([node("a", position=[3.5, 0], shape=box())], track("a", "scale", (0, 1), (5, 0.6))))
        self.configure('loops = ["mo*"]\n[floor]\nheight = 3\nup = "x"')
        self.assertEqual([(finding["kind"], finding["severity"]) for finding in self.findings("a.json")],
                         [("drift", "error"), ("inferred", "warning")])

    def test_clip_files(self):
        document = raised_arm()
        self.write("art/clips/move.json", {"riglint": 1, "clips": document.pop("clips")})
        self.write("art/hero.json", document)
        self.configure('[[rig]]\nfiles = "hero.json"\nclips_from = "clips/*.json"', "art/riglint.toml")
        self.assertEqual(self.severities("art"), {"art/hero.json": ["error"]})

    def test_clips_that_share_a_name_are_told_apart_by_their_file(self):
        self.write("hero.json", raised_arm())
        self.write("jump.json", {"riglint": 1, "clips": raised_arm()["clips"]})
        self.configure('[[rig]]\nfiles = "hero.json"\nclips_from = "jump.json"')
        self.assertEqual([finding["clip"] for finding in self.findings("hero.json")], ["move", "move (jump)"])

    def test_an_export_can_stand_for_its_project(self):
        self.write("temp/export.json", raised_arm())
        self.configure('[[rig]]\nfiles = "*.blend"\nchecks.shear.error = 40', "art/riglint.toml")
        self.assertEqual(self.severities("temp/export.json", "--as", "art/hero.blend"), {"art/hero.blend": ["warning"]})
        self.assertIn("one file", self.riglint("temp", "--as", "art/hero.blend", status=2).stderr)

    def test_a_slip_in_a_waiver_gets_a_hint(self):
        self.write("a.json", raised_arm())
        for line, meant in (('kind = "inherit"', "inherited"), ('clips = "Move"', "move"), ('nodes = "bdy"', "body")):
            self.write("riglint.toml", f'[[allow]]\ncheck = "shear"\n{line}')
            self.assertIn(f'matches no finding; did you mean "{meant}"?', self.riglint("a.json", status=1).stdout)

    def test_raising_the_warning_limit_raises_the_error_limit_unless_that_is_set(self):
        self.write("a.json", raised_arm())  # 36.9 degrees
        for text, expected in (("warn = 40", []), ("warn = 30", ["error"]), ("warn = 40\nerror = 5", ["error"])):
            self.configure(f"[checks.shear]\n{text}")
            self.assertEqual(self.severities("a.json"), {"a.json": expected})

    def test_a_z_up_project_leaves_2d_rigs_their_floor(self):
        self.write("a.json", floating_ball())
        self.configure('floor.up = "z"')
        self.assertEqual(self.severities("a.json"), {"a.json": ["warning"]})
        self.assertIn("a 2D rig lacks", self.riglint("a.json").stdout)

    def test_a_waiver(self):
        self.write("a.json", raised_arm())
        self.configure('[[allow]]\ncheck = "shear"\nnodes = ["bo*"]\nreason = "Meant."')
        report = self.report("a.json", status=0)
        self.assertEqual([finding["reason"] for finding in report["files"][0]["waived"]], ["Meant."])
        self.assertEqual(report["notices"], [])

    def test_what_matches_nothing_is_reported(self):
        self.write("a.json", raised_arm())
        self.write("b.json", floating_ball())
        self.configure('[[allow]]\ncheck = "area-drift"\n'
                       '[[contact]]\nnode = "bdy"\nfiles = ["a.json"]\n'
                       '[[contact]]\nnode = "ball"\nfiles = ["gone.json"]\n'
                       '[[contact]]\nnode = "ball"\n')
        notices = sorted(self.report(".")["notices"])
        self.assertEqual([notice.split(": ")[0] for notice in notices], [f"riglint.toml:{n}" for n in (1, 3, 6)])
        self.assertIn('did you mean "body"', notices[1])
        self.assertNotIn("riglint.toml:3", self.riglint("b.json").stdout)

    def test_mistakes_are_errors_with_their_place(self):
        self.write("a.json", raised_arm())
        for text, expected in (("[checks.shear]\nwran = 1", '2:1: unknown key "wran".*did you mean "warn"'),
                               ("[checks.sheer]", 'did you mean "shear"'),
                               ('fail_on = "warn"', 'did you mean "warning"'),
                               ('checks.shear.warn = "2"', "checks.shear.warn: expected a number"),
                               ("checks.shear.warn = -1", "negative"),
                               ('[[contact]]\nkind = "floor"', '"node" is missing'),
                               ('[[contact]]\nnode = "a"\nframes = [0, 5]', "3:11: .*ranges"),
                               ("exclude = [", "1:")):
            self.write("riglint.toml", text)
            self.assertRegex(self.riglint("a.json", status=2).stderr, f"^riglint: riglint.toml:.*{expected}")


class Init(CliTest):
    def test_suggests_the_contact_and_keeps_an_existing_file(self):
        document = floating_ball()
        name = document["nodes"][0]["name"] = document["clips"][0]["tracks"][0]["target"] = 'a "ball"\n'
        self.write("ball.json", document)
        self.riglint("init", status=0)
        text = (self.dir / "riglint.toml").read_text(encoding="utf-8")
        self.assertEqual(tomllib.loads(text)["contact"],
                         [{"files": ["./ball.json"], "node": name, "offset": [0, -0.5], "kind": "floor"}])
        self.assertEqual([finding["kind"] for finding in self.findings(".")], ["floor"])

        self.write("riglint.toml", "# mine")
        self.assertIn("--force", self.riglint("init", status=2).stderr)
        self.assertEqual((self.dir / "riglint.toml").read_text(), "# mine")

    def test_every_commented_setting_is_valid(self):
        text = self.riglint("init", "--print", status=0).stdout
        uncommented = re.sub(r"^# (?=\[|[\w.]+ = )", "", text, flags=re.MULTILINE)
        validate(tomllib.loads(uncommented), "config")
        self.write("riglint.toml", uncommented)
        self.write("a.json", raised_arm())
        self.write("riglint-baseline.json", {"riglint_baseline": 1, "findings": []})
        self.riglint("a.json", status=1)
