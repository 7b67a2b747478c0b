"""Skinned GLB files of any size: a body of tubes, each on a chain of bones that all turn."""
import json
import math
import struct
from array import array

RING = 25  # vertices round a tube


class Buffer:
    def __init__(self):
        self.data, self.views, self.accessors = bytearray(), [], []

    def add(self, code, kind, width, values):
        packed = array(code, values)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed) * packed.itemsize})
        self.data += packed.tobytes()
        self.accessors.append({"bufferView": len(self.views) - 1, "type": kind, "count": len(packed) // width,
                               "componentType": {"f": 5126, "I": 5125, "H": 5123}[code]})
        return len(self.accessors) - 1

    def glb(self, document, spare_bytes=0):
        """The document with these accessors. The file is whole once `spare_bytes` more are added to its end."""
        size = len(self.data) + spare_bytes
        text = json.dumps({"asset": {"version": "2.0"}, **document, "accessors": self.accessors,
                           "bufferViews": self.views, "buffers": [{"byteLength": size}]}).encode()
        text += b" " * (-len(text) % 4)
        return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + size, len(text), b"JSON") + text
                + struct.pack("<I4s", size, b"BIN") + self.data)


def add_mesh(buffer, limbs, length, triangles):
    rings = triangles // (2 * RING * limbs) + 1
    positions, joints, weights, indices = [], [], [], []
    for limb in range(limbs):
        for ring in range(rings):
            along = (length - 1) * ring / (rings - 1)
            bone = limb * length + min(int(along), length - 2)
            share = along - bone % length
            for i in range(RING):
                angle, here = math.tau * i / RING, len(positions) // 3
                positions += [0.1 * limb + 0.06 * math.cos(angle), 2 * along / length, 0.06 * math.sin(angle)]
                joints += [bone, bone + 1, 0, 0]
                weights += [1 - share, share, 0, 0]
                beside = here - i + (i + 1) % RING
                indices += [here, here + RING, beside, beside, here + RING, beside + RING] * (ring + 1 < rings)
    attributes = {"POSITION": buffer.add("f", "VEC3", 3, positions), "JOINTS_0": buffer.add("H", "VEC4", 4, joints),
                  "WEIGHTS_0": buffer.add("f", "VEC4", 4, weights)}
    return {"primitives": [{"attributes": attributes, "indices": buffer.add("I", "SCALAR", 1, indices)}]}


def add_clip(buffer, bones, length, frames, scaled):
    times = buffer.add("f", "SCALAR", 1, [frame / 30 for frame in range(frames)])
    samplers, channels = [], []

    def key(bone, path, kind, values):
        channels.append({"sampler": len(samplers), "target": {"node": bone, "path": path}})
        samplers.append({"input": times, "output": buffer.add("f", kind, int(kind[-1]), values)})

    for bone in range(bones):
        halves = [(0.3 * math.sin(frame / 9 + bone // length) + 0.2 * (-1) ** bone * (length if scaled else 1)) / length
                  for frame in range(frames)]
        key(bone, "rotation", "VEC4", [v for half in halves for v in (0.6 * math.sin(half), 0, 0.8 * math.sin(half),
                                                                      math.cos(half))])
        if scaled:  # every bone stretches and keeps growing, so that all three checks must search for a cause
            key(bone, "scale", "VEC3", [v for frame in range(frames)
                                        for v in (1 + 0.6 * frame / frames / length, 1 + 0.04 * (-1) ** (bone // 2) *
                                                  frame / frames, 1)])
    return {"name": "sway", "samplers": samplers, "channels": channels}


def make_glb(bones=50, triangles=5000, frames=100, limbs=5, scaled=False, texture_bytes=0):
    """With `texture_bytes`, the caller adds that many to the end of the file."""
    length = bones // limbs
    buffer = Buffer()
    nodes = [{"name": f"bone{bone}",
              "translation": [0, 2 / length, 0] if bone % length else [0.1 * bone / length, 0, 0],
              **({"children": [bone + 1]} if (bone + 1) % length else {})} for bone in range(bones)]
    binds = [v for bone in range(bones) for v in (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0,
                                                  -0.1 * (bone // length), -2 * (bone % length) / length, 0, 1)]
    document = {"scenes": [{"nodes": [*range(0, bones, length), bones]}],
                "nodes": nodes + [{"name": "body", "mesh": 0, "skin": 0}],
                "skins": [{"joints": list(range(bones)), "inverseBindMatrices": buffer.add("f", "MAT4", 16, binds)}],
                "meshes": [add_mesh(buffer, limbs, length, triangles)],
                "animations": [add_clip(buffer, bones, length, frames, scaled)]}
    if texture_bytes:
        document["images"] = [{"bufferView": len(buffer.views), "mimeType": "image/png"}]
        buffer.views.append({"buffer": 0, "byteOffset": len(buffer.data), "byteLength": texture_bytes})
    return buffer.glb(document, texture_bytes)
