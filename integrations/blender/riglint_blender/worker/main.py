"""Reads job.json from the work folder, and writes the export and answer.json there."""

import json
from pathlib import Path
from typing import Any

import bpy

from ..records import Export, Job, LintError
from . import fbx, gltf, hierarchy, viewport


def _open(job: Job) -> Any:
    try:
        bpy.ops.wm.open_mainfile(filepath=job["blend"], load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise LintError(f"Blender cannot open it: {str(error).strip().removeprefix('Error: ')}") from error
    window = bpy.context.window_manager.windows[0]
    if job["scene"] is not None:
        if job["scene"] not in bpy.data.scenes:
            raise LintError(f"no scene \"{job['scene']}\"; there are: {', '.join(bpy.data.scenes.keys())}")
        window.scene = bpy.data.scenes[job["scene"]]
    if job["view_layer"] is not None:
        window.view_layer = window.scene.view_layers[job["view_layer"]]
    return window


def _use_whole_frame_rate(scene: Any) -> int:
    """Exporters differ in what they make of fps_base. Without it, frame N is at N / fps in all of them."""
    scene.render.fps = max(round(scene.render.fps / scene.render.fps_base), 1)
    scene.render.fps_base = 1
    return int(scene.render.fps)


def _refuse_missing_libraries() -> None:
    for kind in (bpy.data.collections, bpy.data.objects, bpy.data.armatures, bpy.data.meshes,
                 bpy.data.actions):
        for block in (block for block in kind if block.library):
            file = Path(bpy.path.abspath(block.library.filepath))
            # Blender 3 has no is_missing.
            if getattr(block, "is_missing", not (block.library.packed_file or file.exists())):
                raise LintError(f"the linked {block.name} is missing from {block.library.filepath}")


def _script_notices(scene: Any) -> list[str]:
    blocks = [block for thing in scene.objects
              for block in (thing, thing.data, getattr(thing.data, "shape_keys", None))]
    scripted = sorted({block.name for block in blocks if getattr(block, "animation_data", None)
                       for curve in block.animation_data.drivers
                       if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression})
    if not scripted:
        return []
    return [f"drivers that need Python were not evaluated, as no script is run: on {', '.join(scripted)}"]


def _export(job: Job, work: Path) -> Export:
    window = _open(job)
    _refuse_missing_libraries()
    with bpy.context.temp_override(window=window):
        scene = bpy.context.scene
        if not any(thing.type not in ("CAMERA", "LIGHT") for thing in scene.objects):
            raise LintError(f"the scene \"{scene.name}\" has nothing to lint")
        if bpy.context.mode != "OBJECT" and bpy.ops.object.mode_set.poll():
            bpy.ops.object.mode_set(mode="OBJECT")
        fps = _use_whole_frame_rate(scene)
        written = (gltf.export if job["format"] == "gltf" else fbx.export)(scene, work, job["options"])
        joints = hierarchy.joints_of(written)
        findings = viewport.differences(scene, joints, written) if job["viewport"] else []
        return Export(file=str(written.file), fps=fps, nodes=[joint.node for joint in joints],
                      clips=written.clips, findings=findings,
                      notices=written.notices + _script_notices(scene))


def main(work_folder: str) -> None:
    work = Path(work_folder)
    answer: dict[str, object]
    try:
        answer = {"export": _export(json.loads((work / "job.json").read_text(encoding="utf-8")), work)}
    except LintError as error:
        answer = {"error": str(error)}
    (work / "answer.json").write_text(json.dumps(answer), encoding="utf-8")
