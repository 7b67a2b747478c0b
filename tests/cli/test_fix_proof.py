"""What a game would draw survives `riglint fix`, or the repair is declined. Results are played by gltf_scenes.py."""
import math

from fixing import FixTest
from gltf_scenes import FPS, ONE, Played, Scene, about_z, farthest, height, lowest, squashed
from rigs import box, floating_ball, node, rig, track

BODY = ((-0.5, 0, -0.3), (0.5, 1, 0.3))
ARM = ((0, -0.1, -0.1), (0.6, 0.1, 0.1))
STUMP = ((-0.05, 0, -0.05), (0.05, 0.3, 0.05))
SQUASH = squashed(0.64)
WIDE = (1.4, 0.8, 1)


def figure(scene=None, suffix="", x=0, arm=ARM, **body):
    """A body of height 1, with an arm that is raised by 45 degrees."""
    return ((scene or Scene()).node("body" + suffix, at=(x, 0, 0), **{"box": BODY, **body})
            .node("arm" + suffix, "body" + suffix, (0.5, 0.8, 0), 45, box=arm))


def landing(scene=None, **figure_options):
    return figure(scene, **figure_options).clip("land").pulse("body", SQUASH)


def floating_crate():
    """Its pivot is in its middle, half a unit above a declared contact."""
    return (Scene().node("crate", at=(0, 0.5, 0), box=((-0.5,) * 3, (0.5,) * 3))
            .node("CONTACT_base", "crate", (0, -0.5, 0)).clip("land"))


class ProofTest(FixTest):
    def repair(self, scene, *flags):
        """The report, and the file before and after."""
        file = self.fix(self.write("in.gltf", scene.text()), "-o", "out.gltf", *flags)
        return file, Played(scene.text()), Played((self.dir / "out.gltf").read_text())

    def repaired(self, scene, *flags):
        file, old, new = self.repair(scene, *flags)
        self.assertEqual({each.get("reason") for each in file["findings"] if each["severity"] != "note"}, {None})
        return file, old, new

    def assert_declined(self, file, pattern):
        self.assertEqual(file["repairs"], [])
        self.assertRegex(file["findings"][0]["reason"], pattern)


class Figures(ProofTest):
    def test_a_tall_neighbour_changes_no_measure(self):
        alone, old, new = self.repaired(landing())
        beside, _, _ = self.repaired(landing().node("tree", box=((5, 0, 0), (6, 30, 1))))
        self.assertEqual(beside["moved"], alone["moved"])
        peak = [each.points((0, 1), "land", 6 / FPS) for each in (old, new)]
        self.assertAlmostEqual(alone["moved"]["displacement"], farthest(*peak) / height(old.points((0, 1))), places=4)

    def test_each_clip_with_the_same_fault_is_repaired(self):
        scene = landing().clip("duck").pulse("body", squashed(0.7)).clip("bow").pulse("body", SQUASH)
        file, _, _ = self.repaired(scene)
        self.assertEqual(len(file["findings"]), 3)

    def test_one_prop_that_must_be_declined_stops_no_other(self):
        scene = Scene()
        for i in range(5):
            figure(scene, str(i), 4 * i, arm=((0, -0.6, -0.1), (0.6, 0.6, 0.1)) if i == 2 else ARM)
        scene.clip("all")
        for i in range(5):
            scene.pulse(f"body{i}", SQUASH)
        file, _, new = self.repair(scene)
        self.assertEqual({each["cause"] for each in file["findings"] if each["status"] == "declined"}, {"body2"})
        self.assertEqual({each["name"] for each in new.nodes[10:]}, {f"body{i}_scale" for i in (0, 1, 3, 4)})

    def test_a_clip_gains_keys_only_for_what_it_used_to_reset(self):
        scene = (landing().node("door", at=(4, 0, 0), box=BODY).clip("idle").pulse("body", ONE)
                 .clip("open").keys("door", "rotation", {0: about_z(0), 12: about_z(20)})
                 .clip("wave").keys("arm", "rotation", {0: about_z(45), 12: about_z(60)}))
        _, old, new = self.repaired(scene)
        self.assertEqual([new.keyed(clip) for clip in ("open", "wave")], [old.keyed(clip) for clip in ("open", "wave")])
        self.assertEqual(new.keyed("idle"), new.keyed("land"))

    def test_feet_that_the_repair_would_lift_are_put_back(self):
        # A leg that leans stands on one corner, which its shear moves.
        scene = Scene().node("hips", box=((-0.3, 0.5, -0.2), (0.3, 1.2, 0.2)))
        rise = 0.5 * math.cos(math.radians(35)) + 0.08 * math.sin(math.radians(35))
        scene.node("leg", "hips", (0.1, rise, 0), 35, box=((-0.08, -0.5, -0.1), (0.08, 0, 0.1)))
        file, old, new = self.repaired(scene.clip("land").pulse("hips", SQUASH))
        self.assertIn("to keep the footing", file["repairs"][0]["summary"])
        for frame in range(49):
            self.assertAlmostEqual(lowest(new.points((0, 1), "land", frame / 120)), 0, delta=0.002)


