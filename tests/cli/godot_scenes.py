"""Writes small Godot scenes, in the syntax of Godot 4 or 3, and the images that they show."""
import struct
import zlib

GODOT3_CLASSES = {"Sprite2D": "Sprite", "AnimatedSprite2D": "AnimatedSprite", "CharacterBody2D": "KinematicBody2D"}


def png(width, height, colour_at=lambda x, y: (90, 170, 250, 255)):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + bytes(c for x in range(width) for c in colour_at(x, y)) for y in range(height))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


class Scene:
    """A tuple is a vector, and a string is written as it is."""

    def __init__(self, version=4):
        self.version = version
        self.links, self.resources, self.nodes = [], [], []

    def call(self, name, items):
        space = " " * (self.version == 3)
        return f"{name}({space}{', '.join(i if isinstance(i, str) else f'{i:g}' for i in items)}{space})"

    def array(self, numbers):
        return self.call("PoolRealArray" if self.version == 3 else "PackedFloat32Array", numbers)

    def value(self, value):
        if isinstance(value, tuple):
            return self.call(f"Vector{len(value)}", value)
        return str(value).lower() if isinstance(value, bool) else str(value)

    def section(self, header, properties):
        return f"[{header}]\n" + "".join(f"{key} = {self.value(value)}\n" for key, value in properties.items())

    def new_id(self, kind, count):
        return str(count + 1) if self.version == 3 else f'"{kind}_{count + 1}"'

    def link(self, kind, path, uid=None):
        name = self.new_id("link", len(self.links))
        kind = kind.replace("Texture2D", "Texture") if self.version == 3 else kind
        uid = f' uid="{uid}"' if uid else ""
        self.links.append(f'[ext_resource type="{kind}"{uid} path="res://{path}" id={name}]\n')
        return self.call("ExtResource", [name])

    def resource(self, kind, **properties):
        name = self.new_id(kind, len(self.resources))
        self.resources.append(self.section(f'sub_resource type="{kind}" id={name}', properties))
        return self.call("SubResource", [name])

    def node(self, path, kind=None, instance=None, **properties):
        """The first is the root, and the others' paths start below it. With no kind or instance, an override."""
        parent, _, name = path.rpartition("/")
        kind = GODOT3_CLASSES.get(kind, kind) if self.version == 3 else kind
        header = [f'node name="{name}"', kind and f'type="{kind}"', self.nodes and f'parent="{parent or "."}"',
                  instance and f'instance={self.link("PackedScene", instance)}']
        self.nodes.append(self.section(" ".join(filter(None, header)), properties))
        return self

    def sprite(self, path, image="block.png", **properties):
        return self.node(path, "Sprite2D", texture=self.link("Texture2D", image), **properties)

    def body(self, name="Hero"):
        """A root that stands 16 pixels below its origin."""
        size = {"extents": (12, 16)} if self.version == 3 else {"size": (24, 32)}
        shape = self.resource("RectangleShape2D", **size)
        return self.node(name, "CharacterBody2D").node("Shape", "CollisionShape2D", shape=shape)

    def track(self, path, keys, interp=1, ease=1, update=0, wrap=True):
        """`keys` maps times to values."""
        values = ", ".join(map(self.value, keys.values()))
        text = (f'{{\n"times": {self.array(keys)},\n"transitions": {self.array([ease] * len(keys))},\n'
                f'"update": {update},\n"values": {f"[ {values} ]" if self.version == 3 else f"[{values}]"}\n}}')
        return {"type": '"value"', "path": f'NodePath("{path}")', "interp": interp, "loop_wrap": wrap, "keys": text}

    def bezier(self, path, keys, reach=0.05):
        points = [number for value in keys.values() for number in (value, -reach, 0, reach, 0)]
        modes = "" if self.version == 3 else f'"handle_modes": {self.call("PackedInt32Array", [0] * len(keys))},\n'
        return {"type": '"bezier"', "path": f'NodePath("{path}")',
                "keys": f'{{\n{modes}"points": {self.array(points)},\n"times": {self.array(keys)}\n}}'}

    def packed(self, kind, path, keys, interp=1):
        flat = [number for time, value in keys.items() for number in (time, 1, *value)]
        return {"type": f'"{kind}_3d"', "path": f'NodePath("{path}")', "interp": interp, "keys": self.array(flat)}

    def clip(self, *tracks, length=1.0, loop=0):
        """An Animation's properties."""
        loops = {"loop": True} if self.version == 3 else {"loop_mode": loop}
        numbered = {f"tracks/{i}/{key}": value for i, track in enumerate(tracks) for key, value in track.items()}
        return {"length": length, **(loops if loop else {}), **numbered}

    def player(self, clips, path="AnimationPlayer", **properties):
        """`clips` maps names to what `clip` gives, or to links."""
        ids = {name: clip if isinstance(clip, str) else self.resource("Animation", **clip)
               for name, clip in clips.items()}
        if self.version == 3:
            return self.node(path, "AnimationPlayer", **properties, **{f"anims/{name}": ids[name] for name in ids})
        data = "{\n" + ",\n".join(f'&"{name}": {ids[name]}' for name in ids) + "\n}"
        library = self.resource("AnimationLibrary", _data=data)
        return self.node(path, "AnimationPlayer", **properties, libraries=f'{{\n&"": {library}\n}}')

    def text(self):
        blocks = [f"[gd_scene format={self.version - 1}]\n", "".join(self.links), *self.resources, *self.nodes]
        return "\n".join(filter(None, blocks))

    def resource_text(self, kind, properties):
        return f'[gd_resource type="{kind}" format={self.version - 1}]\n\n' + self.section("resource", properties)


