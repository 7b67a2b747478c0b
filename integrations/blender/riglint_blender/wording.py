"""Findings in words, as riglint's text report has them."""

from collections.abc import Sequence

from .records import Json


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


def printable(text: str) -> str:
    """Names come from the file, and must not steer a terminal or start a line of their own."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