class Footing(ProofTest):
    def hips_squash(self):
        """The pivot is half way up, so the squash lifts the feet by 0.18."""
        return (Scene().node("hips", at=(0, 0.5, 0), box=((-0.5, -0.5, -0.3), (0.5, 0.5, 0.3)))
                .node("arm", "hips", (0.5, 0.1, 0), 45, box=STUMP).clip("land").pulse("hips", SQUASH))

    def test_a_walk_that_hovers_by_itself_is_planted_under_its_squash(self):
        scene = self.hips_squash().keys("hips", "translation", {0: (0, 0.535, 0), 12: (0, 0.535, 0)})
        _, old, new = self.repaired(scene, "--all")
        self.assertAlmostEqual(lowest(old.points([0], "land", 6 / FPS)), 0.215, places=4)
        self.assertAlmostEqual(lowest(new.points([0], "land", 6 / FPS)), 0, delta=0.005)
        self.assertAlmostEqual(lowest(new.points([0], "land", 0)), 0.035, places=4)

    def test_a_float_that_is_meant_stays_while_its_shear_is_repaired(self):
        self.write("riglint.toml", '[[allow]]\ncheck = "anchor-displacement"\nreason = "It hops."\n')
        _, _, new = self.repaired(self.hips_squash())
        self.assertAlmostEqual(lowest(new.points([0], "land", 6 / FPS)), 0.18, delta=0.005)

    def test_diff_measures_a_mesh_that_moved_to_a_leaf(self):
        file, old, new = self.repaired(figure(arm=STUMP, scale=WIDE))
        compared = self.json_of("diff", "in.gltf", "out.gltf")["files"][0]
        moved = farthest(old.points((0, 1)), new.points((0, 1))) / height(old.points((0, 1)))
        self.assertAlmostEqual(compared["rest_pose"]["displacement"], moved, places=4)


class BetweenFrames(ProofTest):
    def assert_planted(self, played, frames, delta=1e-4):
        for frame in frames:
            for offset_s in (-1e-3, -1e-5, -1e-8, 0, 1e-8, 1e-5):
                self.assertAlmostEqual(lowest(played.points([0], "land", frame / FPS + offset_s)), 0, delta=delta,
                                       msg=(frame, offset_s))

    def test_a_stepped_squash_gets_a_stepped_position(self):
        _, _, new = self.repaired(floating_crate().keys("crate", "scale", {0: ONE, 4: SQUASH, 8: ONE, 12: ONE}, "STEP"))
        self.assert_planted(new, (3.5, 4, 7.5, 8))

    def test_a_stepped_squash_on_a_smooth_path(self):
        scene = floating_crate().keys("crate", "scale", {0: ONE, 4: SQUASH, 8: ONE, 12: ONE}, "STEP")
        _, _, new = self.repaired(scene.keys("crate", "translation", {0: (0, 0.5, 0), 12: (2, 0.5, 0)}))
        self.assert_planted(new, (3.5, 4, 7.5, 8))

    def test_an_eased_squash_of_one_frame(self):
        scene = floating_crate().keys("crate", "scale", {0: ONE, 5: ONE, 6: SQUASH, 7: ONE, 12: ONE}, "CUBICSPLINE")
        self.assert_planted(self.repaired(scene)[2], (5.2, 5.8, 6.2, 6.8))

    def test_a_fast_turn_is_measured_between_frames(self):
        scene = figure().clip("land").pulse("body", squashed(0.76))
        spin = {frame: about_z(45 + 120 * frame) for frame in range(13)}
        file, _, _ = self.repair(scene.keys("arm", "rotation", spin))
        self.assert_declined(file, "it would move vertices by 1[0-9]%")


