"""Adds a contact marker: an Empty on the active bone.

Both exporters keep an Empty by default. A bone would change the skeleton, and FBX would give it an _end twin.
"""

from typing import Any

import bpy
from bpy.props import EnumProperty
from mathutils import Vector


def _rest_point(context: Any, armature: Any, bone: Any, place: str) -> Any:
    """In the armature's space, in the rest pose."""
    armature_from_world = armature.matrix_world.inverted_safe()
    if place == "CURSOR":  # it was placed on the pose that is showing
        bone_from_armature = armature.pose.bones[bone.name].matrix.inverted_safe()
        return bone.matrix_local @ bone_from_armature @ armature_from_world @ context.scene.cursor.location
    if place == "FLOOR":
        head = armature.matrix_world @ bone.head_local
        return armature_from_world @ Vector((head.x, head.y, 0))
    return bone.head_local if place == "HEAD" else bone.tail_local


class AddMarker(bpy.types.Operator):  # type: ignore[misc]
    """Mark the point of the active bone that scale must not move"""

    bl_idname = "riglint.add_marker"
    bl_label = "Add Contact Marker"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = {
        "kind": EnumProperty(name="Kind", items=[
            ("CONTACT", "Floor", "The point stays on the floor, and may slide along it"),
            ("PIN", "Pinned", "The point stays where it is")]),
        "place": EnumProperty(name="Place", items=[
            ("FLOOR", "Floor Below", "On the floor below the bone's head, in the rest pose"),
            ("HEAD", "Head", "At the bone's head"), ("TAIL", "Tail", "At the bone's tail"),
            ("CURSOR", "3D Cursor", "At the 3D cursor")]),
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Choose a bone in Pose Mode")
        thing = context.active_object
        return bool(thing and thing.type == "ARMATURE" and thing.mode != "EDIT" and thing.data.bones.active)

    def execute(self, context: Any) -> set[str]:
        armature = context.active_object
        bone = armature.data.bones.active
        point = _rest_point(context, armature, bone, self.place)

        marker = bpy.data.objects.new(f"{self.kind}_{bone.name}", None)
        marker.empty_display_type, marker.empty_display_size = "SPHERE", bone.length / 5
        marker.show_in_front = True
        marker.parent, marker.parent_type, marker.parent_bone = armature, "BONE", bone.name
        # A bone's child hangs from its tail, unless the bone has Relative Parenting.
        marker.location = (point if bone.use_relative_parent
                           else bone.matrix_local.inverted() @ point - Vector((0, bone.length, 0)))
        editable = [each for each in armature.users_collection if not (each.library or each.override_library)]
        for collection in editable or [context.scene.collection]:
            collection.objects.link(marker)
        marker.select_set(armature.select_get())  # so that an export of the selection takes it along
        self.report({"INFO"}, f"Added {marker.name}")
        return {"FINISHED"}
