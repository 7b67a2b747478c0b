"""Goes to a finding: its bone or object, its action and its frame."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty

from .. import versions
from ..records import Clip, LintError, Node, Play, action_frame, blocks_of
from . import results


def _existing(collection: Any, name: str) -> Any:
    found = collection.get(name)
    if found is None:
        raise LintError(f"{name} is no longer here; lint again")
    return found


def _play(context: Any, play: Play) -> None:
    thing = _existing(context.scene.objects, play["object"])
    data = _existing(blocks_of(thing), play["block"]).animation_data_create()
    data.use_tweak_mode = False
    if play["action"] is None:
        _existing(data.nla_tracks, str(play["track"])).is_solo = True
        return
    action = _existing(bpy.data.actions, play["action"])
    for track in data.nla_tracks:
        if track.is_solo:  # it would play in the action's place
            track.is_solo = False
    if data.action != action:
        if data.is_property_readonly("action"):
            raise LintError(f"The action of {thing.name} cannot be changed")
        # Blender does not save an action that has lost its last user.
        if data.action is not None and data.action.users == 1:
            data.action.use_fake_user = True
    try:
        versions.assign(data, action, play["slot"])
    except KeyError as error:
        raise LintError(f"{action.name} has lost its slot; lint again") from error


def _go_to_frame(context: Any, clip: Clip, frame: int) -> None:
    for play in [*clip["beside"], *clip["plays"]]:
        _play(context, play)
    context.scene.frame_set(round(action_frame(clip, frame)))


def _select_bone(armature: Any, name: str) -> None:
    chosen = _existing(armature.pose.bones, name)
    versions.reveal_bone(armature.data, chosen)
    for bone in armature.pose.bones:
        versions.select_bone(bone, bone == chosen)
    armature.data.bones.active = chosen.bone
    bpy.ops.object.mode_set(mode="POSE")


def _layers_to(layer: Any, thing: Any) -> list[Any]:
    """The layer collections from this one down to one that holds the object."""
    if thing.name in layer.collection.objects:
        return [layer]
    return next(([layer, *below] for child in layer.children if (below := _layers_to(child, thing))), [])


def _reveal(context: Any, thing: Any) -> None:
    for layer in _layers_to(context.view_layer.layer_collection, thing)[1:]:
        if layer.exclude:  # setting it also sets its children's
            layer.exclude = False
        layer.hide_viewport = layer.collection.hide_viewport = False
    thing.hide_viewport = False
    context.view_layer.update()
    thing.hide_set(False)


def _select(context: Any, node: Node) -> None:
    thing = _existing(context.scene.objects, node["object"])
    if not thing.visible_get():
        _reveal(context, thing)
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
        "place": IntProperty(name="Place", min=0, options={"SKIP_SAVE"}),
        "effect": BoolProperty(name="Effect", options={"SKIP_SAVE"},
                               description="Select where the fault shows most, instead of its control"),
    }

    def execute(self, context: Any) -> set[str]:
        if self.index >= len(results.latest.rows):
            return {"CANCELLED"}
        row = results.latest.rows[self.index]
        context.window_manager.riglint_place = min(self.place, len(row.places) - 1)
        place = row.places[context.window_manager.riglint_place]
        node = place.node if self.effect else place.control
        try:
            if place.clip is not None:
                _go_to_frame(context, place.clip, place.finding["worst_frame"])
            if node is None:
                raise LintError(f"{place.finding['node'] if self.effect else row.name} is not in this scene")
            _select(context, node)
        except LintError as error:
            self.report({"WARNING"}, str(error))
        return {"FINISHED"}
