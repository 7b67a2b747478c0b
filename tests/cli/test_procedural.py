"""Deformers that motion drives, against their formulas; what the checks make of them; and [[deformer]]."""
import cmath
import math
import re

from harness import ROOT, SAMPLES, CliTest, validate
from rigs import box, node, rig, track

FPS = 24
BALL = node("ball", shape={"ellipse": 0.5})
UNDERSIDE = {"offset": [0, -0.5]}


def deformer(kind, **fields):
    return {"name": "engine", "type": kind, **fields}


def gliding(velocity, *deformers, nodes=(BALL,), **fields):
    """The ball moves steadily for a second, far above the floor."""
    start = [0, 100, 0][:len(velocity)]
    end = [a + b for a, b in zip(start, velocity)]
    return rig(list(nodes), track("ball", "position", (0, start), (FPS, end)), deformers=list(deformers),
               dimensions=len(velocity), **fields)


def dropped(speed, *deformers):
    """The ball falls steadily, and lands on frame 6."""
    return rig([BALL], track("ball", "position.y", (0, 0.5 + speed * 6 / FPS), (6, 0.5), (12, 0.5)),
               deformers=list(deformers))


class Procedural(CliTest):
    def drawn(self, document, frame, *args, index=0):
        """A node's three axes and its origin, as drawn."""
        posed = self.sample(self.write("rig.json", document), "--clip", "move", "--frame", frame, *args)
        numbers = posed["nodes"][index].get("drawn", posed["nodes"][index]["world"])
        return [numbers[at:at + 3] for at in range(0, 12, 3)]

    def assert_near(self, found, expected, delta=1e-6):
        self.assertEqual(len(found), len(expected))
        for a, b in zip(found, expected):
            self.assertAlmostEqual(a, b, delta=delta, msg=f"{found} is not {expected}")

    def assert_scale(self, axes, expected):
        self.assert_near([math.hypot(*axis) for axis in axes[:len(expected)]], expected)

    def faults(self, document):
        validate(document, "rig")
        return [(f["check"], f["kind"], f["cause"]) for f in self.findings(self.write("rig.json", document))]


class Squash(Procedural):
    def test_the_worked_numbers(self):
        self.assert_scale(self.drawn(gliding([0, 0], deformer("squash", amount=0.5)), 0), [2, 0.5])
        self.assert_scale(self.drawn(gliding([0, 0], deformer("squash", amount=0.4)), 0), [2.5, 0.4])
        x, y, z, _ = self.drawn(gliding([0, 0, 0], deformer("squash", amount=0.6)), 0)
        self.assert_near([x[0], y[1], z[2]], [1.291, 0.6, 1.291], 5e-4)
        self.assertAlmostEqual(x[0] * y[1] * z[2], 1)

    def test_it_runs_only_in_its_clips(self):
        for clips, height in ((["mo*"], 0.5), ("other", 1)):
            squash = deformer("squash", amount=0.5, clips=clips)
            self.assertAlmostEqual(self.drawn(gliding([0, 0], squash), 0)[1][1], height)

    def test_a_mirror_stays_at_rest_scale(self):
        # Flipped, the foot is at x = -1 with or without the squash. Were it unflipped, it would slide by 2.
        flipped = rig([node("body", shape=box()), node("PIN_foot", "body", position=[1, 0])],
                      track("body", "scale", (0, [-1, 1]), (5, [-1, 0.7]), (10, [-1, 1])))
        self.assertEqual(self.faults(flipped), [])


