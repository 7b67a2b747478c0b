"""Writes small FBX files for tests: binary or text, version 6100 or 7x00.

Run it to rewrite the files in tests/data/fbx.
"""
import base64
import struct
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

TICKS = 46_186_158_000
IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
PACKED = {"d": "d", "f": "f", "i": "i", "l": "q"}
Vector = tuple[float, float, float]
Keys = list[tuple[float, float]]  # seconds and value, joined by straight lines


class Int32(int):
    """Any other integer is written with 64 bits."""


class Raw(bytes):
    """Any other bytes are one character."""


@dataclass
class Array:
    letter: str
    items: list[Any]


@dataclass
class Name:
    kind: str
    name: str


@dataclass
class Record:
    """Among its values, one byte stands for a character."""
    name: str
    values: list[Any] = field(default_factory=list)
    children: list["Record"] = field(default_factory=list)


def text_value(value: Any) -> str:
    if isinstance(value, Name):
        value = f"{value.kind}::{value.name}"
    if isinstance(value, str):
        return '"' + value.replace('"', "&quot;") + '"'
    if isinstance(value, Raw):
        return f'"{base64.b64encode(value).decode()}"'
    if isinstance(value, Array):
        return f"*{len(value.items)} {{\na: {','.join(map(repr, value.items))}\n}}"
    return value.decode() if isinstance(value, bytes) else repr(value)


def text_record(record: Record, indent: str = "") -> str:
    line = f"{indent}{record.name}: {', '.join(map(text_value, record.values))}".rstrip()
    inner = "".join(text_record(child, indent + "\t") for child in record.children)
    return f"{line} {{\n{inner}{indent}}}\n" if inner or not record.values else line + "\n"


def binary_value(value: Any, order: str) -> bytes:
    if isinstance(value, Name):
        value = f"{value.name}\0\1{value.kind}"
    if isinstance(value, str):
        return b"S" + struct.pack(order + "I", len(value.encode())) + value.encode()
    if isinstance(value, Array):
        count = len(value.items)
        data = struct.pack(f"{order}{count}{PACKED[value.letter]}", *value.items)
        data = zlib.compress(data) if count > 8 else data
        return value.letter.encode() + struct.pack(order + "3I", count, count > 8, len(data)) + data
    if isinstance(value, Raw):
        return b"R" + struct.pack(order + "I", len(value)) + value
    if isinstance(value, bytes):
        return b"C" + value
    letter, packed = (b"I", "i") if isinstance(value, Int32) else (b"L", "q") if isinstance(value, int) else (b"D", "d")
    return letter + struct.pack(order + packed, value)


def binary_records(records: list[Record], offset: int, header: struct.Struct) -> bytes:
    out = b""
    for record in records:
        values = b"".join(binary_value(value, header.format[0]) for value in record.values)
        end = offset + len(out) + header.size + len(record.name) + len(values)
        inner = binary_records(record.children, end, header) if record.children else b""
        out += header.pack(end + len(inner), len(record.values), len(values), len(record.name))
        out += record.name.encode() + values + inner
    return out + bytes(header.size)


