"""The riglint tab of the 3D Viewport's sidebar."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import blf  # type: ignore[import]
import bpy

from .. import wording
from ..records import Json
from . import lint, preferences, results

ICONS = {"error": "CANCEL", "warning": "ERROR", "note": "INFO"}
COMMAND_LINE = re.compile(r" \(riglint-blend [^)]*\)")  # a remedy's flags, for which the panel has buttons
PLAIN_STARTS = ("the", "there", "no", "cannot", "wrote")
MARGINS_PX, ICON_PX = 62, 22  # at an interface scale of 1


def wrap(text: str, fits: Callable[[str], bool]) -> Iterator[str]:
    """Breaks at spaces, and inside a word that is longer than a line."""
    for paragraph in text.splitlines():
        line = ""
        for word in paragraph.split():
            if line and not fits(f"{line} {word}"):
                yield line
                line = ""
            line = f"{line} {word}".lstrip()
            while len(line) > 1 and not fits(line):
                cut = next((n for n in range(len(line) - 1, 1, -1) if fits(line[:n])), 1)
                yield line[:cut]
                line = line[cut:]
        yield line


def _paragraph(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Blender's labels do not wrap."""
    scale = context.preferences.system.ui_scale
    width_px = context.region.width - (MARGINS_PX + (0 if icon == "NONE" else ICON_PX)) * scale
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    column = layout.column(align=True)
    column.scale_y = 0.8
    for line in wrap(text, lambda line: bool(blf.dimensions(0, line)[0] <= width_px)):
        column.label(text=line, icon=icon, translate=False)
        icon = icon if icon == "NONE" else "BLANK1"


def _sentence(text: str) -> str:
    """It may start with a name, whose case must stay."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0] in PLAIN_STARTS else text


def _check_name(finding: Json) -> str:
    return str(finding["check"]).removesuffix("-difference")


def _draw_details(layout: Any, context: Any, index: int) -> None:
    row = results.latest.rows[index]
    shown = min(context.window_manager.riglint_place, len(row.places) - 1)
    finding = row.places[shown].finding
    box = layout.box()
    _paragraph(box, context, f"{finding['severity'].capitalize()}: {finding['check']}\n{wording.when(finding)}",
               ICONS[finding["severity"]])
    _paragraph(box, context, _sentence(finding["message"]) + ".")
    alike = [place.finding["node"] for place in row.places if all(
        place.finding[key] == finding[key] for key in ("check", "clip_index"))]
    if others := [name for name in dict.fromkeys(finding["affected"] + alike) if name != finding["node"]]:
        _paragraph(box, context, f"Also on: {wording.listed(others)}.")
    _paragraph(box, context, f"Fix: {COMMAND_LINE.sub('', finding['fix'])}.")
    buttons = box.column(align=True)
    for name in dict.fromkeys([row.name, finding["node"]]):
        button = buttons.operator("riglint.show_finding", text=f"Select {name}", translate=False)
        button.index, button.place, button.effect = index, shown, name != row.name
    if wording.REMOVE_SKEW in finding["fix"]:
        buttons.operator("riglint.export_repaired", text="Export Without Skew", icon="EXPORT").remove_skew = True
    if len(places := row.others()) > 1:
        buttons = layout.column(align=True)
        buttons.label(text=f"All from {row.name}:", translate=False)
        for place in places:
            other = row.places[place].finding
            button = buttons.operator("riglint.show_finding", icon=ICONS[other["severity"]], depress=place == shown,
                                      text=f"{_check_name(other)} in {other['clip'] or 'the rest pose'}",
                                      translate=False)
            button.index, button.place = index, place


class FindingList(bpy.types.UIList):  # type: ignore[misc]
    bl_idname = "RIGLINT_UL_findings"

    def draw_item(self, _context: Any, layout: Any, _data: Any, _item: Any, _icon: int, _active_data: Any,
                  _active_property: str, index: int) -> None:
        if index < len(results.latest.rows):
            row = results.latest.rows[index]
            checks = ", ".join(dict.fromkeys(_check_name(place.finding) for place in row.places))
            layout.label(text=f"{row.name}: {checks}", icon=ICONS[row.finding["severity"]], translate=False)


class Panel(bpy.types.Panel):  # type: ignore[misc]
    bl_idname = "RIGLINT_PT_panel"
    bl_label = "riglint"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "riglint"

    def draw(self, context: Any) -> None:
        layout, chosen = self.layout, preferences.of(context)
        layout.row().prop(chosen, "format", expand=True)
        layout.prop(chosen, "engine")
        layout.prop(chosen, "viewport")
        row = layout.row()
        row.scale_y = 1.4
        row.operator("riglint.lint", text="Linting... Cancel" if lint.running else "Lint Scene",
                     icon="X" if lint.running else "VIEWZOOM")
        layout.operator("riglint.export_repaired", icon="EXPORT")
        layout.operator("riglint.add_marker", icon="EMPTY_AXIS")
        if not lint.running:
            self._draw_results(context, results.latest)

    def _draw_results(self, context: Any, latest: results.Results) -> None:
        layout, manager = self.layout, context.window_manager
        if latest.error:
            _paragraph(layout.box(), context, _sentence(latest.error).rstrip(".") + ".", "CANCEL")
        if latest.shipped:
            _paragraph(layout.box(), context, _sentence(latest.shipped) + ".", "EXPORT")
        if latest.summary:
            _paragraph(layout, context, latest.summary, "NONE" if latest.rows else "CHECKMARK")
        if latest.rows:
            layout.template_list(FindingList.bl_idname, "", manager, "riglint_findings", manager,
                                 "riglint_index", rows=min(max(len(latest.rows), 2), 6))
            if 0 <= manager.riglint_index < len(latest.rows):
                _draw_details(layout, context, manager.riglint_index)
        for notice in latest.notices:
            _paragraph(layout, context, notice, "INFO")
