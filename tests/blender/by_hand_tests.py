"""Follows the steps of `riglint explain --in blender`, with the operators behind their menus, inside Blender.

Each test exports before and after, and lets riglint judge both. Fields and selections are set directly.
"""

import json
import math
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

import bpy
from mathutils import Vector

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
import scenes  # noqa: E402

BUILD, SCRATCH = Path(os.environ["RIGLINT_BUILD"]), Path(os.environ["RIGLINT_SCRATCH"])
BELOW_TORSO = ("Head", "UpperArm.L", "Forearm.L", "UpperArm.R")
ops = bpy.ops


def riglint(*words):
    return subprocess.run([BUILD / "riglint", *map(str, words)], capture_output=True, encoding="utf-8").stdout


def export(name):
    ops.object.mode_set(mode="OBJECT")
    path = SCRATCH / f"by_hand_{name}"
    if path.suffix == ".fbx":
        ops.export_scene.fbx(filepath=str(path), add_leaf_bones=False, bake_anim_simplify_factor=0)
    else:
        ops.export_scene.gltf(filepath=str(path))
    return path


def faults(path, *flags):
    (file,) = json.loads(riglint("check", path, "--no-config", "--format", "json", *flags))["files"]
    return {(each["check"], each["kind"]) for each in file["findings"] if each["severity"] != "note"}


def compare(old, new):
    return json.loads(riglint("diff", old, new, "--no-config", "--format", "json"))["files"][0]