class Fbx:
    """A scene at 30 frames a second. Underscores in the names of properties stand for spaces."""

    def __init__(self, version: int = 7400, program: str = "Maya", **settings: Any):
        self.version, self.program, self.is_old = version, program, version < 7000
        self.settings = {"TimeMode": 6, **settings}
        self.objects: list[Record] = []
        self.links: list[Record] = []
        self.takes: list[Record] = []

    def properties(self, values: dict[str, Any]) -> Record:
        name, labels = ("Property", ["", ""]) if self.is_old else ("P", ["", "", ""])
        return Record("Properties60" if self.is_old else "Properties70", [], [
            Record(name, [key.replace("_", " "), *labels, *(value if isinstance(value, tuple) else [value])])
            for key, value in values.items()])

    def array(self, name: str, letter: str, items: list[Any]) -> Record:
        return Record(name, list(items) if self.is_old else [Array(letter, items)])

    def add(self, kind: str, name: str, subtype: str, into: Record | None = None, **values: Any) -> Record:
        number = [] if self.is_old else [1000 + len(self.objects)]
        record = Record(kind, [*number, Name(kind, name), subtype], [self.properties(values)])
        self.objects.append(record)
        if into:
            self.link(record, into)
        return record

    def link(self, source: Record, destination: Record, *property_name: str) -> None:
        self.links.append(Record("Connect" if self.is_old else "C", [
            "OP" if property_name else "OO", source.values[0], destination.values[0], *property_name]))

    def node(self, name: str, parent: Record | None = None, **values: Any) -> Record:
        return self.add("Model", name, "LimbNode", parent, **values)

    def polygon(self, name: str, outline: list[Vector], parent: Record | None = None,
                **values: Any) -> Record:
        """Returns the record that holds the geometry."""
        model = self.add("Model", name, "Mesh", parent, **values)
        geometry = model if self.is_old else self.add("Geometry", name, "Mesh", model)
        geometry.children += [
            self.array("Vertices", "d", [float(v) for point in outline for v in point]),
            self.array("PolygonVertexIndex", "i", [*range(len(outline) - 1), -len(outline)])]
        return geometry

    def skin(self, geometry: Record) -> Record:
        return self.add("Deformer", f"skin{len(self.objects)}", "Skin", geometry)

    def cluster(self, skin: Record, bone: Record, weights: dict[int, float], at: Vector = (0, 0, 0)) -> None:
        """Binds to a bone that stood unturned and unscaled at `at`."""
        cluster = self.add("Deformer", f"cluster{len(self.objects)}", "Cluster", skin)
        cluster.children += [self.array("Indexes", "i", list(weights)),
                             self.array("Weights", "d", list(weights.values())),
                             self.array("Transform", "d", [*IDENTITY[:12], *(-v for v in at), 1]),
                             self.array("TransformLink", "d", [*IDENTITY[:12], *at, 1])]
        self.link(bone, cluster)

    def channel(self, geometry: Record, name: str, shapes: dict[float, dict[int, Vector]]) -> Record:
        """A blend shape, from the offsets that it reaches at each percentage. Not for version 6100."""
        deformer = self.add("Deformer", name, "BlendShape", geometry)
        channel = self.add("Deformer", name, "BlendShapeChannel", deformer)
        channel.children.append(self.array("FullWeights", "d", list(shapes)))
        for offsets in shapes.values():
            self.add("Geometry", name, "Shape", channel).children += [
                self.array("Indexes", "i", list(offsets)),
                self.array("Vertices", "d", [v for offset in offsets.values() for v in offset])]
        return channel

    def take(self, name: str, seconds: float = 1) -> Record:
        """Returns what `key` takes: the base layer, or in version 6100 the take."""
        stop = round(seconds * TICKS)
        self.takes.append(Record("Take", [name], [Record("LocalTime", [0, stop])]))
        if self.is_old:
            return self.takes[-1]
        return self.add("AnimationLayer", "Base", "", self.add("AnimationStack", name, "", LocalStop=stop))

    def key(self, layer: Record, target: Record, name: str, **curves: Keys) -> None:
        if self.is_old:
            channels = [Record("Channel", [axis], [Record("Key", [
                item for time, value in keys for item in (round(time * TICKS), float(value), b"L")])])
                for axis, keys in curves.items()]
            transform = Record("Channel", ["Transform"], [Record("Channel", [name[len("Lcl ")]], channels)])
            layer.children.append(Record("Model", [target.values[0]], [transform]))
            return
        curve_node = self.add("AnimationCurveNode", name, "", layer)
        self.link(curve_node, target, name)
        for axis, keys in curves.items():
            curve = self.add("AnimationCurve", "", "")
            curve.children = [self.array("KeyTime", "l", [round(time * TICKS) for time, _ in keys]),
                              self.array("KeyValueFloat", "f", [value for _, value in keys]),
                              self.array("KeyAttrFlags", "i", [4]),
                              self.array("KeyAttrDataFloat", "f", [0] * 4),
                              self.array("KeyAttrRefCount", "i", [len(keys)])]
            self.link(curve, curve_node, f"d|{axis}")

    def records(self) -> list[Record]:
        info = [Record("SceneInfo", [Name("SceneInfo", "GlobalInfo"), "UserData"],
                       [self.properties({"Original|ApplicationName": self.program})])]
        settings = [Record("GlobalSettings", [], [self.properties(self.settings)])]
        return [Record("FBXHeaderExtension", [],
                       [Record("FBXVersion", [self.version]), *info * (not self.is_old)]),
                *settings * (not self.is_old),
                Record("Objects", [], self.objects + (info + settings) * self.is_old),
                Record("Connections", [], self.links),
                Record("Takes", [], self.takes)]

    def text(self) -> bytes:
        return "".join(map(text_record, self.records())).encode()

    def binary(self, big_endian: bool = False) -> bytes:
        order = ">" if big_endian else "<"
        head = b"Kaydara FBX Binary  \0\x1a" + struct.pack(order + "?I", big_endian, self.version)
        header = struct.Struct(order + ("3QB" if self.version >= 7500 else "3IB"))
        return head + binary_records(self.records(), len(head), header)


def arm(version: int = 7400, inherit: int = 1, program: str = "Maya", prefix: str = "",
        take: bool = True) -> Fbx:
    """A 2 by 1 strip on two bones. In Reach, Arm stretches to (2, 1, 1) while Hand turns by 45 degrees."""
    scene = Fbx(version, program)
    upper = scene.node(prefix + "Arm")
    hand = scene.node(prefix + "Hand", upper, Lcl_Translation=(1, 0, 0), InheritType=inherit)
    strip = scene.polygon("Strip", [(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0), (1, 1, 0), (0, 1, 0)])
    skin = scene.skin(strip)
    scene.cluster(skin, upper, {0: 1, 1: 1, 4: 1, 5: 1})
    scene.cluster(skin, hand, {2: 1, 3: 1}, at=(1, 0, 0))
    if not scene.is_old:
        scene.channel(strip, "Bulge", {50: {4: (0, 1, 0)}, 100: {4: (0, 1.5, 0)}})
    if take:
        reach = scene.take("Reach", 2)
        scene.key(reach, upper, "Lcl Scaling", X=[(0, 1), (1, 2), (2, 1)])
        scene.key(reach, hand, "Lcl Rotation", Z=[(0, 0), (1, 45), (2, 0)])
    return scene


if __name__ == "__main__":
    folder = Path(__file__).resolve().parents[2] / "data" / "fbx"
    (folder / "arm_7500_binary.fbx").write_bytes(arm(7500).binary())
    (folder / "arm_7400_ascii.fbx").write_bytes(arm(7400, inherit=2).text())
    (folder / "arm_6100_binary.fbx").write_bytes(arm(6100).binary())