class WhatIsNotLinted(ProofTest):
    def test_a_mesh_of_another_scene_keeps_its_squash(self):
        scene = (Scene().node("spine").node("chest", "spine", (0, 0.5, 0))
                 .node("arm", "chest", (0.5, 0.3, 0), 45, box=STUMP)
                 .node("skin", box=BODY, joint="spine").node("armour", box=BODY, joint="chest", scene=1))
        _, old, new = self.repaired(scene.clip("land").pulse("spine", SQUASH))
        self.assertLess(farthest(*(each.points([2], "land", 6 / FPS) for each in (old, new))), 1e-5)

    def test_lines_keep_their_squash(self):
        scene = figure(arm=STUMP).node("wire", "body", box=BODY, mode=1).node("tip", "wire")
        _, old, new = self.repaired(scene.clip("land").pulse("body", SQUASH))
        self.assertLess(farthest(*(each.points([2], "land", 6 / FPS) for each in (old, new))), 1e-5)

    def test_lines_that_would_move_too_far(self):
        scene = figure(arm=STUMP).node("net", "arm", box=((-1, -1, 0), (1, 1, 0.1)), mode=1)
        self.assert_declined(self.repair(scene.clip("land").pulse("body", SQUASH))[0], "among its lines.*move vertices")

    def test_a_mesh_of_another_scene_that_would_move_too_far(self):
        scene = figure(arm=STUMP).node("shield", box=((-1, -1, 0), (1, 1, 0.1)), joint="arm", scene=1)
        file = self.repair(scene.clip("land").pulse("body", SQUASH))[0]
        self.assert_declined(file, "move vertices")
        self.assertEqual({finding["scene"] for finding in file["findings"]}, {"#1"})

    def test_a_repair_for_one_skin_may_not_harm_another(self):
        def skin(name, slot, *keys):
            return {"name": name, "attachments": {
                slot: dict.fromkeys(keys, {"width": 100, "height": 100}),
                f"{slot}_marks": {"CONTACT_base": {"type": "point", "y": -50}}}}
        # The stand takes no scale, so it stays on the floor until the ball's repair brings it down by 20.
        self.write("rig.json", {
            "skeleton": {"spine": "4.2.40"},
            "bones": [{"name": "root"}, {"name": "ball", "parent": "root", "y": 50},
                      {"name": "stand", "parent": "ball", "inherit": "noScale"}],
            "slots": [{"name": bone + more, "bone": bone, "attachment": "art"}
                      for bone in ("ball", "stand") for more in ("", "_marks")],
            "skins": [skin("soft", "ball", "art", "spare"), skin("stiff", "stand", "art")],
            "animations": {"land": {"bones": {"ball": {"scale": [{}, {"time": 0.2, "y": 0.6}, {"time": 0.4}]}}}}})
        self.assert_declined(self.fix("rig.json", "--in-place"), "in the skin stiff, it would move .* by 20%")


class TheGame(ProofTest):
    def test_attachments_are_listed(self):
        # The body keeps no scale. A point a fifth of the height above it was at 0.64 of that.
        file, _, _ = self.repaired(landing())
        moves = {each["node"]: each["displacement"] for each in file["repairs"][0]["attachments"]}
        self.assertAlmostEqual(moves["body"], 0.2 * 0.36, places=4)
        self.assertIn("7.2% on body", self.riglint("fix", "in.gltf", "--dry-run").stdout)

    def test_a_socket_that_would_move_too_far(self):
        scene = figure(arm=STUMP).node("SOCKET_hat", "body", (0, 1, 0)).node("tip", "SOCKET_hat")
        self.assert_declined(self.repair(scene.clip("land").pulse("body", (1, 0.45, 1)))[0],
                             "what SOCKET_hat carries by 11%")

    def test_a_blend_that_would_move_too_far(self):
        scene = figure(arm=((0, -0.03, -0.03), (1.1, 0.03, 0.03))).clip("land").pulse("body", SQUASH)
        self.repaired(scene)
        turned = {0: about_z(-134), 12: about_z(-134)}
        self.assert_declined(self.repair(scene.clip("reach").keys("arm", "rotation", turned))[0],
                             "faded halfway from frame 6 of land to reach")

    def write_with_clip_file(self, name):
        self.write("art/hero.gltf", landing().text())
        self.write(name, figure(box=None, arm=None).clip("idle").pulse("body", ONE).text())

    def test_a_clip_file_that_would_leave_the_leaves_squashed(self):
        self.write_with_clip_file("art/clips/idle.gltf")
        self.assert_declined(self.fix("art/hero.gltf", "--in-place"),
                             "cuts from frame 6 of land to idle in art/clips/idle.gltf")

    def test_a_clip_file_of_other_bones_is_no_matter(self):
        self.write("art/hero.gltf", landing().text())
        self.write("art/idle.gltf", figure(suffix="2", box=None, arm=None).clip("idle").pulse("body2", ONE).text())
        self.assertEqual(self.fix("art/hero.gltf", "--in-place", status=0)["written"], ["art/hero.gltf"])

    def test_a_linked_clip_file_is_repaired_with_its_rig_or_not_at_all(self):
        self.write_with_clip_file("far/idle.gltf")
        self.write("riglint.toml", '[[rig]]\nfiles = ["art/hero.gltf"]\nclips_from = ["far/*.gltf"]\n')
        self.assert_declined(self.fix("art/hero.gltf", "-o", "out.gltf"), "cuts from .* in far/idle.gltf")
        self.assertEqual(self.fix("art/hero.gltf", "--in-place", status=0)["written"],
                         ["art/hero.gltf", "far/idle.gltf"])
        hero, idle = (Played((self.dir / name).read_text()) for name in ("art/hero.gltf", "far/idle.gltf"))
        self.assertEqual(idle.keyed("idle"), hero.keyed("land"))

    def test_a_clip_file_that_keys_a_scale_which_would_be_applied(self):
        self.write("hero.gltf", figure(arm=STUMP, scale=WIDE).text())
        wave = figure(arm=STUMP, scale=WIDE).clip("wave").keys("body", "scale", {0: WIDE, 9: WIDE})
        self.write("hero@wave.gltf", wave.text())
        self.assert_declined(self.fix("hero.gltf", "--in-place"), "move vertices .* of wave in hero@wave.gltf")


