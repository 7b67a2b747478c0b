"""Exports FBX, and records which actions became which takes."""

import importlib
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy_extras.io_utils import axis_conversion

from .. import versions
from ..records import Clip, Job, Play, Strip
from .exporter import Array, Written, collection_options, limit_notices, run_exporter, with_defaults

FIXED = {"batch_mode": "OFF", "path_mode": "STRIP", "embed_textures": False}


def export(scene: Any, stem: Path, job: Job) -> Written:
    operator, file = bpy.ops.export_scene.fbx, stem.with_suffix(".fbx")
    options, _, notices = collection_options(scene, job["collection"], operator, "fbx")
    options.update(job["options"])
    frame = scene.frame_current
    with _watching_takes(scene) as clips:
        run_exporter(operator, "FBX", options, {**FIXED, "filepath": str(file)})

    options = with_defaults(operator, options)
    from_world, bakes_space = _from_world(scene, options), options["bake_space_transform"]
    bone_axes = axis_conversion(from_forward=options["secondary_bone_axis"], from_up=options["primary_bone_axis"],
                                to_forward="X", to_up="Y")
    return Written(file, clips, notices + limit_notices(options, "bake_anim"), options["bake_anim"],
                   options["use_mesh_modifiers"], frame, from_world, bone_axes=np.array(bone_axes.to_4x4()),
                   object_axes=np.linalg.inv(from_world) if bakes_space else np.eye(4),
                   mesh_axes=from_world if bakes_space else np.eye(4), bakes_shape_keys=True)


def _from_world(scene: Any, options: dict[str, Any]) -> Array:
    """Apply Scalings says which of two scales goes into the transforms. The other is the file's unit."""
    units = scene.unit_settings
    unit = 100 * (units.scale_length if options["apply_unit_scale"] and units.system != "NONE" else 1)
    scale = {"FBX_SCALE_NONE": unit * options["global_scale"], "FBX_SCALE_UNITS": options["global_scale"],
             "FBX_SCALE_CUSTOM": unit, "FBX_SCALE_ALL": 1}[options["apply_scale_options"]]
    turn = np.array(axis_conversion(to_forward=options["axis_forward"], to_up=options["axis_up"]).to_4x4())
    return np.diag([scale, scale, scale, 1.0]) @ (turn if options["use_space_transform"] else np.eye(4))


@contextmanager
def _watching_takes(scene: Any) -> Iterator[list[Clip]]:
    """The exporter slides each take to frame 0 and has no option against it, so its baking step is wrapped.

    Takes then keep the timeline's frame numbers, in every report and in riglint.toml.
    """
    module: Any = importlib.import_module("io_scene_fbx.export_fbx_bin")
    bake = module.fbx_animations_do
    clips: list[Clip] = []

    def bake_in_place(data: Any, source: Any, first: float, last: float, _start_at_zero: bool, *more: Any,
                      **named: Any) -> Any:
        take = bake(data, source, first, last, False, *more, **named)
        if take is not None:
            clips.append(_clip(scene, take[3].decode(), source, first, last))
        return take

    module.fbx_animations_do = bake_in_place
    try:
        yield clips
    finally:
        module.fbx_animations_do = bake


def _clip(scene: Any, name: str, source: Any, first: float, last: float) -> Clip:
    """`source` is an object with an action, an NLA strip, or None for the whole scene."""
    clip = Clip(name=name, plays=[], objects=scene.objects.keys(), first=math.floor(first), last=math.ceil(last),
                strip=None, exported=True)
    if isinstance(source, tuple):
        thing, action, slot = source[0], source[1], versions.slot_of(source[0].animation_data)
    elif source is not None and source.action is not None:
        thing, action, slot = source.id_data, source.action, versions.slot_of(source)
        clip["strip"] = Strip(start=source.frame_start, action_start=source.action_frame_start,
                              action_end=source.action_frame_end, scale=source.scale,
                              reverse=source.use_reverse)
    else:
        return clip
    clip["plays"] = [Play(object=thing.name, block="object", action=action.name, slot=slot, track=None)]
    clip["objects"] = [thing.name]
    return clip