class Velocity(Procedural):
    def test_it_stretches_along_the_velocity(self):
        # Speed 5 gives 1.25 along (0.6, 0.8), and 0.8 across: 0.8 I + 0.45 a a^T.
        x, y, _, _ = self.drawn(gliding([3, 4], deformer("velocity", gain=0.05)), 5)
        self.assert_near(x[:2] + y[:2], [0.8 + 0.45 * 0.36, 0.45 * 0.48, 0.45 * 0.48, 0.8 + 0.45 * 0.64])

    def test_the_limit_the_exponent_and_the_strength(self):
        for apply in ("world", "node"):
            limited = deformer("velocity", gain=1, max=0.44, apply=apply)
            self.assert_scale(self.drawn(gliding([0, 0, 9], limited), 5), [1 / 1.2, 1 / 1.2, 1.44])
            self.assert_scale(self.drawn(gliding([9, 0], {**limited, "exponent": 0.5}), 5), [1.44, 1 / 1.2])
        faded = gliding([9, 0], limited)
        faded["clips"][0]["tracks"].append(track("engine", "strength", (0, 0), (10, 1)))
        self.assert_scale(self.drawn(faded, 5), [1.22])

    def test_the_axis_is_kept_below_the_least_speed(self):
        # Up at a speed of 12, and then to the right at 2.
        path = track("ball", "position", (0, [0, 9]), (6, [0, 12]), (12, [0.5, 12]))
        for min_speed, scale in ((3, [1 / 1.1, 1.1]), (0, [1.1, 1 / 1.1])):
            stretch = deformer("velocity", gain=0.05, min_speed=min_speed)
            self.assert_scale(self.drawn(rig([BALL], path, deformers=[stretch]), 9), scale)

    def test_a_faster_landing_squashes_deeper_and_recovers(self):
        for speed, depth in ((4, 0.08), (12, 0.24), (40, 0.4)):
            fall = dropped(speed, deformer("velocity", gain=0.02))
            self.assert_near([self.drawn(fall, frame)[1][1] for frame in (5, 6, 7, 8)],
                             [1 + min(0.02 * speed, 0.5), 1 - depth, 1 - depth / 2, 1])

    def test_easing_to_a_halt_is_no_landing(self):
        hover = rig([BALL], track("ball", "position.y", (0, 9, "ease_in_out"), (24, 3), (30, 3)),
                    deformers=[deformer("velocity", gain=0.05, min_speed=0)])
        self.assertGreaterEqual(min(self.drawn(hover, frame)[1][1] for frame in range(22, 27)), 1)

    def test_a_loop_starts_with_the_landing_that_ends_it(self):
        bounce = rig([BALL], track("ball", "position.y", (0, 0.5), (6, 3.5), (12, 0.5)), loop=True,
                     deformers=[deformer("velocity", gain=0.02)])
        self.assert_near([self.drawn(bounce, frame)[1][1] for frame in (0, 1, 12)], [0.76, 0.88, 0.76])

    def test_the_sampling_rate_changes_no_pose(self):
        fall = dropped(12, deformer("velocity", gain=0.02),
                       {"name": "lag", "type": "spring", "node": "ball", "frequency": 5})
        self.assertEqual(self.drawn(fall, 8), self.drawn(fall, 40, "--fps", 120))

    def test_only_the_landing_can_move_a_contact(self):
        stretch = deformer("velocity", gain=0.02, contact=UNDERSIDE)
        self.assertEqual(self.faults(gliding([9, -9], stretch)), [])
        self.assertEqual(self.faults(dropped(12, {**stretch, "pivot": UNDERSIDE})), [])
        [finding] = self.findings(self.write("rig.json", dropped(12, stretch)))
        self.assertEqual(finding["frames"], [[6, 7]])
        self.assertAlmostEqual(finding["value"], 0.5 * 0.24)

    def test_a_clip_that_ends_at_speed_has_not_drifted(self):
        fall = rig([BALL], track("ball", "position.y", (0, 30, "ease_in"), (24, 9)),
                   deformers=[deformer("velocity", gain=0.02, exponent=0)])
        self.assertEqual(self.faults(fall), [])

    def test_in_a_node_it_skews_a_turned_child(self):
        nodes = [BALL, node("arm", "ball", rotation=45, shape=box())]
        for kind in ("velocity", "sprite"):
            for apply, expected in (("node", [("shear", "inherited", "engine")]), ("world", [])):
                moving = gliding([0, 9], deformer(kind, gain=0.05, apply=apply), nodes=nodes)
                self.assertEqual(self.faults(moving), expected)


class Sprite(Procedural):
    def test_a_diagonal_keeps_its_area_and_its_level_edges(self):
        for apply in ("world", "node"):
            x, y, _, _ = self.drawn(gliding([3, 4], deformer("sprite", gain=0.05, apply=apply)), 5)
            self.assert_near([x[1], x[0] * y[1]], [0, 1])
            # A circle reaches 1.25 along the velocity, and 0.8 across it.
            reach = [math.hypot(x[0] * a + x[1] * b, y[0] * a + y[1] * b)
                     for a, b in ((0.6, 0.8), (-0.8, 0.6))]
            self.assert_near(reach, [1.25, 0.8])

    def test_the_top_leans_into_the_run_even_when_flipped(self):
        for apply in ("world", "node"):
            for facing in (1, -1):
                sprite = deformer("sprite", gain=0, lean={"gain": 2}, apply=apply)
                _, y, _, _ = self.drawn(gliding([5, 0], sprite, nodes=[{**BALL, "scale": [facing, 1]}]), 5)
                self.assert_near(y[:2], [math.tan(math.radians(10)), 1])

    def test_its_skew_is_no_fault(self):
        sprite = deformer("sprite", gain=0.05, lean={"gain": 2}, apply="node")
        nodes = [BALL, node("eye", "ball", shape=box())]
        self.assertEqual(self.faults(gliding([6, 6], sprite, nodes=nodes)), [])


