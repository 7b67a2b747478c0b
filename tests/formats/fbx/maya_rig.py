"""A character as Maya exports one, whole enough for Autodesk's SDK and Blender to load.

Its joints have joint orients, several rotation orders and segment scale compensate. `Character.points` poses it
from the same numbers, with none of riglint's code.
"""
import math
import struct
from collections import Counter
from itertools import product

from fbx_writer import TICKS, Fbx, Int32, Name, Raw, Record, binary_records, text_record

ORDERS = ["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"]
CLASSES = {"AnimationStack": "AnimStack", "AnimationLayer": "AnimLayer", "AnimationCurveNode": "AnimCurveNode",
           "AnimationCurve": "AnimCurve"}
# The SDK takes a file for damaged unless its id, its time and the start of its footer go together.
FILE_ID = Raw.fromhex("28b32aebb624ccc2bfc8b02aa92bfcf1")
CREATION_TIME = "1970-01-01 10:00:00:000"
FOOTER = bytes.fromhex("fabcab09d0c8d466b176fb831cf7267e"), bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")
PICTURE = Raw(bytes(range(256)))
ZERO, ONE = (0, 0, 0), (1, 1, 1)


def times(*matrices):
    """Of 4 by 4 matrices, row by row."""
    out = matrices[0]
    for m in matrices[1:]:
        out = [[sum(row[k] * m[k][j] for k in range(4)) for j in range(4)] for row in out]
    return out


def moved(by):
    return [[*(float(i == j) for j in range(3)), by[i] if i < 3 else 1.0] for i in range(4)]


def scaled(by):
    return [[(*by, 1)[i] * float(i == j) for j in range(4)] for i in range(4)]


def turned(degrees, order="xyz"):
    out = moved(ZERO)
    for axis in map("xyz".index, order):
        m, u, v, angle = moved(ZERO), (axis + 1) % 3, (axis + 2) % 3, math.radians(degrees[axis])
        m[u][u], m[u][v], m[v][u], m[v][v] = math.cos(angle), -math.sin(angle), math.sin(angle), math.cos(angle)
        out = times(m, out)
    return out


def inverse(m):
    """Of one whose axes are at right angles."""
    rows = [[m[j][i] / sum(m[k][i] ** 2 for k in range(3)) for j in range(3)] for i in range(3)]
    return [*([*row, -sum(row[j] * m[j][3] for j in range(3))] for row in rows), [0.0, 0.0, 0.0, 1.0]]


def applied(m, point):
    return tuple(sum(a * b for a, b in zip(row, (*point, 1))) for row in m[:3])


def between(keys, frame):
    """Keys are values by frame, joined by straight lines."""
    before = max((f for f in keys if f <= frame), default=min(keys))
    after = min((f for f in keys if f > frame), default=before)
    share = (frame - before) / (after - before) if after > before else 0
    return tuple(a + (b - a) * share for a, b in zip(keys[before], keys[after]))


def box(low, high):
    """Corners, and quads that face outwards."""
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return list(product(*zip(low, high))), quads


