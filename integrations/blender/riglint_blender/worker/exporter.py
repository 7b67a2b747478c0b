"""What the glTF and FBX exports share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Optional

import bpy
import numpy as np

from .. import versions
from ..records import Clip, LintError
from ..wording import listed

Array = Any  # of numpy

# Options that narrow an export to some objects, with the exporters' labels for them.
LIMITS = {"use_selection": "Selected Objects", "use_visible": "Visible Objects",
          "use_renderable": "Renderable Objects", "use_active_collection": "Active Collection"}


@dataclass
class Written:
    """An export, and how its exporter plays a scene. It holds no data of Blender's, which is loaded afresh."""

    file: Path
    clips: list[Clip]
    notices: list[str]
    has_animation: bool
    applies_modifiers: bool
    static_frame: int  # the one that shows where no clip plays
    # A node's matrix is `from_world @ Blender's @ axes`, and a mesh's points are `mesh_axes @ Blender's`.
    from_world: Array
    bone_axes: Array = field(default_factory=lambda: np.eye(4))
    object_axes: Array = field(default_factory=lambda: np.eye(4))
    mesh_axes: Array = field(default_factory=lambda: np.eye(4))
    skins_in_world: bool = False  # a skinned mesh's points include its object's transform
    rests_bones: bool = False  # where no clip plays, bones are at rest
    resets_pose: bool = False  # what an action does not key is at rest
    mutes_nla: bool = False  # an action plays alone
    bakes_shape_keys: bool = False  # every clip has them as they play
    most_weights: Optional[int] = None
    slides: list[float] = field(default_factory=list)  # by clip, in frames
    takes_every_action: bool = False  # as far as the exporter's settings go
    splits_actions: bool = False  # each object of an action gets a clip of its own
    left_out: list[str] = field(default_factory=list)  # actions that move bones, and are in no clip
    # After a repair. A joint is an object's name and a bone's.
    is_repaired: bool = False
    joins_takes: bool = False  # the armature's part of a split action has the other parts too
    leaves: dict[int, list[int]] = field(default_factory=dict)  # the nodes added under each, from the top
    new_clips: set[str] = field(default_factory=set)
    skinned: set[Any] = field(default_factory=set)  # the joints that have geometry of their own
    squared: set[Any] = field(default_factory=set)  # the joints whose skew was to be taken out
    unskewed: list[str] = field(default_factory=list)  # the names of those on which it could be seen


@dataclass
class Take:
    """What a repaired export needs of one clip, beyond the matrices that riglint keys."""

    class Weights(NamedTuple):
        object: str
        node: int  # in the file
        shape_keys: list[str]
        values: Array  # by frame and shape key
        is_off_rest: bool

    clip: Clip
    is_new: bool  # the exporter left it out
    weights: list[Weights] = field(default_factory=list)
    node: int = 0  # in the file: one that a new clip moves


def known_options(operator: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Those that this Blender's exporter has."""
    properties = operator.get_rna_type().properties
    return {name: set(value) if getattr(properties[name], "is_enum_flag", False) else value
            for name, value in options.items() if name in properties}


def with_defaults(operator: Any, options: dict[str, Any]) -> dict[str, Any]:
    return {**{each.identifier: each.default for each in operator.get_rna_type().properties
               if hasattr(each, "default")}, **options}


def run_exporter(operator: Any, label: str, options: dict[str, Any], fixed: dict[str, Any]) -> None:
    """`options` are the user's, and must exist. `fixed` are ours, and apply where they do."""
    try:
        known = known_options(operator, options)
        for name in options:
            if name not in known:
                raise LintError(f"the {label} exporter has no option \"{name}\"")
        outcome = operator(**{**known, **known_options(operator, fixed)})
    except (RuntimeError, TypeError, ValueError) as error:
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location")]
        raise LintError(f"Blender's {label} exporter failed: {lines[-1] if lines else error!r}") from error
    if "FINISHED" not in outcome:
        raise LintError(f"Blender's {label} exporter declined to export the scene")


def collection_options(scene: Any, name: Optional[str], operator: Any,
                       format: str) -> tuple[dict[str, Any], bool, list[str]]:
    """The options for the named collection, else for the only one that has an exporter of this format.

    Also whether they are that exporter's, which replace any remembered ones, and notices.
    """
    collections = {each.name: each for each in scene.collection.children_recursive}
    own = {key: found for key, each in collections.items()
           if (found := versions.collection_settings(each, format)) is not None}
    if name is None and len(own) != 1:
        return {}, False, [f"the whole scene was linted, though {listed(sorted(own))} have exporters of their own; "
                           "choose one with --collection, or make it the active collection"] if own else []
    name = name or next(iter(own))
    if name not in collections:
        raise LintError(f"no collection \"{name}\"; there are: {', '.join(collections) or 'none'}")
    if "collection" in operator.get_rna_type().properties:
        return {**known_options(operator, own.get(name, {})), "collection": name}, name in own, []
    layers = [bpy.context.view_layer.layer_collection]
    for layer in layers:
        layers.extend(layer.children)
    bpy.context.view_layer.active_layer_collection = next(layer for layer in layers[1:] if layer.name == name)
    return {"use_active_collection": True}, False, []


def exported_objects(scene: Any, options: dict[str, Any]) -> list[Any]:
    active = bpy.context.view_layer.active_layer_collection.collection
    named = options.get("collection")
    if named and named not in bpy.data.collections:
        raise LintError(f"the export's settings name the collection \"{named}\", which is not in the file")
    return [thing for thing in (bpy.data.collections[named].all_objects if named else scene.objects)
            if (not options.get("use_selection") or thing.select_get())
            and (not options.get("use_visible") or thing.visible_get())
            and (not options.get("use_renderable") or not thing.hide_render)
            and (not options.get("use_active_collection") or thing.name in active.all_objects)]


def limit_notices(options: dict[str, Any], animation_option: str) -> list[str]:
    limits = [label for name, label in LIMITS.items() if options.get(name)]
    limits += [f"the collection {options['collection']}"] if options.get("collection") else []
    notices = [f"the export is limited to {' and '.join(limits)}"] if limits else []
    if not options.get(animation_option, True):
        notices.append("the export's settings leave out animation")
    return notices
