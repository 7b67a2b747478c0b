"""Each faulty sample rig gives exactly its one finding, and each repair none."""
from collections import namedtuple

from harness import SAMPLES, CliTest, read_json, unlisted, validate
from rigs import skew_at_45

Finding = namedtuple("Finding", "check kind cause node clip worst_frame value")
CLIP_FILE = "clips only"
TESTED_ELSEWHERE = ("glb", "godot", "unity", "advice", "engines", "motion", "accidents")

# Every other fault here is an error.
SEVERITIES = {"loose_tangents.json": "warning", "big_head.json": "note", "jelly_floats.json": "warning"}
# None is a rig with no finding, not even a note.
EXPECTED = {
    # The underside is 0.5 below the pivot, and rises by 0.5 * (1 - scale).
    "ball_floats.json": Finding("anchor-displacement", "floor", "ball", "ball", "land", 12, 0.5 * (1 - 0.7)),
    "ball_floats_fixed.json": None,
    "ball_pivot.json": Finding("anchor-displacement", "deformer", "landing", "ball", "land", 12, 0.5 * 0.4),
    "ball_pivot_fixed.json": None,
    "ball_creeps.json": Finding("area-drift", "drift", "ball", "ball", "bounce", 24, 1.06**2),
    "ball_creeps_fixed.json": None,
    # Two routes leave the body 0.8^2 of its height, where one leaves 0.8.
    "double_squash.json": Finding("area-drift", "double-scale", "landing", "body", "land", 6, 0.8),
    "double_squash_fixed.json": None,
    "wrong_units.json": Finding("area-drift", "held", "crate", "crate", "slide", 0, 100),
    "wrong_units_fixed.json": None,
    # Midway, a Bezier curve is 3/4 of the way from its keys to its handles.
    "loose_tangents.json": Finding("area-drift", "overshoot", "crate", "crate", "idle", 12, 1 + 0.75 * 0.2),
    "loose_tangents_fixed.json": None,
    "big_head.json": Finding("area-drift", "ignored-scale", "body", "head", None, 0, 0.5),
    "big_head_fixed.json": None,
    "jelly_floats.json": Finding("anchor-displacement", "inferred", "squash", "jelly", "land", 6, 0.15),
    "jelly_floats_fixed.json": None,
    "raised_arm.json": Finding("shear", "inherited", "body", "right_arm", "cheer", 6, skew_at_45(1.25 / 0.8)),
    "raised_arm_fixed.json": None,
    "raised_arm_fixed_decompose.json": None,
    "raised_arm_fixed_final_pass.json": None,
    "clips/cheer.json": CLIP_FILE,
    # A 3D squash to 0.6 widens by 1 / sqrt(0.6).
    "robot.json": Finding("shear", "inherited", "landing", "arm", "land", 10, skew_at_45(0.6**-0.5 / 0.6)),
    "robot_fixed.json": None,
    # The landing is fast enough for the deepest squash, 0.4.
    "thrown_ball.json": Finding("anchor-displacement", "deformer", "bounce", "ball", "throw", 10, 0.5 * 0.4),
    "thrown_ball_fixed.json": None,
    # The first frame is fast enough for the longest stretch, which is 1.5 times as tall as it is wide.
    "sprite_hop.json": Finding("shear", "inherited", "juice", "arm", "hop", 0, skew_at_45(1.5)),
    "sprite_hop_fixed.json": None,
    "dash.json": None,
    "bounce.json": None,
}


class Samples(CliTest):
    def test_every_sample_has_an_expectation(self):
        paths = [path.relative_to(SAMPLES) for path in SAMPLES.rglob("*") if path.is_file()]
        names = [path.as_posix() for path in paths
                 if path.parts[0] not in TESTED_ELSEWHERE and path.suffix not in (".md", ".toml")]
        self.assertCountEqual(names, EXPECTED)

    def test_every_sample_is_in_the_readme(self):
        self.assertEqual(unlisted(SAMPLES / name for name in EXPECTED), [])

    def test_every_sample_fits_the_schema(self):
        for name in EXPECTED:
            with self.subTest(name):
                validate(read_json(SAMPLES / name), "rig")

    def test_each_fault_gives_its_one_finding(self):
        for name, expected in EXPECTED.items():
            if not isinstance(expected, Finding):
                continue
            with self.subTest(name):
                self.assertIsNone(EXPECTED[name.replace(".json", "_fixed.json")])
                severity = SEVERITIES.get(name, "error")
                findings = self.report(SAMPLES / name, status=int(severity == "error"))["files"][0]["findings"]
                self.assertEqual([finding["severity"] for finding in findings], [severity])
                found = Finding(*(findings[0][field] for field in Finding._fields))
                self.assertEqual(found._replace(value=None), expected._replace(value=None))
                self.assertAlmostEqual(found.value, expected.value, delta=0.005 * expected.value)

    def test_each_repair_passes_every_check(self):
        for name, expected in EXPECTED.items():
            if expected is not None:
                continue
            with self.subTest(name):
                file = self.report(SAMPLES / name, status=0)["files"][0]
                self.assertEqual(file["findings"], [])
                statuses = {check["status"] for clip in file["clips"] for check in clip["checks"].values()}
                self.assertEqual(statuses, {"passed"})

    def test_the_folder_lints_with_no_unreadable_file(self):
        files = self.report(SAMPLES, status=1)["files"]
        self.assertEqual([file["path"] for file in files if file["error"]], [])
