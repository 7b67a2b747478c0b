"""What shipped art means, or cannot show, fails no commit. Each rule stands beside the fault that it must not hide."""
from harness import CliTest
from rigs import box, floating_ball, node, pulse, raised_arm, rig, skew_at_45, track


class VerdictTest(CliTest):
    check = ""

    def verdicts(self, document, *flags):
        """Each finding's clip and severity, notes included."""
        found = self.findings(self.write("rig.json", document), "--select", self.check, *flags, notes=True)
        return {finding["clip"]: finding["severity"] for finding in reversed(found)}


def spine(bones, **fields):
    """A body with an arm at 45 degrees. `bones` are the timelines of its one clip."""
    art = {"body": {"y": 100, "width": 100, "height": 200}, "arm": {"x": 60, "width": 120, "height": 30}}
    return {"skeleton": {"spine": "4.1.24"},
            "bones": [{"name": "body"}, {"name": "arm", "parent": "body", "x": 40, "y": 120, "rotation": 45}],
            "slots": [{"name": name, "bone": name, "attachment": name} for name in art],
            "skins": [{"name": "default", "attachments": {name: {name: art[name]} for name in art}}],
            "animations": {"move": {"bones": bones}}, **fields}


def spine_squash(*heights):
    """One height for each frame."""
    return spine({"body": {"scale": [{"time": frame / 30, "y": y, "curve": "stepped"}
                                     for frame, y in enumerate(heights)]}})


class Shear(VerdictTest):
    check = "shear"

    @staticmethod
    def disc(*tracks, rotation=0, **fields):
        return rig([node("tilt", scale=[1, 0.5], shape=box(0.2, 0.2)),
                    node("disc", "tilt", rotation=rotation, shape=box(3, 3)),
                    node("spoke", "disc", shape=box(3, 1))], *tracks, **fields)

    def test_an_error_starts_at_twelve_degrees(self):
        self.assertTrue(skew_at_45(1.22) < 12 < skew_at_45(1.25))
        self.assertEqual(self.verdicts(raised_arm(1.22)), {"move": "warning"})
        self.assertEqual(self.verdicts(raised_arm(1.25)), {"move": "error"})

    def test_a_disc_that_spins_under_a_steady_scale_is_in_perspective(self):
        for turn, severity in (360, "note"), (-180, "note"), (170, "error"):
            keys = track("disc", "rotation", (0, 0), (24, turn))
            self.assertEqual(self.verdicts(self.disc(keys)), {"move": severity})

    def test_a_spin_on_held_drawings_counts_and_a_snap_about_does_not(self):
        for angles, severity in ((30, 120, 210, 300), "note"), ((30, 210, 30), "error"), ((30, 400), "error"):
            keys = track("disc", "rotation", *enumerate(angles), interpolation="step")
            self.assertEqual(self.verdicts(self.disc(keys)), {"move": severity}, angles)

    def test_a_spin_under_a_keyed_scale_is_no_perspective(self):
        squashed = self.disc(track("disc", "rotation", (0, 0), (24, 360)),
                             track("tilt", "scale", (0, [1, 0.5]), (12, [1, 0.3]), (24, [1, 0.5])))
        self.assertEqual(self.verdicts(squashed), {"move": "error"})

    def test_a_spin_in_3d_is_no_perspective(self):
        solid = rig([node("tilt", scale=[1, 0.5, 1]), node("disc", "tilt", shape={"box": [3, 3, 1]})],
                    track("disc", "rotation.z", (0, 0), (24, 360)), dimensions=3)
        self.assertEqual(self.verdicts(solid), {"move": "error"})

    def test_a_disc_is_in_perspective_at_rest_and_in_other_clips(self):
        document = self.disc(track("disc", "rotation", (0, 20), (24, 380)), rotation=20)
        document["clips"].append({"name": "rock", "tracks": [track("disc", "rotation", (0, 20), (10, 45))]})
        self.assertEqual(self.verdicts(document), {None: "note", "move": "note", "rock": "note"})

    def test_a_spin_excuses_no_other_part(self):
        document = self.disc(track("disc", "rotation", (0, 0), (24, 360)))
        document["clips"].append({"name": "wave", "tracks": [track("spoke", "rotation", (0, 0), (10, 45))]})
        self.assertEqual(self.verdicts(document), {"move": "note", "wave": "error"})
        document["nodes"].append(node("arm", "tilt", rotation=45, shape=box(3, 1)))
        self.assertEqual(self.verdicts(document)[None], "error")

    def test_in_spine_a_mild_skew_for_three_frames_is_a_note(self):
        # A height of 0.8 skews the arm by 12.7 degrees, and 0.5 by 36.9.
        for heights, severity in (((1, .8, .8, .8, 1), "note"), ((1, .8, .8, 1, .8, .8, 1), "note"),
                                  ((1, .8, .8, .8, .8, 1), "warning"), ((1, .5, 1), "error"), ((.8, .8), "warning")):
            for flags in (), ("--fps", 60):
                self.assertEqual(self.verdicts(spine_squash(*heights), *flags), {"move": severity}, (heights, flags))

    def test_elsewhere_one_frame_counts(self):
        document = raised_arm()
        document["clips"][0]["tracks"] = [pulse("body", (1.2, 1), peak=1, end=2)]
        self.assertEqual(self.verdicts(document), {"move": "warning"})

    def test_a_part_pops_only_if_all_of_its_axes_vanish(self):
        for least, severity in ([1, 0.02], "error"), ([0.04, 0.02], "warning"), ([1, 0], "warning"):
            document = raised_arm()
            document["clips"][0]["tracks"][0]["keys"] += [[11, least], [12, [1, 1]]]
            self.assertEqual(self.verdicts(document), {"move": severity}, least)
        self.assertEqual(self.verdicts(spine_squash(1, 0.02, 1)), {"move": "error"})


