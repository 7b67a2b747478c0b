"""The opt-in advice: its samples, its worked numbers, and what it must leave alone."""
import math

from harness import SAMPLES, SHARED, CliTest, needs_shared, read_json, unlisted, validate

ADVICE = SAMPLES / "advice"
# The samples' ball is 1 high, and is 3 (1 - (f / 10)^2) up at frame f: in its last two frames it falls 1.08.
LANDING_SPEED = 1.08 * 12
EXPECTED = {  # check: kind, cause, worst frame, value
    "volume": ("uncompensated", "ball", 11, 0.7),
    "squash-hold": ("held", "ball", 11, 6),
    "rebound": ("too-large", "ball", 14, 0.45 / 0.3),
    "impact": ("token", "ball", 11, LANDING_SPEED),
    "anticipation": ("no-wind-up", "ball", 10, LANDING_SPEED),  # the same arc, upwards
    "strobing": ("gap", "ball", 1, 2),
    # Speed is 0.6 along x, and along y goes 3.6, 2.16, 0.72, -0.72 and so on. An axis has no sign, so from
    # 0.72 to -0.72 it turns the short way, through upright.
    "axis-jitter": ("spin", "stretch", 11,
                    2 * math.degrees(math.atan(3.6 / 0.6) - math.atan(0.72 / 0.6) + math.atan(0.6 / 0.72))),
    "line-weight": ("scaled-stroke", "ball", 11, 1 / 0.7**2),
}


def track(name, *keys, target="ball"):
    return {"target": target, "property": name, "keys": [list(key) for key in keys]}


def squash(*keys):
    """Scale that keeps area, from (frame, height[, interpolation])."""
    return track("scale", *[(frame, [1 / height, height], *rest) for frame, height, *rest in keys])


def ball(*tracks, dimensions=2, deformers=(), nodes=(), **clip):
    shape = {"ellipse": 0.5, "offset": [0, 0.5]}
    if dimensions == 3:
        shape = {"ellipsoid": 0.5, "offset": [0, 0.5, 0]}
    return {"riglint": 1, "dimensions": dimensions, "nodes": [{"name": "ball", "shape": shape}, *nodes],
            "deformers": list(deformers),
            "clips": [{"name": "move", "length": 40, "tracks": list(tracks), **clip}]}


def sample(check, suffix=""):
    return ADVICE / f"{check.replace('-', '_')}{suffix}.json"


FALL = track("position.y", (0, 3, "ease_in"), (10, 0))


class AdviceTest(CliTest):
    def notes(self, rig, *args, select="advice"):
        path = self.write("rig.json", rig) if isinstance(rig, dict) else rig
        return self.findings(path, "--select", select, *args, notes=True)

    def kinds(self, rig, *args, **options):
        return [note["kind"] for note in self.notes(rig, *args, **options)]


