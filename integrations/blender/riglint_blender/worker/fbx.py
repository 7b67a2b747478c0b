"""Exports FBX, and records which actions became which takes."""

import importlib
import math
from pathlib import Path
from typing import Any

import bpy

from ..records import Clip, Play, Strip
from .exporter import Written, exported_objects, limit_notices, run_exporter

FIXED = {"batch_mode": "OFF", "path_mode": "STRIP", "embed_textures": False}


def export(scene: Any, work: Path, options: dict[str, Any]) -> Written:
    file, objects = work / "export.fbx", exported_objects(scene, options)
    clips: list[Clip] = []
    _watch_takes(clips)
    run_exporter(bpy.ops.export_scene.fbx, "FBX", options, {**FIXED, "filepath": str(file)})
    return Written(file, objects, clips, limit_notices(options, "bake_anim"))


def _watch_takes(clips: list[Clip]) -> None:
    """The exporter slides each take to frame 0 and has no option against it, so its baking step is wrapped.

    Takes then keep the timeline's frame numbers, in every report and in riglint.toml.
    """
    module: Any = importlib.import_module("io_scene_fbx.export_fbx_bin")
    bake = module.fbx_animations_do

    def bake_in_place(data: Any, source: Any, first: float, last: float, _start_at_zero: bool, *more: Any,
                      **named: Any) -> Any:
        take = bake(data, source, first, last, False, *more, **named)
        if take is not None:
            clips.append(_clip(take[3].decode(), source, first, last))
        return take

    module.fbx_animations_do = bake_in_place


def _clip(name: str, source: Any, first: float, last: float) -> Clip:
    """`source` is an object with an action, an NLA strip, or None for the whole scene."""
    clip = Clip(name=name, plays=[], first=math.floor(first), last=math.ceil(last), strip=None)
    if isinstance(source, tuple):
        clip["plays"] = [Play(object=source[0].name, action=source[1].name, shape_keys=False)]
    elif source is not None and source.action is not None:
        clip["plays"] = [Play(object=source.id_data.name, action=source.action.name, shape_keys=False)]
        clip["strip"] = Strip(start=source.frame_start, action_start=source.action_frame_start,
                              action_end=source.action_frame_end, scale=source.scale,
                              reverse=source.use_reverse)
    return clip
