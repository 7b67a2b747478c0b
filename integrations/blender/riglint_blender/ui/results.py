"""The last lint's results. They last until Blender quits, and are never stored in a .blend."""

from dataclasses import dataclass, field
from typing import Any, Optional

import bpy

from .. import locate, wording
from ..records import Clip, Export, Json, Node

SEVERITIES = ("error", "warning", "note")


@dataclass
class Place:
    """A finding, and where it is in the scene."""

    finding: Json
    control: Optional[Node]
    node: Optional[Node]
    clip: Optional[Clip]


@dataclass
class Row:
    """All that one control causes, worst first."""

    places: list[Place]

    @property
    def finding(self) -> Json:
        return self.places[0].finding

    @property
    def name(self) -> str:
        return str(self.finding.get("control", self.finding["cause"]))

    def others(self) -> list[int]:
        """The worst place of each other check or clip."""
        firsts: dict[tuple[str, Optional[int]], int] = {}
        for index, place in enumerate(self.places):
            firsts.setdefault((place.finding["check"], place.finding["clip_index"]), index)
        return list(firsts.values())


@dataclass
class Results:
    rows: list[Row] = field(default_factory=list)
    summary: str = ""
    notices: list[str] = field(default_factory=list)
    error: str = ""
    shipped: str = ""  # what a repaired export came to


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
    by_control: dict[str, Row] = {}
    for finding in (finding for finding in file["findings"] if not finding.get("quiet")):
        name, path = finding.get("control", finding["cause"]), finding.get("control_path", finding["cause_path"])
        by_control.setdefault(path, Row([])).places.append(Place(
            finding, locate.node_named(export, name, path),
            locate.node_named(export, finding["node"], finding["cause_path"]), locate.clip_of(export, file, finding)))
    rows = list(by_control.values())

    counts = {severity: sum(row.finding["severity"] == severity for row in rows) for severity in SEVERITIES}
    verdict = ", ".join(wording.counted(count, name) for name, count in counts.items() if count)
    passed = "".join(f", {report['summary'][key]} {words}" for key, words in
                     (("waived", "waived"), ("baselined", "in the baseline")) if report["summary"].get(key))
    engine = f", for {file['engine']['name']}" if file.get("engine", {}).get("name", "none") != "none" else ""
    summary = f"{wording.counted(len(file['clips']), 'clip')}{engine}: {verdict or 'no findings'}{passed}"
    notices = [*file["notices"], *report["notices"], *_skipped(file),
               *(f"not simulated: {feature}" for feature in file["unsimulated"])]
    return Results(rows, summary, notices)


def show(results: Results) -> None:
    global latest
    latest = results
    manager = bpy.context.window_manager
    manager.riglint_findings.clear()
    for row in results.rows:
        # The name is what the list's search field matches.
        manager.riglint_findings.add().name = " ".join(dict.fromkeys(
            place.finding.get(key) or "" for place in row.places
            for key in ("severity", "check", "control", "cause", "clip")))
    manager.riglint_place = 0
    manager.property_unset("riglint_index")  # back to 0, without going to that finding


class ListItem(bpy.types.PropertyGroup):  # type: ignore[misc]
    """Gives Blender's list widget one item for each row of `latest`."""


def _on_choose(manager: Any, _context: Any) -> None:
    if 0 <= manager.riglint_index < len(latest.rows):
        bpy.ops.riglint.show_finding("EXEC_DEFAULT", True, index=manager.riglint_index, place=0)


def _on_load(*_: Any) -> None:
    show(Results())


def register() -> None:
    bpy.types.WindowManager.riglint_findings = bpy.props.CollectionProperty(type=ListItem)
    bpy.types.WindowManager.riglint_index = bpy.props.IntProperty(
        name="Finding", description="Select its control, and go to its action and worst frame", update=_on_choose)
    bpy.types.WindowManager.riglint_place = bpy.props.IntProperty(name="Place")
    bpy.app.handlers.load_post.append(bpy.app.handlers.persistent(_on_load))


def unregister() -> None:
    global latest
    latest = Results()
    bpy.app.handlers.load_post.remove(_on_load)
    del bpy.types.WindowManager.riglint_place
    del bpy.types.WindowManager.riglint_index
    del bpy.types.WindowManager.riglint_findings
