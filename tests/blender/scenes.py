"""Builds the test scenes, and the one in the manual's picture. Runs inside Blender."""

import math

import addon_utils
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
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions, *bpy.data.armatures, *bpy.data.texts,
                           *bpy.data.collections, *bpy.data.meshes, *bpy.data.lattices])
    bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = 30, 1
    bpy.context.scene.pop("glTF2ExportSettings", None)
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 1, 21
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


def add_skin(name, rig, widths):
    """A box along each of the named bones, weighted to it alone."""
    skin, boxes = add_object(name, bpy.data.meshes.new(name), rig), bmesh.new()
    for bone_name, width in widths.items():
        bone = rig.data.bones[bone_name]
        box = Matrix.LocRotScale(Vector((0, bone.length / 2, 0)), None, Vector((width, bone.length, width)))
        bmesh.ops.create_cube(boxes, size=1, matrix=bone.matrix_local @ box)
    boxes.to_mesh(skin.data)
    for index, bone_name in enumerate(widths):
        skin.vertex_groups.new(name=bone_name).add(range(8 * index, 8 * index + 8), 1, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = rig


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
    add_skin(f"{name}Skin", rig, {bone_name: 2 * half for bone_name, (*_, half) in bones.items()})
    return rig


def add_squash(rig, name, bone, first=1, scale=SQUASH):
    """An action of 21 frames, made active, whose squash is deepest 11 frames in."""
    action = rig.animation_data_create().action = bpy.data.actions.new(name)
    action.use_fake_user = True
    target = rig.pose.bones[bone]
    for frame, value in ((first, (1, 1, 1)), (first + 11, scale), (first + 20, (1, 1, 1))):
        target.scale = value
        target.keyframe_insert("scale", frame=frame)
    return action


def take_off(*blocks):
    for block in blocks:
        block.animation_data.action = None


def share_action(name, *blocks):
    """A new action with a fake user, and a slot for each. Blender 4.4 and later."""
    action = bpy.data.actions.new(name)
    action.use_fake_user = True
    for block in blocks:
        block.animation_data_create().action = action
        block.animation_data.action_slot = action.slots.new(block.id_type, block.name)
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


def key(owner, path, rest, peak):
    """Over the frames of `add_squash`."""
    for frame, value in ((1, rest), (12, peak), (21, rest)):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def add_column(name, x=0):
    """2 tall and 0.4 wide, on the floor, with a ring of four vertices every 0.25."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(a, b, ring / 4) for ring in range(9) for a, b in ((-.2, -.2), (.2, -.2), (.2, .2), (-.2, .2))],
                     [], [(4 * ring + i, 4 * ring + (i + 1) % 4, 4 * ring + 4 + (i + 1) % 4, 4 * ring + 4 + i)
                          for ring in range(8) for i in range(4)] + [(3, 2, 1, 0), (32, 33, 34, 35)])
    thing = add_object(name, mesh)
    thing.location.x = x
    return thing


def add_rig(name, bones, x=0):
    """Upright bones with no parents, by name: the heights of head and tail."""
    rig = bpy.context.view_layer.objects.active = add_object(name, bpy.data.armatures.new(name))
    rig.location.x = x
    bpy.ops.object.mode_set(mode="EDIT")
    for bone_name, (head, tail) in bones.items():
        bone = rig.data.edit_bones.new(bone_name)
        bone.head, bone.tail = (0, 0, head), (0, 0, tail)
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def add_skinned_column(name, weights, x=0, controls=()):
    """Each bone of `weights` runs the column's length, and has that weight on every vertex."""
    rig, column = add_rig(f"{name}Rig", dict.fromkeys([*weights, *controls], (0, 2)), x), add_column(name)
    for bone, weight in weights.items():
        column.vertex_groups.new(name=bone).add(range(36), weight, "REPLACE")
    column.parent = column.modifiers.new("Armature", "ARMATURE").object = rig
    return rig, column


def add_lattice(column):
    """Its shape key halves the column's height about the middle, so both ends move by a quarter of that height."""
    cage = add_object(f"{column.name}Cage", bpy.data.lattices.new("Cage"))
    cage.location, cage.scale = (column.location.x, 0, 1), (2, 2, 2)
    cage.data.interpolation_type_w = "KEY_LINEAR"
    cage.shape_key_add(name="Basis")
    shape = cage.shape_key_add(name="Flat")
    for point in shape.data:
        point.co.z /= 2
    column.modifiers.new("Squash", "LATTICE").object = cage
    return shape


def add_grin(column):
    """A shape key that moves one corner by a tenth of the column's height."""
    column.shape_key_add(name="Basis")
    shape = column.shape_key_add(name="Grin")
    shape.data[35].co.y += 0.2
    shape.value = 0
    return shape


def drive(owner, path, rig, bone):
    """From the bone's own x position."""
    driver = owner.driver_add(path).driver
    variable = driver.variables.new()
    driver.type, variable.type = "SUM", "TRANSFORMS"
    target = variable.targets[0]
    target.id, target.bone_target, target.transform_space = rig, bone, "LOCAL_SPACE"


def rigify():
    """Rigify's basic human, with a box on each deforming bone. Export it with Deformation Bones Only."""
    clear()
    addon_utils.enable("rigify", default_set=True)
    bpy.ops.object.armature_basic_human_metarig_add()
    metarig = bpy.context.object
    bpy.ops.pose.rigify_generate()
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.objects.remove(metarig)
    rig = bpy.data.objects["rig"]
    widths = {"spine": 0.2, "thigh": 0.13, "shin": 0.1, "foot": 0.07, "upper_arm": 0.08, "forearm": 0.07, "hand": 0.06}
    add_skin("Body", rig, {bone.name: widths[part] for bone in rig.data.bones if bone.use_deform
                           and (part := bone.name.removeprefix("DEF-").partition(".")[0]) in widths})
    bpy.context.scene["glTF2ExportSettings"] = {"export_def_bones": True}
    return rig


def add_torso_clip(rig, name, lift, squash):
    """The hands and feet get no keys, and so stay where they are."""
    rig.animation_data_create().action = bpy.data.actions.new(name)
    rig.animation_data.action.use_fake_user = True
    torso = rig.pose.bones["torso"]
    key(torso, "location", (0, 0, 0), torso.bone.matrix_local.to_3x3().inverted() @ Vector((0, 0, lift)))
    key(torso, "scale", (1, 1, 1), (squash ** -0.5, squash ** -0.5, squash))
