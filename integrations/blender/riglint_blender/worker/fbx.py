"""Exports FBX, and records which actions became which takes."""

import importlib
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Optional
from unittest.mock import patch

import bpy
import numpy as np
from bpy_extras.io_utils import axis_conversion

from .. import versions
from ..records import Clip, Job, Play, Strip
from .exporter import Array, Take, Written, collection_options, limit_notices, run_exporter, with_defaults
from .stage import Change, changed

FIXED = {"batch_mode": "OFF"}
BARE: dict[str, Any] = {"path_mode": "STRIP", "embed_textures": False}  # for a file that is only linted


def export(scene: Any, stem: Path, job: Job, takes: Sequence[Take] = (), is_shipped: bool = False) -> Written:
    """`takes` are a repair's. A file that `is_shipped` has its takes and textures where the user's would."""
    operator, file = bpy.ops.export_scene.fbx, stem.with_suffix(".fbx")
    options, _, notices = collection_options(scene, job["collection"], operator, "fbx")
    options.update(job["options"])
    frame = scene.frame_current
    module: Any = importlib.import_module("io_scene_fbx.export_fbx_bin")
    baker, write = _Baker(module, scene, takes, bool(job["repair"]), is_shipped), module.encode_bin.write
    # Paths of textures are made relative to the file that the exporter is told of.
    fixed: dict[str, Any] = {"filepath": job["repair"]} if is_shipped else {**BARE, "filepath": str(file)}
    with patch.multiple(module, fbx_animations_do=baker.bake, fbx_animations=baker.bake_all), \
            patch.object(module.encode_bin, "write", lambda _, *more: write(str(file), *more)):
        run_exporter(operator, "FBX", options, {**FIXED, **fixed})

    options = with_defaults(operator, options)
    from_world, bakes_space = _from_world(scene, options), options["bake_space_transform"]
    bone_axes = axis_conversion(from_forward=options["secondary_bone_axis"], from_up=options["primary_bone_axis"],
                                to_forward="X", to_up="Y")
    return Written(file, baker.clips, notices + limit_notices(options, "bake_anim"), options["bake_anim"],
                   options["use_mesh_modifiers"], frame, from_world, bone_axes=np.array(bone_axes.to_4x4()),
                   object_axes=np.linalg.inv(from_world) if bakes_space else np.eye(4),
                   mesh_axes=from_world if bakes_space else np.eye(4), bakes_shape_keys=True, slides=baker.slides,
                   takes_every_action=options["bake_anim_use_all_actions"], splits_actions=True)


def _from_world(scene: Any, options: dict[str, Any]) -> Array:
    """Apply Scalings says which of two scales goes into the transforms. The other is the file's unit."""
    units = scene.unit_settings
    unit = 100 * (units.scale_length if options["apply_unit_scale"] and units.system != "NONE" else 1)
    scale = {"FBX_SCALE_NONE": unit * options["global_scale"], "FBX_SCALE_UNITS": options["global_scale"],
             "FBX_SCALE_CUSTOM": unit, "FBX_SCALE_ALL": 1}[options["apply_scale_options"]]
    turn = np.array(axis_conversion(to_forward=options["axis_forward"], to_up=options["axis_up"]).to_4x4())
    return np.diag([scale, scale, scale, 1.0]) @ (turn if options["use_space_transform"] else np.eye(4))


@contextmanager
def _weighing(take: Optional[Take]) -> Iterator[None]:
    """Meanwhile each frame gives the shape keys the weights that the take has for it."""
    if take is None or not take.weights:
        yield
        return
    first, last = take.clip["first"], take.clip["last"]
    columns = [(bpy.data.objects[each.object].data.shape_keys.key_blocks[name], values)
               for each in take.weights for name, values in zip(each.shape_keys, each.values.T)]

    def weigh(scene: Any, *_: Any) -> None:
        for key, values in columns:
            key.value = values[min(max(scene.frame_current, first), last) - first]

    with changed(Change(key, "value", key.value) for key, _ in columns):
        bpy.app.handlers.frame_change_pre.append(weigh)
        try:
            yield
        finally:
            bpy.app.handlers.frame_change_pre.remove(weigh)


class _Baker:
    """Stands in for the exporter's steps that bake takes, which slide each to frame 0 and have no option against it.

    Takes then keep the timeline's frame numbers, in every report and in riglint.toml.
    """

    def __init__(self, module: Any, scene: Any, takes: Sequence[Take], is_repair: bool, may_slide: bool) -> None:
        self._bake, self._bake_all, self._name_of = (
            module.fbx_animations_do, module.fbx_animations, module.get_blenderID_name)
        self._scene, self._takes, self._is_repair, self._may_slide = scene, list(takes), is_repair, may_slide
        self.clips: list[Clip] = []
        self.slides: list[float] = []

    def bake(self, data: Any, source: Any, first: float, last: float, starts_at_zero: bool, *more: Any,
             **named: Any) -> Any:
        name = self._name_of(source) if source else self._scene.name
        take = next((each for each in self._takes if each.clip["name"] == name), None)
        self._takes = [each for each in self._takes if each is not take]
        if self._is_repair:  # which keys whole frames
            first, last = math.floor(first), math.ceil(last)
        with _weighing(take):
            baked = self._bake(data, source, first, last, starts_at_zero and self._may_slide, *more, **named)
        if baked is not None:
            self.clips.append(take.clip if take else _clip(self._scene, name, source, first, last))
            self.slides.append(-first if starts_at_zero else 0)
        return baked

    def bake_all(self, data: Any) -> Any:
        """The exporter's own takes, and then those that it left out."""
        stacks, animated, first, last = self._bake_all(data)
        for take in [each for each in self._takes if each.is_new]:
            clip = take.clip
            source = bpy.data.texts.new(clip["name"])  # a take is named after a data-block, of whatever kind
            clip["name"] = source.name
            objects = {each for each in data.objects if each.is_object and each.bdata.name in clip["objects"]}
            stacks.append(self.bake(data, source, clip["first"], clip["last"], True, objects, force_keep=True))
            animated |= {(key, name) for key, (_, nodes) in stacks[-1][1].items() for name in nodes}
            first, last = min(first, stacks[-1][4]), max(last, stacks[-1][5])
        return stacks, animated, first, last


def _clip(scene: Any, name: str, source: Any, first: float, last: float) -> Clip:
    """`source` is an object with an action, an NLA strip, or None for the whole scene."""
    clip = Clip(name=name, plays=[], objects=scene.objects.keys(), first=math.floor(first), last=math.ceil(last),
                beside=[], strip=None, exported=True)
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
