"""Writes Unity's text assets, for the samples and the tests. An asset's GUID is a hash of its path."""
import hashlib
import math
import struct
import zlib
from typing import Any, Sequence

HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
SETTINGS = {"ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 2022.3.20f1\n"}
CLASSES = {"GameObject": 1, "Transform": 4, "MeshRenderer": 23, "MeshFilter": 33, "Rigidbody2D": 50, "Rigidbody": 54,
           "CircleCollider2D": 58, "BoxCollider2D": 61, "AnimationClip": 74, "AnimatorController": 91, "Animator": 95,
           "Animation": 111, "MonoBehaviour": 114, "SkinnedMeshRenderer": 137, "BlendTree": 206, "SpriteRenderer": 212,
           "AnimatorOverrideController": 221, "RectTransform": 224, "PrefabInstance": 1001,
           "AnimatorStateTransition": 1101, "AnimatorState": 1102, "AnimatorStateMachine": 1107,
           "PolygonCollider2D": 60, "CharacterController": 143}
# By a curve's list: its name in the editor's copy, and its number in a binding.
CURVES = {"Rotation": ("m_LocalRotation", 2), "Euler": ("localEulerAnglesRaw", 4),
          "Position": ("m_LocalPosition", 1), "Scale": ("m_LocalScale", 3)}

Fields = dict[str, Any]
Files = dict[str, str | bytes]


def guid(path: str) -> str:
    return hashlib.md5(path.encode()).hexdigest()


def ref(file_id: int = 0, path: str = "") -> str:
    return f"{{fileID: {file_id}, guid: {guid(path)}, type: 2}}" if path else f"{{fileID: {file_id}}}"


def scalar(value: Any) -> str:
    if isinstance(value, tuple):
        return "{" + ", ".join(f"{axis}: {scalar(number)}" for axis, number in zip("xyzw", value)) + "}"
    if isinstance(value, float):
        # The fewest digits that give the same 32 bits.
        [value] = struct.unpack("f", struct.pack("f", value))
        texts = (f"{value:.{digits}g}" for digits in range(1, 10))
        shortest = next(text for text in texts if struct.pack("f", float(text)) == struct.pack("f", value))
        return "Infinity" if math.isinf(value) else shortest
    return str(value)


def lines_of(fields: Fields) -> list[str]:
    lines = []
    for key, value in fields.items():
        if isinstance(value, dict):
            lines += [f"{key}:", *("  " + line for line in lines_of(value))]
        elif isinstance(value, list) and value:
            lines.append(f"{key}:")
            for item in value:
                first, *rest = lines_of(item) if isinstance(item, dict) else [scalar(item)]
                lines += ["- " + first, *("  " + line for line in rest)]
        else:
            lines.append(f"{key}: {scalar(value)}")
    return lines


def with_meta(path: str, content: str | bytes, **importer: Fields) -> Files:
    meta = lines_of({"fileFormatVersion": 2, "guid": guid(path), **importer})
    return {path: content, f"{path}.meta": "\n".join(meta) + "\n"}


class Asset:
    """Objects, numbered from 1. A node is known by its GameObject's number, and its Transform has the next."""

    def __init__(self) -> None:
        self.objects: list[tuple[str, Fields]] = []

    def add(self, kind: str, file_id: int = 0, mark: str = "", **fields: Any) -> int:
        file_id = file_id or len(self.objects) + 1
        self.objects.append((f"--- !u!{CLASSES[kind]} &{file_id}{mark}", {kind: fields}))
        return file_id

    def node(self, name: str, parent: int = 0, position: Any = (0, 0, 0), scale: Any = (1, 1, 1), turn_deg: float = 0,
             active: int = 1, kind: str = "Transform") -> int:
        node = self.add("GameObject", m_Name=name, m_IsActive=active, m_Component=[])
        half = math.radians(turn_deg) / 2
        self.attach(node, kind, m_LocalRotation=(0, 0, math.sin(half), math.cos(half)), m_LocalPosition=position,
                    m_LocalScale=scale, m_Children=[], m_Father=ref(parent and parent + 1))
        if parent:
            self.fields(parent + 1).get("m_Children", []).append(ref(node + 1))
        return node

    def fields(self, file_id: int) -> Fields:
        [fields] = self.objects[file_id - 1][1].values()
        return dict(fields)

    def attach(self, node: int, kind: str, **fields: Any) -> int:
        component = self.add(kind, m_GameObject=ref(node), **fields)
        self.fields(node).get("m_Component", []).append({"component": ref(component)})
        return component

    def instance(self, path: str, parent: int = 0, changes: Sequence[tuple[int, str, Any]] = (),
                 **removed: list[str]) -> int:
        """Each change is a target, a property, and a value or a reference."""
        modifications = [{"target": ref(target, path), "propertyPath": name,
                          "value": "" if str(value).startswith("{") else value,
                          "objectReference": value if str(value).startswith("{") else ref()}
                         for target, name, value in changes]
        return self.add("PrefabInstance", m_SourcePrefab=ref(100100000, path), m_Modification={
            "m_TransformParent": ref(parent and parent + 1), "m_Modifications": modifications, **removed})

    def stripped_node(self, instance: int, path: str, node: int) -> int:
        ids = [self.add(kind, mark=" stripped", m_CorrespondingSourceObject=ref(node + offset, path),
                        m_PrefabInstance=ref(instance)) for offset, kind in enumerate(("GameObject", "Transform"))]
        return ids[0]

    def text(self) -> str:
        return HEAD + "".join("\n".join([header, *lines_of(body), ""]) for header, body in self.objects)

    def files(self, path: str) -> Files:
        return with_meta(path, self.text())


