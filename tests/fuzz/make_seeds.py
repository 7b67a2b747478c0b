"""Writes each fuzzer's seeds, dictionary and longest input: make_seeds.py FOLDER. Every seed is this project's own."""
import base64
import hashlib
import json
import math
import re
import struct
import sys
from pathlib import Path
from typing import Iterator, Mapping

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests" / "formats" / "fbx"), str(ROOT / "sample_rigs" / "glb")]
sys.path += [str(ROOT / "tests" / "cli"), str(ROOT / "sample_rigs" / "unity")]
import fbx_writer  # noqa: E402
import gltf_scenes  # noqa: E402
import godot_scenes  # noqa: E402
import make_glb  # noqa: E402
import make_unity  # noqa: E402
import maya_rig  # noqa: E402
from godot_scenes import Scene  # noqa: E402
from unity_writer import HEAD, Asset, clip, controller, curve, key, ref, texture, with_meta  # noqa: E402

# The code whose string literals are each fuzzer's dictionary.
SOURCES = {"gltf": "formats/gltf/*", "fbx-binary": "formats/fbx/*", "fbx-ascii": "formats/fbx/*",
           "godot": "formats/godot/*",
           "spine": "formats/spine/*", "native": "formats/native/*", "config": "project/config/*",
           "baseline": "project/known/baseline.*", "report": "report/read_json.*", "json": "support/json.*",
           "unity": "formats/unity/*"}


def files(*patterns: str) -> Iterator[bytes]:
    for pattern in patterns:
        yield from (path.read_bytes() for path in sorted(ROOT.glob(pattern)))


def with_buffer(document: dict, binary: bytes) -> bytes:  # type: ignore[type-arg]
    uri = "data:application/octet-stream;base64," + base64.b64encode(binary).decode()
    return json.dumps({**document, "buffers": [{"byteLength": len(binary), "uri": uri}]}).encode()


def project(scene: str, others: Mapping[str, str | bytes]) -> bytes:
    """A scene, and then each other file under a line that names it."""
    return scene.encode() + b"".join(
        f"#FILE {name}\n".encode() + (content if isinstance(content, bytes) else content.encode())
        for name, content in others.items())


def godot_models() -> Iterator[bytes]:
    """In 3D: a skinned model with its import, and a skeleton of the scene's own."""
    model = gltf_scenes.Scene().node("Hips").node("Arm", "Hips", turn=45)
    model.node("Skin", box=((0, 0, 0), (1, 1, 1)), joint="Hips").document["skins"][0]["joints"] = [0, 1]
    squash = {0: (1, 1, 1), 0.1: (1.2, 0.7, 1.2), 0.2: (1, 1, 1)}
    scene = Scene().node("Hero", "CharacterBody3D")
    scene.node("Shape", "CollisionShape3D", shape=scene.resource("CapsuleShape3D", height=1.0))
    scene.node("Box", "MeshInstance3D", mesh=scene.resource("CylinderMesh", height=1.0), rotation_order=2)
    scene.node("Box/Sign", "Sprite3D", texture=scene.link("Texture2D", "block.png"),
               transform="Transform3D(0.8, -0.6, 0, 0.6, 0.8, 0, 0, 0, 1, 0, 1, 0)")
    scene.node("Model", instance="model.gltf").node("Model/Skeleton3D", **{"bones/1/position": (0, 1, 0)})
    scene.player({"land": scene.clip(scene.track("Box:scale", squash), length=0.2),
                  "bend": scene.clip(scene.packed("scale", "Model/Skeleton3D:Hips", squash, interp=2), length=0.2)})
    yield project(scene.text(), {"model.gltf": model.text(), "model.gltf.import": "[params]\nnodes/root_scale=2.0\n"})

    scene = Scene().node("Hero", "Node3D").node("Bones", "Skeleton3D", **{
        "bones/0/name": '"Hip"', "bones/1/name": '"Toe"', "bones/1/parent": 0, "bones/1/position": (0, 1, 0)})
    scene.node("Bones/Held", "BoneAttachment3D", bone_name='"Toe"')
    scene.node("Bones/Held/Ball", "MeshInstance3D", mesh=scene.resource("SphereMesh", radius=0.5))
    matrices = {0: "Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)",
                0.2: "Transform3D(0, -2, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0)"}
    turns = scene.packed("rotation", "Bones:Toe", {0: (0, 0, 0, 1), 0.2: (0, 0, 0.6, 0.8)})
    scene.player({"turn": scene.clip(turns, scene.packed("scale", "Bones:Hip", squash), length=0.2, loop=2),
                  "spin": scene.clip(scene.track("Bones:transform", matrices),
                                     scene.track("Bones:rotation:y", {0: 0.0, 0.2: 4.0}, interp=3), length=0.2)})
    yield scene.text().encode()


