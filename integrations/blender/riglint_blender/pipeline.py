"""The steps of a lint: riglint says which scenes are meant, a background Blender exports each, and riglint checks."""

import json
import os
import shutil
import subprocess
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Union

from . import programs, wording
from .records import Export, Job, Json, LintError, Record

# Imported by its folder's name, so that it loads the same from a zip, a checkout or Blender's add-on folder.
PACKAGE = Path(__file__).absolute().parent
WORKER = ("import importlib, sys; sys.dont_write_bytecode = True; folder, package, work = sys.argv[-3:]; "
          "sys.path.insert(0, folder); importlib.import_module(package + '.worker.serve').serve(work)")
PROMISED_SHARE = 0.02  # of the height, for a repaired export
SUFFIXES = {"gltf": ".glb", "fbx": ".fbx"}  # of a repaired export, by format


@dataclass
class Checked:
    status: int  # riglint's exit status
    report: Optional[Json]  # None where riglint stopped before it linted
    diagnostics: str


@dataclass
class Pipeline:
    riglint: Path
    blender: Path
    words: Sequence[str]  # paths and flags, for `riglint check`
    work: Path  # a temporary folder
    cwd: Path
    cancel: Optional[threading.Event] = None

    def scenes(self) -> list[Json]:
        """Each with its `path`, and the `viewport` and `scenery` of its configuration; or with an `error`."""
        done = programs.run([self.riglint, "check", "--list-scenes", *self.words], self.cancel, cwd=self.cwd,
                            stdin=None, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        if done.returncode != 0 or not done.stdout:
            raise LintError(programs.last_lines(done.stderr).removeprefix("riglint: ")
                            or f"{self.riglint} stopped with status {done.returncode} and no report")
        listing = json.loads(done.stdout)
        # A scene that did not change may link one that did.
        others = [scene for scene in listing["scenes"] if not scene["chosen"] and listing["changed"]]
        if others:
            answer = self._ask_blender({"libraries_of": [str(self.cwd / scene["path"]) for scene in others]}, "links")
            for scene, libraries in zip(others, answer["libraries"]):
                scene["chosen"] = bool(set(map(Path, libraries)) & set(map(Path, listing["changed"])))
        return [scene for scene in listing["scenes"] if scene["chosen"]]

    def export(self, job: Job, folder: str) -> Export:
        export: Export = self._ask_blender(job, folder)["export"]
        return export

    def _ask_blender(self, job: Mapping[str, object], folder: str) -> Json:
        work = self.work / folder
        work.mkdir()
        (work / "job.json").write_text(json.dumps(job), encoding="utf-8")
        # A distribution's Blender takes the first Python on PATH for its own, which pyenv or conda would upset.
        path = os.pathsep.join([str(self.blender.parent), os.environ.get("PATH", os.defpath)])
        command = [self.blender, "--background", "--factory-startup", "--disable-autoexec", "-noaudio",
                   "--python-exit-code", "2", "--python-expr", WORKER, "--", PACKAGE.parent, PACKAGE.name, work]
        done = programs.run(command, self.cancel, env={**os.environ, "PATH": path}, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT)
        if not (work / "answer.json").exists():
            raise LintError(f"Blender stopped with status {done.returncode} before it had exported the scene",
                            programs.last_lines(done.stdout, 12))
        answer: Json = json.loads((work / "answer.json").read_text(encoding="utf-8"))
        if "error" in answer:
            raise LintError(answer["error"])
        return answer

    def check(self, exports: Mapping[str, Union[Export, str]], capture: bool) -> Checked:
        """Each scene's path has its export, or why it has none."""
        listing, report_file = self.work / "exports.json", self.work / "report.json"
        listing.write_text(json.dumps({"scenes": [
            {"path": path, "error": export} if isinstance(export, str)
            else {"path": path, "file": export["file"], "record": export["record"], "fps": export["fps"]}
            for path, export in exports.items()]}), encoding="utf-8")
        pipe = subprocess.PIPE if capture else None
        command = [self.riglint, "check", "--exports", listing, "--report", f"json={report_file}", *self.words]
        done = programs.run(command, self.cancel, cwd=self.cwd, stdout=pipe, stderr=pipe)
        report = json.loads(report_file.read_text(encoding="utf-8")) if report_file.exists() else None
        return Checked(done.returncode, report, programs.last_lines(done.stderr))


def record_of(export: Export) -> Record:
    record: Record = json.loads(Path(export["record"]).read_text(encoding="utf-8"))
    return record


def format_of_repaired(file: Path) -> str:
    """By its name. It refuses a file that could not be written, before the work is done."""
    suffix = file.suffix.lower()
    if suffix not in SUFFIXES.values():
        raise LintError(f"{file}: the name of a repaired export must end in .glb or .fbx")
    if file.resolve().suffix.lower() != suffix:
        raise LintError(f"{file}: it is a link to {file.resolve()}, which is no {suffix[1:].upper()} and would be lost")
    if not file.parent.is_dir() or file.is_dir():
        raise LintError(f"{file}: " + ("it is a folder" if file.is_dir() else "there is no such folder"))
    return next(format for format, each in SUFFIXES.items() if each == suffix)


def ship(export: Export, file: Path) -> str:
    """Puts the repaired export in place once it is whole, and says how close it came."""
    real = file.resolve()
    draft = real.with_name(f".{real.name}.{os.getpid()}.tmp")
    try:
        shutil.copyfile(str(export["repaired"]), draft)
        os.replace(draft, real)
    finally:
        draft.unlink(missing_ok=True)
    record = record_of(export)
    plays = [record["rest"], *record["clips"]]
    worst = max(plays, key=lambda played: max(played["shares"]))
    share = max(worst["shares"])
    frame = worst["first"] + worst["shares"].index(share)
    where = "the rest pose" if worst["name"] is None else f"{worst['name']}, frame {frame}"
    if export["unskewed"]:
        return (f"wrote {file} without the skew of {wording.listed(export['unskewed'])}; it is up to {share:.1%} of "
                f"the height from the viewport, in {where}")
    if any(played["skipped"] for played in plays) and share <= PROMISED_SHARE:
        return f"wrote {file}; what could be compared is within {share:.1%} of the height from the viewport"
    if share <= PROMISED_SHARE:
        return f"wrote {file}, which is within {share:.1%} of the height from the viewport"
    return f"wrote {file}, which is still {share:.1%} of the height from the viewport in {where}"
