"""Exports glTF, with its clips put back on the timeline's frames."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .. import versions
from ..records import Job, Json
from . import gltf_clips
from .exporter import (Take, Written, collection_options, exported_objects, known_options, limit_notices,
                       run_exporter, with_defaults)
from .glb import Glb

FIXED = {**versions.PLAIN_GLTF, "export_format": "GLB", "use_active_scene": True, "will_save_settings": False}
# None of these changes a pose, and a file that is only linted is quicker to write without them.
BARE = {"export_materials": "NONE", "export_normals": False, "export_texcoords": False,
        "export_draco_mesh_compression_enable": False}
Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def export(scene: Any, stem: Path, job: Job) -> Written:
    operator, file = bpy.ops.export_scene.gltf, stem.with_suffix(".glb")
    options, is_own, notices = collection_options(scene, job["collection"], operator, "gltf")
    # What the exporter's "Remember Export Settings" keeps.
    remembered = None if is_own else scene.get("glTF2ExportSettings")
    options = {**known_options(operator, remembered.to_dict() if remembered else {}), **options, **job["options"]}
    objects, frame = exported_objects(scene, options), scene.frame_current
    run_exporter(operator, "glTF", options, {**FIXED, **({} if job["repair"] else BARE), "filepath": str(file)})

    options, glb, actions = with_defaults(operator, options), Glb(file), list(bpy.data.actions)
    animations = glb.json.get("animations", [])
    clips = gltf_clips.clips_of(scene, objects, actions, options,
                                [(each.get("name", ""), _moved(glb, each, objects)) for each in animations])
    notices += limit_notices(options, "export_animations")
    left_out = gltf_clips.actions_left_out(objects, actions, clips) if options["export_animations"] else []
    cropped_at = scene.frame_start if options["export_frame_range"] else -np.inf
    if options.get("export_negative_frame") == "CROP":
        cropped_at = max(cropped_at, 0)
    slides = [versions.gltf_slide(options, max(clip["first"], cropped_at)) for clip in clips]
    for clip, animation, slide in zip(clips, animations, slides):
        glb.slide(animation, -slide / scene.render.fps)
        if max(clip["first"], cropped_at) < 0:
            notices.append(f"{clip['name']} starts at frame {clip['first']}, and " + (
                "the export slides it to 0; frames here are the timeline's" if slide
                else "this exporter writes times before 0, which glTF forbids"))
    glb.write(file)

    axes = Y_UP if options["export_yup"] else np.eye(4)
    is_current = options["export_current_frame"]
    return Written(file, clips, notices, options["export_animations"], options["export_apply"],
                   frame if is_current else 0, axes, object_axes=axes.T, mesh_axes=axes, skins_in_world=True,
                   rests_bones=options.get("export_rest_position_armature", not is_current),
                   resets_pose=options.get("export_reset_pose_bones", True), mutes_nla=True, slides=slides,
                   takes_every_action=versions.gltf_mode(options) == "ACTIONS", left_out=left_out,
                   most_weights=None if options["export_all_influences"] else options.get("export_influence_nb", 4))


def add_takes(written: Written, takes: list[Take], fps: int) -> None:
    """Keys the weights of shape keys. A new clip gets one still channel, so that it is there for riglint to key."""
    glb = Glb(written.file)
    for index, take in enumerate(takes):
        frames = np.arange(take.clip["first"], take.clip["last"] + 1)
        if take.is_new:
            glb.json.setdefault("animations", []).append({"name": take.clip["name"], "channels": [], "samplers": []})
            written.slides.append(max(-take.clip["first"], 0))
        animation = glb.json["animations"][index]
        for weights in take.weights:
            if weights.is_off_rest or glb.channel(animation, weights.node, "weights"):
                glb.key(animation, weights.node, "weights", frames / fps, weights.values.ravel())
        if not animation["channels"]:
            place = glb.json["nodes"][take.node].get("translation", [0, 0, 0])
            glb.key(animation, take.node, "translation", frames / fps, np.tile(place, (len(frames), 1)))
    glb.write(written.file)


def write_slid(written: Written, fps: int, file: Path) -> None:
    """With its clips where the exporter's settings put them."""
    glb = Glb(written.file)
    for animation, slide in zip(glb.json.get("animations", []), written.slides):
        glb.slide(animation, slide / fps)
    glb.write(file)


def _moved(glb: Glb, animation: Json, objects: list[Any]) -> list[str]:
    """The objects that a clip moves. A bone stands for the nearest armature above it, or else for any that has it."""
    nodes = glb.json["nodes"]
    parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", [])}
    names = {thing.name for thing in objects}
    moved = set()
    for index in {channel["target"].get("node") for channel in animation["channels"]} - {None}:
        name = nodes[index].get("name")
        owners = [] if "mesh" in nodes[index] else [
            thing.name for thing in objects if thing.pose and name in thing.pose.bones]
        while owners and index in parents and nodes[index].get("name") not in owners:
            index = parents[index]
        top = nodes[index].get("name")
        moved |= {top} if top in owners else set(owners) or {name} & names
    return sorted(moved)
