#!/usr/bin/env python3
"""Writes stomp.glb and stomp_fixed.glb into ../engines: a column, animated at 24 fps, that squashes for one frame.

The two are the same model. Only the import settings beside them differ, which Godot and `riglint fix` wrote.
"""
from pathlib import Path

from make_accidents import column_gltf, packed

FPS = 24
FRAMES = 13
SQUASH_FRAME = 4
SQUASH = (1.25, 0.64, 1.25)


def stomp_glb() -> bytes:
    document, buffer = column_gltf(keys=1)
    scales = [SQUASH if frame == SQUASH_FRAME else (1, 1, 1) for frame in range(FRAMES)]
    sampler = {"input": buffer.add("f", "SCALAR", [[frame / FPS] for frame in range(FRAMES)]),
               "output": buffer.add("f", "VEC3", scales)}
    document["asset"]["generator"] = "riglint make_stomp.py"
    document["animations"] = [{"name": "stomp", "samplers": [sampler],
                               "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}]
    return packed(document, buffer)


if __name__ == "__main__":
    for name in ("stomp.glb", "stomp_fixed.glb"):
        (Path(__file__).parent.parent / "engines" / name).write_bytes(stomp_glb())
