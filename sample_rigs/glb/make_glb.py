#!/usr/bin/env python3
"""Writes hero.glb and hero_fixed.glb: a box character that squashes its torso as it lands.

In hero.glb the squash is keyed on the torso's bone, and so skews the raised arm below it. In hero_fixed.glb
it is keyed on a childless bone that carries only the torso's skin.
"""
import itertools
import json
import math
import struct
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

Vector = tuple[float, float, float]
Json = dict[str, Any]

FPS = 30
# The torso's height on each key frame. Its width makes up the volume.
SQUASH = [(0, 1.0), (3, 1.0), (6, 0.65), (10, 1.08), (14, 1.0), (20, 1.0)]

# Corners are numbered by their x, y and z bits; each face winds outwards.
BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


class Bone(NamedTuple):
    name: str
    parent: str | None
    position: Vector  # in the parent's space
    turn_deg: float = 0  # about z
    box: tuple[float, float] | None = None  # the width and length of its skin, which runs along its y axis


def skeleton(fixed: bool) -> list[Bone]:
    """Parents first. No bone that is turned has children, which keeps the bind matrices simple."""
    torso_box = (0.5, 0.6)
    bones = [
        Bone("Hips", None, (0, 0.6, 0)),
        Bone("Leg.L", "Hips", (0.14, 0, 0), 180, (0.18, 0.6)),
        Bone("Leg.R", "Hips", (-0.14, 0, 0), 180, (0.18, 0.6)),
        Bone("Torso", "Hips", (0, 0, 0), 0, None if fixed else torso_box),
        Bone("Head", "Torso", (0, 0.6, 0), 0, (0.34, 0.34)),
        Bone("Arm.L", "Torso", (0.25, 0.5, 0), -45, (0.14, 0.55)),
        Bone("Arm.R", "Torso", (-0.32, 0.55, 0), 180, (0.14, 0.55)),
    ]
    if fixed:
        bones.append(Bone("Torso.squash", "Torso", (0, 0, 0), 0, torso_box))
    return bones


class Buffer:
    """The binary chunk, with the accessors and views that describe it."""

    def __init__(self) -> None:
        self.data = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, code: str, kind: str, rows: Sequence[Sequence[float]], target: int | None = None) -> int:
        """Adds an accessor of the glTF type `kind`, whose components have the struct code `code`."""
        if code == "f":
            # Rounded, so that the bytes do not depend on the last digit of a platform's sine.
            rows = [[struct.unpack("f", struct.pack("f", tidy(x)))[0] for x in row] for row in rows]
        content = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(content)}
        self.views.append(view if target is None else {**view, "target": target})
        self.data += padded(content, b"\0")
        accessor = {"bufferView": len(self.views) - 1, "type": kind, "count": len(rows),
                    "componentType": {"B": 5121, "H": 5123, "f": 5126}[code]}
        if kind in ("SCALAR", "VEC3"):
            accessor.update(min=[min(c) for c in zip(*rows)], max=[max(c) for c in zip(*rows)])
        self.accessors.append(accessor)
        return len(self.accessors) - 1


def tidy(number: float) -> float:
    return round(number, 7) + 0.0


def padded(content: bytes, filler: bytes) -> bytes:
    return content + filler * (-len(content) % 4)


def turned(point: Sequence[float], turn_deg: float) -> Vector:
    cos, sin = math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))
    return (point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos, point[2])


def world_origins(bones: list[Bone]) -> dict[str, list[float]]:
    origins: dict[str, list[float]] = {}
    for bone in bones:
        parent = origins[bone.parent] if bone.parent else [0.0, 0.0, 0.0]
        origins[bone.name] = [a + b for a, b in zip(parent, bone.position)]
    return origins


def make_nodes(bones: list[Bone], names: Mapping[str, str]) -> list[Json]:
    nodes = []
    for bone in bones:
        node: Json = {"name": names.get(bone.name, bone.name), "translation": bone.position}
        if bone.turn_deg:
            half = math.radians(bone.turn_deg) / 2
            node["rotation"] = [0, 0, tidy(math.sin(half)), tidy(math.cos(half))]
        if children := [i for i, child in enumerate(bones) if child.parent == bone.name]:
            node["children"] = children
        nodes.append(node)
    return nodes


