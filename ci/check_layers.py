"""Fails where a source file includes a layer above its own or oversteps its job, or two types share a name."""
import functools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
LAYERS = ["support", "math", "rig", "simulate", "formats", "measure", "checks", "lint", "compare", "repair",
          "project", "playback", "report", "cli"]
# What differs by format travels as data in the rig.
BLIND_TO_FORMATS = {"simulate", "measure", "checks", "lint", "compare", "report"}
FORMAT_TEST = re.compile(r'\bformat [!=]= "')
# A rig and its settings are all that these take, so no header that they reach may lead to a disk or a process.
OFF_DISK = {"measure", "checks", "lint", "compare"}
DISK_HEADERS = re.compile(r"support/files\.hpp|formats/.*|filesystem|fstream|cstdio|unistd\.h|boost/process.*")
# Reports word what others have measured. Of the layers that play a rig, they take only plain data.
PLAYING_LAYERS = {"simulate", "measure", "lint", "compare", "repair", "playback"}
PLAIN_DATA = {"measure/curves.hpp", "lint/result.hpp", "lint/inspect.hpp", "compare/difference.hpp",
              "compare/diff_run.hpp", "repair/outcome.hpp", "playback/playback.hpp", "lint/probed.hpp",
              "playback/probe_run.hpp"}
PLAYING_TYPES = re.compile(r"\b(Player|ClipRun|RigFacts)\b")


@functools.cache
def includes_of(source: str) -> list[str]:
    path = SOURCE / source
    text = path.read_text(encoding="utf-8") if path.is_file() else ""
    return re.findall(r'^#include ["<]([^">]+)', text, re.MULTILINE)


@functools.cache
def reached_from(source: str) -> set[str]:
    return set(includes_of(source)).union(*map(reached_from, includes_of(source)))


def problem(source: tuple[str, ...], header: tuple[str, ...]) -> str | None:
    if LAYERS.index(header[0]) > LAYERS.index(source[0]):
        return f"{source[0]} lies below {header[0]}"
    if header[0] == "formats" and source[0] in BLIND_TO_FORMATS:
        return f"{source[0]} must not know a file format"
    if source[0] == "report" and header[0] in PLAYING_LAYERS and "/".join(header) not in PLAIN_DATA:
        return "report must simulate nothing"
    is_another_format = min(len(source), len(header)) > 2 and header[1] not in (source[1], "pictures")
    if source[0] == header[0] == "formats" and is_another_format:
        return "one format must not need another"
    return None


def linked_types(text: str) -> Iterator[str]:
    """Those that other files can see. The linker would silently take two of one name for the same."""
    spaces: list[str] = []
    for line in text.splitlines():
        if opened := re.match(r"namespace ([\w:]*) ?\{$", line):
            spaces.append(opened[1])
        elif line.startswith("}  // namespace"):
            spaces.pop()
        elif (found := re.match(r"(?:struct|class|enum class) (\w+)( final)?( :.*)? \{", line)) and "" not in spaces:
            yield "::".join([*spaces, found[1]])


def main() -> int:
    problems = []
    homes: dict[str, Path] = {}
    for path in sorted(SOURCE.rglob("*.[ch]pp")):
        source = path.relative_to(SOURCE)
        text = path.read_text(encoding="utf-8")
        for name in linked_types(text):
            if homes.setdefault(name, source) != source:
                problems.append(f"src/{source} defines {name}, but so does src/{homes[name]}")
        for header in re.findall(r'^#include "(\w+/[^"]+)"', text, re.MULTILINE):
            if cause := problem(source.parts, Path(header).parts):
                problems.append(f"src/{source} includes {header}, but {cause}")
        if source.parts[0] in OFF_DISK:
            for header in sorted(filter(DISK_HEADERS.fullmatch, reached_from(source.as_posix()))):
                problems.append(f"src/{source} reaches {header}, but {source.parts[0]} must not touch the disk")
        if source.parts[0] != "formats" and FORMAT_TEST.search(text):
            problems.append(f"src/{source} asks for a format by name, where Origin should state the fact")
        if source.parts[0] == "report" and (used := PLAYING_TYPES.search(text)):
            problems.append(f"src/{source} uses {used[1]}, but report must simulate nothing")
    print(*problems, sep="\n", end="\n" if problems else "")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