SQUASH = {0: (1, 1), 0.1: (1.3, 0.7), 0.3: (1, 1)}


def landing(version=4, **manner):
    """A centred sprite of 32 pixels, whose feet rise by 16 * 0.3."""
    scene = Scene(version).body().sprite("Sprite")
    return scene.player({"land": scene.clip(scene.track("Sprite:scale", SQUASH, **manner), length=0.3)})


def faulty_scenes(version):
    """By name: each fault that `fix` repairs in 2D, in forms of track that the samples lack."""
    def on_feet():
        return Scene(version).body().sprite("Sprite", position=(0, 16), offset=(0, -16))

    scenes = {"pivot": landing(version)}

    # A clip that pops the sprite in was drawn about its centre, so the origin must stay.
    for name, manner in {"pivot_eased": {"ease": -2}, "pivot_cubic": {"interp": 2}, "pivot_bezier": None}.items():
        scene = scenes[name] = Scene(version).body().sprite("Sprite")
        tracks = [scene.track("Sprite:scale", SQUASH, **manner)] if manner else [
            scene.bezier(f"Sprite:scale:{axis}", {time: scale[i] for time, scale in SQUASH.items()})
            for i, axis in enumerate("xy")]
        scene.player({"land": scene.clip(*tracks, length=0.3),
                      "spawn": scene.clip(scene.track("Sprite:scale", {0: (0, 0), 0.2: (1, 1)}), length=0.2)})

    scene = scenes["pivot_with_child"] = Scene(version).body().sprite("Sprite")
    scene.node("Sprite/Muzzle", "Node2D", position=(10, -4))
    scene.player({"RESET": scene.clip(scene.track("Sprite:position", {0: (0, 0)}), length=0.001),
                  "land": scene.clip(scene.track("Sprite:scale", SQUASH), length=0.3),
                  "aim": scene.clip(scene.track("Sprite/Muzzle:position:y", {0: -4.0, 1: -12.0}))})

    scene = scenes["drift"] = on_feet()
    scene.player({"idle": scene.clip(scene.track("Sprite:scale", {0: (1, 1), 0.5: (0.95, 1.05), 1: (1.1, 1.1)},
                                                 ease=-2), loop=1)})

    scene = scenes["twice"] = Scene(version).body().node("Feet", "Node2D", position=(0, 16))
    scene.sprite("Feet/Sprite", offset=(0, -16))
    scene.player({"land": scene.clip(scene.track("Feet/Sprite:scale", SQUASH), scene.track("Feet:scale", SQUASH),
                                     length=0.3)})

    scene = scenes["left_over"] = on_feet()
    scene.player({"duck": scene.clip(scene.track("Sprite:scale", {0: (1, 1), 0.1: (1.25, 0.8)}), length=0.2),
                  "idle": scene.clip(scene.track("Sprite:flip_h", {0: False}, update=1), loop=1)})
    return scenes