def godot_projects() -> Iterator[bytes]:
    """The samples, each fault in both versions, and scenes with what those lack."""
    for sample in files("sample_rigs/godot/*.tscn", "tests/fuzz/seeds/godot.txt"):
        yield re.sub(rb"\w+\.png", b"block.png", sample)
    scenes = [godot_scenes.tree_with_3d_scale(2, False), godot_scenes.layered_scenes()["filtered"][0]]
    for version in 3, 4:
        scenes += [godot_scenes.every_manner(version), *godot_scenes.faulty_scenes(version).values()]
    yield from (scene.text().encode() for scene in scenes)
    yield from godot_models()

    # A repair to a clip in a file of its own, which an heir of the scene also plays.
    scene = Scene().body().sprite("Sprite")
    land = scene.resource_text("Animation", scene.clip(scene.track("Sprite:scale", godot_scenes.SQUASH), length=0.3))
    scene.player({"land": scene.link("Animation", "moved.tres", "uid://land")})
    heir = Scene().node("Heir", instance="input.tscn").node("Sprite", scale=(2, 2))
    yield project(scene.text(), {"land.tres": land.replace("]", ' uid="uid://land"]', 1), "heir.tscn": heir.text(),
                                 "project.godot": "config_version=5\n[physics]\n2d/default_gravity=90\n"})


