"""The add-on's settings. They live in Blender's preferences, so that choosing one changes no scene."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..programs import find_program
from ..records import LintError

ADDON = __name__.rsplit(".", 2)[0]
FROM_PROJECT = "project"


class Preferences(bpy.types.AddonPreferences):  # type: ignore[misc]
    bl_idname = ADDON
    __annotations__ = {
        "program": StringProperty(name="riglint Program", subtype="FILE_PATH",
                                  description="The riglint program. Leave it empty to search PATH"),
        "format": EnumProperty(name="Format", items=[("gltf", "glTF", "Lint what the glTF exporter writes"),
                                                     ("fbx", "FBX", "Lint what the FBX exporter writes")]),
        "viewport": BoolProperty(name="Compare with Viewport", default=True,
                                 description="Find what the viewport shows and the export loses"),
        "engine": EnumProperty(name="Engine", description="Also find what this engine will draw otherwise", items=[
            (FROM_PROJECT, "From Project", "As riglint.toml says, or the project around the file"),
            ("unreal", "Unreal", ""), ("unity", "Unity", ""), ("unity-humanoid", "Unity Humanoid", ""),
            ("godot", "Godot", ""), ("none", "None", "")]),
    }

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "program")
        try:
            self.layout.label(text=f"Using {riglint_program(context)}", icon="CHECKMARK")
        except LintError as error:
            self.layout.label(text=str(error), icon="ERROR")


def of(context: Any) -> Any:
    return context.preferences.addons[ADDON].preferences


def riglint_program(context: Any) -> Path:
    return find_program("riglint", bpy.path.abspath(of(context).program),
                        "Install riglint, or set its path in Edit > Preferences > Add-ons > riglint.")
