"""Installs the zip and uses the add-on, inside Blender. It also saves the scenes for headless_tests.py."""

import json
import math
import os
import subprocess
import sys
import unittest
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
import scenes  # noqa: E402

BUILD, SCRATCH = Path(os.environ["RIGLINT_BUILD"]), Path(os.environ["RIGLINT_SCRATCH"])
bpy.ops.preferences.addon_install(filepath=str(BUILD / "riglint_blender.zip"))
bpy.ops.preferences.addon_enable(module="riglint_blender")
from riglint_blender.ui import panel, results  # noqa: E402

PREFERENCES = bpy.context.preferences.addons["riglint_blender"].preferences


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
            found += [bone.matrix_basis.copy(), bone.matrix.copy(), bone.bone.select, bone.bone.inherit_scale]
    return found


class AddonTest(unittest.TestCase):
    def lint(self, export="gltf"):
        PREFERENCES.format = export
        self.assertEqual(bpy.ops.riglint.lint(), {"FINISHED"}, results.latest.error)
        return [row.finding for row in results.latest.rows]

    def choose(self, **wanted):
        """Clicks the one row that matches."""
        findings = [row.finding for row in results.latest.rows]
        matches = [index for index, finding in enumerate(findings) if wanted.items() <= finding.items()]
        self.assertEqual(len(matches), 1, (wanted, findings))
        bpy.context.window_manager.riglint_index = matches[0]
        return findings[matches[0]]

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
            shear, difference = self.lint(export)
            self.assertEqual(state(), before)
            self.assertEqual((shear["check"], shear["cause"], shear["worst_frame"]), ("shear", "Torso", 12))
            self.assertEqual((difference["cause"], difference["worst_frame"]), ("UpperArm.L", 12))
            self.assertIn("Inherit Scale: None on UpperArm.L", difference["message"])
            # Inherit Scale is off, so Blender shows none; riglint measured the exported file itself.
            self.assertAlmostEqual(difference["viewport_degrees"], 0, delta=0.01)
            self.assertAlmostEqual(difference["export_degrees"], shear["value"], delta=0.1)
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
        for export, clips in (("gltf", ["Landing"]), ("fbx", ["Landing strip", "Hero|Land|v2"])):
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
        shear = self.choose(check="shear", cause="Table")
        difference = self.choose(kind="parent-inverse", clip=None)
        self.assertAlmostEqual(difference["export_degrees"], shear["value"], delta=0.1)
        self.assertEqual((bpy.context.mode, bpy.context.selected_objects), ("OBJECT", [cup]))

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
            pose = json.loads(subprocess.check_output([BUILD / "riglint", "sample", SCRATCH / name]))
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
        PREFERENCES.program = str(SCRATCH / "nowhere")
        self.addCleanup(setattr, PREFERENCES, "program", "")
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


passed = unittest.main(argv=["addon_tests"], exit=False).result.wasSuccessful()
save_scene_with_scripts()
save_scene_with_two_clips()
save_scene_with_a_loose_action()
if not passed:
    raise AssertionError("the add-on's tests failed")