class Size(VerdictTest):
    check = "area-drift"

    @staticmethod
    def held(name, times):
        """A body that moves, and a smaller part behind it."""
        return rig([node("body", shape=box(2, 2)), node(name, "body", shape=box(1.8, 1.8))],
                   track("body", "rotation", (0, 0), (5, 3), (10, 0)), track(name, "scale", (0, times), (10, times)))

    @staticmethod
    def beats(*heights, **fields):
        return rig([node("wing", shape=box())],
                   track("wing", "scale.y", *((3 * i, y) for i, y in enumerate(heights))), **fields)

    def test_with_no_mesh_a_double_scale_is_a_warning(self):
        bones = rig([node("hips"), node("chest", "hips")], pulse("hips", (1.25, 0.8)), pulse("chest", (1.25, 0.8)))
        self.assertEqual(self.verdicts(bones), {"move": "warning"})
        self.write("riglint.toml", 'severity_by = "limits"')
        self.assertEqual(self.verdicts(bones), {"move": "error"})

    def test_held_needs_the_body_to_grow(self):
        self.assertEqual(self.verdicts(self.held("blades", 1.8)), {"move": "note"})
        self.assertEqual(self.verdicts(self.held("blades", 100)), {"move": "warning"})
        for times, severity in (1.8, "warning"), (100, "error"):
            document = self.held("blades", times)
            document["clips"][0]["tracks"][1]["target"] = "body"
            self.assertEqual(self.verdicts(document), {"move": severity})

    def test_scenery_speaks_only_of_a_mistake_of_units(self):
        self.assertEqual(self.verdicts(self.held("shadow", 1.8)), {"move": "note"})
        self.assertEqual(self.verdicts(self.held("collider", 100)), {"move": "warning"})

    def test_a_shadow_does_not_speak_for_the_figure_over_it(self):
        # The hat keeps its size, so the shadow grows more than the figure does.
        for first in 1, 1.5:
            document = rig([node("root"), node("shadow", "root", shape=box(2, 0.2)), node("body", "root", shape=box()),
                            node("hat", "body", position=[0, 0.5], inherit_scale="none", shape=box(1, 1, (0, 0.5)))],
                           track("root", "scale", (0, first), (10, 1.5)))
            self.assertEqual(self.verdicts(document), {"move": "warning"}, first)

    def test_a_value_that_the_clip_swings_through_is_no_drift(self):
        for heights in (1, .3, 1, .3, 1, .3), (1, .3, 1.05, .35, .95, .25), (1, .3, 1, .3, 1, .6):
            self.assertEqual(self.verdicts(self.beats(*heights)), {}, heights)

    def test_swings_hide_no_creep(self):
        for heights in (1, .3, 1, .3), (1, 1.1, 1, 1.1, 1, 1.3), (1, 1.2, 1.1, 1.3, 1.2, 1.4, 1.3):
            self.assertEqual(self.verdicts(self.beats(*heights)), {"move": "warning"}, heights)
        self.assertEqual(self.verdicts(self.beats(1, .3, 1, .3, 1, .3, loop=True)), {"move": "error"})
        document = self.beats(1, .8, 1, .8, 1, .8)
        document["nodes"] = [node("body", shape=box()), node("wing", "body", position=[1, 0], shape=box())]
        document["clips"][0]["tracks"].append(track("body", "scale", (0, 1), (15, 1.1)))
        (finding,) = self.findings(self.write("rig.json", document), "--select", self.check)
        self.assertEqual(finding["cause"], "body")
        self.assertAlmostEqual(finding["value"], 1.21, delta=0.01)

    def test_a_loop_that_ends_flat_has_not_vanished(self):
        self.assertEqual(self.verdicts(self.beats(1, 0.02, loop=True)), {"move": "error"})


