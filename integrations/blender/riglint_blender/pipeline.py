"""The two steps of a lint: a background Blender exports, and riglint checks the export."""

import json
import os
import subprocess
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from . import programs
from .records import Export, Job, Json, LintError

# Imported by its folder's name, so that it loads the same from a zip, a checkout or Blender's add-on folder.
PACKAGE = Path(__file__).absolute().parent
WORKER = ("import importlib, sys; sys.dont_write_bytecode = True; folder, package, work = sys.argv[-3:]; "
          "sys.path.insert(0, folder); importlib.import_module(package + '.worker.main').main(work)")


@dataclass
class Checked:
    status: int  # riglint's exit status
    report: Optional[Json]  # None where riglint stopped before it linted
    diagnostics: str


def export_scene(blender: Path, job: Job, work: Path, cancel: Optional[threading.Event] = None) -> Export:
    """Exports into the temporary folder `work`."""
    (work / "job.json").write_text(json.dumps(job), encoding="utf-8")
    # A distribution's Blender takes the first Python on PATH for its own, which pyenv or conda would upset.
    path = os.pathsep.join([str(blender.parent), os.environ.get("PATH", os.defpath)])
    command = [blender, "--background", "--factory-startup", "--disable-autoexec", "-noaudio",
               "--python-exit-code", "2", "--python-expr", WORKER, "--", PACKAGE.parent, PACKAGE.name, work]
    done = programs.run(command, cancel, env={**os.environ, "PATH": path}, stdout=subprocess.PIPE,
                        stderr=subprocess.STDOUT)
    answer_file = work / "answer.json"
    if not answer_file.exists():
        raise LintError(f"Blender stopped with status {done.returncode} before it had exported the scene\n"
                        + programs.last_lines(done.stdout))
    answer = json.loads(answer_file.read_text(encoding="utf-8"))
    if "error" in answer:
        raise LintError(answer["error"])
    export: Export = answer["export"]
    return export


def check_export(riglint: Path, export: Export, blend: Path, flags: Sequence[str], work: Path, cwd: Path,
                 capture: bool, cancel: Optional[threading.Event] = None) -> Checked:
    """Runs `riglint check` from `cwd`, with the export reported and configured as if it were `blend`."""
    report_file = work / "report.json"
    # glTF stores no rate, and the frames reported must be the timeline's.
    if not any(flag.split("=")[0] == "--fps" for flag in flags):
        flags = [*flags, "--fps", str(export["fps"])]
    pipe = subprocess.PIPE if capture else None
    name = os.path.relpath(blend, cwd) if cwd.anchor == blend.anchor else blend  # no relative path crosses drives
    command = [riglint, "check", export["file"], f"--as={name}", "--report", f"json={report_file}", *flags]
    done = programs.run(command, cancel, cwd=cwd, stdout=pipe, stderr=pipe)
    report = json.loads(report_file.read_text(encoding="utf-8")) if report_file.exists() else None
    return Checked(done.returncode, report, programs.last_lines(done.stderr))
