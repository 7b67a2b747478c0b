"""Writes small glTF scenes of boxes, and plays any such file by the specification, with no help from riglint."""
import base64
import bisect
import itertools
import json
import math
import struct

from make_glb import BOX_FACES, Buffer

FPS = 30
REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
ONE = REST["scale"]
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def about_z(degrees):
    return (0, 0, math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2)))


def squashed(height):
    return (height ** -0.5, height, height ** -0.5)


class Scene:
    def __init__(self):
        self.buffer = Buffer()
        self.document = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}],
                         "nodes": [], "meshes": [], "skins": [], "animations": []}

    def index(self, name):
        return [node["name"] for node in self.document["nodes"]].index(name)

    def node(self, name, parent=None, at=(0, 0, 0), turn=0, scale=ONE, box=None, joint=None, mode=4, scene=0):
        """`box` is two corners. With `joint`, it is skinned to that node, and lies in that node's space."""
        nodes, scenes = self.document["nodes"], self.document["scenes"]
        scenes += [{"nodes": list(scenes[0]["nodes"])} for _ in range(len(scenes), scene + 1)]
        (nodes[self.index(parent)].setdefault("children", []) if parent else scenes[scene]["nodes"]).append(len(nodes))
        node = {"name": name, "translation": at, "rotation": about_z(turn), "scale": scale}
        nodes.append(node)
        if box:
            attributes = {"POSITION": self.buffer.add("f", "VEC3", list(itertools.product(*zip(*box))))}
            corners = [[face[i]] for face in BOX_FACES for i in (0, 1, 2, 0, 2, 3)]
            node["mesh"] = len(self.document["meshes"])
            self.document["meshes"].append({"primitives": [
                {"attributes": attributes, "indices": self.buffer.add("H", "SCALAR", corners), "mode": mode}]})
            if joint:
                attributes["JOINTS_0"] = self.buffer.add("B", "VEC4", [[0] * 4] * 8)
                attributes["WEIGHTS_0"] = self.buffer.add("f", "VEC4", [[1, 0, 0, 0]] * 8)
                node["skin"] = len(self.document["skins"])
                self.document["skins"].append({"joints": [self.index(joint)]})
        return self

    def clip(self, name):
        self.document["animations"].append({"name": name, "channels": [], "samplers": []})
        return self

    def keys(self, node, path, by_frame, interpolation="LINEAR"):
        """A spline gets flat tangents, and so eases in and out of each key."""
        animation, rows = self.document["animations"][-1], list(by_frame.values())
        if interpolation == "CUBICSPLINE":
            rows = [each for row in rows for each in ([0] * len(row), row, [0] * len(row))]
        animation["channels"].append({"sampler": len(animation["samplers"]),
                                      "target": {"node": self.index(node), "path": path}})
        animation["samplers"].append({"input": self.buffer.add("f", "SCALAR", [[frame / FPS] for frame in by_frame]),
                                      "output": self.buffer.add("f", f"VEC{len(rows[0])}", rows),
                                      "interpolation": interpolation})
        return self

    def pulse(self, node, scale, interpolation="LINEAR"):
        return self.keys(node, "scale", {0: ONE, 6: scale, 12: ONE}, interpolation)

    def text(self):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.buffer.data).decode()
        whole = {**self.document, "accessors": self.buffer.accessors, "bufferViews": self.buffer.views,
                 "buffers": [{"byteLength": len(self.buffer.data), "uri": uri}]}
        return json.dumps({key: value for key, value in whole.items() if value != []})


def product(a, b):
    """Of two matrices of four rows."""
    return [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]


def matrix_of(translation, rotation, scale):
    x, y, z, w = (each / math.hypot(*rotation) for each in rotation)
    turn = [[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]]
    return [[*(a * b for a, b in zip(row, scale)), shift] for row, shift in zip(turn, translation)] + [[0, 0, 0, 1]]