def export_joints(name):
    """The figure with each box shrunk to a bead on its joint, so that `diff` measures the joints."""
    skin = bpy.data.objects["HeroSkin"]
    boxes, skin.data = skin.data, skin.data.copy()
    for vertex in skin.data.vertices:
        joint = Vector(list(scenes.BONES.values())[vertex.index // 8][1])
        vertex.co = joint.lerp(vertex.co, 0.001)
    path = export(name)
    skin.data = boxes
    return path


def select(*things, mode="OBJECT"):
    if bpy.context.mode != "OBJECT":
        ops.object.mode_set(mode="OBJECT")
    for thing in bpy.data.objects:
        thing.select_set(thing in things)
    bpy.context.view_layer.objects.active = things[-1]
    ops.object.mode_set(mode=mode)


def select_bones(rig, mode, *names):
    select(rig, mode=mode)
    for bone in rig.data.edit_bones if mode == "EDIT" else rig.pose.bones:
        if mode == "EDIT":
            bone.select = bone.select_head = bone.select_tail = bone.name in names
        else:
            (bone if hasattr(bone, "select") else bone.bone).select = bone.name in names


def editor(kind):
    window = bpy.context.window_manager.windows[0]
    area = max(window.screen.areas, key=lambda each: each.height)
    area.type = kind
    region = next(each for each in area.regions if each.type == "WINDOW")
    return bpy.context.temp_override(window=window, area=area, region=region)


def graph_editor(thing, path, frames=None, index=None):
    """With those channels selected, and their keys: all, or those on `frames`."""
    action = thing.animation_data.action
    curves = action.layers[0].strips[0].channelbags[0].fcurves if hasattr(action, "layers") else action.fcurves
    for curve in curves:
        curve.select = curve.data_path == path and index in (None, curve.array_index)
        for key in curve.keyframe_points:
            is_chosen = curve.select and (frames is None or key.co.x in frames)
            key.select_control_point = key.select_left_handle = key.select_right_handle = is_chosen
    return editor("GRAPH_EDITOR")


def scale_of(bone):
    return f'pose.bones["{bone}"].scale'


def clear_scale(rig, bone):
    select_bones(rig, "POSE", bone)
    with graph_editor(rig, scale_of(bone)):
        ops.graph.delete()  # as Clear Keyframes does, which needs a button under the mouse
    ops.pose.scale_clear()


def key(thing, path, values):
    for frame, value in values.items():
        setattr(thing, path, value)
        thing.keyframe_insert(path, frame=frame)


class ChildlessBone(unittest.TestCase):
    """The torso is squashed, the raised arm waves under it, and the forearm is connected."""

    def setUp(self):
        scenes.clear()
        self.rig = scenes.add_figure()
        select(self.rig, mode="EDIT")
        self.rig.data.edit_bones["Forearm.L"].use_connect = True
        select(self.rig)
        scenes.add_squash(self.rig, "Land", "Torso")
        key(self.rig.pose.bones["UpperArm.L"], "rotation_quaternion",
            {1: (1, 0, 0, 0), 8: (math.cos(0.2), 0, 0, math.sin(0.2)), 21: (1, 0, 0, 0)})
        self.old_joints = export_joints("old_joints.glb")
        self.assertEqual(faults(export("old.glb")), {("shear", "inherited")})

    def keep_the_old_motion(self):
        select(self.rig)
        ops.object.duplicate()
        bpy.context.object.name = "Before"

    def move_the_scale(self):
        rig = self.rig
        select_bones(rig, "EDIT", "Torso")
        ops.armature.duplicate()
        leaf = rig.data.edit_bones["Torso.001"]
        leaf.name, leaf.use_connect, leaf.parent = "Torso_scale", False, rig.data.edit_bones["Torso"]
        bpy.data.objects["HeroSkin"].vertex_groups["Torso"].name = "Torso_scale"
        select_bones(rig, "POSE", "Torso", "Torso_scale")
        bpy.context.scene.frame_set(1)
        rig.pose.bones["Torso_scale"].keyframe_insert("scale")
        with graph_editor(rig, scale_of("Torso")):
            ops.graph.copy()
        with graph_editor(rig, scale_of("Torso_scale")):
            ops.graph.paste()
        clear_scale(rig, "Torso")

    def rebake(self):
        select_bones(self.rig, "EDIT", *BELOW_TORSO)
        ops.armature.parent_clear(type="DISCONNECT")
        select_bones(self.rig, "POSE", *BELOW_TORSO)
        page = riglint("explain", "rebake", "--in", "blender")
        text = bpy.data.texts.new("Text")
        text.write(re.search(r"(?ms)^# The script for Blender$.*?^# End of the script$", page)[0])
        with editor("TEXT_EDITOR"):
            bpy.context.space_data.text = text
            ops.text.run_script()
        ops.nla.bake(frame_start=1, frame_end=21, only_selected=True, visual_keying=True, clear_constraints=True,
                     use_current_action=True, bake_types={"POSE"})
        select(bpy.data.objects["Before"])
        ops.object.delete()
        ops.outliner.orphans_purge(do_recursive=True)
        select(self.rig)

    def test_the_shear_goes_and_the_joints_stay(self):
        self.keep_the_old_motion()
        self.move_the_scale()
        self.rebake()
        new = export("new.glb")
        self.assertEqual(faults(new), set())
        self.assertEqual(faults(new, "--engine", "unreal"), set())
        (clip,) = compare(self.old_joints, export_joints("new_joints.glb"))["clips"]  # and no copy of it
        self.assertEqual(clip["status"], "same")
        self.assertLess(clip["displacement"], 0.001)

    def test_without_the_rebake_the_check_passes_and_the_squash_is_lost(self):
        self.move_the_scale()
        self.assertEqual(faults(export("unbaked.glb")), set())
        (clip,) = compare(self.old_joints, export_joints("unbaked_joints.glb"))["clips"]
        # The head is 0.62 above the torso's pivot, and came down by 0.35 of that. The joints span 0.95.
        self.assertGreater(clip["displacement"], 0.62 * 0.35 / 0.95)


class OtherSteps(unittest.TestCase):
    def setUp(self):
        scenes.clear()

    def assert_cured(self, fault, steps, *flags, name="old.glb"):
        old = export(name)
        self.assertIn(fault, faults(old, *flags))
        steps()
        new = export("new" + old.suffix)
        self.assertNotIn(fault, faults(new, *flags))
        return old, new

    def squashed_box(self):
        """Its origin is at its centre, 0.5 above the floor."""
        box = scenes.add_box("Box")
        key(box, "location", {1: (0, 0, 0.5), 21: (1, 0, 0.5)})
        key(box, "scale", {1: (1, 1, 1), 12: (1.2, 1.2, 0.7), 21: (1, 1, 1)})
        bpy.context.scene.frame_set(1)
        select(box)
        return box

    def figure(self):
        rig = scenes.add_figure(bones=scenes.SOUND_BONES)
        scenes.add_squash(rig, "Land", "Belly")
        return rig

    def test_a_static_scale_is_applied(self):
        body = scenes.add_box("Body")
        arm = scenes.add_box("Arm", body)
        body.scale, arm.location, arm.rotation_euler = (2, 1, 1), (0.5, 0, 0.5), (0, math.pi / 4, 0)
        body.location = (3, 0, 1)
        select(body)

        def steps():
            select(arm)
            ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
            select(arm, body)
            ops.object.transform_apply(location=False, rotation=False, scale=True)
            ops.object.parent_no_inverse_set(keep_transform=True)

        self.assert_cured(("shear", "inherited"), steps)
        self.assertEqual((tuple(arm.location), body.dimensions.x), ((1, 0, 0.5), 2))

    def test_a_bones_static_scale_becomes_its_rest(self):
        rig = scenes.add_figure()
        skin = bpy.data.objects["HeroSkin"]
        rig.pose.bones["Torso"].scale = scenes.SQUASH
        key(rig.pose.bones["Head"], "rotation_quaternion", {1: (1, 0, 0, 0), 21: (0.92, 0, 0, 0.39)})
        bpy.context.scene.frame_set(1)

        def steps():
            bpy.context.scene.frame_set(1)
            rig.pose.bones["Torso"].scale = scenes.SQUASH
            select(skin)
            ops.object.modifier_copy(modifier="Armature")
            ops.object.modifier_apply(modifier="Armature.001")
            select(rig, mode="POSE")
            ops.pose.armature_apply()

        self.assert_cured(("shear", "inherited"), steps, name="old.fbx")
        self.assertAlmostEqual(rig.data.bones["Head"].head_local.z, 0.9 + 0.62 * 0.65, places=4)

    def test_one_part_is_spared(self):
        rig = scenes.add_figure(bones={name: bone for name, bone in scenes.BONES.items() if name != "Forearm.L"})
        scenes.add_squash(rig, "Land", "Torso")

        def steps():
            select_bones(rig, "EDIT", "UpperArm.L")
            ops.armature.duplicate()
            bones = rig.data.edit_bones
            bones["UpperArm.L.001"].name = "grip"
            bones["grip"].use_deform, bones["UpperArm.L"].parent = False, bones["Hips"]
            select(rig, mode="POSE")
            for kind in ("COPY_LOCATION", "COPY_ROTATION"):
                follow = rig.pose.bones["UpperArm.L"].constraints.new(kind)
                follow.target, follow.subtarget = rig, "grip"

        self.assert_cured(("shear", "inherited"), steps)
        bpy.context.scene.frame_set(12)
        self.assertAlmostEqual(rig.pose.bones["UpperArm.L"].head.z, 0.9 + 0.5 * 0.65, places=4)

    def test_the_pivot_is_moved(self):
        box = self.squashed_box()

        def steps():
            bpy.context.scene.frame_set(1)
            bpy.context.scene.cursor.location = (0, 0, 0)
            ops.object.origin_set(type="ORIGIN_CURSOR")
            with graph_editor(box, "location", index=2):
                ops.transform.translate(value=(0, -0.5, 0))

        old, new = self.assert_cured(("anchor-displacement", "inferred"), steps)
        # Only the squashed frames differ, by the 0.15 that they floated.
        self.assertAlmostEqual(compare(old, new)["clips"][0]["displacement"], 0.15, places=3)

    def test_the_position_is_keyed(self):
        box = self.squashed_box()

        def steps():
            for moves in (False, True):
                for frame in (1, 12, 21):
                    bpy.context.scene.frame_set(frame)
                    box.location.z -= moves * 0.5 * (1 - box.scale.z)
                    box.keyframe_insert("location")

        self.assert_cured(("anchor-displacement", "inferred"), steps)

    def test_one_route_is_kept(self):
        rig = scenes.add_figure()
        scenes.add_squash(rig, "Land", "Torso")
        key(rig.pose.bones["Head"], "scale", {1: (1, 1, 1), 12: scenes.SQUASH, 21: (1, 1, 1)})
        self.assert_cured(("area-drift", "double-scale"), lambda: clear_scale(rig, "Head"))

    def test_the_loop_is_closed(self):
        box = self.squashed_box()
        key(box, "scale", {21: (1.1, 1.1, 1.1)})

        def steps():
            with graph_editor(box, "scale", frames=[1]):
                ops.graph.copy()
                bpy.context.scene.frame_set(21)
                ops.graph.paste()

        self.assert_cured(("area-drift", "drift"), steps)

    def test_the_tangents_are_flattened(self):
        box = scenes.add_box("Box")
        key(box, "scale", {1: (0.5,) * 3, 4: (1,) * 3, 18: (1,) * 3, 21: (0.5,) * 3})
        select(box)

        def largest_with(handles):
            with graph_editor(box, "scale", frames=[4, 18]):
                ops.graph.handle_type(type=handles)
            bpy.context.scene.frame_set(11)
            return box.scale.z

        self.assertGreater(largest_with("AUTO"), 1.02)
        self.assertAlmostEqual(largest_with("AUTO_CLAMPED"), 1)

    def test_the_angle_is_unwrapped(self):
        box = scenes.add_box("Box")
        key(box, "rotation_euler", {1 + 5 * step: (0, 0, math.radians(degrees))
                                    for step, degrees in enumerate((120, 165, -160, -120))})
        select(box)
        with graph_editor(box, "rotation_euler"):
            ops.graph.euler_filter()
        bpy.context.scene.frame_set(11)
        self.assertAlmostEqual(math.degrees(box.rotation_euler.z), 200, places=3)

    def test_the_vertices_are_weighted(self):
        rig = scenes.add_figure()
        scenes.add_squash(rig, "Land", "Torso")
        skin = bpy.data.objects["HeroSkin"]
        skin.vertex_groups["Head"].remove([16, 17])

        def steps():
            select(skin, mode="EDIT")
            ops.mesh.select_mode(type="VERT")
            ops.mesh.select_all(action="DESELECT")
            ops.mesh.select_ungrouped()
            skin.vertex_groups.active = skin.vertex_groups["Head"]
            ops.object.vertex_group_assign()
            select(skin, mode="WEIGHT_PAINT")
            ops.object.vertex_group_normalize_all(lock_active=False)

        self.assert_cured(("skin", "unweighted"), steps)

    def test_the_faces_are_turned_outwards(self):
        self.figure()
        skin = bpy.data.objects["HeroSkin"]
        skin.data.flip_normals()

        def steps():
            select(skin, mode="EDIT")
            ops.mesh.select_all(action="SELECT")
            ops.mesh.normals_make_consistent(inside=False)

        self.assert_cured(("skin", "inside-out"), steps)

    def test_the_root_is_in_centimetres(self):
        rig = self.figure()
        units = bpy.context.scene.unit_settings
        self.addCleanup(setattr, units, "scale_length", 1)

        def steps():
            units.scale_length = 0.01
            rig.scale = (100, 100, 100)
            select(bpy.data.objects["HeroSkin"], rig)
            ops.object.transform_apply(location=False, rotation=False, scale=True)

        old, new = self.assert_cured(("engine-difference", "root-scale"), steps, "--engine", "unreal", name="old.fbx")
        self.assertEqual([clip["status"] for clip in compare(old, new)["clips"]], ["same"])


if not unittest.main(argv=[sys.argv[0]], exit=False).result.wasSuccessful():
    sys.exit(1)