class Footing(VerdictTest):
    check = "anchor-displacement"

    def test_a_squash_that_lifts_is_never_blamed_for_more_than_it_moves(self):
        # The squash lifts the underside by 0.1, while keys dip it.
        for dip, blamed in (0.15, [0.05]), (0.35, []):
            document = floating_ball()
            document["clips"][0]["tracks"] = [pulse("ball", (1, 0.8)),
                                              track("ball", "position.y", (0, 0.5), (5, 0.5 - dip), (10, 0.5))]
            found = self.findings(self.write("rig.json", document), "--select", self.check)
            self.assertEqual([round(finding["value"], 4) for finding in found], blamed, dip)

    def test_a_pancake_keeps_its_footing(self):
        document = floating_ball()
        document["clips"][0]["tracks"] = [pulse("ball", (1, 0.02))]
        self.assertEqual(self.verdicts(document), {"move": "warning"})


class Feet(VerdictTest):
    check = "foot-slide"

    @staticmethod
    def biped(*tracks):
        feet = [node(name, "body", position=[x, 0], shape=box(0.4, 0.2, (0, 0.1)))
                for name, x in (("left", 0.3), ("right", -0.3))]
        return rig([node("body", shape=box(0.6, 1.8, (0, 1.1))), *feet], *tracks)

    def test_a_foot_slides_only_where_the_figure_travels_or_walks_in_place(self):
        glide = track("left", "position.x", (0, 0.3), (20, 0.9))
        apart = track("right", "position.x", (0, -0.3), (20, -0.9))
        self.assertEqual(self.verdicts(self.biped(glide)), {"move": "note"})
        self.assertEqual(self.verdicts(self.biped(glide, apart)), {"move": "note"})
        limp = [track("left", "position", (0, [0.3, 0]), (10, [-0.3, 0]), (15, [0, 0.3]), (20, [0.3, 0])),
                track("right", "position", (0, [-0.15, 0]), (5, [0, 0.3]), (10, [0.15, 0]), (20, [-0.15, 0]))]
        self.assertEqual(self.verdicts(self.biped(*limp)), {"move": "warning"})
        travels = self.biped(glide, track("body", "position.x", (0, 0), (20, 1)))
        self.assertEqual(self.verdicts(travels), {"move": "warning"})


class SpineLayers(CliTest):
    def test_a_file_with_no_version_and_no_keys_is_no_rig(self):
        self.write("hero.json", spine({}))
        self.write("layers.json", spine({}, skeleton={"images": "images/"}))
        self.write("more_layers.json", spine({"body": {"rotate": []}}, skeleton={}))
        self.assertEqual(self.linted(".", status=0), ["hero.json"])
        self.assertIn("not a rig", self.riglint("layers.json", status=2).stderr)

    def test_with_keys_it_is_a_rig_that_cannot_be_read(self):
        self.write("hero.json", spine({"body": {"rotate": [{}]}}, skeleton={}))
        self.assertIn("gives no version", self.riglint(".", status=2).stderr)
