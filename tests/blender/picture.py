"""Opens the scene of the manual's picture, with the add-on enabled. Choose its tab, and lint.

    PATH=$PWD/build:$PATH blender --factory-startup --python tests/blender/picture.py
"""

import sys
from pathlib import Path

import addon_utils
import bpy
from mathutils import Euler

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE), str(HERE.parents[1] / "integrations/blender")]
import scenes  # noqa: E402

addon_utils.enable("riglint_blender", default_set=True)
bpy.context.preferences.view.show_splash = False
scenes.add_torso_clip(scenes.rigify(), "Land", lift=-0.3, squash=0.7)
for area in bpy.context.window_manager.windows[0].screen.areas:
    if area.type == "VIEW_3D":
        area.spaces[0].show_region_ui = True
        view = area.spaces[0].region_3d
        view.view_location, view.view_distance = (0.7, 0, 0.9), 4.2
        view.view_rotation = Euler((1.45, 0, 0.2)).to_quaternion()