class Meant(ProofTest):
    def test_an_inferred_contact_needs_all(self):
        self.write("rig.json", floating_ball())
        self.assert_declined(self.fix("rig.json", "--dry-run"), "^it may be meant; --all repairs it too$")
        self.assertEqual(self.fix("rig.json", "--dry-run", "--all")["findings"][0]["status"], "repaired")

    def test_all_is_not_named_where_it_would_decline(self):
        scene = (Scene().node("squash").node("ball", "squash", (0, 0.71, 0), 45, box=((-0.5,) * 3, (0.5,) * 3))
                 .clip("roll").keys("ball", "rotation", {0: about_z(45), 12: about_z(50)}).pulse("squash", (2, 0.5, 1)))
        for flags in ((), ("--all",)):
            reason = self.repair(scene, *flags)[0]["findings"][0]["reason"]
            self.assertRegex(reason, "it would move vertices")
            self.assertNotIn("--all", reason)

    def test_scale_is_not_blamed_for_a_figure_that_lies_below_the_floor(self):
        # Keys take it 0.2 down. The squash then raises its underside by 0.05, towards the floor.
        nodes = [node("body", position=[0, 0.5], shape=box())]
        lying = rig(nodes, track("body", "position", (0, [0, 0.3]), (10, [0, 0.3])),
                    track("body", "scale", (0, [1, 1]), (5, [1, 0.9]), (10, [1, 1])))
        self.assertEqual(self.findings(self.write("rig.json", lying)), [])

    def test_the_shapes_of_a_baked_performance_are_no_scale(self):
        def hopping(weights):
            scene = Scene().node("wolf", box=BODY)
            corners = Played(scene.text()).points([0])
            targets = [{"POSITION": scene.buffer.add("f", "VEC3", [(0, lift * (1 - y), 0) for _, y, _ in corners])}
                       for lift in (0, 0.1, 0.3, 0.2)]
            scene.document["meshes"][0]["primitives"][0]["targets"] = targets
            scene.clip("gallop").keys("wolf", "weights", dict(enumerate(weights)))
            scene.buffer.accessors[-1].update(type="SCALAR", count=4 * len(weights))
            return self.findings(self.write("wolf.gltf", scene.text()))
        shapes = [[int(i == j) for j in range(4)] for i in range(4)]
        self.assertEqual(hopping(shapes + shapes[:1]), [])
        self.assertEqual([each["check"] for each in hopping([[0] * 4, shapes[2], [0] * 4])], ["anchor-displacement"])


class Skins(ProofTest):
    def test_parents_stay_before_their_children(self):
        scene = Scene().node("spine").node("arm", "spine", (0.5, 0.8, 0), 45, box=ARM)
        scene.node("skin", box=BODY, joint="spine")
        scene.document["skins"][0]["joints"].append(scene.index("arm"))
        _, _, new = self.repaired(scene.clip("land").pulse("spine", SQUASH))
        self.assertEqual([new.nodes[joint]["name"] for joint in new.document["skins"][0]["joints"]],
                         ["spine", "arm", "spine_scale"])
