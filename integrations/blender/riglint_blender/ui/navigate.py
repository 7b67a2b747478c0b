"""Goes to a finding: its bone or object, its action and its frame."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty

from ..records import Clip, LintError, Node, Play, action_frame
from . import results


def _existing(collection: Any, name: str) -> Any:
    found = collection.get(name)
    if found is None:
        raise LintError(f"{name} is no longer here; lint again")
    return found


def _play(context: Any, play: Play) -> None:
    thing = _existing(context.scene.objects, play["object"])
    action = _existing(bpy.data.actions, play["action"])
    data = (thing.data.shape_keys if play["shape_keys"] else thing).animation_data_create()
    data.use_tweak_mode = False
    if data.action == action:
        return
    if data.is_property_readonly("action"):
        raise LintError(f"The action of {thing.name} cannot be changed")
    # Blender does not save an action that has lost its last user.
    if data.action is not None and data.action.users == 1:
        data.action.use_fake_user = True
    data.action = action


def _go_to_frame(context: Any, clip: Clip, frame: int) -> None:
    for play in clip["plays"]:
        _play(context, play)
    context.scene.frame_set(round(action_frame(clip, frame)))


def _select_bone(armature: Any, name: str) -> None:
    chosen = _existing(armature.pose.bones, name)
    for bone in armature.pose.bones:
        # Blender 5 moved selection to the pose bone.
        (bone if hasattr(bone, "select") else bone.bone).select = bone == chosen
    armature.data.bones.active = chosen.bone
    bpy.ops.object.mode_set(mode="POSE")
    if chosen.bone.hide:
        raise LintError(f"{name} is hidden")


def _select(context: Any, node: Node) -> None:
    thing = _existing(context.view_layer.objects, node["object"])
    if not thing.visible_get():
        raise LintError(f"{thing.name} is hidden, and cannot be selected")
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    for other in context.view_layer.objects:
        other.select_set(other == thing)
    context.view_layer.objects.active = thing
    if node["bone"] is not None:
        _select_bone(thing, node["bone"])


class ShowFinding(bpy.types.Operator):  # type: ignore[misc]
    """Select this bone or object, and go to the finding's action and worst frame"""

    bl_idname = "riglint.show_finding"
    bl_label = "Show Finding"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {
        "index": IntProperty(name="Finding", min=0),
        "effect": BoolProperty(name="Effect", options={"SKIP_SAVE"},
                               description="Select where the fault shows most, instead of its cause"),
    }

    def execute(self, context: Any) -> set[str]:
        if self.index >= len(results.latest.rows):
            return {"CANCELLED"}
        row = results.latest.rows[self.index]
        node = row.node if self.effect else row.cause
        try:
            if row.clip is not None:
                _go_to_frame(context, row.clip, row.finding["worst_frame"])
            if node is None:
                raise LintError(f"{row.finding['node' if self.effect else 'cause']} is not in this scene")
            _select(context, node)
        except LintError as error:
            self.report({"WARNING"}, str(error))
        return {"FINISHED"}
