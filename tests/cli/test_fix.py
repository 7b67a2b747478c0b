"""`riglint fix` as a command: what it chooses, what it reports, and what becomes of each sample."""
import json
import shutil

from fixing import FixTest
from harness import SAMPLES
from rigs import box, floating_ball, node, pulse, raised_arm, rig, track

REPAIRED = None
# Each faulty sample under --all: repaired, or some words of the reason why not.
SAMPLE_OUTCOMES = {
    "ball_creeps.json": REPAIRED,
    "ball_floats.json": REPAIRED,
    "ball_pivot.json": REPAIRED,
    "big_head.json": "only a note",
    "double_squash.json": REPAIRED,
    "glb/hero.glb": REPAIRED,
    "jelly_floats.json": REPAIRED,
    "loose_tangents.json": REPAIRED,
    "raised_arm.json": REPAIRED,
    "robot.json": REPAIRED,
    "sprite_hop.json": REPAIRED,
    "thrown_ball.json": REPAIRED,
    "wrong_units.json": REPAIRED,
}


def two_balls():
    """Each floats in a clip of its own."""
    nodes = [node(name, position=[x, 0.5], shape=box()) for name, x in (("left", -3), ("right", 3))]
    return {**rig(nodes), "clips": [{"name": f"{name}_lands", "tracks": [pulse(name, (1, 0.6))]}
                                    for name in ("left", "right")],
            "contacts": [{"node": name, "offset": [0, -0.5]} for name in ("left", "right")]}


class Samples(FixTest):
    def test_each_faulty_sample_is_repaired_or_declined_and_the_rest_are_untouched(self):
        tested_elsewhere = shutil.ignore_patterns("godot", "unity",  "accidents", "advice", "engine*")
        shutil.copytree(SAMPLES, self.dir, dirs_exist_ok=True, ignore=tested_elsewhere)
        files = self.report(".")["files"]
        self.assertCountEqual([file["path"] for file in files if file["findings"]], SAMPLE_OUTCOMES)
        for file in files:
            with self.subTest(file["path"]):
                source = self.dir / file["path"]
                output = source.with_stem(source.stem + "_out")
                outcomes = self.fix(source, "-o", output, "--all")["findings"]
                reason = SAMPLE_OUTCOMES.get(file["path"], "")
                if reason is REPAIRED:
                    self.assertEqual({outcome["status"] for outcome in outcomes}, {"repaired"}, outcomes)
                    self.assertEqual(self.findings(output), [])
                    self.assertEqual(self.fix(output, "--in-place", "--all")["written"], [])
                else:
                    self.assertEqual([reason in each["reason"] for each in outcomes], [True] * len(file["findings"]),
                                     outcomes)
                    self.assertEqual(output.read_bytes(), source.read_bytes())

    def test_a_native_clip_gains_the_rest_key_that_godot_needs(self):
        shutil.copy(SAMPLES / "engines" / "duck.json", self.dir)
        outcomes = self.fix("duck.json", "-o", "out.json", "--engine", "godot")["findings"]
        self.assertEqual([outcome["status"] for outcome in outcomes], ["repaired"])
        added = json.loads((self.dir / "out.json").read_text())["clips"][1]["tracks"][-1]
        self.assertEqual((added["target"], added["property"]), ("body", "scale"))
        self.assertEqual({tuple(key[1]) for key in added["keys"]}, {(1, 1)})


