#!/usr/bin/env python3
"""Writes the GLB files of ../accidents: a skinned column that sways, sound and with one accident each.

The column is 2 high and 0.4 wide. Its bottom ring follows Root, its top ring Upper, and the middle one both.
"""
import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from make_glb import FPS, Buffer, Json, pack_glb

CORNERS = [(0.2, 0.2), (0.2, -0.2), (-0.2, -0.2), (-0.2, 0.2)]  # x and z, counter-clockwise from above
POSITIONS = [(x, y, z) for y in (0, 1, 2) for x, z in CORNERS]
SIDES = [(ring + i, ring + (i + 1) % 4, ring + 4 + (i + 1) % 4, ring + 4 + i) for ring in (0, 4) for i in range(4)]
FACES = [*SIDES, (3, 2, 1, 0), (8, 9, 10, 11)]
SWAY_DEG = 30
CYCLE_FRAMES = 20


def bind_matrix(height: float, by_rows: bool) -> list[float]:
    columns = [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, -height, 0, 1)]
    return [columns[j][i] if by_rows else columns[i][j] for i in range(4) for j in range(4)]


def sway(buffer: Buffer, first_frame: int, keys: int) -> Json:
    halves = [math.radians(SWAY_DEG) * math.sin(2 * math.pi * key / CYCLE_FRAMES) / 2 for key in range(keys)]
    sampler = {"input": buffer.add("f", "SCALAR", [[(first_frame + key) / FPS] for key in range(keys)]),
               "output": buffer.add("f", "VEC4", [[0, 0, math.sin(half), math.cos(half)] for half in halves])}
    return {"name": "sway_loop", "samplers": [sampler],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}


def add_mesh(buffer: Buffer, positions: Sequence[Sequence[float]], mirrored: bool = False, top_joint: int = 1,
             top_weight: float = 1) -> Json:
    """`mirrored` negates x, and leaves the order of the corners as it was."""
    joints = [[0, 0, 0, 0]] * 4 + [[0, 1, 0, 0]] * 4 + [[top_joint, 0, 0, 0]] * 4
    weights = [[1.0, 0, 0, 0]] * 4 + [[0.5, 0.5, 0, 0]] * 4 + [[top_weight, 0, 0, 0]] * 4
    attributes = {"POSITION": buffer.add("f", "VEC3", [(-x if mirrored else x, y, z) for x, y, z in positions]),
                  "JOINTS_0": buffer.add("B", "VEC4", joints), "WEIGHTS_0": buffer.add("f", "VEC4", weights)}
    corners = buffer.add("H", "SCALAR", [[face[i]] for face in FACES for i in (0, 1, 2, 0, 2, 3)])
    return {"primitives": [{"attributes": attributes, "indices": corners}]}


def column_gltf(spare_joint: bool = False, top_weight: float = 1, by_rows: bool = False, mirrored: bool = False,
                first_frame: int = 0, keys: int = CYCLE_FRAMES + 1) -> tuple[Json, Buffer]:
    buffer = Buffer()
    joints = {0: 0, 1: 1, 3: 0} if spare_joint else {0: 0, 1: 1}  # each node's height
    nodes: list[Json] = [{"name": "Root", "children": [1]}, {"name": "Upper", "translation": [0, 1, 0]},
                         {"name": "Column", "mesh": 0, "skin": 0}, {"name": "neutral_bone"}]
    binds = buffer.add("f", "MAT4", [bind_matrix(height, by_rows) for height in joints.values()])
    document = {
        "asset": {"version": "2.0", "generator": "riglint make_accidents.py"},
        "scene": 0,
        "scenes": [{"nodes": [0, 2, 3] if spare_joint else [0, 2]}],
        "nodes": nodes if spare_joint else nodes[:3],
        "meshes": [add_mesh(buffer, POSITIONS, mirrored, len(joints) - 1, top_weight)],
        "skins": [{"joints": list(joints), "inverseBindMatrices": binds}],
        "animations": [sway(buffer, first_frame, keys)],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
    }
    return document, buffer


def packed(document: Json, buffer: Buffer) -> bytes:
    return pack_glb({**document, "buffers": [{"byteLength": len(buffer.data)}]}, buffer.data)


ACCIDENTS: dict[str, dict[str, Any]] = {
    "column.glb": {},
    "column_unweighted.glb": {"spare_joint": True},
    "column_weight_sum.glb": {"top_weight": 0.7},
    "column_not_finite.glb": {"top_weight": math.nan},
    "column_bind_matrix.glb": {"by_rows": True},
    "column_inside_out.glb": {"mirrored": True},
    "column_short.glb": {"keys": CYCLE_FRAMES},
    "column_wait.glb": {"first_frame": 4},
}


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "accidents"
    for name, accident in ACCIDENTS.items():
        (folder / name).write_bytes(packed(*column_gltf(**accident)))


if __name__ == "__main__":
    main()