def make_mesh(bones: list[Bone], buffer: Buffer) -> Json:
    origins = world_origins(bones)
    positions: list[list[float]] = []
    joints: list[list[int]] = []
    indices: list[list[int]] = []
    for joint, bone in enumerate(bones):
        if bone.box is None:
            continue
        half, length = bone.box[0] / 2, bone.box[1]
        indices += [[len(positions) + face[i]] for face in BOX_FACES for i in (0, 1, 2, 0, 2, 3)]
        for corner in itertools.product((-half, half), (0, length), (-half, half)):
            positions.append([a + b for a, b in zip(origins[bone.name], turned(corner, bone.turn_deg))])
            joints.append([joint, 0, 0, 0])
    vertex_data, index_data = 34962, 34963
    attributes = {"POSITION": buffer.add("f", "VEC3", positions, vertex_data),
                  "JOINTS_0": buffer.add("B", "VEC4", joints, vertex_data),
                  "WEIGHTS_0": buffer.add("f", "VEC4", [[1, 0, 0, 0]] * len(joints), vertex_data)}
    corners = buffer.add("H", "SCALAR", indices, index_data)
    return {"primitives": [{"attributes": attributes, "indices": corners}]}


def make_skin(bones: list[Bone], buffer: Buffer) -> Json:
    origins = world_origins(bones)
    matrices = []
    for bone in bones:
        columns = [(1, 0, 0), (0, 1, 0), (0, 0, 1), [-x for x in origins[bone.name]]]
        x, y, z, origin = (turned(column, -bone.turn_deg) for column in columns)
        matrices.append([*x, 0, *y, 0, *z, 0, *origin, 1])
    return {"joints": list(range(len(bones))), "inverseBindMatrices": buffer.add("f", "MAT4", matrices)}


def make_clip(name: str, bones: list[Bone], fixed: bool, buffer: Buffer) -> Json:
    index = {bone.name: i for i, bone in enumerate(bones)}
    scales = [(height ** -0.5, height, height ** -0.5) for _, height in SQUASH]
    tracks: list[tuple[int, str, Sequence[Sequence[float]]]] = [
        (index["Torso.squash" if fixed else "Torso"], "scale", scales)]
    if fixed:
        # The head and the arms no longer inherit the squash, so they are moved to stay on the torso.
        tracks += [(index[bone.name], "translation",
                    [[a * b for a, b in zip(bone.position, scale)] for scale in scales])
                   for bone in bones if bone.parent == "Torso" and any(bone.position)]
    times = buffer.add("f", "SCALAR", [[frame / FPS] for frame, _ in SQUASH])
    return {"name": name,
            "samplers": [{"input": times, "output": buffer.add("f", "VEC3", keys)} for _, _, keys in tracks],
            "channels": [{"sampler": i, "target": {"node": node, "path": path}}
                         for i, (node, path, _) in enumerate(tracks)]}


def hero_gltf(fixed: bool = False, names: Mapping[str, str] | None = None,
              clip: str = "Land") -> tuple[Json, bytes]:
    """The document and its one buffer. `names` renames nodes, as in {"Torso": "Chest", "Arm.L": "Wing"}."""
    names = names or {}
    bones = skeleton(fixed)
    buffer = Buffer()
    document = {
        "asset": {"version": "2.0", "generator": "riglint make_glb.py"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(bones)]}],
        "nodes": make_nodes(bones, names) + [{"name": names.get("Hero", "Hero"), "mesh": 0, "skin": 0}],
        "meshes": [make_mesh(bones, buffer)],
        "skins": [make_skin(bones, buffer)],
        "animations": [make_clip(clip, bones, fixed, buffer)],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    return document, buffer.data


def pack_glb(document: Json, binary: bytes) -> bytes:
    text = padded(json.dumps(document, separators=(",", ":")).encode(), b" ")
    chunks = b"".join(struct.pack("<I", len(content)) + kind + content
                      for kind, content in ((b"JSON", text), (b"BIN\0", padded(binary, b"\0"))))
    return b"glTF" + struct.pack("<II", 2, 12 + len(chunks)) + chunks


def hero_glb(fixed: bool = False, names: Mapping[str, str] | None = None, clip: str = "Land") -> bytes:
    """The bytes of a GLB file; the arguments are those of `hero_gltf`."""
    return pack_glb(*hero_gltf(fixed, names, clip))


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    (folder / "hero.glb").write_bytes(hero_glb())
    (folder / "hero_fixed.glb").write_bytes(hero_glb(fixed=True))


if __name__ == "__main__":
    main()