def mixed(a, b, share):
    if len(a) == 4:
        cosine = sum(x * y for x, y in zip(a, b))
        b, angle = [math.copysign(1, cosine) * x for x in b], math.acos(min(abs(cosine), 1))
        if angle > 1e-4:
            return [(x * math.sin((1 - share) * angle) + y * math.sin(share * angle)) for x, y in zip(a, b)]
    return [x + (y - x) * share for x, y in zip(a, b)]


class Played:
    """A .gltf with its buffers embedded, whose vertices each follow one node."""

    def __init__(self, text):
        self.document = json.loads(text)
        self.buffers = [base64.b64decode(each["uri"].partition(",")[2]) for each in self.document["buffers"]]
        self.nodes = self.document["nodes"]
        self.parents = {child: i for i, node in enumerate(self.nodes) for child in node.get("children", [])}
        self.clips = {clip["name"]: {(each["target"]["node"], each["target"]["path"]): clip["samplers"][each["sampler"]]
                                     for each in clip["channels"]} for clip in self.document.get("animations", [])}
        self.accessors = [self.rows(accessor) for accessor in self.document["accessors"]]

    def rows(self, accessor):
        view = self.document["bufferViews"][accessor["bufferView"]]
        code = {5121: "B", 5123: "H", 5126: "f"}[accessor["componentType"]]
        layout = struct.Struct(f"<{WIDTHS[accessor['type']]}{code}")
        first = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return list(layout.iter_unpack(self.buffers[view["buffer"]][first:first + layout.size * accessor["count"]]))

    def keyed(self, clip):
        return {(self.nodes[node]["name"], path) for node, path in self.clips[clip]}

    def value(self, sampler, seconds):
        times, rows = [time for (time,) in self.accessors[sampler["input"]]], self.accessors[sampler["output"]]
        kind = sampler.get("interpolation", "LINEAR")
        values = rows[1::3] if kind == "CUBICSPLINE" else rows
        key = bisect.bisect_right(times, seconds) - 1
        if key < 0 or key + 1 == len(times) or kind == "STEP":
            return values[max(key, 0)]
        span = times[key + 1] - times[key]
        t = (seconds - times[key]) / span
        if kind == "LINEAR":
            return mixed(values[key], values[key + 1], t)
        return [a + (b - a) * t * t * (3 - 2 * t) + span * t * (1 - t) * (out * (1 - t) - into * t)
                for a, out, into, b in zip(*rows[3 * key + 1:3 * key + 5])]

    def world(self, index, clip=None, seconds=0):
        samplers = self.clips.get(clip, {})
        own = matrix_of(*(self.value(samplers[index, path], seconds) if (index, path) in samplers
                          else self.nodes[index].get(path, rest) for path, rest in REST.items()))
        return product(self.world(self.parents[index], clip, seconds), own) if index in self.parents else own

    def vertices(self, clip=None, seconds=0):
        """By mesh, in every scene."""
        meshes = {}
        for index, node in enumerate(self.nodes):
            if "mesh" not in node:
                continue
            attributes = self.document["meshes"][node["mesh"]]["primitives"][0]["attributes"]
            if "skin" in node:
                skin, slot = self.document["skins"][node["skin"]], self.accessors[attributes["JOINTS_0"]][0][0]
                matrix = self.world(skin["joints"][slot], clip, seconds)
                if "inverseBindMatrices" in skin:
                    bind = self.accessors[skin["inverseBindMatrices"]][slot]
                    matrix = product(matrix, [bind[row::4] for row in range(4)])
            else:
                matrix = self.world(index, clip, seconds)
            meshes[node["mesh"]] = [[sum(a * b for a, b in zip(row, (*point, 1))) for row in matrix[:3]]
                                    for point in self.accessors[attributes["POSITION"]]]
        return meshes

    def points(self, meshes, clip=None, seconds=0):
        posed = self.vertices(clip, seconds)
        return [point for mesh in meshes for point in posed[mesh]]


def farthest(a, b):
    return max(map(math.dist, a, b))


def lowest(points):
    return min(y for _, y, _ in points)


def height(points):
    return max(y for _, y, _ in points) - lowest(points)
