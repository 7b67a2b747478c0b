"""Scenes of any size, in each format: levels of props, stacks of deformers, and a Spine wardrobe."""
import json
import math
import sys
from dataclasses import dataclass
from pathlib import Path

from make_rig import Buffer

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "formats" / "fbx"))
from fbx_writer import Fbx  # noqa: E402

SQUARE = [(-0.5, 0, 0), (0.5, 0, 0), (0.5, 1, 0), (-0.5, 1, 0)]
LID_DEG = 40
SECONDS = (0, 0.4, 0.8)


@dataclass(frozen=True)
class Level:
    """Chests in rows, each with a lid. A sound one squashes about its base, and ends as it began.

    A faulty one has its lid ajar, which the squash skews; scales about its middle, and so floats; and ends too large.
    """
    props: int
    faulty: bool = False
    skinned: bool = False
    under_root: bool = False
    one_clip: bool = False  # for all the props; else each has its own

    def place(self, prop):
        return [4.0 * (prop % 50), self.pivot, 4.0 * (prop // 50)]

    @property
    def pivot(self):
        return 0.5 if self.faulty else 0.0

    @property
    def lid_deg(self):
        return LID_DEG if self.faulty else 0

    @property
    def outline(self):
        return [(x, y - self.pivot, z) for x, y, z in SQUARE]

    @property
    def scales(self):
        return [(1, 1, 1), (1.2, 0.7, 1.2), (1.1, 1.1, 1.1) if self.faulty else (1, 1, 1)]

    @property
    def clips(self):
        """Each one's name, and the props that it scales."""
        if self.one_clip:
            return [("Quake", range(self.props))]
        return [(f"Chest{prop}Action", [prop]) for prop in range(self.props)]

    def glb(self):
        buffer = Buffer()
        corners = [v for x, y, _ in self.outline for z in (-0.4, 0.4) for v in (x, y, z)]
        sides = [(2 * i, 2 * i + 1, (2 * i + 3) % 8, (2 * i + 2) % 8) for i in range(4)] + [(0, 2, 4, 6), (7, 5, 3, 1)]
        attributes = {"POSITION": buffer.add("f", "VEC3", 3, corners)}
        indices = buffer.add("I", "SCALAR", 1, [v for a, b, c, d in sides for v in (a, b, c, a, c, d)])
        weighted = {**attributes, "JOINTS_0": buffer.add("H", "VEC4", 4, [0] * 32),
                    "WEIGHTS_0": buffer.add("f", "VEC4", 4, [1, 0, 0, 0] * 8)}
        half = math.radians(self.lid_deg) / 2
        nodes, skins = [], []
        for prop in range(self.props):
            nodes += [{"name": f"Chest{prop}", "translation": self.place(prop), "children": [2 * prop + 1],
                       **({} if self.skinned else {"mesh": 0})},
                      {"name": f"Lid{prop}", "translation": [0, 1, 0], "mesh": 0,
                       "rotation": [0, 0, math.sin(half), math.cos(half)]}]
        tops = list(range(0, len(nodes), 2))
        for prop in range(self.props if self.skinned else 0):
            tops.append(len(nodes))
            nodes.append({"name": f"Chest{prop}Mesh", "mesh": 1, "skin": prop})
            skins.append({"joints": [2 * prop]})
        if self.under_root:
            nodes.append({"name": "Level", "children": tops})
            tops = [len(nodes) - 1]
        sampler = {"input": buffer.add("f", "SCALAR", 1, SECONDS),
                   "output": buffer.add("f", "VEC3", 3, [v for scale in self.scales for v in scale])}
        return buffer.glb({
            "scenes": [{"nodes": tops}], "nodes": nodes, **({"skins": skins} if skins else {}),
            "meshes": [{"primitives": [{"attributes": each, "indices": indices}]} for each in (attributes, weighted)],
            "animations": [{"name": name, "samplers": [sampler], "channels": [
                {"sampler": 0, "target": {"node": 2 * prop, "path": "scale"}} for prop in props]}
                for name, props in self.clips]})

    def native(self, deformed=False):
        """With `deformed`, a final pass on each prop does the squash."""
        shape = {"box": [1, 1, 0.8], "offset": [0, 0.5 - self.pivot, 0]}
        above = {"parent": "Level"} if self.under_root else {}
        nodes = [{"name": "Level"}] if self.under_root else []
        for prop in range(self.props):
            nodes += [{"name": f"Chest{prop}", "position": self.place(prop), "shape": shape, **above},
                      {"name": f"Lid{prop}", "parent": f"Chest{prop}", "position": [0, 1, 0], "shape": shape,
                       "rotation": [0, 0, self.lid_deg]}]
        deformers = [{"name": f"Squash{prop}", "type": "squash", "node": f"Chest{prop}"} for prop in range(self.props)]

        def track(prop):
            return {"target": f"Squash{prop}" if deformed else f"Chest{prop}",
                    "property": "amount" if deformed else "scale",
                    "keys": [[30 * at, scale[1] if deformed else scale] for at, scale in zip(SECONDS, self.scales)]}
        return json.dumps({"riglint": 1, "dimensions": 3, "fps": 30, "nodes": nodes, "deformers": deformers * deformed,
                           "clips": [{"name": name, "tracks": [*map(track, props)]} for name, props in self.clips]})

    def fbx(self):
        scene = Fbx()
        root = scene.node("Level") if self.under_root else None
        chests = []
        for prop in range(self.props):
            chests.append(scene.node(f"Chest{prop}", root, Lcl_Translation=tuple(self.place(prop)), InheritType=1))
            scene.polygon(f"Box{prop}", self.outline, chests[-1], InheritType=1)
            scene.polygon(f"Lid{prop}", self.outline, chests[-1], Lcl_Translation=(0, 1, 0),
                          Lcl_Rotation=(0, 0, self.lid_deg), InheritType=1)
        curves = {axis: list(zip(SECONDS, values)) for axis, values in zip("XYZ", zip(*self.scales))}
        for name, props in self.clips:
            take = scene.take(name, SECONDS[-1])
            for prop in props:
                scene.key(take, chests[prop], "Lcl Scaling", **curves)
        return scene.text()


def leaning_signs(count):
    """So many faults of the rest pose, and as many clips, each of which slides one sign."""
    nodes = []
    for sign in range(count):
        nodes += [{"name": f"Post{sign}", "position": [5 * sign, 1], "scale": [1, 1.8]},
                  {"name": f"Sign{sign}", "parent": f"Post{sign}", "rotation": LID_DEG, "shape": {"box": [2, 1]}}]
    clips = [{"name": f"Slide{sign}", "tracks": [
        {"target": f"Post{sign}", "property": "position.y", "keys": [[0, 1], [12, 2]]}]} for sign in range(count)]
    return json.dumps({"riglint": 1, "nodes": nodes, "clips": clips})


def stacked_deformers(count):
    """All on one ball."""
    return json.dumps({
        "riglint": 1, "nodes": [{"name": "Ball", "position": [0, 1], "shape": {"ellipse": 1}}],
        "deformers": [{"name": f"Squash{i}", "type": "squash", "amount": 0.999} for i in range(count)],
        "clips": [{"name": "Wait", "length": 24}]})


def wardrobe(skins, bones=40, corners=60):
    """A Spine skeleton, each of whose skins has its own mesh for every bone."""
    names = [f"bone{bone}" for bone in range(bones)]

    def mesh(skin):
        angles = [math.tau * corner / corners for corner in range(corners)]
        return {"type": "mesh", "hull": corners, "uvs": [0.5] * (2 * corners),
                "vertices": [round((10 + skin % 7) * f(angle), 2) for angle in angles for f in (math.cos, math.sin)],
                "triangles": [v for corner in range(2, corners) for v in (0, corner - 1, corner)]}
    sway = [{"value": 0}, {"time": 0.5, "value": 15}, {"time": 1, "value": 0}]
    breathe = [{"x": 1, "y": 1}, {"time": 0.5, "x": 1.1, "y": 1.1}, {"time": 1, "x": 1, "y": 1}]
    return json.dumps({
        "skeleton": {"spine": "4.2.00"},
        "bones": [{"name": "root"}] + [{"name": name, "y": 15, "parent": names[bone - 1] if bone % 8 else "root"}
                                       for bone, name in enumerate(names)],
        "slots": [{"name": name, "bone": name, "attachment": "art"} for name in names],
        "skins": [{"name": f"outfit{skin}", "attachments": {name: {"art": mesh(skin)} for name in names}}
                  for skin in range(skins)],
        "animations": {"idle": {"bones": {"root": {"scale": breathe}, **{name: {"rotate": sway} for name in names}}}}})


def tile_map(megabytes):
    """JSON that is no rig, as a map editor saves it."""
    row = ",".join(str(tile % 9) for tile in range(1000))
    return '{"tilewidth":16,"width":1000,"layers":[{"data":[' + ",".join([row] * (500 * megabytes)) + "]}]}"
