"""Installs the zip and uses the add-on, inside Blender. It also saves the scenes for headless_tests.py."""

import json
import math
import os
import subprocess
import sys
import unittest
from pathlib import Path
from unittest import mock

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
import scenes  # noqa: E402

BUILD, SCRATCH = Path(os.environ["RIGLINT_BUILD"]), Path(os.environ["RIGLINT_SCRATCH"])
bpy.ops.preferences.addon_install(filepath=str(BUILD / "riglint_blender.zip"))
bpy.ops.preferences.addon_enable(module="riglint_blender")
from riglint_blender import pipeline  # noqa: E402
from riglint_blender.ui import panel, results  # noqa: E402

PREFERENCES = bpy.context.preferences.addons["riglint_blender"].preferences
PREFERENCES.program = str(BUILD / "riglint")
VIEWPORT = "viewport-difference"
needs_slots = unittest.skipIf(bpy.app.version < (4, 4), "actions have no slots before 4.4")


def sample(*words):
    return json.loads(subprocess.check_output([BUILD / "riglint", "sample", *words]))


def world_of(file, clip, frame, name):
    """The twelve numbers of a node's matrix."""
    pose = sample(SCRATCH / file, "--clip", clip, "--fps", "30", "--frame", str(frame))
    return next(node["world"] for node in pose["nodes"] if node["name"] == name)


def posed_or_bone(bone, name):
    """5.0 moved selection and hiding to the pose bone."""
    return bone if hasattr(bone, name) else bone.bone


def save(name):
    path = SCRATCH / name
    path.parent.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


def state():
    """All that an exporter is known to disturb."""
    scene = bpy.context.scene
    found = [scene.frame_current, scene.frame_subframe, scene.render.fps, scene.render.fps_base,
             list(scene.keys()), bpy.context.mode, bpy.context.active_object, bpy.data.filepath,
             bpy.data.is_dirty,
             [(action.name, action.users, action.use_fake_user) for action in bpy.data.actions]]
    for thing in bpy.data.objects:
        found += [thing.name, thing.select_get(), thing.matrix_world.copy(),
                  thing.animation_data and (thing.animation_data.action, thing.animation_data.use_nla)]
        for bone in thing.pose.bones if thing.pose else []:
            found += [bone.matrix_basis.copy(), bone.matrix.copy(), posed_or_bone(bone, "select").select,
                      bone.bone.inherit_scale]
    return found


