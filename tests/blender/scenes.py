"""Builds the test scenes, and the one in the manual's picture. Runs inside Blender."""

import math

import bmesh
import bpy
from mathutils import Matrix, Vector

SQUASH = (1 / math.sqrt(0.65), 0.65, 1 / math.sqrt(0.65))  # keeps volume
# A child at 45 degrees under scale (a, b) has axes along (a, b) and (-a, b), which lean by
# asin((a^2 - b^2) / (a^2 + b^2)).
SQUASH_SKEW_DEG = math.degrees(math.asin((1 / 0.65 - 0.65**2) / (1 / 0.65 + 0.65**2)))

# name: parent, head, tail, half the width of its box
BONES = {
    "Hips": (None, (0, 0, 0.7), (0, 0, 0.9), 0.2),
    "Torso": ("Hips", (0, 0, 0.9), (0, 0, 1.5), 0.24),
    "Head": ("Torso", (0, 0, 1.52), (0, 0, 1.84), 0.16),
    "UpperArm.L": ("Torso", (0.25, 0, 1.4), (0.5, 0, 1.65), 0.07),
    "Forearm.L": ("UpperArm.L", (0.5, 0, 1.65), (0.75, 0, 1.9), 0.06),
    "UpperArm.R": ("Torso", (-0.3, 0, 1.45), (-0.3, 0, 0.85), 0.06),
    "Leg.L": ("Hips", (0.12, 0, 0.7), (0.12, 0, 0), 0.08),
    "Leg.R": ("Hips", (-0.12, 0, 0.7), (-0.12, 0, 0), 0.08),
}
SOUND_BONES = {**BONES, "Belly": ("Torso", (0, 0, 0.9), (0, 0, 1.4), 0.26)}


def clear():
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions, *bpy.data.armatures, *bpy.data.texts])
    bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = 30, 1
    bpy.context.scene.frame_set(1)


def add_object(name, data, parent=None):
    thing = bpy.data.objects.new(name, data)
    thing.parent = parent
    bpy.context.scene.collection.objects.link(thing)
    return thing


def add_box(name, parent=None):
    mesh, box = bpy.data.meshes.new(name), bmesh.new()
    bmesh.ops.create_cube(box, size=1)
    box.to_mesh(mesh)
    return add_object(name, mesh, parent)


def add_figure(name="Hero", bones=BONES):
    """An armature, and a skin with a box on each bone."""
    rig = add_object(name, bpy.data.armatures.new(name))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for bone_name, (parent, head, tail, _) in bones.items():
        bone = rig.data.edit_bones.new(bone_name)
        bone.head, bone.tail, bone.parent = head, tail, rig.data.edit_bones.get(parent or "")
        bone.align_roll((0, -1, 0))  # so that the raised arm is turned about one axis only
    bpy.ops.object.mode_set(mode="OBJECT")

    skin, boxes = add_object(f"{name}Skin", bpy.data.meshes.new(name), rig), bmesh.new()
    for bone in map(rig.data.bones.get, bones):
        width = 2 * bones[bone.name][3]
        box = Matrix.LocRotScale(Vector((0, bone.length / 2, 0)), None, Vector((width, bone.length, width)))
        bmesh.ops.create_cube(boxes, size=1, matrix=bone.matrix_local @ box)
    boxes.to_mesh(skin.data)
    for index, bone_name in enumerate(bones):
        skin.vertex_groups.new(name=bone_name).add(range(8 * index, 8 * index + 8), 1, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = rig
    return rig


def add_squash(rig, name, bone, first=1, scale=SQUASH):
    """An action of 21 frames, made active, whose squash is deepest 11 frames in."""
    action = rig.animation_data_create().action = bpy.data.actions.new(name)
    action.use_fake_user = True
    target = rig.pose.bones[bone] if bone else rig
    for frame, value in ((first, (1, 1, 1)), (first + 11, scale), (first + 20, (1, 1, 1))):
        target.scale = value
        target.keyframe_insert("scale", frame=frame)
    return action


def push_down(rig, track_name, start):
    data = rig.animation_data
    track = data.nla_tracks.new()
    track.name = track_name
    strip = track.strips.new("", start, data.action)
    strip.name = f"{track_name} strip"
    data.action = None
    return strip


def faulty():
    """Square in the viewport, because Inherit Scale is off, and skewed once exported."""
    clear()
    rig = add_figure()
    rig.data.bones["UpperArm.L"].inherit_scale = "NONE"
    add_squash(rig, "Land", "Torso")
    return rig


def sound():
    """The same squash on a childless bone. Inherit Scale is still off, and does no harm."""
    clear()
    rig = add_figure(bones=SOUND_BONES)
    rig.data.bones["UpperArm.L"].inherit_scale = "NONE"
    add_squash(rig, "Land", "Belly")
    return rig
