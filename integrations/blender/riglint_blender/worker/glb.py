"""Edits a GLB. Data is only added, so that meshes and images pass through as they are."""

import json
import struct
from pathlib import Path
from typing import Optional

import numpy as np

from ..records import Json
from .exporter import Array

FLOAT = 5126


class Glb:
    def __init__(self, file: Path) -> None:
        data = file.read_bytes()
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        self.json: Json = json.loads(data[20:end])
        self._binary = bytearray(data[end + 8:])

    def floats(self, index: int, width: int) -> Array:
        """An accessor that is neither strided nor sparse, as times are written."""
        accessor = self.json["accessors"][index]
        start = accessor.get("byteOffset", 0) + self.json["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        return np.frombuffer(self._binary[start:start + 4 * width * accessor["count"]], "<f4").reshape(-1, width)

    def add(self, values: Array, kind: str) -> int:
        """A new accessor of floats."""
        floats = np.ascontiguousarray(values, "<f4")
        self._binary += bytes(-len(self._binary) % 4)
        views, accessors = self.json.setdefault("bufferViews", []), self.json.setdefault("accessors", [])
        views.append({"buffer": 0, "byteOffset": len(self._binary), "byteLength": floats.nbytes})
        self._binary += floats.tobytes()
        accessors.append({"bufferView": len(views) - 1, "componentType": FLOAT, "count": len(floats), "type": kind})
        if kind == "SCALAR":
            accessors[-1].update(min=[float(floats.min())], max=[float(floats.max())])
        return len(accessors) - 1

    @staticmethod
    def channel(animation: Json, node: int, path: str) -> Optional[Json]:
        return next((each for each in animation["channels"] if each["target"] == {"node": node, "path": path}), None)

    def key(self, animation: Json, node: int, path: str, times_s: Array, values: Array) -> None:
        """Linear keys of weights, in one row, or of vectors. They take the place of any that it has."""
        channel = self.channel(animation, node, path)
        if channel is None:
            animation["channels"].append(channel := {"target": {"node": node, "path": path}})
        channel["sampler"] = len(animation["samplers"])
        animation["samplers"].append({"input": self.add(times_s, "SCALAR"), "interpolation": "LINEAR",
                                      "output": self.add(values, "SCALAR" if values.ndim == 1 else "VEC3")})

    def slide(self, animation: Json, seconds: float) -> None:
        """Clips share their lists of times, so each gets new ones."""
        moved: dict[int, int] = {}
        for sampler in animation["samplers"] if seconds else []:
            if sampler["input"] not in moved:
                times = self.floats(sampler["input"], 1)[:, 0]
                moved[sampler["input"]] = self.add(np.round(times.astype(float) + seconds, 6), "SCALAR")
            sampler["input"] = moved[sampler["input"]]

    def write(self, file: Path) -> None:
        self._binary += bytes(-len(self._binary) % 4)
        if self._binary:
            self.json["buffers"] = [{"byteLength": len(self._binary)}]
        text = json.dumps(self.json, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        if self._binary:
            chunks += struct.pack("<I4s", len(self._binary), b"BIN\0") + self._binary
        file.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