class AddonTest(unittest.TestCase):
    def lint(self, export="gltf"):
        PREFERENCES.format = export
        self.assertEqual(bpy.ops.riglint.lint(), {"FINISHED"}, results.latest.error)
        return self.findings()

    def findings(self):
        return [place.finding for row in results.latest.rows for place in row.places]

    def differences(self, export="gltf"):
        """The worst of each control."""
        return {finding["cause"]: finding for finding in reversed(self.lint(export)) if finding["check"] == VIEWPORT}

    def repair(self, name="repaired.glb", **options):
        outcome = bpy.ops.riglint.export_repaired(filepath=str(SCRATCH / name), **options)
        self.assertEqual(outcome, {"FINISHED"}, results.latest.error)
        return self.findings()

    def assertOff(self, finding, share, *words):
        self.assertAlmostEqual(finding["displacement"], share, delta=0.002, msg=finding["message"])
        for word in words:
            self.assertIn(word, finding["message"])

    def choose(self, **wanted):
        """Clicks the row of the one finding that matches, and then its button."""
        matches = [(index, number, place.finding) for index, row in enumerate(results.latest.rows)
                   for number, place in enumerate(row.places) if wanted.items() <= place.finding.items()]
        self.assertEqual(len(matches), 1, (wanted, self.findings()))
        index, number, finding = matches[0]
        bpy.context.window_manager.riglint_index = index
        if number:
            bpy.ops.riglint.show_finding(index=index, place=number)
        return finding

    def place(self):
        thing, bone = bpy.context.active_object, bpy.context.active_pose_bone
        self.assertEqual([b.name for b in bpy.context.selected_pose_bones], [bone.name])
        return thing.name, bone.name, thing.animation_data.action.name, bpy.context.scene.frame_current

    def test_a_faulty_scene_gets_both_findings_and_is_left_as_it_was(self):
        rig = scenes.faulty()
        blend = save("faulty.blend")
        saved, folder = blend.read_bytes(), set(SCRATCH.iterdir())
        bpy.ops.object.mode_set(mode="POSE")
        bpy.context.scene.frame_set(7, subframe=0.5)
        rig.pose.bones["Torso"].scale = (2, 2, 2)  # not keyed: any change of frame would lose it
        rig.pose.bones["Head"].location.y = 0.1
        bpy.context.view_layer.update()
        before = state()
        for export in ("gltf", "fbx"):
            shear, difference = sorted(self.lint(export), key=lambda finding: finding["check"])
            self.assertEqual(state(), before)
            self.assertEqual([row.name for row in results.latest.rows], ["Torso"])
            self.assertEqual((shear["check"], shear["cause"], shear["worst_frame"]), ("shear", "Torso", 12))
            self.assertEqual((difference["node"], difference["worst_frame"]), ("UpperArm.L", 12))
            self.assertRegex(difference["message"], "Inherit Scale: None on UpperArm.L.*; it comes from the scale keys")
            # The FBX exporter also turns the arm a little.
            self.assertAlmostEqual(shear["value"], scenes.SQUASH_SKEW_DEG, delta=1.5)
        self.assertEqual((blend.read_bytes(), set(SCRATCH.iterdir())), (saved, folder))

    def test_a_sound_scene_gets_nothing_even_in_edit_mode(self):
        scenes.sound()
        save("sound.blend")
        bpy.ops.object.mode_set(mode="EDIT")
        self.assertEqual(self.lint(), [])
        self.assertEqual((results.latest.summary, bpy.context.mode), ("1 clip: no findings", "EDIT_ARMATURE"))

    def test_a_finding_leads_to_its_bone_action_and_frame(self):
        scenes.clear()
        scene = bpy.context.scene
        scene.render.fps, scene.render.fps_base = 8, 1.001  # a rate that cannot be inferred from glTF
        scenes.add_figure("Extra")  # the same bone names
        rig = scenes.add_figure()
        scenes.add_squash(rig, "Land|v2", "Torso", first=101)
        scenes.push_down(rig, "Landing", start=300).scale = 2
        rig.animation_data.nla_tracks[0].strips[0].extrapolation = "NOTHING"
        idle = scenes.add_squash(rig, "Idle", "Head", scale=(1, 1, 1))
        for export, clips in (("gltf", ["Landing" if bpy.app.version < (4, 4) else "Land|v2"]),
                              ("fbx", ["Landing strip", "Hero|Land|v2"])):
            rig.animation_data.action = idle
            self.lint(export)
            for clip in clips:
                rig.animation_data.action, idle.use_fake_user = idle, False
                scene.frame_set(1)
                bpy.context.view_layer.objects.active.select_set(False)
                finding = self.choose(check="shear", clip=clip)
                self.assertAlmostEqual(finding["value"], scenes.SQUASH_SKEW_DEG, delta=0.1)
                self.assertEqual(self.place(), ("Hero", "Torso", "Land|v2", 112), clip)
                self.assertTrue(idle.use_fake_user)
        bpy.ops.riglint.show_finding(index=bpy.context.window_manager.riglint_index, effect=True)
        self.assertEqual(self.place()[:2], ("Hero", "UpperArm.L"))

    def test_constraints_and_parent_inverses_are_named(self):
        rig = scenes.faulty()
        rig.data.bones["UpperArm.L"].inherit_scale = "FULL"
        arm = rig.pose.bones["UpperArm.L"]
        arm.constraints.new("LIMIT_LOCATION")  # innocent
        arm.constraints.new("COPY_TRANSFORMS").target = scenes.add_object("Handle", None)
        table = scenes.add_box("Table")
        table.scale = (2, 1, 1)
        cup = scenes.add_box("Cup", table)
        cup.rotation_euler.z = math.radians(45)
        cup.matrix_parent_inverse = table.matrix_basis.inverted()
        bpy.context.view_layer.update()
        arm.constraints[1].target.matrix_world = arm.bone.matrix_local
        self.lint()
        message = self.choose(kind="constraint")["message"]
        self.assertIn("of the Copy Transforms constraint on UpperArm.L", message)
        self.assertEqual(self.choose(kind="parent-inverse", clip=None)["node"], "Cup")
        self.assertEqual((bpy.context.mode, bpy.context.selected_objects), ("OBJECT", [cup]))

    def test_each_modifier_is_named_with_what_has_the_keys(self):
        scenes.clear()
        scenes.key(scenes.add_lattice(scenes.add_column("Jelly")), "value", 0, 1)
        twist = scenes.add_column("Rope", 3).modifiers.new("Wring", "SIMPLE_DEFORM")
        twist.deform_axis = "Z"
        scenes.key(twist, "angle", 0, math.pi / 2)
        scenes.add_column("Flag", 6).modifiers.new("Wave", "WAVE").width = 3
        scenes.add_column("Half", 9).modifiers.new("Array", "ARRAY")
        smooth = scenes.add_column("Smooth", 12)
        smooth.modifiers.new("Subdivision", "SUBSURF").levels = 2
        scenes.key(smooth, "location", (12, 0, 0), (12, 0, 1))
        rig = scenes.add_rig("Panel", {"Slider": (0, 1)}, 17)
        scenes.key(rig.pose.bones["Slider"], "location", (0, 0, 0), (0.5, 0, 0))
        scenes.drive(scenes.add_lattice(scenes.add_column("Pudding", 15)), "value", rig, "Slider")
        save("modifiers.blend")
        for export in ("gltf", "fbx"):
            found = self.differences(export)
            # The FBX exporter applies modifiers, and so keeps what does not move.
            self.assertEqual(set(found) - {"Half"}, {"JellyCage", "Rope", "Flag", "Slider"}, export)
            self.assertEqual({finding["kind"] for finding in found.values()}, {"modifier"})
            self.assertEqual("Half" in found, export == "gltf")
            self.assertOff(found["JellyCage"], 0.25, 'Lattice modifier "Squash" on Jelly', "shape key Flat")
            self.assertOff(found["Slider"], 0.125, "on Pudding", "keys of Slider")
            # A corner of the top goes to the next corner, 0.4 away.
            self.assertOff(found["Rope"], 0.4 / 2, "Wring")
        self.choose(cause="JellyCage")
        self.assertEqual((bpy.context.active_object.name, bpy.context.scene.frame_current), ("JellyCage", 12))

    def test_what_a_skin_loses_is_named(self):
        scenes.clear()
        rig, _ = scenes.add_skinned_column("Five", {"A": 0.22, "B": 0.22, "C": 0.22, "D": 0.22, "E": 0.12})
        scenes.key(rig.pose.bones["E"], "location", (0, 0, 0), (1, 0, 0))
        rig, column = scenes.add_skinned_column("Wrist", {"Arm": 0.5, "Hand": 0.5}, 3)
        column.modifiers[0].use_deform_preserve_volume = True
        rig.pose.bones["Hand"].rotation_mode = "XYZ"
        scenes.key(rig.pose.bones["Hand"], "rotation_euler", (0, 0, 0), (0, math.radians(120), 0))
        rig, _ = scenes.add_skinned_column("Tail", {"Bendy": 1}, 6, controls=["Knob"])
        rig.data.bones["Bendy"].bbone_segments = 8
        scenes.drive(rig.pose.bones["Bendy"], "bbone_curveoutx", rig, "Knob")
        scenes.key(rig.pose.bones["Knob"], "location", (0, 0, 0), (1, 0, 0))
        rig, column = scenes.add_skinned_column("Slider", {"Root": 1}, 9)
        scenes.key(column, "location", (0, 0, 0), (0, 0.5, 0))
        found = self.differences()
        self.assertEqual({name: finding["kind"] for name, finding in found.items()},
                         {"Five": "weights", "Wrist": "preserve-volume", "Knob": "bendy-bone", "Slider": "hierarchy"})
        self.assertOff(found["Five"], 0.12 / 2, "beyond 4")
        # Halfway between two turns 120 degrees apart, a linear blend has cos(60) of the radius.
        self.assertOff(found["Wrist"], math.hypot(0.2, 0.2) / 2 / 2, "Preserve Volume")
        self.assertOff(found["Slider"], 0.5 / 2, "against its armature")
        self.assertEqual(found["Knob"]["node"], "Bendy")

    def test_applied_subdivision_is_no_fault_until_it_costs_a_shape_key(self):
        scenes.clear()
        rig, column = scenes.add_skinned_column("Hero", {"Root": 1})
        scenes.add_squash(rig, "Land", "Root")
        column.modifiers.new("Subdivision", "SUBSURF")
        bpy.context.scene["glTF2ExportSettings"] = {"export_apply": True}
        self.assertEqual(self.differences(), {})
        scenes.key(scenes.add_grin(column), "value", 0, 1)
        self.assertEqual([finding["kind"] for finding in self.differences().values()], ["shape-key"])

    def test_detail_that_is_keyed_or_driven_is_animation(self):
        def subdivided(name, x):
            box = scenes.add_box(name)
            box.location.x = x
            return box, box.modifiers.new("Subdivision", "SUBSURF")

        scenes.clear()
        rig = scenes.add_rig("Panel", {"Slider": (0, 1)}, 20)
        scenes.key(rig.pose.bones["Slider"], "location", (0, 0, 0), (2, 0, 0))
        scenes.key(subdivided("Keyed", 0)[1], "levels", 0, 2)
        # The FBX exporter also gives this one a take of Keyed's action, which must not stand for Slider's.
        scenes.drive(subdivided("Driven", 3)[1], "levels", rig, "Slider")
        box, modifier = subdivided("Stashed", 6)
        scenes.key(modifier, "levels", 0, 2)
        scenes.push_down(box, "Melt", start=1)
        box.animation_data.nla_tracks[0].mute = True
        scenes.key(subdivided("Rendered", 9)[1], "render_levels", 0, 2)
        rig["detail"] = 2
        switch = subdivided("Switched", 12)[1].driver_add("levels").driver
        switch.type, target = "SUM", switch.variables.new().targets[0]
        target.id, target.data_path = rig, '["detail"]'
        for export in ("gltf", "fbx"):
            found = self.differences(export)
            self.assertEqual({name: (finding["kind"], finding["node"]) for name, finding in found.items()},
                             {"Keyed": ("modifier", "Keyed"), "Slider": ("modifier", "Driven"),
                              "Stashed": ("modifier", "Stashed")}, export)

    def test_followers_that_are_not_exported_are_named_and_repaired(self):
        scenes.clear()
        rig, _ = scenes.add_skinned_column("Hero", {"Root": 1}, controls=["Hand", "Smile"])
        scenes.key(rig.pose.bones["Hand"], "location", (0, 0, 0), (0.5, 0, 0))
        scenes.key(rig.pose.bones["Smile"], "location", (0, 0, 0), (1, 0, 0))
        relay = scenes.add_object("Relay", None)
        follow = relay.constraints.new("COPY_LOCATION")
        follow.target, follow.subtarget = rig, "Hand"
        follow = scenes.add_column("Sword", 3).constraints.new("COPY_LOCATION")
        follow.target, follow.use_offset = relay, True
        scenes.drive(scenes.add_grin(scenes.add_column("Face", 6)), "value", rig, "Smile")
        found = self.differences()
        self.assertEqual({name: finding["kind"] for name, finding in found.items()},
                         {"Hand": "constraint", "Smile": "driver"})
        self.assertOff(found["Hand"], 0.5 / 2, "Copy Location constraint on Sword")
        self.assertOff(found["Smile"], 0.2 / 2, "shape key Grin of Face")
        for name in ("repaired.glb", "repaired.fbx"):
            self.assertEqual(self.repair(name), [], name)
            self.assertIn("within 0.0%", results.latest.shipped)

    def test_a_bendy_bone_under_a_plain_one_is_named(self):
        scenes.clear()
        rig = scenes.add_figure()
        rig.data.bones["Head"].bbone_segments = 8
        scenes.key(rig.pose.bones["Head"], "bbone_scaleout", (1, 1, 1), (3, 1, 3))
        scenes.key(rig.pose.bones["Hips"], "rotation_quaternion", (1, 0, 0, 0), (0.9, 0.3, 0.2, 0.1))
        self.assertEqual({name: (each["kind"], each["node"]) for name, each in self.differences().items()},
                         {"Head": ("bendy-bone", "Head")})

    def test_a_failure_of_the_worker_is_a_sentence(self):
        scenes.sound()
        for fault, sentence in (("import mathutils.kdtree as k; k.KDTree = None; ", r"a bug.*TypeError in meshes\.py"),
                                ("import sys; sys.modules['numpy'] = None; ", "lacks numpy"),
                                ("import os; os._exit(11); ", "stopped with status 11")):
            with mock.patch.object(pipeline, "WORKER", fault + pipeline.WORKER):
                self.assertEqual(bpy.ops.riglint.lint(), {"CANCELLED"})
            self.assertRegex(results.latest.error, f"^.*{sentence}.*$")

    @needs_slots
    def test_every_slot_of_an_action_is_compared_and_repaired(self):
        scenes.clear()
        rig, column = scenes.add_skinned_column("Hero", {"Root": 1})
        grin, hat = scenes.add_grin(column), scenes.add_column("Hat", 3)
        scenes.share_action("Land", rig, column.data.shape_keys, hat)
        scenes.key(rig.pose.bones["Root"], "location", (0, 0, 0), (0.1, 0, 0))
        scenes.key(grin, "value", 0, 1)
        scenes.key(hat, "location", (3, 0, 0), (3, 0, 0.5))
        hat.name = "Cap"  # its slot is still Hat
        scenes.share_action("Grin", column.data.shape_keys)
        scenes.key(grin, "value", 0, 0.5)
        scenes.take_off(column.data.shape_keys, hat)
        scenes.share_action("Idle", rig)
        scenes.key(rig.pose.bones["Root"], "location", (0, 0, 0), (0, 0, 0.1))
        found = {(each["clip"], each["cause"]): each for each in self.lint()}
        self.assertEqual(set(found), {("Land", "Cap"), ("Land", "Hero"), ("Grin", "Hero")})
        self.assertOff(found["Land", "Cap"], 0.5 / 2, "the slot Hat of Land")
        self.assertOff(found["Land", "Hero"], 0.2 / 2, "shape key Grin")
        self.assertOff(found["Grin", "Hero"], 0.1 / 2, "no such clip")
        self.assertIn("assign Land to Cap, and stash it", found["Land", "Cap"]["fix"])

        self.assertEqual({(each["clip"], each["cause"]) for each in self.lint("fbx")},
                         {("HeroRig|Land", "Hero"), ("Grin", "Hero")})
        self.assertIn("hold still in HeroRig|Land", "".join(results.latest.notices))
        # An FBX take starts at 0, and its lengths are centimetres.
        for name, clip, frame, metre in (("repaired.glb", "Land", 12, 1), ("repaired.fbx", "HeroRig|Land", 11, 100)):
            self.assertEqual(self.repair(name), [], name)
            self.assertIn("within 0.0%", results.latest.shipped)
            self.assertAlmostEqual(world_of(name, clip, frame, "Cap")[10] / metre, 0.5, delta=1e-3)
            self.assertEqual(len(world_of(name, "Grin", frame, "Cap")), 12)

        self.lint()
        self.choose(clip="Land", cause="Cap")
        self.assertEqual((hat.location.z, grin.value), (0.5, 1))

    @needs_slots
    def test_slots_that_are_stashed_export_whole_and_one_with_no_owner_is_named(self):
        scenes.clear()
        (rig, _), hat = scenes.add_skinned_column("Hero", {"Root": 1}), scenes.add_column("Hat", 3)
        gone = scenes.add_column("Gone", 6)
        scenes.share_action("Land", rig, hat, gone)
        scenes.key(rig.pose.bones["Root"], "location", (0, 0, 0), (0.1, 0, 0))
        for thing in (hat, gone):
            scenes.key(thing, "location", (3, 0, 0), (3, 0, 0.5))
        bpy.data.objects.remove(gone)
        scenes.push_down(hat, "[Action Stash]", start=1)
        hat.animation_data.nla_tracks[0].mute = True
        self.assertEqual(self.lint(), [])
        self.assertRegex("".join(results.latest.notices), "the slot Gone of Land was not compared")

    @needs_slots
    def test_a_lattices_slot_is_told_once_in_its_actions_clip(self):
        scenes.clear()
        rig, _ = scenes.add_skinned_column("Hero", {"Root": 1})
        flat = scenes.add_lattice(scenes.add_column("Jelly", 3))
        scenes.share_action("Land", rig, flat.id_data)
        scenes.key(rig.pose.bones["Root"], "location", (0, 0, 0), (0.1, 0, 0))
        scenes.key(flat, "value", 0, 1)
        scenes.take_off(flat.id_data)
        for _ in ("loose", "assigned by its row"):
            self.assertEqual([(each["clip"], each["cause"]) for each in self.lint()], [("Land", "JellyCage")])
            self.choose(cause="JellyCage")
            self.assertEqual(flat.value, 1)

    def test_the_row_of_a_lattice_plays_its_shape_keys(self):
        scenes.clear()
        rig, column = scenes.add_skinned_column("Hero", {"Root": 1})
        scenes.key(rig.pose.bones["Root"], "location", (0, 0, 0), (0.1, 0, 0))
        scenes.push_down(rig, "Land", start=1).action.name = "Land"
        flat = scenes.add_lattice(column)
        scenes.key(flat, "value", 0, 1)
        scenes.push_down(flat.id_data, "Land", start=1)
        flat.id_data.animation_data.nla_tracks[0].mute = True
        self.lint()
        self.choose(cause="HeroCage", clip="Land")
        self.assertEqual((bpy.context.active_object.name, flat.value), ("HeroCage", 1))

    def test_the_same_picture_gets_the_same_verdict_until_its_skew_is_removed(self):
        def verdicts(findings):
            return [(each["check"], each["severity"], each["cause"], round(each["value"]), each["fingerprint"],
                     sorted([each["node"], *each["affected"]])) for each in findings]

        for export, name in (("gltf", "repaired.glb"), ("fbx", "repaired.fbx")):
            rig = scenes.faulty()
            rig.data.bones["UpperArm.L"].inherit_scale = "FULL"
            save("skewed.blend")
            (shear,) = plain = self.lint(export)
            self.assertIn("Remove Skew", shear["fix"])
            self.assertEqual(verdicts(self.repair(name)), verdicts(plain))
            # No file can hold a bone that escapes its parent's scale at an angle, so here the arm's skew needs leaves.
            rig.data.bones["UpperArm.R"].inherit_scale = "NONE"
            rig.pose.bones["UpperArm.R"].rotation_mode = "XYZ"
            scenes.key(rig.pose.bones["UpperArm.R"], "rotation_euler", (0, 0, 0), (0, 0, 0.7))
            (kept,) = self.repair(name)
            self.assertEqual(verdicts([kept]), verdicts(plain))
            self.assertIn("within 0.0%", results.latest.shipped)
            self.assertNotRegex(kept["message"] + kept["fix"], "_skew|_scale")
            self.assertEqual(self.repair(name, remove_skew=True), [])
            self.assertIn("without the skew of UpperArm.L and Forearm.L", results.latest.shipped)

    def test_a_repaired_fbx_has_the_exporters_takes_and_opens_in_blender(self):
        rig = scenes.faulty()
        bpy.context.scene.frame_set(12)
        hand = rig.pose.bones["Forearm.L"].head.copy()
        bpy.context.scene.frame_set(1)
        self.assertEqual(self.repair("repaired.fbx"), [])
        scenes.clear()
        bpy.ops.import_scene.fbx(filepath=str(SCRATCH / "repaired.fbx"))
        self.assertEqual([(action.name, *action.frame_range) for action in bpy.data.actions],
                         [("Hero|Hero|Land", 1, 21)])
        bpy.context.scene.frame_set(12)
        rig = bpy.data.objects["Hero"]
        self.assertLess(math.dist(rig.matrix_world @ rig.pose.bones["Forearm.L"].head, hand), 1e-3)
        self.assertIn("Torso_scale", bpy.data.objects["HeroSkin"].vertex_groups)

    def test_a_repair_keeps_skew_that_the_viewport_shows_and_reports_what_it_cannot_keep(self):
        scenes.clear()
        rig = scenes.add_figure()
        scenes.add_squash(rig, "Land", "Torso", scale=(1.5, 0.4, 1.5))
        rig.data.bones["Head"].inherit_scale = "NONE"
        self.assertNotIn(VIEWPORT, [finding["check"] for finding in self.repair()])
        scenes.key(scenes.add_lattice(scenes.add_column("Jelly", 3)), "value", 0, 1)
        self.assertEqual([finding["cause"] for finding in self.repair() if finding["check"] == VIEWPORT], ["JellyCage"])
        self.assertIn("still 25.0%", results.latest.shipped)

    def test_rigify_findings_are_told_by_control_and_repaired(self):
        rig = scenes.rigify()
        scenes.add_torso_clip(rig, "Jump", lift=0.5, squash=1)
        scenes.add_torso_clip(rig, "Land", lift=-0.3, squash=0.7)
        self.lint()
        rows = {row.name: row for row in results.latest.rows}
        self.assertEqual(set(rows), {"torso", "hand_ik.L", "hand_ik.R", "foot_ik.L", "foot_ik.R"})
        self.assertIn("the scale keys of torso", rows["torso"].finding["message"])
        for place in rows["hand_ik.L"].places:
            self.assertIn("set IK_Stretch on upper_arm_parent.L to 0", place.finding["fix"])
        for place in (place for row in rows.values() for place in row.places):
            self.assertNotRegex(place.finding["fix"],
                                "(keys|head|scale|parent) (of )?(DEF|MCH|ORG)-|childless|ease off rig")

        posed_or_bone(rig.pose.bones["hand_ik.L"], "hide").hide = True
        if hasattr(rig.data, "collections"):
            for collection in rig.data.collections:
                collection.is_visible = False
        else:
            rig.data.layers = [index == 31 for index in range(32)]
        rig.hide_set(True)
        bpy.context.window_manager.riglint_index = list(rows).index("hand_ik.L")
        self.assertEqual(self.place()[:3], ("rig", "hand_ik.L", "Jump"))

        before = state()
        # The spine's bendy bones are all that is left, and they are within 2%.
        self.assertEqual([(finding["kind"], finding["severity"]) for finding in self.repair()
                          if finding["check"] in (VIEWPORT, "shear")], [("bendy-bone", "warning")])
        self.assertEqual(state(), before)
        # The hand is still below the forearm, so a crossfade keeps them together; and it is where Blender has it.
        pose = sample(SCRATCH / "repaired.glb", "--clip", "Jump", "--fps", "30", "--frame", "12")
        (hand,) = [node for node in pose["nodes"] if node["name"] == "DEF-hand.L"]
        self.assertIn("/DEF-forearm.L/", hand["path"])
        bpy.context.scene.frame_set(12)
        x, y, z = rig.pose.bones["DEF-hand.L"].head
        self.assertLess(math.dist(hand["world"][9:], (x, z, -y)), 1e-3)

    def test_one_collection_and_frames_before_zero(self):
        rig = scenes.faulty()
        bpy.data.actions.remove(rig.animation_data.action)
        scenes.add_squash(rig, "Land", "Torso", first=-15)
        bpy.context.scene["glTF2ExportSettings"] = {"export_frame_range": False}
        scenes.key(scenes.add_lattice(scenes.add_column("Jelly", 3)), "value", 0, 1)
        cast = bpy.data.collections.new("Cast")
        bpy.context.scene.collection.children.link(cast)
        for thing in (rig, *rig.children):
            cast.objects.link(thing)
        save("collection.blend")
        if hasattr(cast, "exporters"):
            bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children["Cast"]
            bpy.ops.collection.exporter_add(name="IO_FH_gltf2")
            self.assertEqual({name: each["worst_frame"] for name, each in self.differences().items()}, {"Torso": -4})
            cast.exporters[0].export_properties.export_hierarchy_flatten_bones = True
            self.assertEqual(self.lint(), [])

    @unittest.skipIf(bpy.app.version < (4, 2), "3.4 has no animation modes")
    def test_each_animation_mode_is_played_as_it_is_exported(self):
        rig = scenes.faulty()
        scenes.push_down(rig, "Landing", start=101).scale = 2
        bpy.context.scene.frame_start, bpy.context.scene.frame_end = 101, 141
        for mode, clip in (("NLA_TRACKS", "Landing"), ("SCENE", "Hero")):
            bpy.context.scene["glTF2ExportSettings"] = {"export_animation_mode": mode,
                                                        "export_anim_slide_to_zero": True}
            self.assertEqual([(each["kind"], each["clip"], each["worst_frame"])
                              for each in self.differences().values()], [("inherit-scale", clip, 123)])

    @unittest.skipIf(bpy.app.version < (4, 2), "3.4 has no extensions")
    def test_the_zip_installs_as_an_extension(self):
        save("elsewhere.blend")
        script = ("import bpy; bpy.ops.extensions.package_install_files(filepath=%r, repo='user_default', "
                  "enable_on_install=True); "
                  "bpy.context.preferences.addons['bl_ext.user_default.riglint_blender'].preferences.program = %r; "
                  "assert bpy.ops.riglint.lint() == {'FINISHED'}")
        subprocess.run([bpy.app.binary_path, "--background", "--factory-startup", "--python-exit-code", "1",
                        "--python-expr", script % (str(BUILD / "riglint_blender.zip"), PREFERENCES.program)],
                       check=True, env={**os.environ, "BLENDER_USER_EXTENSIONS": str(SCRATCH / "extensions")})

    def test_the_chosen_engine_and_the_configured_baseline_apply(self):
        scenes.faulty()
        blend = save("game/hero.blend")
        self.addCleanup(save, "elsewhere.blend")
        self.addCleanup(setattr, PREFERENCES, "engine", "project")
        PREFERENCES.engine = "unreal"
        self.assertIn("engine-difference", [finding["check"] for finding in self.lint()])
        subprocess.run([BUILD / "riglint-blend", blend, "--engine=unreal", "--write-baseline=known.json",
                        "--blender", bpy.app.binary_path],
                       cwd=blend.parent, check=True, capture_output=True)
        (blend.parent / "riglint.toml").write_text('baseline = "known.json"\n')
        self.assertEqual(self.lint(), [])
        self.assertEqual(results.latest.summary, "1 clip, for unreal: no findings, 3 in the baseline")

    def test_a_marker_survives_both_default_exports_and_is_checked(self):
        scenes.clear()
        rig = scenes.add_figure()
        scenes.add_squash(rig, "Land", "Hips", scale=(0.5, 0.5, 0.5))
        rig.data.bones.active = None
        self.assertFalse(bpy.ops.riglint.add_marker.poll())
        rig.data.bones.active = rig.data.bones["Leg.L"]
        bpy.context.scene.frame_set(12)  # the pose on screen must not matter
        bpy.ops.riglint.add_marker()
        bpy.context.scene.frame_set(1)
        self.assertLess(math.dist(bpy.data.objects["CONTACT_Leg.L"].matrix_world.translation, (0.12, 0, 0)),
                        1e-5)
        for export, metre in (("gltf", 1), ("fbx", 100)):
            (finding,) = self.lint(export)
            self.assertEqual((finding["check"], finding["severity"]), ("anchor-displacement", "error"))
            self.assertAlmostEqual(finding["value"] / metre, 0.35, delta=0.001)  # half of the hips' 0.7 m
        bpy.ops.export_scene.gltf(filepath=str(SCRATCH / "marked.glb"))
        bpy.ops.export_scene.fbx(filepath=str(SCRATCH / "marked.fbx"))
        for name in ("marked.glb", "marked.fbx"):
            pose = sample(SCRATCH / name)
            self.assertEqual([node["path"] for node in pose["nodes"] if node["name"].startswith("CONTACT_")],
                             ["/Hero/Hips/Leg.L/CONTACT_Leg.L"])

    def test_a_marker_can_be_undone(self):
        rig = scenes.sound()
        rig.data.bones.active = rig.data.bones["Head"]
        bpy.ops.ed.undo_push()
        bpy.ops.riglint.add_marker("EXEC_DEFAULT", True, kind="PIN", place="TAIL")
        self.assertIn("PIN_Head", bpy.data.objects)
        bpy.ops.ed.undo()
        self.assertEqual(set(bpy.data.objects.keys()), {"Hero", "HeroSkin"})

    def test_the_nearest_configuration_applies_and_its_errors_show(self):
        scenes.faulty()
        config = save("project/art/hero.blend").parents[1] / "riglint.toml"
        config.write_text('[[allow]]\ncheck = "shear"\nfiles = ["art/hero.blend"]\nreason = "Meant."\n')
        self.assertEqual([finding["check"] for finding in self.lint()], ["viewport-difference"])
        config.write_text("colour = 1\n")
        self.assertEqual(bpy.ops.riglint.lint(), {"CANCELLED"})
        self.assertIn("riglint.toml:1", results.latest.error)
        save("elsewhere.blend")

    def test_a_missing_riglint_is_explained(self):
        self.addCleanup(setattr, PREFERENCES, "program", PREFERENCES.program)
        PREFERENCES.program = str(SCRATCH / "nowhere")
        self.assertEqual(bpy.ops.riglint.lint(), {"CANCELLED"})
        self.assertRegex(results.latest.error, "nowhere is not a program.*Preferences")

    def test_long_text_wraps(self):
        self.assertEqual(list(panel.wrap("a bc defghijk l", lambda line: len(line) <= 5)),
                         ["a bc", "defgh", "ijk l"])