class MayaFbx(Fbx):
    """With the types, versions, definitions and footer that `Fbx` leaves out."""

    def properties(self, values):
        records = []
        for key, value in values.items():
            name = key.replace("_", " ")
            if isinstance(value, tuple):
                labels = [name, "", "A"] if name.startswith("Lcl") else ["Vector3D", "Vector", ""]
                rest = [*labels, *map(float, value)]
            elif isinstance(value, str):
                rest = ["KString", "", "U", value]
            elif isinstance(value, float):
                rest = ["Number", "", "A", value] if name[:2] in ("d|", "We") else ["double", "Number", "", value]
            elif name.startswith("Local"):
                rest = ["KTime", "Time", "", value]
            else:
                is_enum = name in ("InheritType", "RotationOrder", "TimeMode", "BlendMode")
                labels = ["bool", ""] if isinstance(value, bool) else ["enum", ""] if is_enum else ["int", "Integer"]
                rest = [*labels, "", Int32(value)]
            records.append(Record("P", [name, *rest]))
        return Record("Properties70", [], records)

    def add(self, kind, name, subtype, into=None, **values):
        if kind == "AnimationCurveNode":
            values = dict.fromkeys(("d|X", "d|Y", "d|Z"), float(name == "Lcl Scaling"))
        if kind == "Model":
            values = {"RotationActive": True, "InheritType": 1, "DefaultAttributeIndex": 0, **values}
        record = super().add(kind, name, subtype, into, **values)
        record.values[1] = Name("SubDeformer" if subtype == "Cluster" else CLASSES.get(kind, kind), name)
        if kind == "Model":
            record.children.insert(0, Record("Version", [Int32(232)]))
            if not into:
                self.links.append(Record("C", ["OO", record.values[0], 0]))
            if subtype != "Mesh":
                attribute = self.add("NodeAttribute", "", subtype, record)
                attribute.children.append(Record("TypeFlags", ["Null" if subtype == "Null" else "Skeleton"]))
        return record

    def key(self, layer, target, name, **curves):
        first = len(self.objects)
        super().key(layer, target, name, **curves)
        for curve in self.objects[first + 1:]:
            curve.children[:0] = [Record("Default", [0.0]), Record("KeyVer", [Int32(4008)])]

    def mesh(self, name, boxes, parent=None, **values):
        """Returns the model and its geometry."""
        model = self.add("Model", name, "Mesh", parent, **values)
        geometry = self.add("Geometry", name, "Mesh", model)
        corners = [8 * i + corner for i, (_, quads) in enumerate(boxes) for quad in quads for corner in quad]
        geometry.children += [
            self.array("Vertices", "d", [float(v) for points, _ in boxes for point in points for v in point]),
            self.array("PolygonVertexIndex", "i", [~c if i % 4 == 3 else c for i, c in enumerate(corners)]),
            Record("GeometryVersion", [Int32(124)]),
            Record("LayerElementMaterial", [Int32(0)], [
                Record("Version", [Int32(101)]), Record("Name", [""]), Record("MappingInformationType", ["AllSame"]),
                Record("ReferenceInformationType", ["IndexToDirect"]), self.array("Materials", "i", [0])]),
            Record("Layer", [Int32(0)], [Record("Version", [Int32(100)]), Record("LayerElement", [], [
                Record("Type", ["LayerElementMaterial"]), Record("TypedIndex", [Int32(0)])])])]
        self.add("Material", f"{name}Paint", "", model).children += [
            Record("Version", [Int32(102)]), Record("ShadingModel", ["lambert"])]
        return model, geometry

    def matrix(self, name, m):
        return self.array(name, "d", [float(m[row][column]) for column in range(4) for row in range(4)])

    def records(self):
        header, settings, *rest = super().records()
        header.children[:1] = [Record("FBXHeaderVersion", [Int32(1003)]), Record("FBXVersion", [Int32(self.version)])]
        settings.children.insert(0, Record("Version", [Int32(1000)]))
        counts = Counter(["GlobalSettings", *(record.name for record in self.objects)])
        definitions = Record("Definitions", [], [
            Record("Version", [Int32(100)]), Record("Count", [Int32(sum(counts.values()))]),
            *(Record("ObjectType", [kind], [Record("Count", [Int32(count)])]) for kind, count in counts.items())])
        return [header, settings, definitions, *rest[:-1]]

    def text(self):
        banner = f"; FBX {self.version // 1000}.{self.version // 100 % 10}.0 project file\n"
        return (banner + "".join(map(text_record, self.records()))).encode()

    def binary(self, big_endian=False):
        order = ">" if big_endian else "<"
        head = b"Kaydara FBX Binary  \0\x1a" + struct.pack(order + "?I", big_endian, self.version)
        header, *rest = self.records()
        records = [header, Record("FileId", [FILE_ID]), Record("CreationTime", [CREATION_TIME]), *rest]
        body = head + binary_records(records, len(head), struct.Struct(order + "3" + "IQ"[self.version >= 7500] + "B"))
        body += FOOTER[0] + bytes(4)
        return body + bytes(16 - len(body) % 16) + struct.pack(order + "I", self.version) + bytes(120) + FOOTER[1]