class Smear(Procedural):
    def test_it_adds_one_frame_of_travel_behind(self):
        x, y, _, origin = self.drawn(gliding([3 * FPS, 0], deformer("smear")), 2)
        self.assert_near([x[0], y[1], origin[0] + 0.5 * x[0]], [1 + 3, 1, 6 + 0.5])

    def test_it_waits_until_the_part_outruns_its_length(self):
        self.assert_scale(self.drawn(gliding([0.9 * FPS, 0], deformer("smear")), 2), [1, 1])
        self.assert_scale(self.drawn(gliding([0, 0, 3 * FPS], deformer("smear", length=2)), 2), [1, 1, 2.5])

    def test_it_is_neither_drift_nor_double_scale(self):
        dash = rig([BALL], track("ball", "position", (0, [0, 9]), (4, [0, 9]), (6, [4, 9])),
                   deformers=[deformer("smear"), deformer("velocity", name="fast", gain=1, max=2)])
        self.assertEqual(self.faults(dash), [])
        dash["deformers"][0] = {"name": "engine", "type": "smear", "threshold": 0}
        dash["deformers"][1]["exponent"] = 0
        self.assertEqual(self.faults(dash), [])

    def test_it_moves_no_contact(self):
        slide = rig([node("ball", position=[0, 0.5], shape=box())],
                    track("ball", "position", (0, [0, 9.5]), (3, [9, 0.5]), (6, [9, 0.5])),
                    deformers=[deformer("smear"), {"name": "squash", "type": "squash", "amount": 0.9,
                                                   "pivot": UNDERSIDE}])
        self.assertEqual(self.faults(slide), [])
        self.assertEqual(self.faults({**slide, "contacts": [{"node": "ball", **UNDERSIDE}]}), [])
        slide["deformers"][1]["contact"] = UNDERSIDE
        self.assertEqual(self.faults(slide), [])


def ramp_response(omega, zeta, time):
    """x for a base at x = t: t - 2 zeta / omega, plus the free swing that starts it at rest."""
    start = 2 * zeta / omega
    if zeta == 1:
        return time - start + (start + (omega * start - 1) * time) * math.exp(-omega * time)
    r1, r2 = (omega * (-zeta + sign * cmath.sqrt(zeta ** 2 - 1)) for sign in (1, -1))
    c1 = (-1 - r2 * start) / (r1 - r2)
    return time - start + (c1 * cmath.exp(r1 * time) + (start - c1) * cmath.exp(r2 * time)).real


