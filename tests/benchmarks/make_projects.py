"""The text of small Godot and Unity projects, for the benchmarks and the end-to-end tests.

The hero is a square sprite on a body of its own size. Its landing squashes it about its middle, so its feet rise by
half of the height that it loses.
"""
import hashlib
import struct
import zlib


def png(size=32, clear_rows=0):
    """A white square, whose lowest rows may be clear."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    rows = b"".join(b"\0" + bytes([255, 255 if y < size - clear_rows else 0]) * size for y in range(size))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", size, size, 8, 4, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


GODOT_PROJECT = {"project.godot": "config_version=5\n", "block.png": png()}


def godot_keys(squash=0.7, end=1, loops=False):
    return f'''length = 0.3
loop_mode = {int(loops)}
tracks/0/type = "value"
tracks/0/path = NodePath("Sprite:scale")
tracks/0/keys = {{
"times": PackedFloat32Array(0, 0.1, 0.3),
"transitions": PackedFloat32Array(1, 1, 1),
"update": 0,
"values": [Vector2(1, 1), Vector2({1 / squash:.4f}, {squash}), Vector2({end}, {end})]
}}
'''


def godot_clip(**keys):
    return '[gd_resource type="Animation" format=3]\n\n[resource]\n' + godot_keys(**keys)


GODOT_SHAPE = '[sub_resource type="RectangleShape2D" id="box"]\nsize = Vector2(32, 32)\n\n'
GODOT_COLLIDER = '[node name="Shape" type="CollisionShape2D" parent="."]\nshape = SubResource("box")\n\n'


def godot_hero(clip=None, body=True, **keys):
    """`clip` is the path of a .tres that holds its landing."""
    link = f'[ext_resource type="Animation" path="res://{clip}" id="land"]\n' if clip else ""
    own = "" if clip else '[sub_resource type="Animation" id="land"]\n' + godot_keys(**keys)
    return f'''[gd_scene format=3]

[ext_resource type="Texture2D" path="res://block.png" id="block"]
{link}
{GODOT_SHAPE if body else ""}{own}
[sub_resource type="AnimationLibrary" id="clips"]
_data = {{
&"land": {"Ext" if clip else "Sub"}Resource("land")
}}

[node name="Hero" type="{"CharacterBody2D" if body else "Node2D"}"]

{GODOT_COLLIDER if body else ""}[node name="Sprite" type="Sprite2D" parent="."]
texture = ExtResource("block")

[node name="AnimationPlayer" type="AnimationPlayer" parent="."]
libraries = {{
&"": SubResource("clips")
}}
'''


def godot_level(scene, numbers, body=False, more=""):
    """An instance called CopyN for each number. With `body`, the level is itself one."""
    copies = "".join(f'[node name="Copy{n}" parent="." instance=ExtResource("copy")]\n'
                     f"position = Vector2({100 * n}, 0)\n\n" for n in numbers)
    root = (GODOT_SHAPE + '[node name="Level" type="CharacterBody2D"]\n\n' + GODOT_COLLIDER if body
            else '[node name="Level" type="Node2D"]\n\n')
    return (f'[gd_scene format=3]\n\n[ext_resource type="PackedScene" path="res://{scene}" id="copy"]\n\n'
            + root + copies + more)


def godot_prop(sprites=1):
    return ('[gd_scene format=3]\n\n[ext_resource type="Texture2D" path="res://block.png" id="block"]\n\n'
            '[node name="Prop" type="Node2D"]\n' + "".join(
                f'\n[node name="Sprite{i}" type="Sprite2D" parent="."]\nposition = Vector2({40 * i}, 0)\n'
                'texture = ExtResource("block")\n' for i in range(sprites)))


def godot_game(scenes, animated):
    """Heroes, a level of ten for each, and props for the rest."""
    files = dict(GODOT_PROJECT)
    for i in range(animated):
        files[f"heroes/hero{i}.tscn"] = godot_hero()
        files[f"levels/level{i}.tscn"] = godot_level(f"heroes/hero{i}.tscn", range(10))
    for i in range(scenes - 2 * animated):
        files[f"props/{i // 100}/prop{i}.tscn"] = godot_prop(20)
    return files


UNITY_HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
SPRITE_IMPORTER = "TextureImporter:\n  spriteMode: 1\n  alignment: 0\n  spritePixelsToUnits: 32\n"


def guid(name):
    return hashlib.md5(name.encode()).hexdigest()


def unity_asset(name, content, importer=""):
    """The file under Assets, and its .meta."""
    return {f"Assets/{name}": content,
            f"Assets/{name}.meta": f"fileFormatVersion: 2\nguid: {guid(name)}\n{importer}"}


UNITY_PROJECT = {"ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 2022.3.0f1\n",
                 **unity_asset("block.png", png(), SPRITE_IMPORTER)}


def unity_object(number, name, father=0, children=(), x=0, y=0):
    """A GameObject with that number, and its Transform with the next."""
    listed = "".join(f"\n  - {{fileID: {child}}}" for child in children) or " []"
    return f"""--- !u!1 &{number}
GameObject:
  m_Name: {name}
  m_IsActive: 1
--- !u!4 &{number + 1}
Transform:
  m_GameObject: {{fileID: {number}}}
  m_LocalRotation: {{x: 0, y: 0, z: 0, w: 1}}
  m_LocalPosition: {{x: {x}, y: {y}, z: 0}}
  m_LocalScale: {{x: 1, y: 1, z: 1}}
  m_Children:{listed}
  m_Father: {{fileID: {father}}}
