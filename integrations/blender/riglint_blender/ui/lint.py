"""The Lint button. Exporters disturb a scene, so a background Blender exports a copy of it."""

import os
import tempfile
import threading
from pathlib import Path
from typing import Any, Optional

import bpy
from bpy.props import BoolProperty, StringProperty

from .. import pipeline, versions, wording
from ..records import Job, LintError
from . import preferences, results


def _last_fbx_options(context: Any) -> dict[str, Any]:
    """Those of the last FBX export since Blender started. The glTF exporter remembers its own in the scene."""
    last = context.window_manager.operator_properties_last("export_scene.fbx")
    return versions.set_options(last) if last else {}


def _write_copy(context: Any, file: Path) -> None:
    """Save Copy would run other add-ons' save handlers, and mark the open file as saved."""
    for thing in context.view_layer.objects:
        if thing.mode == "EDIT":
            thing.update_from_editmode()
    bpy.data.libraries.write(str(file), {context.scene, *bpy.data.actions}, path_remap="ABSOLUTE")


def _failed(error: Exception) -> results.Results:
    """What a Blender that crashed had last said is for the system console."""
    text = str(error) if isinstance(error, LintError) else wording.failure(error)
    if isinstance(error, LintError) and error.output:
        print(error.output)
        text += "; the system console has its last words"
    return results.Results(error=text)


class Run(threading.Thread):
    """One lint. Only the constructor touches Blender's data, which other threads must not."""

    def __init__(self, context: Any, repaired: Optional[Path], remove_skew: bool) -> None:
        super().__init__(daemon=True)
        chosen, riglint = preferences.of(context), preferences.riglint_program(context)
        format = pipeline.format_of_repaired(repaired) if repaired else chosen.format
        self.cancel = threading.Event()
        self.results = results.Results()
        self._folder = tempfile.TemporaryDirectory(prefix="riglint-")
        work, self._repaired = Path(self._folder.name), repaired
        blend = Path(bpy.data.filepath or work / "untitled.blend")
        words = [f"./{blend.name}", *([] if bpy.data.filepath else ["--no-config"]),
                 *([] if chosen.engine == preferences.FROM_PROJECT else ["--engine", chosen.engine])]
        self._steps = pipeline.Pipeline(riglint, Path(bpy.app.binary_path), words, work, blend.parent, self.cancel)
        has_exporter = versions.collection_settings(context.collection, format) is not None
        self._job = Job(blend=str(work / "copy.blend"), scene=context.scene.name, view_layer=context.view_layer.name,
                        collection=context.collection.name if has_exporter else None, format=format,
                        options=_last_fbx_options(context) if format == "fbx" and not has_exporter else {},
                        fake_users=[action.name for action in bpy.data.actions if action.use_fake_user],
                        riglint=str(riglint), viewport=chosen.viewport, scenery=[], pictures=False,
                        repair=str(repaired) if repaired else None, remove_skew=remove_skew)
        _write_copy(context, Path(self._job["blend"]))

    def run(self) -> None:
        try:
            with self._folder:
                self.results = self._lint()
        except Exception as error:
            self.results = _failed(error)

    def _lint(self) -> results.Results:
        (scene,) = self._steps.scenes()
        self._job["scenery"] = scene["scenery"]
        self._job["viewport"] = bool(self._repaired) or (self._job["viewport"] and scene["viewport"])
        export = self._steps.export(self._job, "scene")
        checked = self._steps.check({scene["path"]: export}, capture=True)
        if checked.report is None or checked.status not in (0, 1):
            raise LintError(checked.diagnostics.removeprefix("riglint: ") or f"{self._steps.riglint} gave no report")
        outcome = results.from_report(checked.report, export)
        outcome.shipped = pipeline.ship(export, self._repaired) if self._repaired else ""
        return outcome


running: Optional[Run] = None


class Lint(bpy.types.Operator):  # type: ignore[misc]
    """Export a copy of the scene to a temporary file, and check it with riglint"""

    bl_idname = "riglint.lint"
    bl_label = "Lint Scene"
    __annotations__ = {
        "repaired": StringProperty(description="Repair the export, and keep it in this file",
                                   options={"HIDDEN", "SKIP_SAVE"}),
        "remove_skew": BoolProperty(options={"HIDDEN", "SKIP_SAVE"}),
    }

    def execute(self, context: Any) -> set[str]:
        """For scripts, which wait."""
        if running is not None or not self._start(context):
            return {"CANCELLED"}
        self._run.join()
        return self._finish(self._run.results)

    def invoke(self, context: Any, _event: Any) -> set[str]:
        """For the button: Blender stays usable meanwhile, and a second press cancels."""
        if running is not None:
            running.cancel.set()
        if running is not None or not self._start(context):
            return {"CANCELLED"}
        self._timer = context.window_manager.event_timer_add(0.1, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, _event: Any) -> set[str]:
        if self._run.is_alive():
            return {"PASS_THROUGH"}
        context.window_manager.event_timer_remove(self._timer)
        return self._finish(self._run.results) | {"PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        """Blender calls this when it quits or opens another file."""
        global running
        self._run.cancel.set()
        self._run.join()
        context.window_manager.event_timer_remove(self._timer)
        running = None

    def _start(self, context: Any) -> bool:
        global running
        try:
            running = self._run = Run(context, Path(self.repaired) if self.repaired else None, self.remove_skew)
        except Exception as error:
            self._finish(_failed(error))
            return False
        self._run.start()
        _redraw()
        return True

    def _finish(self, outcome: results.Results) -> set[str]:
        global running
        running = None
        results.show(outcome)
        _redraw()
        self.report({"WARNING" if outcome.error else "INFO"}, outcome.error or outcome.shipped or outcome.summary)
        return {"CANCELLED" if outcome.error else "FINISHED"}


class ExportRepaired(bpy.types.Operator):  # type: ignore[misc]
    """Write a GLB or an FBX whose bones follow the viewport, and check it. The scene is not changed"""

    bl_idname = "riglint.export_repaired"
    bl_label = "Export Repaired"
    __annotations__ = {
        "filepath": StringProperty(name="File", subtype="FILE_PATH"),
        "filter_glob": StringProperty(default="*.glb;*.fbx", options={"HIDDEN"}),
        "remove_skew": BoolProperty(name=wording.REMOVE_SKEW, options={"SKIP_SAVE"}, description=(
            "Take out even the skew that the viewport shows, as `riglint fix` does. Joints stay where they are")),
        "check_existing": BoolProperty(default=True, options={"HIDDEN"}),
    }
    _is_from_button = False

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return running is None

    def invoke(self, context: Any, _event: Any) -> set[str]:
        self._is_from_button = True
        last = Path(self.filepath if Path(self.filepath).name else bpy.data.filepath or "untitled")
        self.filepath: str = str(last.with_suffix(pipeline.SUFFIXES[preferences.of(context).format]))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Any) -> bool:
        """The file browser calls this as the name is typed."""
        typed = self.filepath
        if os.path.basename(typed) and Path(typed).suffix.lower() not in pipeline.SUFFIXES.values():
            self.filepath = bpy.path.ensure_ext(typed, pipeline.SUFFIXES[preferences.of(context).format])
        return self.filepath != typed

    def execute(self, context: Any) -> set[str]:
        outcome = bpy.ops.riglint.lint("INVOKE_DEFAULT" if self._is_from_button else "EXEC_DEFAULT",
                                       repaired=os.path.abspath(bpy.path.abspath(self.filepath)),
                                       remove_skew=self.remove_skew)
        return {"CANCELLED" if "CANCELLED" in outcome else "FINISHED"}


def _redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()