class Character:
    """170 cm tall, with a box on each bone, and a sword whose transform was frozen where it lies in the hand.

    `nodes` has each one's parent and properties, and `takes` the keys of each property, by frame. Change them
    before asking for a file.
    """

    def __init__(self, inherit=2):
        self.nodes, self.boxes = {"Rig": (None, {})}, {}

        def joint(name, parent, at, orient, length, radius, **more):
            self.nodes[name] = (parent, {"Lcl_Translation": at, "PreRotation": orient,
                                         "InheritType": 1 if parent == "Rig" else inherit, **more})
            self.boxes[name] = box((0, -radius, -radius), (length, radius, radius))

        joint("Hips", "Rig", (0, 90, 0), (0, 0, 90), 12, 13)
        joint("Spine", "Hips", (12, 0, 0), (0, 4, 0), 22, 12, RotationOrder=1)
        joint("Chest", "Spine", (22, 0, 0), (0, -8, 0), 22, 14, RotationOrder=2)
        joint("Head", "Chest", (22, 0, 0), (0, 4, 0), 24, 9, RotationOrder=3, PostRotation=(10, 0, 5))
        joint("Arm", "Chest", (16, -16, 0), (20, 0, -130), 28, 4, RotationOrder=4)
        joint("Forearm", "Arm", (28, 0, 0), (0, -25, 0), 24, 3.5, RotationOrder=5)
        joint("Hand", "Forearm", (24, 0, 0), (90, 0, 0), 9, 3)
        for side, offset in (("L", -9), ("R", 9)):
            joint(f"Thigh{side}", "Hips", (0, offset, 0), (0, 0, 180), 45, 6)
            joint(f"Shin{side}", f"Thigh{side}", (45, 0, 0), ZERO, 45, 5)
        self.grip = applied(self.worlds()["Hand"], (5, 0, 0))
        self.sword = box([v - 1.5 for v in self.grip], [v + size for v, size in zip(self.grip, (1.5, 1.5, 30))])
        to_hand = inverse(self.worlds()["Hand"])
        self.nodes["Sword"] = ("Hand", {
            "Lcl_Translation": tuple(a - b for a, b in zip((5, 0, 0), self.grip)), "RotationPivot": self.grip,
            "ScalingPivot": self.grip, "Lcl_Rotation": tuple(map(math.degrees, (
                math.atan2(to_hand[2][1], to_hand[2][2]), -math.asin(to_hand[2][0]),
                math.atan2(to_hand[1][0], to_hand[0][0]))))})
        self.takes = {
            "Land": {("Spine", "Lcl Scaling"): {0: ONE, 8: (0.75, 1.15, 1.15), 20: ONE},
                     ("Chest", "Lcl Rotation"): {0: ZERO, 8: (5, 20, 10), 20: ZERO},
                     ("Arm", "Lcl Rotation"): {0: ZERO, 8: (0, 15, 30), 20: ZERO},
                     ("Forearm", "Lcl Rotation"): {0: (150, 0, 0), 20: (230, -30, 0)}},
            "Wave": {("Arm", "Lcl Rotation"): {0: ZERO, 10: (0, 0, 80), 20: ZERO}}}

    def set(self, name, **values):
        self.nodes[name][1].update(values)
        return self

    def worlds(self, take=None, frame=0):
        """With no take, the pose that it is bound in."""
        worlds, scales = {None: moved(ZERO)}, {None: ONE}
        for name, (parent, own) in self.nodes.items():
            def value(key, default=ZERO):
                keys = self.takes[take].get((name, key.replace("_", " "))) if take else None
                return between(keys, frame) if keys else own.get(key, default)

            scales[name], pivot = value("Lcl_Scaling", ONE), own.get("RotationPivot", ZERO)
            undone = scaled([1 / v for v in scales[parent]] if own.get("InheritType") == 2 else ONE)
            worlds[name] = times(
                worlds[parent], moved(value("Lcl_Translation")), moved(pivot), undone, turned(value("PreRotation")),
                turned(value("Lcl_Rotation"), ORDERS[own.get("RotationOrder", 0)]),
                inverse(turned(value("PostRotation"))), scaled(scales[name]), moved([-v for v in pivot]))
        return worlds

    def bind_worlds(self):
        """The skin was bound before any node was scaled."""
        unscaled = Character.__new__(Character)
        unscaled.nodes = {name: (parent, {**own, "Lcl_Scaling": ONE}) for name, (parent, own) in self.nodes.items()}
        return unscaled.worlds()

    def points(self, take, frame):
        worlds = self.worlds(take, frame)
        boxes = {**self.boxes, "Sword": self.sword}
        return [applied(worlds[name], point) for name, (corners, _) in boxes.items() for point in corners]

    def fbx(self, version=7500, mesh=True, takes=None):
        scene = MayaFbx(version, UpAxis=1, UpAxisSign=1, FrontAxis=2, FrontAxisSign=1, CoordAxis=0, CoordAxisSign=1,
                        UnitScaleFactor=1.0)
        scene.models = models = {None: None}
        for name, (parent, own) in self.nodes.items():
            if name == "Sword" and mesh:
                models[name], _ = scene.mesh(name, [self.sword], models[parent], **own)
            else:
                subtype = "LimbNode" if name in self.boxes else "Null"
                models[name] = scene.add("Model", name, subtype, models[parent], **own, note=f"{name}, by Zoë")
        if mesh:
            self.add_skin(scene, models)
        scene.layers = {}
        for take in self.takes if takes is None else takes:
            frames = [frame for keys in self.takes[take].values() for frame in keys]
            stack = scene.add("AnimationStack", take, "", LocalStart=min(frames) * TICKS // 30,
                              LocalStop=max(frames) * TICKS // 30)
            scene.layers[take] = stack, scene.add("AnimationLayer", "BaseLayer", "", stack)
            for (name, key), keys in self.takes[take].items():
                add_keys(scene, scene.layers[take][1], models[name], key, keys)
        return scene

    def add_skin(self, scene, models):
        bound = self.bind_worlds()
        body, geometry = scene.mesh("Body", [([applied(bound[name], point) for point in corners], quads)
                                             for name, (corners, quads) in self.boxes.items()])
        scene.add("Video", "Skin", "Clip").children += [Record("Type", ["Clip"]), Record("Content", [PICTURE])]
        skin = scene.skin(geometry)
        skin.children.append(Record("Version", [Int32(101)]))
        for i, name in enumerate(self.boxes):
            cluster = scene.add("Deformer", "", "Cluster", skin)
            cluster.children += [
                Record("Version", [Int32(100)]), scene.array("Indexes", "i", list(range(8 * i, 8 * i + 8))),
                scene.array("Weights", "d", [1.0] * 8), scene.matrix("Transform", inverse(bound[name])),
                scene.matrix("TransformLink", bound[name])]
            scene.link(models[name], cluster)
        posed = [(body, moved(ZERO)), *((models[name], bound[name]) for name in ("Rig", *self.boxes))]
        scene.add("Pose", "skinCluster1", "BindPose").children += [
            Record("Type", ["BindPose"]), Record("Version", [Int32(100)]), Record("NbPoseNodes", [Int32(len(posed))]),
            *(Record("PoseNode", [], [Record("Node", [model.values[0]]), scene.matrix("Matrix", world)])
              for model, world in posed)]


def add_keys(scene, layer, model, name, keys):
    scene.key(layer, model, name, **{axis: [(frame / 30, float(value[i])) for frame, value in keys.items()]
                                     for i, axis in enumerate("XYZ")})
