"""The riglint-blend command. Blender's chatter is kept away from standard output, which is riglint's."""

import argparse
import ast
import json
import os
import sys
import tempfile
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import pipeline, wording
from .programs import find_program
from .records import Export, Job, Json, LintError

FINDINGS, COULD_NOT_LINT = 1, 2


def _export_option(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected NAME=VALUE, such as use_visible=True")
    try:
        literal = ast.literal_eval(value.capitalize() if value in ("true", "false") else value)
    except (ValueError, SyntaxError):
        return name, value
    return name, sorted(literal) if isinstance(literal, set) else literal


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="riglint-blend", allow_abbrev=False, usage="%(prog)s FILE.blend [options] [riglint's flags]",
        description="Lint a .blend file as it would export. Other flags go to `riglint check`.",
        epilog="Exit status: 0 passed, 1 findings, 2 could not lint.")
    add = parser.add_argument
    add("blend", metavar="FILE.blend", help="comes before riglint's flags")
    add("--export", choices=["gltf", "fbx"], default="gltf", help="the exporter; gltf by default")
    add("--export-option", type=_export_option, action="append", default=[], metavar="NAME=VALUE",
        help="an option of the exporter, by its Python name (repeatable)")
    add("--scene", metavar="NAME", help="this scene, instead of the one that was open")
    add("--no-viewport", action="store_true", help="do not compare the viewport with the export")
    add("--viewport-report", metavar="FILE", help="also write the viewport differences here, as JSON")
    add("--blender", metavar="PROGRAM", help="by default $BLENDER, else blender on PATH")
    add("--riglint", metavar="PROGRAM", help="by default the one beside this command, else on PATH")
    return parser


def _say(line: str) -> None:
    print(wording.printable(line), file=sys.stderr)


def _print_differences(name: str, notices: list[str], findings: list[Json]) -> None:
    for notice in notices:
        _say(f"riglint-blend: {name}: note: {notice}")
    by_cause: dict[str, list[Json]] = {}
    for finding in findings:
        by_cause.setdefault(finding["cause_path"], []).append(finding)
    for worst, *others in by_cause.values():
        _say(f"riglint-blend: {name}: warning[{worst['check']}] {wording.when(worst)}: {worst['message']}")
        if others:
            _say(f"    also in: {wording.listed([other['clip'] or 'the rest pose' for other in others])}")
        _say(f"    fix: {worst['fix']}")


def _report_differences(arguments: argparse.Namespace, export: Export, files: list[Json]) -> int:
    """Those in the clips that riglint linted, which --clip may have narrowed. Returns their exit status."""
    linted = {None, *(clip["name"] for file in files for clip in file["clips"])}
    findings = [finding for finding in export["findings"] if files and finding["clip"] in linted]
    _print_differences(arguments.blend, export["notices"], findings)
    if arguments.viewport_report:
        differences = {"path": arguments.blend, "notices": export["notices"], "findings": findings}
        Path(arguments.viewport_report).write_text(json.dumps(differences, indent=2) + "\n", encoding="utf-8")
    return FINDINGS if findings and files[0]["fail_on"] == "warning" else 0


def _refuse_to_overwrite_blends(words: Sequence[str]) -> None:
    """riglint guards the files that it reads, and a .blend is not one of them."""
    for word in words:
        if word.lower().endswith(".blend"):
            raise LintError(f"{word}: name one .blend, first; it can be neither a report nor a clip file")


def _lint(arguments: argparse.Namespace, flags: list[str], near: Path, work: Path) -> int:
    _refuse_to_overwrite_blends([*flags, arguments.viewport_report or ""])
    blend = Path(os.path.abspath(arguments.blend))
    if not blend.is_file():
        raise LintError("not a file" if blend.exists() else "no such file")
    riglint = find_program("riglint", arguments.riglint, "Install it, or name it with --riglint.", near)
    blender = find_program("blender", arguments.blender or os.environ.get("BLENDER"),
                           "Install it, or name it with --blender.")
    job = Job(blend=str(blend), scene=arguments.scene, view_layer=None, format=arguments.export,
              options=dict(arguments.export_option), viewport=not arguments.no_viewport)
    export = pipeline.export_scene(blender, job, work)
    checked = pipeline.check_export(riglint, export, blend, flags, work, Path.cwd(), capture=False)
    if checked.status == COULD_NOT_LINT:
        return COULD_NOT_LINT
    if checked.report is None or checked.status not in (0, FINDINGS):
        raise LintError(f"{riglint} stopped with status {checked.status} and no report")
    return max(checked.status, _report_differences(arguments, export, checked.report["files"]))


def main(words: Sequence[str], near: Path) -> int:
    """`near` is the command's own folder."""
    arguments, flags = _parser().parse_known_args(words)
    try:
        with tempfile.TemporaryDirectory(prefix="riglint-") as work:
            return _lint(arguments, flags, near, Path(work))
    except (LintError, OSError) as error:
        first, *rest = str(error).split("\n")
        _say(f"riglint-blend: {arguments.blend}: {first}")
        for line in rest:
            _say(f"  | {line}")
    except Exception:  # Python's own status, 1, would mean findings
        traceback.print_exc()
    return COULD_NOT_LINT