"""


def unity_sprite(owner):
    return f"""--- !u!212 &{owner + 2}
SpriteRenderer:
  m_GameObject: {{fileID: {owner}}}
  m_Enabled: 1
  m_Sprite: {{fileID: 21300000, guid: {guid("block.png")}, type: 3}}
  m_Color: {{r: 1, g: 1, b: 1, a: 1}}
"""


def unity_hero(controller, gravity=1, y=0, first=100):
    """Its objects alone, numbered from `first`. The sprite and the collider lie at `y`."""
    return unity_object(first, "Hero", children=[first + 11]) + f"""--- !u!50 &{first + 2}
Rigidbody2D:
  m_GameObject: {{fileID: {first}}}
  m_BodyType: 0
  m_GravityScale: {gravity}
--- !u!61 &{first + 3}
BoxCollider2D:
  m_GameObject: {{fileID: {first}}}
  m_Enabled: 1
  m_IsTrigger: 0
  m_Offset: {{x: 0, y: {y}}}
  m_Size: {{x: 1, y: 1}}
--- !u!95 &{first + 4}
Animator:
  m_GameObject: {{fileID: {first}}}
  m_Enabled: 1
  m_Controller: {{fileID: 9100000, guid: {guid(controller)}, type: 2}}
""" + unity_object(first + 10, "Sprite", father=first + 1, y=y) + unity_sprite(first + 10)


def unity_controller(clip):
    return UNITY_HEAD + f"""--- !u!91 &9100000
AnimatorController:
  m_Name: Hero
  m_AnimatorLayers:
  - m_Name: Base Layer
    m_StateMachine: {{fileID: 1}}
--- !u!1107 &1
AnimatorStateMachine:
  m_ChildStates:
  - m_State: {{fileID: 2}}
  m_ChildStateMachines: []
  m_DefaultState: {{fileID: 2}}
--- !u!1102 &2
AnimatorState:
  m_Name: Land
  m_Transitions: []
  m_WriteDefaultValues: 1
  m_Motion: {{fileID: 7400000, guid: {guid(clip)}, type: 2}}
"""


def unity_clip(squash=0.7):
    keys = "".join(f"""      - serializedVersion: 3
        time: {time}
        value: {{x: {1 / y:.4f}, y: {y}, z: 1}}
        inSlope: {{x: 0, y: 0, z: 0}}
        outSlope: {{x: 0, y: 0, z: 0}}
""" for time, y in ((0, 1), (0.1, squash), (0.3, 1)))
    return UNITY_HEAD + f"""--- !u!74 &7400000
AnimationClip:
  m_Name: Land
  m_RotationCurves: []
  m_EulerCurves: []
  m_PositionCurves: []
  m_ScaleCurves:
  - curve:
      serializedVersion: 2
      m_Curve:
{keys}      m_PreInfinity: 2
      m_PostInfinity: 2
      m_RotationOrder: 4
    path: Sprite
  m_FloatCurves: []
  m_PPtrCurves: []
  m_SampleRate: 60
  m_ClipBindingConstant:
    genericBindings: []
    pptrCurveMapping: []
  m_AnimationClipSettings:
    m_StartTime: 0
    m_StopTime: 0.3
    m_LoopTime: 0
  m_EditorCurves: []
"""


def unity_character(name, **hero):
    """A prefab, with a controller and a clip of its own."""
    return {**unity_asset(f"{name}.prefab", UNITY_HEAD + unity_hero(f"{name}.controller", **hero)),
            **unity_asset(f"{name}.controller", unity_controller(f"{name}.anim")),
            **unity_asset(f"{name}.anim", unity_clip())}


def unity_instances(prefab, numbers):
    return "".join(f"""--- !u!1001 &{10 ** 12 + 1000 * n}
PrefabInstance:
  m_Modification:
    m_TransformParent: {{fileID: 0}}
    m_Modifications:
    - target: {{fileID: 101, guid: {guid(prefab)}, type: 3}}
      propertyPath: m_LocalPosition.x
      value: {3 * n}
      objectReference: {{fileID: 0}}
  m_SourcePrefab: {{fileID: 100100000, guid: {guid(prefab)}, type: 3}}
""" for n in numbers)


def unity_props(count, first=1000):
    return "".join(unity_object(first + 10 * i, f"Prop{i}", x=2 * i) + unity_sprite(first + 10 * i)
                   for i in range(count))


def unity_game(size, animated):
    """`size` files. Of the assets that are not animated, a tenth are prefabs. Each scene holds ten characters."""
    files = dict(UNITY_PROJECT)
    for i in range(animated):
        files.update(unity_character(f"Heroes/hero{i}"))
    for i in range(animated // 20):
        files.update(unity_asset(f"Scenes/level{i}.unity",
                                 UNITY_HEAD + unity_instances(f"Heroes/hero{i}.prefab", range(10)) + unity_props(200)))
    prop, image = UNITY_HEAD + unity_props(10), png(2)
    for i in range((size - len(files)) // 2):
        kind = "prefab" if i % 10 == 0 else ("cs", "png", "wav")[i % 3]
        files.update(unity_asset(f"Other/{i // 100}/asset{i}.{kind}", prop if kind == "prefab" else image,
                                 SPRITE_IMPORTER if kind == "png" else ""))
    return files
