"""Fails where a source file includes a layer above its own, or one format includes another."""
import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
LAYERS = ["support", "math", "rig", "simulate", "formats", "checks", "config", "lint", "report", "cli"]
# What differs by format travels as data in the rig.
BLIND_TO_FORMATS = {"checks", "report"}


def problem(source: tuple[str, ...], header: tuple[str, ...]) -> str | None:
    if LAYERS.index(header[0]) > LAYERS.index(source[0]):
        return f"{source[0]} lies below {header[0]}"
    if header[0] == "formats" and source[0] in BLIND_TO_FORMATS:
        return f"{source[0]} must not know a file format"
    if source[0] == header[0] == "formats" and min(len(source), len(header)) > 2 and source[1] != header[1]:
        return "one format must not need another"
    return None


def main() -> int:
    problems = []
    for path in sorted(SOURCE.rglob("*.[ch]pp")):
        source = path.relative_to(SOURCE)
        for header in re.findall(r'^#include "(\w+/[^"]+)"', path.read_text(encoding="utf-8"), re.MULTILINE):
            if cause := problem(source.parts, Path(header).parts):
                problems.append(f"src/{source} includes {header}, but {cause}")
    print(*problems, sep="\n", end="\n" if problems else "")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
