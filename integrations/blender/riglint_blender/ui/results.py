"""The last lint's results. They last until Blender quits, and are never stored in a .blend."""

from dataclasses import dataclass, field
from typing import Any, Optional

import bpy

from .. import locate, wording
from ..records import Clip, Export, Json, Node

SEVERITIES = ("error", "warning", "note")


@dataclass
class Row:
    finding: Json
    cause: Optional[Node]
    node: Optional[Node]
    clip: Optional[Clip]


@dataclass
class Results:
    rows: list[Row] = field(default_factory=list)
    summary: str = ""
    notices: list[str] = field(default_factory=list)
    error: str = ""


latest = Results()


def _skipped(file: Json) -> list[str]:
    clips: dict[tuple[str, str], list[str]] = {}
    for clip in file["clips"]:
        for check, outcome in clip["checks"].items():
            if outcome["status"] == "skipped":
                clips.setdefault((check, outcome.get("reason", "")), []).append(clip["name"])
    return [f"{check} did not run on {wording.listed(names)}: {reason}"
            for (check, reason), names in clips.items()]


def from_report(report: Json, export: Export) -> Results:
    file = report["files"][0]
    findings = [finding for finding in file["findings"] if not finding.get("quiet")] + export["findings"]
    findings.sort(key=lambda finding: SEVERITIES.index(finding["severity"]))
    rows = [Row(finding, locate.node_named(export, finding["cause"], finding["cause_path"]),
                locate.node_named(export, finding["node"], finding["cause_path"]),
                locate.clip_of(export, file, finding)) for finding in findings]

    counts = {severity: sum(f["severity"] == severity for f in findings) for severity in SEVERITIES}
    verdict = ", ".join(wording.counted(count, name) for name, count in counts.items() if count)
    waived = f", {report['summary']['waived']} waived" if report["summary"]["waived"] else ""
    summary = f"{wording.counted(len(file['clips']), 'clip')}: {verdict or 'no findings'}{waived}"
    notices = [*export["notices"], *file["notices"], *report["notices"], *_skipped(file),
               *(f"not simulated: {feature}" for feature in file["unsimulated"])]
    return Results(rows, summary, notices)


def show(results: Results) -> None:
    global latest
    latest = results
    manager = bpy.context.window_manager
    manager.riglint_findings.clear()
    for row in results.rows:
        # The name is what the list's search field matches.
        manager.riglint_findings.add().name = " ".join(
            row.finding[key] or "" for key in ("severity", "check", "cause", "clip"))
    manager.property_unset("riglint_index")  # back to 0, without going to that finding


class ListItem(bpy.types.PropertyGroup):  # type: ignore[misc]
    """Gives Blender's list widget one item for each row of `latest`."""


def _on_choose(manager: Any, _context: Any) -> None:
    if 0 <= manager.riglint_index < len(latest.rows):
        bpy.ops.riglint.show_finding("EXEC_DEFAULT", True, index=manager.riglint_index)


def _on_load(*_: Any) -> None:
    show(Results())


def register() -> None:
    bpy.types.WindowManager.riglint_findings = bpy.props.CollectionProperty(type=ListItem)
    bpy.types.WindowManager.riglint_index = bpy.props.IntProperty(name="Finding", update=_on_choose)
    bpy.app.handlers.load_post.append(bpy.app.handlers.persistent(_on_load))


def unregister() -> None:
    global latest
    latest = Results()
    bpy.app.handlers.load_post.remove(_on_load)
    del bpy.types.WindowManager.riglint_index
    del bpy.types.WindowManager.riglint_findings
