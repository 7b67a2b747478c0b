"""Exports glTF, and works out which actions became which clips."""

import json
import math
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ..records import Clip, Play
from .exporter import Written, exported_objects, known_options, limit_notices, run_exporter

# None of these changes a pose. The last two, from later Blenders, keep clips on the timeline's frames.
FIXED = {"export_format": "GLB", "export_materials": "NONE", "export_normals": False,
         "export_texcoords": False, "export_draco_mesh_compression_enable": False,
         "export_use_gltfpack": False, "use_active_scene": True, "will_save_settings": False,
         "export_anim_slide_to_zero": False, "export_negative_frame": "CROP"}
UNNAMED_TRACKS = ("NlaTrack", "[Action Stash]")


def export(scene: Any, work: Path, options: dict[str, Any]) -> Written:
    operator, file = bpy.ops.export_scene.gltf, work / "export.glb"
    # What the exporter's "Remember Export Settings" keeps.
    remembered = scene.get("glTF2ExportSettings")
    options = {**known_options(operator, remembered.to_dict() if remembered else {}), **options}
    objects = exported_objects(scene, options)
    run_exporter(operator, "glTF", options, {**FIXED, "filepath": str(file)})

    clips = _clips(scene, objects, _clip_names(file))
    notices = limit_notices(options, "export_animations")
    notices += [f"{clip['name']} starts at frame {clip['first']}, and glTF has no frames before 0"
                for clip in clips if clip["first"] < 0]
    if options.get("export_animations", True) and (left_out := _actions_left_out(objects, clips)):
        notices.append(f"the export leaves out these actions, so they were not linted: {', '.join(left_out)}. "
                       "To export one, push it down to an NLA track of its own")
    for clip in clips:
        clip["first"] = max(clip["first"], 0)
    return Written(file, objects, clips, notices, splits_off_rest=True,
                   resets_pose=options.get("export_reset_pose_bones", True),
                   deform_bones_only=options.get("export_def_bones", False))


def _clip_names(file: Path) -> list[str]:
    with file.open("rb") as glb:
        (json_size,) = struct.unpack("<12xI4x", glb.read(20))
        return [animation["name"] for animation in json.loads(glb.read(json_size)).get("animations", [])]


def _uses(objects: list[Any]) -> Iterator[tuple[str, Play]]:
    """Each action that the exporter may play, in its order, with the name of the NLA track that holds it."""
    armatures = [thing for thing in objects if thing.type == "ARMATURE"]
    for thing in objects:
        for block in (thing, getattr(thing.data, "shape_keys", None)):
            data = getattr(block, "animation_data", None)
            if data is None:
                continue
            # A lone armature gets every action, even those that nothing holds.
            tracks = {action.name: "" for action in bpy.data.actions
                      if action == data.action or ([block] == armatures and _moves_bones(action))}
            for track in data.nla_tracks:
                strips = [strip for strip in track.strips if strip.action and not strip.mute]
                if len(strips) == 1:
                    is_named = not track.name.startswith(UNNAMED_TRACKS)
                    tracks[strips[0].action.name] = track.name if is_named else ""
            for action in sorted(tracks, key=str.lower):
                yield tracks[action], Play(object=thing.name, action=action, shape_keys=block != thing)


def _moves_bones(action: Any) -> bool:
    # Layered actions, from Blender 4.4 on, need not list their curves here.
    return not hasattr(action, "fcurves") or any(c.data_path.startswith("pose.bones") for c in action.fcurves)


def _actions_left_out(objects: list[Any], clips: list[Clip]) -> list[str]:
    """Those that move bones. With two armatures, the exporter drops each action that neither holds."""
    played = {play["action"] for clip in clips for play in clip["plays"]}
    if any(not clip["plays"] for clip in clips):
        played |= {play["action"] for _, play in _uses(objects)}
    return sorted(action.name for action in bpy.data.actions if action.name not in played and _moves_bones(action))


def _clips(scene: Any, objects: list[Any], names: list[str]) -> list[Clip]:
    """Tracks of one name merge into a clip of that name; any other action is a clip of its own name."""
    uses = list(_uses(objects))
    groups: dict[tuple[str, int], list[Play]] = {}
    for index, (track, play) in enumerate(uses):
        groups.setdefault((track, -1) if track else (play["action"], index), []).append(play)

    clips = []
    for index, name in enumerate(names):
        candidates = ([plays for (group, _), plays in groups.items() if group == name]
                      or [[play] for _, play in uses if play["action"] == name])
        # With no match it is the merged clip of everything that is active.
        plays = candidates[min(names[:index].count(name), len(candidates) - 1)] if candidates else []
        ranges = [bpy.data.actions[play["action"]].frame_range for play in plays]
        ranges = ranges or [(scene.frame_start, scene.frame_end)]
        clips.append(Clip(name=name, plays=plays, first=math.floor(min(first for first, _ in ranges)),
                          last=math.ceil(max(last for _, last in ranges)), strip=None))
    return clips
