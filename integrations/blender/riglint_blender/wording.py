"""Findings in words, as riglint's text report has them."""

import traceback
from collections.abc import Sequence
from pathlib import Path

from .records import Json

REMOVE_SKEW = "Remove Skew"  # Export Repaired's option


def listed(names: Sequence[str], most: int = 3) -> str:
    shown = list(names) if len(names) <= most + 1 else [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def when(finding: Json) -> str:
    if finding["clip"] is None:
        return "rest pose"
    ranges = [str(first) if first == last else f"{first}-{last}" for first, last in finding["frames"]]
    if not ranges:
        return str(finding["clip"])
    single = len(ranges) == 1 and finding["frames"][0][0] == finding["frames"][0][1]
    return f"{finding['clip']}, {'frame' if single else 'frames'} {listed(ranges)}"


def failure(error: Exception) -> str:
    """One that nothing expected, in a line that is enough for a bug report."""
    if isinstance(error, MemoryError):
        return "there is not enough memory to lint the scene"
    if isinstance(error, OSError):
        return ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
    package = str(Path(__file__).parent)
    frames = traceback.extract_tb(error.__traceback__)
    last = ([frame for frame in frames if frame.filename.startswith(package)] or frames)[-1]
    said = str(error).strip().rpartition("\n")[2].removeprefix("Error: ").rstrip(".")
    return (f"the add-on could not handle this scene, which is a bug; please report it, with this: "
            f"{said or 'no message'} ({type(error).__name__} in {Path(last.filename).name}, line {last.lineno})")


def printable(text: str) -> str:
    """Names come from the file, and must not steer a terminal or start a line of their own."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
