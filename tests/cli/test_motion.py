"""The opt-in motion checks: their samples, figures in 3D, and the repair of a seam."""
import math

from fixing import FixTest
from harness import SAMPLES, read_json, unlisted, validate
from rigs import track

MOTION = SAMPLES / "motion"
SELECT = ("--select", "motion")
# The head's top corner is hypot(0.25, 0.5) from its pivot, and the walker is 2 high.
HEAD_RADIUS = math.hypot(0.25, 0.5)


def seam_share(turn_deg):
    return 2 * HEAD_RADIUS * math.sin(math.radians(turn_deg / 2)) / 2


def walker(name="walk_fixed"):
    return read_json(MOTION / f"{name}.json")


def standing_in_3d(*tracks, clip="move"):
    feet = [{"name": name, "parent": "root", "position": [x, 0, 0],
             "shape": {"box": [0.2, 0.2, 0.5], "offset": [0, 0.1, 0]}} for name, x in (("left", 0.3), ("right", -0.3))]
    body = {"name": "body", "parent": "root", "position": [0, 0.2, 0],
            "shape": {"box": [0.8, 1.8, 0.4], "offset": [0, 0.9, 0]}}
    # Parts that move are one figure only with a body that moves too, in some clip.
    lean = {"name": "lean", "tracks": [track("body", "rotation.z", (0, 0), (12, 5))]}
    return {"riglint": 1, "dimensions": 3, "nodes": [{"name": "root"}, body, *feet],
            "clips": [{"name": clip, "tracks": list(tracks)}, lean]}


class Motion(FixTest):
    def found(self, rig, notes=False):
        path = self.write("rig.json", rig) if isinstance(rig, dict) else rig
        return self.findings(path, *SELECT, notes=notes)

    def test_the_samples_fit_the_schema_and_pass_the_default_checks(self):
        self.assertEqual(unlisted(MOTION.iterdir()), [])
        for path in MOTION.iterdir():
            validate(walker(path.stem), "rig")
        self.assertEqual(self.findings(MOTION, notes=True), [])

    def test_the_sound_sample_passes_both_checks(self):
        (file,) = self.report(MOTION / "walk_fixed.json", *SELECT, status=0)["files"]
        self.assertEqual({name: check["status"] for name, check in file["clips"][0]["checks"].items()},
                         {"loop-seam": "passed", "foot-slide": "passed"})

    def test_the_sample_that_pops(self):
        (seam,) = self.found(MOTION / "walk_pops.json")
        self.assertEqual((seam["check"], seam["severity"], seam["cause"]), ("loop-seam", "warning", "head"))
        self.assertAlmostEqual(seam["value"], seam_share(15), places=4)

    def test_the_sample_that_slides(self):
        slides = self.found(MOTION / "walk_slides.json")
        self.assertCountEqual([slide["cause"] for slide in slides], ["left_foot", "right_foot"])
        for slide in slides:
            self.assertAlmostEqual(slide["value"], 1.6 / 2 - 0.6, places=4)
            self.assertEqual((slide["remedies"][0]["kind"], slide["remedies"][0]["node"]), ("match-stride", "root"))

    def test_turning_on_the_spot_is_no_slide(self):
        for node in ("root", "left"):
            with self.subTest(node):
                turning = standing_in_3d(track(node, "rotation.y", (0, 0), (24, 90)))
                self.assertEqual(self.found(turning, notes=True), [])
        (slide,) = self.found(standing_in_3d(track("left", "position.z", (0, 0), (6, 0.4), (24, 0.4))), notes=True)
        self.assertAlmostEqual(slide["value"], 0.4, places=4)

    def test_feet_that_slip_together_and_then_rest_have_no_steady_velocity(self):
        slips = [track(foot, "position.z", (0, 0), (6, 0.4), (24, 0.4)) for foot in ("left", "right")]
        back = track("root", "position.z", (0, 0), (24, 0))
        found = self.found(standing_in_3d(*slips, back), notes=True)
        self.assertEqual([round(each["value"], 4) for each in found], [0.4, 0.4])

    def test_a_turn_is_travel_for_a_figure_that_steps_round_and_a_seam_for_one_that_only_spins(self):
        turn = track("root", "rotation.y", (0, 0), (24, 60))
        step = track("left", "position.y", (0, 0), (12, 0.2), (24, 0))
        self.assertEqual(self.found(standing_in_3d(turn, step, clip="turn_loop")), [])
        self.assertEqual([each["cause"] for each in self.found(standing_in_3d(turn, clip="spin_loop"))], ["root"])

    def test_fix_closes_a_seam_and_keeps_the_travel_and_the_other_keys(self):
        self.fix(MOTION / "walk_pops.json", *SELECT, "-o", "closed.json", status=0)
        self.assertEqual(self.found(self.dir / "closed.json"), [])
        closed = read_json(self.dir / "closed.json")
        self.assertEqual(closed["clips"], walker()["clips"])

    def test_fix_eases_a_baked_seam_over_the_last_third(self):
        rig = walker()
        rig["clips"][0]["tracks"][1] = track("head", "rotation", *[(frame, frame / 2) for frame in range(25)])
        self.fix(self.write("baked.json", rig), *SELECT, "--in-place", status=0)
        keys = read_json(self.dir / "baked.json")["clips"][0]["tracks"][1]["keys"]
        # Halfway through an ease, half of the 12 degrees is gone.
        for frame, angle in ((16, 8), (20, 10 - 6), (24, 0)):
            self.assertAlmostEqual(keys[frame][1], angle, places=4)

    def test_fix_closes_the_height_of_a_root_and_keeps_its_travel(self):
        rig = walker()
        rig["clips"][0]["tracks"][0] = track("root", "position", (0, [0, 0]), (20, [1, 0]), (24, [1.2, 0.1]))
        self.fix(self.write("rises.json", rig), *SELECT, "--in-place", status=0)
        keys = read_json(self.dir / "rises.json")["clips"][0]["tracks"][0]["keys"]
        self.assertEqual([round(value, 6) for value in keys[-1][1]], [1.2, 0])

    def test_fix_closes_a_turn_in_a_spine_export_of_any_version(self):
        for version, field in (("3.8.99", "angle"), ("4.2.43", "value")):
            with self.subTest(version):
                keys = [{}, {"time": 0.5, field: -20}, {"time": 1, field: 10}]
                path = self.write("flag.json", {
                    "skeleton": {"spine": version}, "bones": [{"name": "pole", "rotation": 5}],
                    "slots": [{"name": "cloth", "bone": "pole", "attachment": "cloth"}],
                    "skins": [{"name": "default",
                               "attachments": {"cloth": {"cloth": {"y": 50, "width": 20, "height": 100}}}}],
                    "animations": {"wave-loop": {"bones": {"pole": {"rotate": keys}}}}})
                self.assertEqual(len(self.found(path)), 1)
                self.fix(path, *SELECT, "--in-place", status=0)
                closed = read_json(path)["animations"]["wave-loop"]
                keys = closed["bones"]["pole"]["rotate"]
                self.assertEqual([round(key.get(field, 0), 4) for key in keys], [0, -20, 0])

    def test_fix_leaves_a_loop_that_ends_in_another_pose(self):
        rig = walker()
        rig["clips"][0]["tracks"][1]["keys"][-1][1] = 90
        (seam,) = self.found(rig)
        self.assertAlmostEqual(seam["value"], seam_share(90), places=4)
        self.assertFalse(seam["fixable"])
