"""Does one job: exports a scene into the work folder, repairs that if asked, and records how the two differ."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Optional

import bpy

from ..records import Clip, Export, Job, Json, LintError, blocks_of
from . import fbx, gltf
from .exporter import Written
from .graph import drivers_of
from .hierarchy import joints_of
from .meshes import drop_detail
from .poses import Poses
from .repair import Repair
from .viewport import Recorder


def _open(job: Job) -> Any:
    try:
        bpy.ops.wm.open_mainfile(filepath=job["blend"], load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise LintError(f"Blender cannot open it: {str(error).strip().removeprefix('Error: ')}") from error
    for action in (action for action in bpy.data.actions if action.name in job["fake_users"]):
        action.use_fake_user = True
    window = bpy.context.window_manager.windows[0]
    if job["scene"] is not None:
        if job["scene"] not in bpy.data.scenes:
            raise LintError(f"no scene \"{job['scene']}\"; there are: {', '.join(bpy.data.scenes.keys())}")
        window.scene = bpy.data.scenes[job["scene"]]
    if job["view_layer"] is not None:
        window.view_layer = window.scene.view_layers[job["view_layer"]]
    return window


def _use_whole_frame_rate(scene: Any) -> None:
    """Exporters differ in what they make of fps_base. Without it, frame N is at N / fps in all of them."""
    scene.render.fps = max(round(scene.render.fps / scene.render.fps_base), 1)
    scene.render.fps_base = 1


def _refuse_missing_libraries() -> None:
    for kind in (bpy.data.collections, bpy.data.objects, bpy.data.armatures, bpy.data.meshes, bpy.data.actions):
        for block in (block for block in kind if block.library):
            file = Path(bpy.path.abspath(block.library.filepath))
            # Blender 3 has no is_missing.
            if getattr(block, "is_missing", not (block.library.packed_file or file.exists())):
                raise LintError(f"the linked {block.name} is missing from {block.library.filepath}")


def _script_notices(scene: Any) -> list[str]:
    scripted = sorted({block.name for thing in scene.objects for block in blocks_of(thing).values()
                       for curve in drivers_of(block)
                       if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression})
    if not scripted:
        return []
    return [f"drivers that need Python were not evaluated, as no script is run: on {', '.join(scripted)}"]


@contextmanager
def _opened(job: Job) -> Iterator[Any]:
    """The scene as it was saved. An exporter leaves poses behind it, so each step opens the file again."""
    with bpy.context.temp_override(window=_open(job)):
        _refuse_missing_libraries()
        scene = bpy.context.scene
        if not any(thing.type not in ("CAMERA", "LIGHT") for thing in scene.objects):
            raise LintError(f"the scene \"{scene.name}\" has nothing to lint")
        if bpy.context.mode != "OBJECT" and bpy.ops.object.mode_set.poll():
            bpy.ops.object.mode_set(mode="OBJECT")
        _use_whole_frame_rate(scene)
        yield scene


def _take_clips_from_file(written: Written, poses: Poses) -> None:
    """In the file's order, and with the frames that it really has."""
    sources, written.clips = written.clips, []
    for found in poses.layout["clips"]:
        clip = next((clip for clip in sources if clip["name"] == found["name"]), None) or Clip(
            name=found["name"], plays=[], objects=[], first=found["first"], last=found["last"], strip=None,
            beside=[], exported=True)
        sources = [each for each in sources if each is not clip]
        if clip["plays"] and (found["first"] > clip["first"] + 1 or found["last"] < clip["last"] - 1):
            written.notices.append(f"the export has only frames {found['first']} to {found['last']} of "
                                   f"{clip['name']}, which runs from {clip['first']} to {clip['last']}")
        # riglint starts a clip at 0, and holds its first keys until they come.
        clip["first"], clip["last"] = min(max(clip["first"], found["first"]), found["last"]), found["last"]
        written.clips.append(clip)


@contextmanager
def _to_export(job: Job, with_detail: bool) -> Iterator[Any]:
    with _opened(job) as scene:
        if not with_detail:
            drop_detail(scene, True)
        yield scene


def _repair(job: Job, written: Written, poses: Poses, fps: int, shipped: Optional[Path]) -> None:
    """Rewrites the file, and brings `written` up to date. The one that is `shipped` has the user's frames."""
    with _opened(job) as scene:
        repair = Repair(scene, job, written, poses)
    if job["format"] == "gltf":
        gltf.add_takes(written, repair.takes, fps)
    else:
        with _to_export(job, shipped is not None) as scene:
            written.slides = fbx.export(scene, written.file, job, repair.takes).slides
    written.leaves = repair.rekey(written.file)
    if shipped and job["format"] == "gltf":
        gltf.write_slid(written, fps, shipped)
    elif shipped:
        with _opened(job) as scene:
            fbx.export(scene, shipped, job, repair.takes, is_shipped=True)
        repair.rekey(shipped, is_slid=True)
    written.clips, written.is_repaired = [take.clip for take in repair.takes], True
    written.new_clips = {take.clip["name"] for take in repair.takes if take.is_new}
    for clip in written.clips:
        clip["exported"] = True


def _write(job: Job, stem: Path, fps: int, with_detail: bool) -> tuple[Written, Poses]:
    with _to_export(job, with_detail) as scene:
        written = gltf.export(scene, stem, job) if job["format"] == "gltf" else fbx.export(scene, stem, job)
    poses = Poses(job, written, fps)
    _take_clips_from_file(written, poses)
    if not job["repair"]:
        return written, poses
    _repair(job, written, poses, fps, written.file.with_stem("repaired") if with_detail else None)
    return written, Poses(job, written, fps)


def _export(job: Job, work: Path) -> Export:
    with _opened(job) as scene:
        fps, notices, has_detail = scene.render.fps, _script_notices(scene), drop_detail(scene, False)
    linted, poses = _write(job, work / "export", fps, with_detail=True)
    compared, shipped = linted, linted.file.with_stem("repaired")
    if job["viewport"] and has_detail and linted.applies_modifiers:
        # The export subdivides before it skins and the viewport after, which is no fault. So both do without.
        compared, poses = _write(job, work / "plain", fps, with_detail=False)
    compared.notices += notices
    with _opened(job) as scene:
        drop_detail(scene, compared.applies_modifiers)
        recorder = Recorder(scene, job, compared, poses, work / "pictures.bin")
        (work / "record.json").write_text(json.dumps(recorder.record(fps)), encoding="utf-8")
        return Export(file=str(linted.file), repaired=str(shipped) if job["repair"] else None, fps=fps,
                      record=str(work / "record.json"), clips=recorder.clips, unskewed=linted.unskewed,
                      nodes=[joint.node for thing in scene.objects for joint in joints_of(thing)])


def _libraries(blend: str) -> list[str]:
    """All that it links, directly or not."""
    try:
        bpy.ops.wm.open_mainfile(filepath=blend, load_ui=False, use_scripts=False)
    except RuntimeError:
        return []
    return [str(Path(bpy.path.abspath(each.filepath)).resolve()) for each in bpy.data.libraries]


def answer(job: Any, work: Path) -> Json:
    if "libraries_of" in job:
        return {"libraries": [_libraries(blend) for blend in job["libraries_of"]]}
    return {"export": _export(job, work)}