class Spring(Procedural):
    def test_it_follows_the_closed_form_at_any_stiffness_and_rate(self):
        for frequency, zeta in ((2, 0), (2, 0.3), (2, 1), (2, 4), (5000, 0.1), (1e6, 50)):
            for fps in (2, 60):
                spring = deformer("spring", node="ball", frequency=frequency, damping=zeta)
                ramp = rig([BALL], track("ball", "position.x", (0, 0), (fps, 1)), deformers=[spring], fps=fps)
                with self.subTest(frequency=frequency, zeta=zeta, fps=fps):
                    self.assertAlmostEqual(self.drawn(ramp, fps // 2)[3][0],
                                           ramp_response(2 * math.pi * frequency, zeta, 0.5), delta=1e-9)

    def test_with_a_tip_the_node_turns_to_it(self):
        spring = deformer("spring", node="ball", frequency=2, damping=0.3, tip=[0, 2, 0])
        _, y, _, origin = self.drawn(gliding([0, 0, 6], spring), 6)
        lag = 6 * (ramp_response(4 * math.pi, 0.3, 0.25) - 0.25)
        self.assert_near(y + origin, [0, 2 / math.hypot(2, lag), lag / math.hypot(2, lag), 0, 100, 1.5])

    def test_a_chain_in_a_loop_ends_as_it_starts(self):
        springs = [deformer("spring", name=name, node=name, frequency=1.3, damping=0.05, tip=[0, 1])
                   for name in ("end", "tail")]
        sway = rig([BALL, node("tail", "ball"), node("end", "tail", position=[0, 1])],
                   track("ball", "position.x", (0, 0), (12, 0.3), (24, 0)), loop=True, deformers=springs)
        first, last = (sum(self.drawn(sway, frame, index=2), []) for frame in (0, 24))
        self.assert_near(first, last)
        self.assertGreater(abs(first[1]), 0.01)

    def test_it_is_not_scale(self):
        fall = dropped(12, deformer("spring", node="ball", frequency=3, damping=0.2))
        self.assertEqual(self.faults(fall), [])


class Twos(Procedural):
    def test_each_drawing_is_held_and_smeared_by_its_own_travel(self):
        dash = gliding([0.75 * FPS, 0])
        dash["clips"][0].update(step=2, length=5)
        self.assert_near([self.drawn(dash, frame)[3][0] / 0.75 for frame in range(6)], [0, 0, 2, 2, 4, 5])
        self.assert_scale(self.drawn({**dash, "deformers": [deformer("smear")]}, 3), [1 + 1.5, 1])


class Configuration(CliTest):
    SQUASH = '[[deformer]]\nname = "engine"\ntype = "squash"\n'

    def setUp(self):
        super().setUp()
        self.write("characters/hero.glb", (SAMPLES / "glb" / "hero_fixed.glb").read_bytes())

    def test_a_keyed_squash_and_the_engines_are_double_scale(self):
        self.assertEqual(self.findings("characters"), [])
        manual = (ROOT / "docs" / "procedural.md").read_text(encoding="utf-8")
        self.write("riglint.toml", re.search(r"```toml\n(\[\[deformer.*?)```", manual, re.DOTALL).group(1))
        [finding] = [f for f in self.findings("characters") if f["check"] == "area-drift"]
        self.assertEqual([finding[key] for key in ("kind", "severity", "cause", "worst_frame")],
                         ["double-scale", "error", "engine squash", 6])
        self.assertAlmostEqual(finding["value"], 0.65, places=4)

    def test_a_spring_feels_what_a_constraint_does(self):
        # A constraint lifts the ball's underside by 15 in 0.2 s. A soft spring is left almost where it was.
        ball = ROOT / "tests" / "data" / "spine" / "ball_4_3.json"
        self.write("riglint.toml", '[[deformer]]\nname = "lag"\ntype = "spring"\nnode = "ball"\n'
                   "frequency = 0.01\ntip = [50, -50]")
        if self.riglint("inspect", ball).returncode != 0:
            self.skipTest("this build does not read Spine")
        posed = self.sample(ball, "--config", "riglint.toml", "--clip", "land", "--time", 0.2)
        x, y = posed["nodes"][1]["world"][:2]
        self.assertAlmostEqual(math.atan2(y, x), math.atan2(35, 50) - math.pi / 4, places=3)

    def test_stepped_keys_fall_on_their_frames(self):
        self.write("riglint.toml", self.SQUASH + 'interpolation = "step"\nkeys = ['
                   + ", ".join(f"[{frame}, {2 + frame}]" for frame in range(8)) + "]")
        for frame in range(8):
            posed = self.sample("characters/hero.glb", "--clip", "Land", "--frame", frame)
            self.assertAlmostEqual(posed["nodes"][0]["drawn"][4], 2 + frame)

    def test_a_clip_file_can_key_it(self):
        self.write("riglint.toml", self.SQUASH)
        clip = {"name": "a", "tracks": [track("engine", "amount", (0, 2))]}
        self.write("clip.json", {"riglint": 1, "clips": [clip]})
        posed = self.sample("characters/hero.glb", "--clips-from", "clip.json", "--clip", "a")
        self.assertAlmostEqual(posed["nodes"][0]["drawn"][4], 2)

    def test_mistakes_give_their_line_even_where_no_file_matches(self):
        for mistake, expected in (("exponnt = 1", 'riglint.toml:6: .*unknown key.*"exponent"'),
                                  ("gain = 1", "riglint.toml:6: deformer.gain: unknown key"),
                                  ("amount = nan", "riglint.toml:6:.*expected a number"),
                                  ("keys = [\n[0, 1],\n[1, -1]]", "riglint.toml:8: .*above 0"),
                                  ("[deformer.pivot]\nofset = [0, 1]", "riglint.toml:7: .*pivot.ofset")):
            self.write("riglint.toml", "\n" + self.SQUASH + 'files = ["none.fbx"]\n' + mistake)
            done = self.riglint("characters", status=2)
            self.assertRegex(done.stdout + done.stderr, expected)

    def test_a_table_that_does_not_fit_the_rig_gives_its_line(self):
        self.write("riglint.toml", self.SQUASH + "axis = [0, 1]")
        error = self.report("characters", status=2)["files"][0]["error"]
        self.assertEqual(error["code"], "config")
        self.assertIn("riglint.toml:4: deformer.axis", error["message"])

    def test_keys_that_no_clip_reaches_are_reported(self):
        for keys, is_noted in (("[[900, 1], [903, 0.7]]", True), ("[[0, 1], [903, 1]]", False)):
            self.write("riglint.toml", f"{self.SQUASH}keys = {keys}")
            self.assertEqual("keys are never played" in self.riglint("characters").stdout, is_noted)

    def test_a_table_that_matches_nothing_is_reported(self):
        for line, expected in (('node = "Torsoo"', 'no node "Torsoo"; did you mean "Torso"'),
                               ('clips = ["Jump"]', 'no clip "Jump"'),
                               ('files = ["a.fbx"]', 'no file "a.fbx"')):
            self.write("riglint.toml", self.SQUASH + line)
            done = self.riglint("characters", status=0)
            self.assertRegex(done.stdout + done.stderr, "riglint.toml:1: .* matches nothing: " + expected)