class Samples(AdviceTest):
    def test_every_sample_is_listed_and_fits_the_schema(self):
        paths = [sample(check, suffix) for check in EXPECTED for suffix in ("", "_fixed")]
        self.assertCountEqual(ADVICE.glob("*.json"), paths)
        self.assertEqual(unlisted(paths, ADVICE), [])
        for path in paths:
            validate(read_json(path), "rig")

    def test_each_fault_gives_its_one_note(self):
        for check, (kind, cause, frame, value) in EXPECTED.items():
            with self.subTest(check):
                [note] = self.notes(sample(check), select="all")
                self.assertEqual([note[key] for key in ("check", "severity", "kind", "cause", "worst_frame")],
                                 [check, "note", kind, cause, frame])
                self.assertAlmostEqual(note["value"], value, delta=0.01 * value)

    def test_each_repair_gives_nothing(self):
        for check in EXPECTED:
            with self.subTest(check):
                self.assertEqual(self.notes(sample(check, "_fixed"), select="all"), [])

    def test_the_complete_bounce_passes_the_default_checks_and_all_advice(self):
        [file] = self.report(SAMPLES / "bounce.json", "--extend-select", "advice", status=0)["files"]
        self.assertEqual(file["findings"], [])
        self.assertEqual([check["status"] for check in file["clips"][0]["checks"].values()], ["passed"] * 13)

    def test_advice_is_opt_in_and_fails_a_run_only_when_configured_to(self):
        self.assertEqual(self.findings(ADVICE, notes=True), [])
        shown = self.riglint(sample("volume"), "--select", "advice", "--fail-on", "warning", status=0)
        self.assertIn("note[volume]", shown.stdout)
        self.assertIn("1.429", shown.stdout)
        config = self.write("strict.toml", '[checks.volume]\nseverity = "error"\n')
        self.riglint(sample("volume"), "--select", "advice", "--config", config, status=1)

    def test_each_check_has_a_limit_that_quiets_its_sample(self):
        limits = {"volume": "exponent = 0", "squash-hold": "frames = 6", "rebound": "size = 2",
                  "impact": "fast = 20", "anticipation": "jump = 20", "strobing": "travel = 3",
                  "axis-jitter": "turn = 180", "line-weight": "ratio = 3"}
        for check, line in limits.items():
            with self.subTest(check):
                config = self.write("loose.toml", f"[checks.{check}]\n{line}\n")
                self.assertEqual(self.notes(sample(check), "--config", config), [])
                self.assertIn(line.split()[0], self.riglint("explain", check, status=0).stdout)

    def test_the_sampling_rate_changes_no_verdict(self):
        for fps in (12, 60, 240):
            with self.subTest(fps):
                self.assertCountEqual([note["check"] for note in self.notes(ADVICE, "--fps", fps)], EXPECTED)


class Volume(AdviceTest):
    def scaled(self, *scale):
        rest = [1] * len(scale)
        return ball(track("scale", (0, rest), (5, list(scale)), (10, rest)), dimensions=len(scale))

    def test_worked_numbers(self):
        for scale in [(2, 0.5), (2.5, 0.4), (1.291, 0.6, 1.291), (0.6**-0.3, 0.6, 0.6**-0.3), (2, 2)]:
            self.assertEqual(self.kinds(self.scaled(*scale)), [], scale)
        self.assertEqual([note["value"] for note in self.notes(self.scaled(2, 1))], [2])
        self.assertIn("1.291", self.notes(self.scaled(1, 0.6, 1))[0]["fix"])

    def test_the_2d_rule_overcompensates_in_3d(self):
        self.assertEqual(self.kinds(self.scaled(1 / 0.6, 0.6, 1 / 0.6)), ["overcompensated"])

    def test_a_deformer_may_be_softened_to_six_tenths(self):
        for exponent, causes in [(0.6, []), (0.5, ["soft"])]:
            rig = ball(track("amount", (0, 1), (5, 0.6), (10, 1), target="soft"),
                       deformers=[{"name": "soft", "type": "squash", "exponent": exponent}])
            self.assertEqual([note["cause"] for note in self.notes(rig)], causes)

    def test_a_child_may_make_up_for_its_parent(self):
        rig = ball(track("scale.x", (0, 1), (5, 2), (10, 1)),
                   track("scale.y", (0, 1), (5, 0.5), (10, 1), target="root"), nodes=[{"name": "root"}])
        rig["nodes"][0]["parent"] = "root"
        self.assertEqual(self.kinds(rig), [])

    def test_a_blink_and_a_flip_are_exempt(self):
        eye = {"name": "eye", "parent": "ball", "position": [0, 0.7], "shape": {"ellipse": 0.1}}
        self.assertEqual(self.kinds(ball(track("scale.y", (0, 1), (2, 0.2), (4, 1), target="eye"),
                                         nodes=[eye])), [])
        self.assertEqual(self.kinds(ball(track("scale.x", (0, 1), (10, -1)))), [])