def save_scene_with_scripts():
    rig = scenes.sound()
    trace = f"open({str(SCRATCH / 'script-ran')!r}, 'w')"
    text = bpy.data.texts.new("startup.py")
    text.write(trace)
    text.use_module = True
    rig.driver_add("location", 0).driver.expression = "[0][0]"
    save("scripted.blend")


def save_scene_with_two_clips():
    scenes.add_squash(scenes.faulty(), "Nod", "Head")
    save("two_clips.blend")


def save_scene_with_a_loose_action():
    scenes.faulty().animation_data.action = None
    scenes.add_figure("Pal")
    save("loose_action.blend")


def save_scene_that_links_another():
    scenes.sound()
    library = save("cast.blend")
    scenes.clear()
    save("shot.blend")
    with bpy.data.libraries.load(str(library), link=True, relative=True) as (offered, wanted):
        wanted.objects = offered.objects
    for thing in wanted.objects:
        bpy.context.scene.collection.objects.link(thing)
    save("shot.blend")


chosen = os.environ.get("RIGLINT_TESTS", "").split()  # such as AddonTest.test_long_text_wraps; by default, all
passed = unittest.main(argv=["addon_tests", *chosen], exit=False).result.wasSuccessful()
save_scene_with_scripts()
save_scene_with_two_clips()
save_scene_with_a_loose_action()
save_scene_that_links_another()
if not passed:
    raise AssertionError("the add-on's tests failed")
