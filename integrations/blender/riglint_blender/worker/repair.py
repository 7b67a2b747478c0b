"""Keys an exported GLB afresh, from the viewport's own matrices.

The structure is the one that `riglint fix` makes. Each node keeps its name, index and parent. A node with children
only moves, turns and scales evenly, so nothing below it is skewed, and a crossfade keeps the limbs together. Its
stretch moves to a leaf, NAME_scale, which takes over its weights or its mesh. Where the viewport itself shows skew
that can be seen, the leaf is turned under a second one, NAME_skew, which gives that skew exactly.
"""

from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion

from ..records import Clip, Json
from .exporter import Array, Written
from .glb import Glb
from .graph import Graph
from .hierarchy import Hierarchy, Joint, WorldMatrices, skin_of
from .meshes import read, transformed
from .poses import Poses
from .skew import axis_lengths, inverted, is_hidden
from .stage import Stage, carriers_of, frames_of
from .viewport import drawn_parts

SAME = 1e-4  # between two values of a channel
MOST_DROPPED_SHARE = 0.01  # of the height that dropping a joint's skew may move its vertices: half the promise
PATHS = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3"}
Channels = dict[str, Array]  # by path, a row for each sample


@dataclass
class Take:
    """One clip's samples, which follow the static pose and the earlier clips in every array."""

    clip: Clip
    samples: slice
    rows: set[int]  # the joints that it may move
    key_values: dict[Joint, Array] = field(default_factory=dict)


def _turns(matrices: Array) -> Array:
    """The nearest rotations that keep y, along which a bone points. One scaled away keeps the last that was not."""
    x, y, z = (matrices[:, :3, axis] for axis in range(3))
    y = y / np.maximum(np.linalg.norm(y, axis=1, keepdims=True), 1e-30)
    hand = np.where(np.linalg.det(matrices[:, :3, :3]) < 0, -1, 1)[:, None]
    z = z - y * (y * z).sum(axis=1, keepdims=True) + hand * np.cross(x, y)
    z = z / np.maximum(np.linalg.norm(z, axis=1, keepdims=True), 1e-30)
    turns = np.stack([np.cross(y, z), y, z], axis=2)
    for index in np.flatnonzero(np.abs(np.linalg.det(turns) - 1) > 1e-3):
        turns[index] = turns[index - 1] if index else np.eye(3)
    return turns


def _quaternions(turns: Array) -> Array:
    """As glTF orders them, each on the side of the one before."""
    values = np.array([Matrix(turn).to_quaternion().normalized() for turn in turns.tolist()])[:, [1, 2, 3, 0]]
    flips = np.where((values[1:] * values[:-1]).sum(axis=1) < 0, -1, 1)
    return values * np.concatenate([[1], np.cumprod(flips)])[:, None]


def _skew_channels(stretches: Array) -> tuple[Channels, Channels]:
    """Any matrix is a turn, a scale and a turn. Of the equal ways, each sample takes that nearest to the last."""
    outer, scales, inner, last = [], [], [], np.eye(3)
    orders = [list(order) for order in permutations(range(3))]
    for stretch in stretches:
        # Where two scales are equal the axes are free, and the nudge settles them where they were.
        _, axes = np.linalg.eigh(stretch.T @ stretch + 1e-6 * last @ np.diag([1.0, 2, 3]) @ last.T)
        axes = max((axes[:, order] for order in orders), key=lambda each: float(np.abs(each * last).sum()))
        axes = axes * np.where((axes * last).sum(axis=0) < 0, -1, 1)
        last = axes * [np.sign(np.linalg.det(axes)), 1, 1]
        turn = _turns((stretch @ last)[None])[0]
        outer.append(turn)
        scales.append(np.diag(turn.T @ stretch @ last))
        inner.append(last.T)
    return ({"rotation": _quaternions(np.array(outer)), "scale": np.array(scales)},
            {"rotation": _quaternions(np.array(inner))})