class Landings(AdviceTest):
    HELD = squash((10, 1), (11, 0.7), (16, 0.7), (19, 1))

    def test_units_rate_and_node_order_change_nothing(self):
        for unit, rate, order in [(1, 1, 1), (100, 2.5, -1), (0.001, 1.25, 1)]:
            tracks = [{**one, "keys": [[key[0] * rate, *key[1:]] for key in one["keys"]]}
                      for one in (FALL, self.HELD)]
            rig = ball(*tracks, fps=24 * rate, length=40 * rate, nodes=[{"name": "units", "scale": unit}])
            rig["nodes"][0]["parent"] = "units"
            rig["nodes"] = rig["nodes"][::order]
            self.assertEqual(self.kinds(rig), ["held"], (unit, rate))

    def test_a_ledge_is_landed_on_and_scenery_is_no_part_of_the_body(self):
        ledge = {"name": "ledge", "position": [0, 1], "shape": {"box": [20, 2]}}
        fall = track("position.y", (0, 5, "ease_in"), (10, 2))
        self.assertEqual(self.kinds(ball(fall, self.HELD, nodes=[ledge])), ["held"])

    def test_a_crouch_and_a_splat_may_be_held(self):
        self.assertEqual(self.kinds(ball(self.HELD)), [])
        self.assertEqual(self.kinds(ball(FALL, squash((10, 1), (11, 0.5)))), [])

    def test_one_drawing_on_threes_is_no_hold(self):
        fall = track("position.y", (0, 1.5, "ease_in"), (12, 0))
        self.assertEqual(self.kinds(ball(fall, squash((9, 1), (12, 0.7), (15, 1)), step=3)), [])

    def test_a_hold_across_the_seam_of_a_loop(self):
        hop = track("position.y", (2, 0, "ease_out"), (12, 3, "ease_in"), (22, 0))
        held = squash((0, 0.7), (2, 0.7), (3, 1), (21, 1), (22, 0.7))
        [note] = self.notes(ball(hop, held, length=24, loop=True))
        self.assertEqual((note["kind"], note["frames"]), ("held", [[0, 2], [22, 23]]))

    def test_a_settle_must_not_speed_up(self):
        for easing, kinds in [("ease_in", ["settle"]), ("linear", []), ("ease_in_out", [])]:
            rig = ball(FALL, squash((10, 1), (11, 0.7), (14, 1.18, easing), (22, 1)))
            self.assertEqual(self.kinds(rig), kinds, easing)

    def test_a_slower_landing_must_not_squash_deeper(self):
        hops = track("position.y", (0, 3, "ease_in"), (10, 0), (12, 0, "ease_out"), (17, 0.75, "ease_in"),
                     (22, 0))
        for second, kinds in [(0.6, ["inverted"]), (0.9, [])]:
            rig = ball(hops, squash((10, 1), (11, 0.8), (12, 1), (22, 1), (23, second), (25, 1)))
            self.assertEqual(self.kinds(rig), kinds)

    def test_a_rigid_ball_needs_no_squash(self):
        self.assertEqual(self.kinds(ball(FALL)), [])


