"""blender --background --python points_in_blender.py -- OUT.json FRAME,FRAME FILE.fbx...

Writes each file's vertices on those frames of its first take, in the file's own centimetres and axes.
"""
import json
import sys

import bpy
import numpy

# Blender 3.4's importer still uses a name that NumPy has dropped.
numpy.__dict__.setdefault("bool", bool)


def points_at(frame):
    bpy.context.scene.frame_set(frame)
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [each.evaluated_get(graph) for each in bpy.context.scene.objects if each.type == "MESH"]
    places = [100 * (mesh.matrix_world @ vertex.co) for mesh in meshes for vertex in mesh.data.vertices]
    return [(x, z, -y) for x, y, z in places]


def main(out, frames, *paths):
    files = []
    for path in paths:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.ops.import_scene.fbx(filepath=path, anim_offset=0, use_image_search=False)
        files.append([points_at(int(frame)) for frame in frames.split(",")])
    with open(out, "w", encoding="utf-8") as file:
        json.dump(files, file)


main(*sys.argv[sys.argv.index("--") + 1:])