class Repair:
    def __init__(self, scene: Any, written: Written, poses: Poses, fps: int) -> None:
        self._written, self._layout, self._fps = written, poses.layout, fps
        self._hierarchy = Hierarchy(scene, poses.layout, {})
        self._glb = Glb(written.file)
        self._nodes: list[Json] = self._glb.json["nodes"]
        self._indices = [poses.layout["nodes"][place]["index"] for place in self._hierarchy.places]
        self._meshes = {joint: poses.layout["parts"][parts[0]]
                        for joint, parts in drawn_parts(poses, self._hierarchy).items() if joint}
        self._stage = Stage(scene, written, Graph(scene), [joint.thing for joint in self._meshes])
        self._static = poses.play(None, range(1))[0]
        self._takes: list[Take] = []
        self._reaches: dict[int, Array] = {}
        self._chains: dict[int, list[int]] = {}  # each node's new leaves, from the top
        self._tracks: dict[int, tuple[int, Channels]] = {}  # by node of the file, with its joint's row

    def run(self) -> None:
        """Rewrites the file, and brings `written` up to date."""
        self._lay_out(self._sample())
        self._hand_over_weights()
        for node, (_, channels) in self._tracks.items():
            self._nodes[node].pop("matrix", None)
            self._nodes[node].update({path: values[0].tolist() for path, values in channels.items()})
        animations, clips = self._glb.json.get("animations", []), []
        for index, take in enumerate(self._takes):
            animation = animations[index] if take.clip["exported"] else {"name": take.clip["name"]}
            if self._key(take, animation) and not take.clip["exported"]:
                self._glb.json["animations"] = animations = [*animations, animation]
                self._written.slides.append(max(-take.clip["first"], 0))
                take.clip["objects"] = sorted({self._hierarchy.joints[row].object for row in take.rows})
                take.clip["exported"] = True
            clips += [take.clip] if take.clip["exported"] else []
        self._written.clips, self._written.is_repaired = clips, True
        self._glb.write(self._written.file)

    def _sample(self) -> Array:
        """By sample and row, in the file's world."""
        joints, written = self._hierarchy.joints, self._written
        reader = WorldMatrices(joints)
        self._stage.load(None)
        self._stage.show(None, 0)
        samples = [reader.read()]
        self._reaches = self._vertex_reaches(samples[0])
        for clip in self._stage.clips:
            self._stage.load(clip)
            meshes = [Joint(name) for name in self._stage.meshes_in(clip)]
            objects = {name for joint in meshes for name in carriers_of(joint.thing) | {joint.object}}
            objects |= set(clip["objects"])
            take = Take(clip, slice(len(samples), len(samples) + len(frames_of(clip))),
                        {row for row, joint in enumerate(joints) if joint.object in objects})
            keyed = {joint: [joint.thing.data.shape_keys.key_blocks.get(name) for name in morphs]
                     for joint in meshes if (morphs := self._meshes[joint]["morphs"])}
            values: dict[Joint, list[list[float]]] = {joint: [] for joint in keyed if all(keyed[joint])}
            for frame in frames_of(clip):
                self._stage.show(clip, frame)
                samples.append(reader.read())
                for joint, rows in values.items():
                    rows.append([key.value for key in keyed[joint]])
            take.key_values = {joint: np.array(rows) for joint, rows in values.items()}
            self._takes.append(take)
        axes = np.array([written.bone_axes if joint.bone else written.object_axes for joint in joints])
        for row, joint in enumerate(joints):
            if not joint.bone and joint.thing.type in ("CAMERA", "LIGHT"):  # these may have a turn of their own
                axes[row] = inverted(written.from_world @ samples[0][row]) @ self._static.matrices[
                    self._hierarchy.places[row]]
        self._reaches = {row: points @ axes[row][:3, :3] for row, points in self._reaches.items()}
        return written.from_world @ np.array(samples) @ axes

    def _vertex_reaches(self, static: Array) -> dict[int, Array]:
        """By row, its vertices in its own space, each times its weight and over its figure's height."""
        found: dict[int, list[Array]] = {}
        for joint, part in self._meshes.items():
            thing, skin, row_of = joint.thing, skin_of(joint.thing), self._hierarchy.row_of
            if skin is None or thing.type != "MESH":
                found.setdefault(row_of[joint], []).append(np.array(thing.bound_box) / part["height"])
                continue
            points = transformed(np.array(thing.matrix_world), read(thing.data.vertices, "co"))
            members: dict[int, list[tuple[int, float]]] = {}
            for vertex in thing.data.vertices:
                total = sum(each.weight for each in vertex.groups) or 1
                for each in vertex.groups:
                    members.setdefault(each.group, []).append((vertex.index, each.weight / total))
            for group in (group for group in thing.vertex_groups if group.index in members):
                if (row := row_of.get(Joint(skin.object.name, group.name))) is not None:
                    vertices, weights = map(np.array, zip(*members[group.index]))
                    local = transformed(inverted(static[row]), points[vertices]) * weights[:, None] / part["height"]
                    found.setdefault(row, []).append(local[np.concatenate([local.argmin(0), local.argmax(0)])])
        return {row: np.concatenate(points) for row, points in found.items()}

    def _lay_out(self, worlds: Array) -> None:
        hierarchy, known = self._hierarchy, set(self._indices)
        placed: dict[int, Array] = {-1: np.eye(4)[None]}  # each node's new world matrices
        for row, index in enumerate(self._indices):
            node, world, parent = self._nodes[index], worlds[:, row], placed[hierarchy.parents[row]]
            if "skin" in node and not node.get("children"):
                continue  # glTF ignores its transform
            turns = _turns(world)
            stretches = turns.transpose(0, 2, 1) @ world[:, :3, :3]
            scales = np.diagonal(stretches, axis1=1, axis2=2)
            dropped = turns @ (stretches - scales[:, None] * np.eye(3))
            keeps_skew = row in self._reaches and np.linalg.norm(
                dropped @ self._reaches[row].T, axis=1).max() > MOST_DROPPED_SHARE
            # A parent that is scaled away could not place its children.
            is_even = (np.ptp(scales, axis=1) <= SAME * np.abs(scales).max(axis=1)).all() and (scales > 0).all() and (
                not is_hidden(world).any())
            has_leaf = keeps_skew or (not is_even and bool(known.intersection(node.get("children", ()))))
            own = np.full_like(scales, np.abs(scales[0]).prod() ** (1 / 3) or 1) if has_leaf else scales
            placed[row] = world.copy()
            placed[row][:, :3, :3] = turns * own[:, None]
            parent_scale = axis_lengths(parent)[:, :1]
            parent_turns = (parent[:, :3, :3] / parent_scale[:, None]).transpose(0, 2, 1)
            offsets = (parent_turns @ (world[:, :3, 3] - parent[:, :3, 3])[..., None])[..., 0]
            self._tracks[index] = (row, {"translation": offsets / parent_scale, "scale": own / parent_scale,
                                         "rotation": _quaternions(parent_turns @ turns)})
            if has_leaf:
                self._add_leaves(row, _skew_channels(stretches / own[0, 0]) if keeps_skew
                                 else ({"scale": scales / own},), known)

    def _add_leaves(self, row: int, chain: tuple[Channels, ...], known: set[int]) -> None:
        index = self._indices[row]
        node, skins = self._nodes[index], self._glb.json.get("skins", [])
        carried = [child for child in node.get("children", ()) if child not in known]  # such as instances
        is_rigid_mesh = "mesh" in node and "skin" not in node
        is_weighted = any(index in skin["joints"] for skin in skins) and (
            row in self._reaches or self._hierarchy.joints[row].posed.bone.use_deform)
        if not (carried or is_rigid_mesh or is_weighted):
            return
        node["children"] = [child for child in node.get("children", ()) if child in known]
        leaf, added = node, []
        for suffix, channels in zip(("_skew", "_scale")[-len(chain):], chain):
            added.append(len(self._nodes))
            leaf.setdefault("children", []).append(added[-1])
            leaf = {"name": node.get("name", "") + suffix}
            self._nodes.append(leaf)
            self._tracks[added[-1]] = (row, channels)
        self._chains[index], self._written.leaves[index] = added, added[-1]
        leaf.update({"children": carried} if carried else {})
        leaf.update({key: node.pop(key) for key in ("mesh", "weights") if key in node and is_rigid_mesh})

    def _hand_over_weights(self) -> None:
        """A leaf takes its joint's place. The joint stays in the skin, as engines want no gap in a skeleton."""
        for skin in self._glb.json.get("skins", []):
            joints, binds = skin["joints"], list(self._glb.floats(skin["inverseBindMatrices"], 16))
            for place, index in enumerate(list(joints)):
                if leaves := self._chains.get(index):
                    joints[place] = leaves[-1]
                    # glTF stores a matrix by columns.
                    bind, above = binds[place].reshape(4, 4).T, [index, *leaves[:-1]]
                    for joint, leaf in reversed(list(zip(above, leaves))):
                        channels = self._tracks[leaf][1]
                        x, y, z, w = channels["rotation"][0] if "rotation" in channels else (0, 0, 0, 1)
                        scale = channels["scale"][0] if "scale" in channels else None
                        bind = np.array(Matrix.LocRotScale(None, Quaternion((w, x, y, z)), scale)) @ bind
                        joints.append(joint)
                        binds.append(bind.T.ravel())
            skin["inverseBindMatrices"] = self._glb.add(np.array(binds), "MAT4")

    def _key(self, take: Take, animation: Json) -> bool:
        """Returns whether anything moves."""
        clip = take.clip
        old = {(channel["target"]["node"], channel["target"]["path"]): animation["samplers"][channel["sampler"]]
               for channel in animation.get("channels", ())}
        frames = np.array(frames_of(clip))
        times = self._glb.add(frames / self._fps, "SCALAR")
        ends = self._glb.add(np.unique(frames[[0, -1]]) / self._fps, "SCALAR")
        samplers = {target: sampler for target, sampler in old.items()
                    if target[0] not in self._tracks or target[1] == "weights"}

        def key(target: tuple[int, str], values: Array, kind: str) -> None:
            is_still = np.ptp(values, axis=0).max() < SAME
            values = values[[0, -1][:len(values)]] if is_still else values
            samplers[target] = {"input": ends if is_still else times, "interpolation": "LINEAR",
                                "output": self._glb.add(values.ravel() if kind == "SCALAR" else values, kind)}

        for node, (row, channels) in self._tracks.items():
            is_own = self._hierarchy.joints[row].object in clip["objects"]
            for path, values in channels.items() if row in take.rows else ():
                # A channel that any clip moves gets a key in its object's other clips, or an engine may leave it off.
                seen = values if is_own else values[take.samples]
                off = np.abs(seen - values[0]).max(axis=1)
                off = np.minimum(off, np.abs(seen + values[0]).max(axis=1)) if path == "rotation" else off
                if (node, path) in old or off.max() > SAME:
                    key((node, path), values[take.samples], PATHS[path])
        for joint, values in take.key_values.items():
            index = self._indices[self._hierarchy.row_of[joint]]
            static = self._static.parameters[list(self._meshes[joint]["morphs"].values())]
            if (index, "weights") in old or np.abs(values - static).max() > SAME:
                key((index, "weights"), values, "SCALAR")
        holders = {index: leaf for index, leaf in self._written.leaves.items() if "mesh" in self._nodes[leaf]}
        if samplers:
            animation["samplers"] = list(samplers.values())
            animation["channels"] = [
                {"sampler": place, "target": {"node": holders.get(node, node) if path == "weights" else node,
                                              "path": path}} for place, (node, path) in enumerate(samplers)]
        return bool(samplers)


def slid_for_shipping(written: Written, fps: int) -> Glb:
    """With its clips where the exporter's settings put them."""
    glb = Glb(written.file)
    for animation, slide in zip(glb.json.get("animations", []), written.slides):
        glb.slide(animation, slide / fps)
    return glb
