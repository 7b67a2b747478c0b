"""The side panel and its operators.

Classes declare their Blender properties by assigning `__annotations__`, which is what Blender reads. Written
as annotations they would be calls where type checkers expect types. Blender's base classes have no stubs,
and so each subclass carries a `type: ignore`.
"""

import bpy

from . import lint, marker, navigate, panel, preferences, results

CLASSES = (preferences.Preferences, results.ListItem, lint.Lint, lint.ExportRepaired, navigate.ShowFinding,
           marker.AddMarker, panel.FindingList, panel.Panel)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    results.register()


def unregister() -> None:
    results.unregister()
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