class Motion(AdviceTest):
    def test_a_dash_needs_a_wind_up(self):
        self.assertEqual(self.kinds(ball(track("position.x", (10, 0), (18, 4)))), ["no-wind-up"])
        self.assertEqual(self.kinds(ball(track("position.x", (4, 0), (10, -0.2), (18, 4)))), [])

    def test_a_cut_and_a_jump_on_the_first_frame_are_exempt(self):
        self.assertEqual(self.kinds(ball(track("position.x", (10, 0, "step"), (11, 9)))), [])
        self.assertEqual(self.kinds(ball(track("position.y", (0, 0, "ease_out"), (10, 3)))), [])

    def test_a_part_that_is_only_carried_does_not_strobe(self):
        mast = {"name": "mast", "parent": "ball", "position": [0, 2], "shape": {"box": [0.3, 2]}}
        self.assertEqual(self.kinds(ball(track("position.x", (0, 0), (40, 32)), nodes=[mast])), [])

    def test_the_default_minimum_speed_is_enough(self):
        self.assertEqual(self.kinds(SAMPLES / "thrown_ball_fixed.json"), [])

    def test_twos_double_the_travel(self):
        flight = track("position.x", (0, 0), (40, 32))
        self.assertEqual(self.kinds(ball(flight)), [])
        self.assertAlmostEqual(self.notes(ball(flight, step=2))[0]["value"], 1.6, places=3)

    def test_a_smear_may_be_keyed_and_may_be_too_long(self):
        flight = track("position.x", (0, 0), (40, 80))
        self.assertEqual(self.kinds(ball(flight, track("scale.x", (0, 3)))), [])
        smear = {"name": "trail", "type": "smear", "node": "ball", "trail": 3}
        [note] = self.notes(ball(flight, deformers=[smear]))
        self.assertEqual((note["kind"], note["cause"]), ("long-smear", "trail"))
        self.assertAlmostEqual(note["value"], 3, places=2)

    def test_a_smear_is_no_change_of_shape_whatever_else_is_scaled(self):
        eye = {"name": "eye", "parent": "ball", "position": [0, 0.5], "shape": {"ellipse": 0.05}}
        blink = track("scale", (30, 1), (32, 1.01), (34, 1), target="eye")
        smear = {"name": "trail", "type": "smear", "node": "ball", "threshold": 0.3}
        for move in (track("position.x", (0, 0), (40, 24)), track("position.y", (0, 6), (10, 0))):
            rig = ball(move, blink, nodes=[eye], deformers=[smear])
            rig["nodes"][0]["shape"]["outline"] = {"width": 0.04}
            self.assertEqual(self.kinds(rig), [], move)

    def test_a_smear_hides_no_keyed_fault(self):
        smear = {"name": "trail", "type": "smear", "node": "ball", "threshold": 0.3}
        rig = ball(track("position.x", (0, 0), (40, 24)), track("scale.y", (0, 1), (5, 0.7), (10, 1)),
                   deformers=[smear])
        [note] = self.notes(rig, select="volume")
        self.assertEqual(note["cause"], "ball")
        self.assertAlmostEqual(note["value"], 0.7, places=3)

    def test_a_baked_velocity_stretch_spins_and_a_somersault_does_not(self):
        toss = [track("position.x", (0, 0), (20, 0.5)),
                track("position.y", (0, 1, "ease_out"), (10, 4, "ease_in"), (20, 1)), squash((0, 1.1))]
        aimed = [(f, math.degrees(math.atan2(0.06 * (10 - f), 0.025)) - 90) for f in range(21)]
        for keys, kinds in [(aimed, ["spin"]), ([(0, 0), (20, 720)], [])]:
            rig = ball(*toss, track("rotation", *keys), length=20)
            self.assertEqual(self.kinds(rig, select="axis-jitter"), kinds)

    def test_what_cannot_be_measured_is_skipped(self):
        rig = ball(FALL, squash((10, 1), (11, 0.7), (14, 1)))
        del rig["nodes"][0]["shape"]
        [file] = self.report(self.write("rig.json", rig), "--select", "advice")["files"]
        checks = file["clips"][0]["checks"]
        self.assertEqual({name for name, check in checks.items() if check["status"] == "passed"},
                         {"volume", "axis-jitter"})


@needs_shared
class PublicFiles(AdviceTest):
    def test_an_uncompensated_squash_from_blender(self):
        for extension in ("glb", "fbx"):
            [note] = self.notes(SHARED / "faults" / "blender" / f"double_uncompensated_fixed.{extension}")
            self.assertEqual(note["check"], "volume")
            self.assertAlmostEqual(note["value"], 0.7, places=3)

    def test_advice_speaks_on_at_most_one_clip_in_ten(self):
        files = self.report(SHARED / "corpus", "--select", "advice")["files"]
        noted = {(file["path"], note["clip_index"]) for file in files for note in file["findings"]}
        self.assertLessEqual(10 * len(noted), sum(len(file["clips"]) for file in files))
        # Silence would pass that too. This exporter test scene has scale keys that keep no volume.
        self.assertIn("volume", [note["check"] for file in files for note in file["findings"]
                                 if file["path"].endswith("maya_equal_pivot_scale_7700_ascii.fbx")])