def morphing_gltf() -> bytes:
    """What the samples lack: morphs, sparse data, strips, splines, matrices and instances."""
    binary = struct.pack("<12f2f18f4H", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1, 0, 0.25, *[1, 2, 1] * 6, 0, 1, 2, 3)

    def floats(kind: str, offset: int, count: int) -> dict[str, object]:
        return {"bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": kind, "count": count}

    indices = {"bufferView": 0, "byteOffset": 128, "componentType": 5123}
    sparse = {"count": 2, "indices": indices, "values": {"bufferView": 0, "byteOffset": 12}}
    channels = [(0, "scale"), (1, "weights"), (0, "rotation")]
    return with_buffer({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "extensionsUsed": ["VRM"],
        "nodes": [{"name": "a", "children": [1, 2], "translation": [0, 1, 0], "scale": [1, 1, 1]},
                  {"name": "PIN_b", "mesh": 0, "weights": [0.5, 0], "rotation": [0, 0, 0.6, 0.8]},
                  {"mesh": 0, "matrix": [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1]}],
        "meshes": [{"weights": [0, 1], "primitives": [
            {"attributes": {"POSITION": 0}, "mode": 5, "targets": [{"POSITION": 0}, {"POSITION": 4}]},
            {"attributes": {"POSITION": 0}, "mode": 6, "indices": 3}]}],
        "bufferViews": [{"buffer": 0, "byteOffset": 0, "byteLength": len(binary)}],
        "accessors": [floats("VEC3", 0, 4), floats("SCALAR", 48, 2), floats("VEC3", 56, 6),
                      {**indices, "type": "SCALAR", "count": 4},
                      {"componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse},
                      floats("SCALAR", 56, 4), floats("VEC4", 0, 2)],
        "animations": [{"samplers": [{"input": 1, "output": 2, "interpolation": "CUBICSPLINE"},
                                     {"input": 1, "output": 5, "interpolation": "STEP"}, {"input": 1, "output": 6}],
                        "channels": [{"sampler": i, "target": {"node": node, "path": path}}
                                     for i, (node, path) in enumerate(channels)]}]}, binary)


def layered_fbx() -> fbx_writer.Fbx:
    """What the arm lacks: pivots, layers, cubic keys, repeats, dual quaternions and keyed blend shapes."""
    scene = fbx_writer.Fbx(UpAxis=2, UpAxisSign=1, FrontAxis=1, UnitScaleFactor=2.5, TimeMode=14, CustomFrameRate=12.0)
    top = scene.node("Top", PreRotation=(0, 0, 30), PostRotation=(0, 9, 0), ScalingPivot=(1, 0, 0),
                     RotationOffset=(0, 1, 0), RotationOrder=2, RotationActive=1, Lcl_Scaling=(2, 1, 1))
    bone = scene.node("CONTACT_toe", top, InheritType=0)
    face = scene.polygon("Face", [(0, 0, 0), (2, 0, 0), (2, 2, 0), (1, 1, 0), (0, 2, 0)], top,
                         InheritType=2, GeometricTranslation=(0, 1, 0))
    skin = scene.skin(face)
    skin.children += [fbx_writer.Record("SkinningType", ["Blend"]), scene.array("Indexes", "i", [0, 1]),
                      scene.array("BlendWeights", "d", [1, 0.5])]
    scene.cluster(skin, top, {0: 0.5, 1: 1})
    scene.cluster(skin, bone, {0: 0.5, 2: 1})
    smile = scene.channel(face, "Smile", {50: {1: (1, 0, 0)}, 100: {2: (0, 1, 0)}})
    base = scene.take("Take")
    stack = scene.objects[-2]
    scene.key(base, top, "Lcl Scaling", X=[(0, 1), (0.25, 2), (0.5, 1.5)])
    scene.key(base, smile, "DeformPercent", DeformPercent=[(0, 0), (0.5, 100)])
    for mode in (0, 2):
        layer = scene.add("AnimationLayer", "Over", "", stack, BlendMode=mode, Weight=50.0, Mute=0)
        scene.key(layer, bone, "Lcl Rotation" if mode else "Lcl Scaling", Z=[(0, 1), (0.25, 9), (0.5, 2)])
    curves = [record for record in scene.objects if record.name == "AnimationCurve"]
    for record, flags, repeat in zip(curves, (0x108, 0x208, 0x3000408, 0x6008), "RMAK"):
        record.children[2] = scene.array("KeyAttrFlags", "i", [flags])
        record.children.append(fbx_writer.Record("Post-Extrapolation", [], [
            fbx_writer.Record("Type", [repeat]), fbx_writer.Record("Repetition", [-1])]))
    return scene


def repairable_fbx() -> fbx_writer.Fbx:
    """Small enough for the fuzzer to repair, with all that the editor writes to: definitions, a bind pose, a footer."""
    rig = maya_rig.Character(inherit=1).set("Chest", InheritType=2)
    for name in ("Head", "ThighL", "ShinL", "ThighR", "ShinR"):
        del rig.nodes[name], rig.boxes[name]
    rig.nodes["Tassel"] = ("Sword", {})
    rig.takes = {"Land": {("Arm", "Lcl Scaling"): {0: (1, 1, 1), 2: (1.3, 0.9, 0.9), 4: (1, 1, 1)}},
                 "Wave": {("Arm", "Lcl Scaling"): {0: (1, 1, 1), 2: (1, 1, 1)}}}
    scene: fbx_writer.Fbx = rig.fbx()
    return scene


def unity_sprites() -> bytes:
    """What the samples lack: sheets, switches, angles, a polygon, blend trees, an override and a legacy clip."""
    sheet, land, old = "Assets/sheet.png", "Assets/Land.anim", "Assets/Old.anim"
    prefab = Asset()
    root = prefab.node("Hero")
    prefab.attach(root, "Rigidbody2D", m_GravityScale=1)
    prefab.attach(root, "PolygonCollider2D", m_Points={"m_Paths": ["[{x: 0, y: -1}, {x: 1, y: 0}]"]})
    prefab.attach(root, "Animator", m_Controller=ref(1, "Assets/a.overrideController"))
    body = prefab.node("Body", root)
    prefab.attach(body, "SpriteRenderer", m_Sprite=ref(5, sheet), m_DrawMode=1, m_Size=(1, 2), m_FlipY=0)
    prefab.attach(body, "Animation", m_Animation=ref(7400000, old), m_WrapMode=2)
    trees, override = Asset(), Asset()
    trees.add("BlendTree", m_Childs=[{"m_Motion": ref(7400000, old)}, {"m_Motion": ref(1)}])
    override.add("AnimatorOverrideController", m_Controller=ref(9100000, "Assets/a.controller"),
                 m_Clips=[{"m_OriginalClip": ref(7400000, old), "m_OverrideClip": ref(7400000, land)}])
    switches = [curve([key(0, 1), key(4, 0, math.inf)], "Body", attribute=name, classID=kind)
                for kind, name in ((1, "m_IsActive"), (212, "m_FlipX"), (212, "m_Size.x"))]
    swaps = [{"time": 0, "value": ref(5, sheet)}, {"time": 0.1, "value": ref(21300002, sheet)}]
    sprites = [{"name": name, "rect": {"x": x, "y": 0, "width": 2, "height": 2}, "internalID": number}
               for name, x, number in (("a", 0, 5), ("b", 2, 0))]
    turns = [key(0, (0, 0, 0)), key(6, (0, 0, 90), (0, math.inf, 9), weightedMode=3)]
    return project(prefab.text(), {
        **trees.files("Assets/trees.asset"), **override.files("Assets/a.overrideController"),
        **controller("Assets/a.controller", [ref(1, "Assets/trees.asset")], exits=True),
        **clip(land, {("Euler", "Body"): turns}, 6, m_FloatCurves=switches, m_EditorCurves=[],
               m_PPtrCurves=[{"curve": swaps, "attribute": "m_Sprite", "path": "Body", "classID": 212}]),
        **clip(old, {("Rotation", ""): [key(0, (0, 0, 0.6, 0.8))]}, m_Legacy=1, m_EditorCurves=[]),
        **texture(sheet, 4, 2, spriteMode=2, spriteSheet={"sprites": sprites}, fileIDToRecycleName={"21300002": "b"}),
        "ProjectSettings/Physics2DSettings.asset": HEAD + "--- !u!19 &1\nSettings:\n  m_Gravity: {x: 0, y: -5}\n"})


def unity_model() -> bytes:
    """A skinned model that plays a range of its take, beside one of Unity's own meshes."""
    model = "Assets/arm.fbx"
    prefab = Asset()
    root = prefab.node("Hero")
    prefab.attach(root, "CharacterController", m_Height=2, m_Radius=0.5)
    prefab.attach(root, "MeshFilter", m_Mesh="{fileID: 10208, guid: 0000000000000000e000000000000000}")
    prefab.attach(root, "MeshRenderer")
    prefab.instance(model, root, [(9500000, "m_Controller", ref(9100000, "Assets/a.controller"))])
    takes = [{"name": "Back", "takeName": "Reach", "firstFrame": 30, "lastFrame": 40}]
    return project(prefab.text(), {
        **controller("Assets/a.controller", [ref(7400002, model)]),
        **with_meta(model, fbx_writer.arm().text(), ModelImporter={
            "fileIDToRecycleName": {"9500000": "//RootNode", "7400002": "Back"}, "meshes": {"globalScale": 100},
            "animations": {"clipAnimations": takes}})})


def unity_projects() -> Iterator[bytes]:
    """Each faulty sample, which reaches the editor, and the first as an instance too."""
    samples = make_unity.project()
    for index, path in enumerate(path for path in samples if path.endswith(".prefab") and "_fixed" not in path):
        folders = (path.removesuffix("Hero.prefab"), "Assets/Sprites/")
        others = {name: content for name, content in samples.items() if name.startswith(folders)}
        if index == 0:
            top = Asset()
            instance = top.instance(path, changes=[(2, "m_LocalScale.x", -1)], m_RemovedComponents=[ref(4, path)])
            make_unity.add_sprite(top, "Hat", top.stripped_node(instance, path, 1))
            yield project(top.text(), others)
        yield project(str(others.pop(path)), others)
    yield unity_sprites()
    yield unity_model()


def seeds() -> dict[str, list[bytes]]:
    scenes = [fbx_writer.arm(6100), fbx_writer.arm(7400), fbx_writer.arm(7500, 2, "Blender"), layered_fbx(),
              repairable_fbx()]
    [spine] = files("tests/fuzz/seeds/spine.json")
    # Before 4.0 a curve is a number, and then a list.
    spine_3_8 = re.sub(rb'"curve": \[[^]]*\]', b'"curve": 0.25', spine.replace(b"4.2.43", b"3.8.99"))
    return {
        "gltf": [*files("sample_rigs/glb/*.glb", "tests/data/gltf/*.glb"), with_buffer(*make_glb.hero_gltf()),
                 morphing_gltf()],
        "fbx-binary": [*files("tests/data/fbx/*_binary.fbx"), *(scene.binary() for scene in scenes),
                       scenes[1].binary(big_endian=True)],
        "fbx-ascii": [*files("tests/data/fbx/*_ascii.fbx"), *(scene.text() for scene in scenes),
                      scenes[0].text().replace(b", L", b", U,s,1,2,a,0.3,0.3")],
        "spine": [*files("tests/data/spine/*.json"), spine, spine_3_8,
                  *(spine.replace(b"4.2.43", version) for version in (b"4.1.24", b"4.3.0"))],
        "native": [re.sub(rb'"clip_files": \[[^]]*\],?', b"", rig)  # the fuzzer reads no other file
                   for rig in files("sample_rigs/*.json", "tests/compat/*/rig*.json")],
        "json": [*files("tests/compat/*/baseline.json"),
                 rb'{"a": [true, false, null, -0, 1e-7, 18446744073709551616], "\u00e9": {"": "\ud83d\ude00\n"}}'],
        "unity": list(unity_projects()),
        "config": [*files("tests/compat/*/riglint.toml"), b'squash = ["ball=0.6", "#0"]\nengine = "godot"\n'],
        "godot": list(godot_projects()),
        "baseline": list(files("tests/compat/*/baseline.json")),
        "report": list(files("tests/compat/*/report*.json", "tests/data/reports/run.json")),
    }


def dictionary(pattern: str) -> str:
    code = b"".join(files(f"src/{pattern}pp")).decode()
    words = sorted(set(re.findall(r'"([\w|$.]+(?: [A-Z]\w+)?)"', code, re.ASCII)))
    if not words:
        sys.exit(f"src/{pattern}pp gives no words for a dictionary; has that code moved?")
    return "".join(f'"{word}"\n"\\"{word}\\":1,"\n' for word in words if len(word) < 50)


def main(folder: Path) -> None:
    for name, contents in seeds().items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.dict").write_text(dictionary(SOURCES[name]), encoding="ascii")
        # libFuzzer cuts a longer seed short, without a word.
        longest = max(16384, *(len(content) + 4096 for content in contents))
        (folder / f"{name}.max_len").write_text(str(longest), encoding="ascii")
        for content in contents:
            (folder / name / hashlib.sha1(content).hexdigest()).write_bytes(content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
