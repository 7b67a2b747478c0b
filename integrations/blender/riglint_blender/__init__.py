"""riglint for Blender.

`ui` runs in the artist's Blender, and `worker` in a background Blender that may do as it likes with a scene.
The modules beside them need no Blender, so that the headless command runs in any Python.
"""

bl_info = {
    "name": "riglint",
    "description": "Find shear, area drift and wrong pivots in a rig before it is exported",
    "version": (0, 3, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > riglint",
    "category": "Rigging",
}


def register() -> None:
    from . import ui
    ui.register()


def unregister() -> None:
    from . import ui
    ui.unregister()
