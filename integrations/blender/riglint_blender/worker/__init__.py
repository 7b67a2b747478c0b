"""Runs in a background Blender, on a scene that is never saved and so may be changed freely."""
