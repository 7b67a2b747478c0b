"""What the glTF and FBX exports share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy

from ..records import Clip, LintError

# Options that narrow an export to some objects, with the exporters' labels for them.
LIMITS = {"use_selection": "Selected Objects", "use_visible": "Visible Objects",
          "use_renderable": "Renderable Objects", "use_active_collection": "Active Collection"}


@dataclass
class Written:
    file: Path
    objects: list[Any]
    clips: list[Clip]
    notices: list[str] = field(default_factory=list)
    splits_off_rest: bool = False  # a bone's matrix is decomposed after its rest matrix is taken out
    resets_pose: bool = False  # what an action does not key is at rest
    deform_bones_only: bool = False  # the others' children move up to the next deforming bone


def known_options(operator: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Those that this Blender's exporter has."""
    properties = operator.get_rna_type().properties
    return {name: set(value) if getattr(properties[name], "is_enum_flag", False) else value
            for name, value in options.items() if name in properties}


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


def exported_objects(scene: Any, options: dict[str, Any]) -> list[Any]:
    collection = bpy.context.view_layer.active_layer_collection.collection
    return [thing for thing in scene.objects
            if (not options.get("use_selection") or thing.select_get())
            and (not options.get("use_visible") or thing.visible_get())
            and (not options.get("use_renderable") or not thing.hide_render)
            and (not options.get("use_active_collection") or thing.name in collection.all_objects)]


def limit_notices(options: dict[str, Any], animation_option: str) -> list[str]:
    limits = [label for name, label in LIMITS.items() if options.get(name)]
    notices = [f"the export is limited to {' and '.join(limits)}"] if limits else []
    if not options.get(animation_option, True):
        notices.append("the export's settings leave out animation")
    return notices