def layered_scenes():
    """By name: a tree that lays a squash over an idle, with no RESET, and the height that Godot gives the sprite."""
    def layered(kind, amount, only=None):
        scene = Scene().node("Hero", "Node2D").sprite("Sprite")
        scene.player({"idle": scene.clip(scene.track("Sprite:rotation", {0: 0.0}), loop=1),
                      "squash": scene.clip(scene.track("Sprite:scale", {0: (1.25, 0.8)}), loop=1)})
        nodes = {f"nodes/{name}/node": scene.resource("AnimationNodeAnimation", animation=f'&"{name}"')
                 for name in ("idle", "squash")}
        filters = {"filter_enabled": True, "filters": f'["{only}"]'} if only else {}
        nodes["nodes/mix/node"] = scene.resource(f"AnimationNode{kind}2", **filters)
        root = scene.resource("AnimationNodeBlendTree", **nodes,
                              node_connections='[&"mix", 0, &"idle", &"mix", 1, &"squash", &"output", 0, &"mix"]')
        return scene.node("AnimationTree", "AnimationTree", anim_player='NodePath("../AnimationPlayer")',
                          tree_root=root, **{f"parameters/mix/{kind.lower()}_amount": amount})

    return {"added": (layered("Add", 1.0), 0.8), "added_off": (layered("Add", 0.0), 0),
            "filtered": (layered("Blend", 1.0, "Sprite:scale"), 0.8),
            "filtered_out": (layered("Blend", 1.0, "Sprite:rotation"), 0)}


def tree_with_3d_scale(size, has_reset):
    """It plays an idle that has no scale track."""
    scene = Scene().node("Hero", "Node3D")
    scene.node("Box", "MeshInstance3D", mesh=scene.resource("BoxMesh"), scale=(size,) * 3)
    scaled = scene.clip(scene.packed("scale", "Box", {0: (size,) * 3}))
    scene.player({"idle": scene.clip(scene.packed("rotation", "Box", {0: (0, 0, 0, 1)}), loop=1), "land": scaled,
                  **({"RESET": scaled} if has_reset else {})})
    return scene.node("AnimationTree", "AnimationTree", anim_player='NodePath("../AnimationPlayer")',
                      tree_root=scene.resource("AnimationNodeAnimation", animation='&"idle"'))


def every_manner(version):
    """A node for each way to go between keys, in a clip for each way to loop."""
    scene = Scene(version).node("Root", "Node2D")
    tracks = []
    keys = {0.1: (0, 0), 0.35: (40, 10), 0.5: (10, 50), 0.85: (-30, 20)}
    manners = [{"interp": 0}, {}, {"ease": 0.4}, {"ease": 3}, {"ease": -2}, {"ease": 0}, {"interp": 2},
               {"interp": 2, "wrap": False}, {"interp": 2, "ease": 2}, {"wrap": False}, {"update": 1}]
    for i, manner in enumerate(manners):
        scene.node(f"N{i}", "Node2D", position=(5, 5))
        tracks.append(scene.track(f"N{i}:position", keys, **manner))
    scene.node("Turn", "Node2D").node("Turn/Curve", "Node2D", position=(20, 0))
    tracks += [scene.track("Turn:rotation", {0: 0.0, 0.5: 5.0, 0.8: 1.0}, interp=4 if version == 4 else 1),
               scene.bezier("Turn/Curve:scale:x", {0: 1, 0.4: 2, 0.9: 0.5}, reach=0.15)]
    return scene.player({"once": scene.clip(*tracks), "loop": scene.clip(*tracks, loop=1)})
