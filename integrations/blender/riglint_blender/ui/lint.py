"""The Lint button. Exporters disturb a scene, so a background Blender exports a copy of it."""

import tempfile
import threading
from pathlib import Path
from typing import Any, Optional

import bpy

from .. import pipeline
from ..records import Job, LintError
from . import preferences, results


def _last_fbx_options(context: Any) -> dict[str, Any]:
    """Those of the last FBX export since Blender started. The glTF exporter remembers its own in the scene."""
    last = context.window_manager.operator_properties_last("export_scene.fbx")
    names = [name for name in (last.keys() if last else []) if name in last.bl_rna.properties]
    values = {name: getattr(last, name) for name in names}
    return {name: sorted(value) if isinstance(value, set) else value for name, value in values.items()
            if isinstance(value, (set, str, int, float))}


def _write_copy(context: Any, file: Path) -> None:
    """Save Copy would run other add-ons' save handlers, and mark the open file as saved."""
    for thing in context.view_layer.objects:
        if thing.mode == "EDIT":
            thing.update_from_editmode()
    bpy.data.libraries.write(str(file), {context.scene, *bpy.data.actions}, path_remap="ABSOLUTE")


class Run(threading.Thread):
    """One lint. Only the constructor touches Blender's data, which other threads must not."""

    def __init__(self, context: Any) -> None:
        super().__init__(daemon=True)
        chosen = preferences.of(context)
        self.cancel = threading.Event()
        self.results = results.Results(error="The add-on failed; see the system console")
        self._riglint, self._blender = preferences.riglint_program(context), Path(bpy.app.binary_path)
        self._folder = tempfile.TemporaryDirectory(prefix="riglint-")
        self._work = Path(self._folder.name)
        self._blend = Path(bpy.data.filepath or self._work / "untitled.blend")
        self._flags = [] if bpy.data.filepath else ["--no-config"]
        self._job = Job(blend=str(self._work / "copy.blend"), scene=context.scene.name,
                        view_layer=context.view_layer.name, format=chosen.format, viewport=chosen.viewport,
                        options=_last_fbx_options(context) if chosen.format == "fbx" else {})
        _write_copy(context, Path(self._job["blend"]))

    def run(self) -> None:
        try:
            with self._folder:
                self.results = self._lint()
        except (LintError, OSError) as error:
            self.results = results.Results(error=str(error))

    def _lint(self) -> results.Results:
        export = pipeline.export_scene(self._blender, self._job, self._work, self.cancel)
        checked = pipeline.check_export(self._riglint, export, self._blend, self._flags, self._work,
                                        self._blend.parent, capture=True, cancel=self.cancel)
        if checked.report is None or checked.status not in (0, 1):
            raise LintError(checked.diagnostics or f"{self._riglint} gave no report")
        return results.from_report(checked.report, export)


running: Optional[Run] = None


class Lint(bpy.types.Operator):  # type: ignore[misc]
    """Export a copy of the scene to a temporary file, and check it with riglint"""

    bl_idname = "riglint.lint"
    bl_label = "Lint Scene"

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
            return {"CANCELLED"}
        if not self._start(context):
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
            running = self._run = Run(context)
        except (LintError, OSError) as error:
            self._finish(results.Results(error=str(error)))
            return False
        self._run.start()
        _redraw()
        return True

    def _finish(self, outcome: results.Results) -> set[str]:
        global running
        running = None
        results.show(outcome)
        _redraw()
        self.report({"WARNING" if outcome.error else "INFO"}, outcome.error or outcome.summary)
        return {"CANCELLED" if outcome.error else "FINISHED"}


def _redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()