def key(frame: float, value: Any, slope: Any = None, **fields: Any) -> Fields:
    """At 60 frames a second, and flat unless it has a slope."""
    def on_each_axis(number: float) -> Any:
        return (number,) * len(value) if isinstance(value, tuple) else number

    slope = on_each_axis(0) if slope is None else slope
    return {"serializedVersion": 3, "time": frame / 60, "value": value, "inSlope": slope, "outSlope": slope,
            "tangentMode": 0, "weightedMode": 0, "inWeight": on_each_axis(0.33333334),
            "outWeight": on_each_axis(0.33333334), **fields}


def curve(keys: list[Fields], path: str, **fields: Any) -> Fields:
    return {"curve": {"serializedVersion": 2, "m_Curve": keys, "m_PreInfinity": 2, "m_PostInfinity": 2,
                      "m_RotationOrder": 4}, **fields, "path": path}


def clip(path: str, curves: dict[tuple[str, str], list[Fields]], frames: float = 16, loops: int = 0,
         **fields: Any) -> Files:
    """Curves are by their list and their path, such as ("Scale", "Body")."""
    def axis_of(whole: Fields, axis: int) -> Fields:
        return {name: value[axis] if isinstance(value, tuple) else value for name, value in whole.items()}

    played = {f"m_{name}Curves": [curve(keys, node) for (kind, node), keys in curves.items() if kind == name]
              for name in CURVES}
    bindings = [{"serializedVersion": 2, "path": zlib.crc32(node.encode()), "attribute": CURVES[kind][1],
                 "script": ref(), "typeID": 4, "customType": 0, "isPPtrCurve": 0} for kind, node in curves]
    editor = [{**curve([axis_of(each, axis) for each in keys], node, attribute=f"{CURVES[kind][0]}.{'xyzw'[axis]}"),
               "classID": 4, "script": ref()}
              for (kind, node), keys in curves.items() for axis in range(len(keys[0]["value"]))]
    body: Fields = {
        "m_Name": path.rpartition("/")[2].removesuffix(".anim"), "m_Legacy": 0, **played, "m_FloatCurves": [],
        "m_PPtrCurves": [], "m_SampleRate": 60, "m_WrapMode": 0, "m_ClipBindingConstant": {"genericBindings": bindings},
        "m_AnimationClipSettings": {"m_StopTime": frames / 60, "m_LoopTime": loops}, "m_EditorCurves": editor,
        "m_Events": [], **fields}
    asset = Asset()
    asset.add("AnimationClip", 7400000, **body)
    return asset.files(path)


def controller(path: str, motions: Sequence[str], writes_defaults: int = 1, exits: bool = False) -> Files:
    """A state for each clip's path or reference. The first is the default."""
    asset = Asset()
    ways_out = [ref(asset.add("AnimatorStateTransition", m_Conditions=[], m_HasExitTime=1))] if exits else []
    states = [ref(asset.add("AnimatorState", m_Transitions=ways_out, m_WriteDefaultValues=writes_defaults,
                            m_Motion=motion if motion.startswith("{") else ref(7400000, motion))) for motion in motions]
    machine = asset.add("AnimatorStateMachine", m_ChildStates=[{"m_State": state} for state in states],
                        m_DefaultState=states[0])
    asset.add("AnimatorController", 9100000, m_AnimatorLayers=[{"m_Name": "Base", "m_StateMachine": ref(machine)}])
    return asset.files(path)


def texture(path: str, width: int, height: int, colour: bytes = b"\x4c\x9b\xe8\xff", **settings: Any) -> Files:
    """An opaque PNG, by default as one sprite of 16 pixels a unit, about its centre."""
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    image = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0)) + chunk(
        b"IDAT", zlib.compress((b"\0" + colour * width) * height, 0)) + chunk(b"IEND", b"")
    return with_meta(path, image, TextureImporter={"spriteMode": 1, "alignment": 0, "spritePivot": (0.5, 0.5),
                                                   "spritePixelsToUnits": 16, "textureType": 8, **settings})