class Choosing(FixTest):
    def setUp(self):
        super().setUp()
        self.write("rig.json", two_balls())

    def statuses(self, *flags, status):
        file = self.fix("rig.json", "-o", "out.json", *flags, status=status)
        return {finding["cause"]: finding["status"] for finding in file["findings"]}

    def test_everything_by_default(self):
        self.assertEqual(self.statuses(status=0), {"left": "repaired", "right": "repaired"})

    def test_one_cause(self):
        self.assertEqual(self.statuses("--cause", "left", status=1), {"left": "repaired", "right": "declined"})
        self.assertEqual([finding["cause"] for finding in self.findings("out.json")], ["right"])

    def test_one_clip(self):
        self.assertEqual(self.statuses("--clip", "left_lands", status=0), {"left": "repaired"})
        self.assertEqual([finding["cause"] for finding in self.findings("out.json")], ["right"])

    def test_other_checks(self):
        self.assertEqual(self.statuses("--select", "shear", status=0), {})
        self.assertEqual(self.contents()["out.json"], self.contents()["rig.json"])

    def test_a_slip_in_a_name_writes_nothing(self):
        for flag, name, meant in (("--cause", "lefd", "left"), ("--clip", "left_land", "left_lands")):
            self.assertIn(f'did you mean "{meant}"', self.riglint("fix", "rig.json", "-o", "out.json", flag, name,
                                                                  status=2).stderr)
        self.assertEqual(list(self.contents()), ["rig.json"])

    def test_a_waived_finding_is_left_alone(self):
        self.write("riglint.toml", '[[allow]]\ncheck = "anchor-displacement"\nnodes = ["right"]\nreason = "it hops"\n')
        self.assertEqual(self.statuses(status=0), {"left": "repaired"})
        self.assertEqual([finding["cause"] for finding in self.findings("out.json", "--no-config")], ["right"])

    def test_the_status_is_that_of_check(self):
        self.statuses("--cause", "left", "--fail-on", "never", status=0)
        self.riglint("rig.json", "--write-baseline", "known.json")
        self.statuses("--cause", "left", "--baseline", "known.json", status=0)

    def test_what_may_be_meant_needs_all(self):
        self.write("grows.json", rig([node("ball", shape=box(offset=(0, 0.5)))],
                                     track("ball", "scale", (0, 1), (6, [1.25, 0.8]), (12, 1.15)), loop=False))
        (finding,) = self.findings("grows.json")
        self.assertEqual((finding["fixable"], finding["needs_all"]), (True, True))
        self.assertIn("--all", self.fix("grows.json", "--dry-run")["findings"][0]["reason"])
        self.assertEqual(self.fix("grows.json", "--dry-run", "--all")["findings"][0]["status"], "repaired")

    def test_a_broken_file_stops_no_other(self):
        self.write("broken.json", '{"riglint": 1,')
        self.write("notes.txt", "no rig")
        self.assertIn("broken.json", self.riglint("fix", ".", "--in-place", status=2).stderr)
        self.assertEqual(self.findings("rig.json"), [])

    def test_usage(self):
        for args in (("rig.json",), ("rig.json", "-o", "a.json", "--in-place"), (".", "-o", "a.json"), ("--in-place",),
                     ("rig.json", "rig.json", "-o", "a.json"), ("rig.json", "-o", "a.glb"), ("rig.json", "-o", "-"),
                     ("rig.json", "-o", "a.json", "--report", "json=a.json"), ("rig.json", "-o", "no/a.json")):
            with self.subTest(args=args):
                self.riglint("fix", *args, status=2)
                self.assertEqual(list(self.contents()), ["rig.json"])


class Proof(FixTest):
    def test_a_cure_for_one_clip_may_not_move_another(self):
        # To stop inheriting scale would cure `move`, but in `grow` the arm must grow with the body.
        document = raised_arm()
        document["clips"].append({"name": "grow", "tracks": [pulse("body", (1.5, 1.5))]})
        self.write("old.json", document)
        self.fix("old.json", "-o", "new.json", "--all")
        (file,) = self.json_of("diff", "old.json", "new.json")["files"]
        self.assertLess(file["clips"][1]["displacement"], 1e-5)

    def test_a_shear_that_is_the_whole_picture_is_declined(self):
        # Under (4, 1), an arm twice as long as the body is tall has no square shape near the skewed one.
        nodes = [node("body", position=[0, 5], shape=box()), node("arm", "body", rotation=45, shape=box(2, 2))]
        file = self.fix(self.write("rig.json", rig(nodes, pulse("body", (4, 1)))), "--in-place", "--all")
        self.assertEqual(file["written"], [])
        self.assertIn("it would move vertices by", " ".join(finding["reason"] for finding in file["findings"]))

    def test_one_clip_that_cannot_be_repaired_stops_no_other(self):
        document = two_balls()
        self.write("moves.json", {"riglint": 1, "clips": [document["clips"].pop()]})
        self.write("riglint.toml", '[[rig]]\nfiles = ["rig.json"]\nclips_from = ["moves.json"]\n')
        file = self.fix(self.write("rig.json", document), "-o", "out.json", status=1)
        self.assertEqual([(finding["clip"], finding["status"]) for finding in file["findings"]],
                         [("left_lands", "repaired"), ("right_lands", "declined")])


class Reports(FixTest):
    def setUp(self):
        super().setUp()
        self.write("rig.json", floating_ball(contacts=[{"node": "ball", "offset": [0, -0.5]}]))

    def test_how_far_it_moved(self):
        # The unit box floats by 0.2 on frame 5, and comes down by as much.
        file = self.fix("rig.json", "--dry-run", status=0)
        for moved in (file["moved"], file["findings"][0]["moved"]):
            self.assertEqual((moved["clip"], moved["frame"], moved["node"]), ("move", 5, "ball"))
            self.assertAlmostEqual(moved["displacement"], 0.2, places=4)
        self.assertRegex(self.riglint("fix", "rig.json", "--dry-run").stdout,
                         r"moved: at most 20% of the height, at ball on frame 5 of move\n\n1 file: 1 finding repaired")
        self.assertEqual(list(self.contents()), ["rig.json"])

    def test_the_page_plays_before_and_after(self):
        self.assertIn('"recording"', self.riglint("fix", "rig.json", "--dry-run", "--format", "html", status=0).stdout)

    def test_check_counts_what_is_fixable_and_merge_keeps_it(self):
        line = "\n`riglint fix` will try to repair 1 finding.\n"
        self.assertIn(line, self.riglint("rig.json", "--report", "json=run.json").stdout)
        self.assertIn(line, self.riglint("merge", "run.json").stdout)
        merged = self.json_of("merge", "run.json", schema="report")
        self.assertIs(merged["files"][0]["findings"][0]["fixable"], True)
