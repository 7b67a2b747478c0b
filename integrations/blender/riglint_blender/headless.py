"""The riglint-blend command. Blender's chatter is kept away from standard output, which is riglint's."""

import argparse
import ast
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Union

from . import pipeline, wording
from .pipeline import Pipeline
from .programs import find_program
from .records import Export, Job, Json, LintError

FINDINGS, COULD_NOT_LINT = 1, 2
FILE_FLAGS = ("-o", "--output", "--report", "--write-baseline", "--clips-from")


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
        prog="riglint-blend", allow_abbrev=False, usage="%(prog)s PATH... [options] [riglint's flags]",
        description="Lint .blend files, and folders of them, as they would export. Other flags, such as --changed "
                    "REF, go to `riglint check`. With --ignore viewport-difference, the viewport is not played.",
        epilog="Exit status: 0 passed, 1 findings, 2 could not lint.")
    add = parser.add_argument
    add("--export", choices=["gltf", "fbx"], help="the exporter; gltf by default")
    add("--export-option", type=_export_option, action="append", default=[], metavar="NAME=VALUE",
        help="an option of the exporter, by its Python name (repeatable)")
    add("--scene", metavar="NAME", help="this scene, instead of the one that was open")
    add("--collection", metavar="NAME", help="only this collection, by its own exporter if it has one")
    add("--export-repaired", type=Path, metavar="OUT",
        help="write a .glb or .fbx that follows the viewport, and lint that")
    add("--remove-skew", action="store_true", help="in that file, take out even the skew that the viewport shows")
    add("--blender", metavar="PROGRAM", help="by default $BLENDER, else blender on PATH")
    add("--riglint", metavar="PROGRAM", help="by default the one beside this command, else on PATH")
    return parser


def _say(line: str) -> None:
    print(wording.printable(line), file=sys.stderr)


def _refuse_blends_as_files(words: Sequence[str]) -> None:
    """riglint guards the art that exists. This goes by the name, so a mistyped scene never becomes a report."""
    files = [word for before, word in zip(["", *words], words) if before in FILE_FLAGS or word.startswith(FILE_FLAGS)]
    for word in files:
        if word.lower().endswith(".blend"):
            raise LintError(f"{word}: a .blend can be neither a report nor a clip file")


def _export(arguments: argparse.Namespace, steps: Pipeline, scene: Json, folder: str) -> Union[Export, str]:
    """Or why it failed: one bad scene does not stop the others."""
    if "error" in scene:
        return str(scene["error"])
    blend = Path(os.path.abspath(scene["path"]))
    if not blend.is_file():
        return "not a file" if blend.exists() else "no such file"
    repair = arguments.export_repaired and os.path.abspath(arguments.export_repaired)
    try:
        return steps.export(Job(
            blend=str(blend), scene=arguments.scene, view_layer=None, collection=arguments.collection, fake_users=[],
            format=arguments.export or "gltf", options=dict(arguments.export_option), riglint=str(steps.riglint),
            viewport=bool(repair) or scene["viewport"], scenery=scene["scenery"], remove_skew=arguments.remove_skew,
            pictures=any("html" in word for word in steps.words), repair=repair), folder)
    except LintError as error:
        first, *rest = str(error).split("\n")
        for line in [*rest, *error.output.splitlines()]:
            _say(f"riglint-blend: {scene['path']}: | {line}")
        return first


def _lint(arguments: argparse.Namespace, words: list[str], near: Path, work: Path) -> int:
    _refuse_blends_as_files(words)
    steps = Pipeline(find_program("riglint", arguments.riglint, "Install it, or name it with --riglint.", near),
                     find_program("blender", arguments.blender or os.environ.get("BLENDER"),
                                  "Install it, or name it with --blender."), words, work, Path.cwd())
    scenes = steps.scenes()
    if arguments.export_repaired is not None:
        format = pipeline.format_of_repaired(arguments.export_repaired)
        if len(scenes) != 1:
            raise LintError("--export-repaired takes one scene")
        if arguments.export not in (None, format):
            raise LintError(f"with --export {arguments.export}, the name of a repaired export must end in "
                            + pipeline.SUFFIXES[arguments.export])
        arguments.export = format
    elif arguments.remove_skew:
        raise LintError("--remove-skew goes with --export-repaired")
    exports = {scene["path"]: _export(arguments, steps, scene, str(index)) for index, scene in enumerate(scenes)}
    checked = steps.check(exports, capture=False)
    if checked.report is None or checked.status not in (0, FINDINGS, COULD_NOT_LINT):
        if checked.status != COULD_NOT_LINT:
            raise LintError(f"{steps.riglint} stopped with status {checked.status} and no report")
        return COULD_NOT_LINT
    for export in exports.values():
        if not isinstance(export, str) and export["repaired"] and checked.status != COULD_NOT_LINT:
            _say(f"riglint-blend: {pipeline.ship(export, arguments.export_repaired)}")
    return checked.status


def main(words: Sequence[str], near: Path) -> int:
    """`near` is the command's own folder."""
    arguments, others = _parser().parse_known_args(words)
    try:
        with tempfile.TemporaryDirectory(prefix="riglint-") as work:
            return _lint(arguments, others, near, Path(work))
    except (LintError, OSError) as error:
        for line in [*str(error).split("\n"), *getattr(error, "output", "").splitlines()]:
            _say(f"riglint-blend: {line}")
    except Exception as error:  # Python's own status, 1, would mean findings
        _say(f"riglint-blend: {wording.failure(error)}")
    return COULD_NOT_LINT
