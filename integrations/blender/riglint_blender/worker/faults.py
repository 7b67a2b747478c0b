"""Splits the gap between a mesh and its export among the things that make it.

What an export cannot hold is peeled off the scene one step at a time, and each step is charged with how far it
moves the vertices. What is left lies in the joints' matrices, the shape keys or the weights.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Optional

import numpy as np

from .exporter import Array, Written
from .graph import Graph, Item, item_of
from .hierarchy import Hierarchy, Joint, WorldMatrices
from .meshes import Mesh, is_detail, read, transformed
from .poses import Pose
from .settings import named
from .skew import axis_lengths, in_parents, inverted, is_hidden, skew_deg
from .stage import Change

MOST_VERTICES = 1500  # of a mesh that are shared out on one frame: the worst, and an even spread of the others
LEAST_WEIGHT = 1e-4  # the glTF exporter's own
TIMED_FIX = ("no export keeps a simulation or a timed effect: remake it with bones, or leave it to the engine and turn "
             "the modifier off")
HOOK_FIX = "weight the hooked vertices to a bone in place of the hook"


class Fault(NamedTuple):
    """`kind` is one of the check's; or "skew" or "motion" for a joint, until its setting has been found."""

    kind: str
    joint: Joint
    words: str = ""
    item: Optional[Item] = None  # where to start the search for keys; None for what is only a setting
    is_timed: bool = False  # it moves with no keys, as cloth does
    fix: str = ""  # where its kind's own remedy does not fit


class Step(NamedTuple):
    fault: Optional[Fault]  # None for detail that had to stay until now
    changes: list[Change]


Part = tuple[Fault, Array]  # and how far it moves each vertex


def steps_of(mesh: Mesh, written: Written, graph: Graph) -> Iterator[Step]:
    """From the end of the modifier stack to its start."""
    thing, joint = mesh.thing, mesh.joint
    is_skinned_by_now = mesh.skin is not None
    for modifier in reversed(list(thing.modifiers)):
        item, off = Item(thing.name, "modifiers", modifier.name), [Change(modifier, "show_viewport", False)]
        words = f"{named(modifier, 'modifier')} on {thing.name}"
        is_applied = written.applies_modifiers or thing.type != "MESH"
        if modifier == mesh.skin:
            is_skinned_by_now = False
            yield from _skin_steps(modifier, joint)
        elif not (modifier.show_viewport or graph.keys(item) or graph.drivers(item)):
            continue
        elif is_detail(modifier):
            if not is_applied:
                yield Step(None, off)
        elif not is_applied or graph.moves(item) or (is_skinned_by_now and not _makes_geometry(modifier)):
            fix = (TIMED_FIX if graph.is_timed(item) and not graph.drivers(item)
                   else HOOK_FIX if modifier.type == "HOOK" and graph.moves(item) else "")
            yield Step(Fault("modifier", joint, words, item, graph.moves(item), fix), off)
    if thing.parent and thing.parent_type in ("LATTICE", "ARMATURE") and mesh.skin is None:
        yield Step(Fault("modifier", joint, f"the deformation of {thing.name} by its parent {thing.parent.name}",
                         Item(thing.name, "geometry"), True), [Change(thing, "parent_type", "OBJECT")])
    for key in _shape_keys(thing):
        item = Item(thing.name, "key_blocks", key.name)
        if key.name not in mesh.morphs and (graph.moves(item) or (key.value and not written.applies_modifiers)):
            yield Step(Fault("shape-key", joint, f"the shape key {key.name} of {thing.name}", item,
                             graph.moves(item)), [Change(key, "mute", True)])


def _makes_geometry(modifier: Any) -> bool:
    """Where it is applied, turning it off would leave nothing to pair the export's vertices with."""
    return modifier.type in ("MIRROR", "ARRAY", "SOLIDIFY", "MASK", "BOOLEAN", "SCREW", "WIREFRAME", "REMESH", "SKIN")


def _skin_steps(skin: Any, joint: Joint) -> Iterator[Step]:
    for kind, attribute, off, words in (("preserve-volume", "use_deform_preserve_volume", False, "Preserve Volume"),
                                        ("weights", "use_bone_envelopes", False, "Bone Envelopes"),
                                        ("weights", "vertex_group", "", "the Vertex Group")):
        if getattr(skin, attribute):
            yield Step(Fault(kind, joint, f"{words} in the Armature modifier of {joint.name}"),
                       [Change(skin, attribute, off)])


def _shape_keys(thing: Any) -> list[Any]:
    keys = getattr(thing.data, "shape_keys", None)
    return [key for key in keys.key_blocks if key != keys.reference_key and not key.mute] if keys else []


def bendy_parts(mesh: Mesh, moves: Array, vertices: Array) -> Iterator[Part]:
    """A vertex is charged to its heaviest bendy bone."""
    joints, table = mesh.weights
    bendy = {bone.name for bone in mesh.bendy_bones}
    weights = table[vertices] * [joint.bone in bendy for joint in joints]
    heaviest, moves = weights.argmax(axis=1), moves * weights.any(axis=1)  # any other moves by rounding alone
    for column in np.unique(heaviest[moves > 0]):
        joint = joints[column]
        yield Fault("bendy-bone", joint, f"the bendy bone {joint.name}", item_of(joint)), (
            moves * (heaviest == column))


class JointErrors(NamedTuple):
    """By row of the hierarchy, on one frame."""

    whole: Array  # takes a point that the joint carries to how far the export moves it
    own: Array  # the same, less what its parent's error brings
    is_skew: Array  # whether that is no more than dropping its skew would do


class Joints:
    def __init__(self, hierarchy: Hierarchy, written: Written) -> None:
        self.hierarchy, self.matrices = hierarchy, WorldMatrices(hierarchy.joints)
        self._to_world = np.linalg.inv(written.from_world)
        self._from_axes = np.linalg.inv(np.array(
            [written.bone_axes if joint.bone else written.object_axes for joint in hierarchy.joints]).reshape(-1, 4, 4))

    def errors(self, shown: Array, pose: Pose) -> JointErrors:
        parents = self.hierarchy.parents
        exported = self._to_world @ np.nan_to_num(pose.matrices[self.hierarchy.places]) @ self._from_axes
        whole = np.concatenate([exported @ inverted(shown) - np.eye(4), np.zeros((1, 4, 4))])
        for row in np.flatnonzero(is_hidden(shown)):
            whole[row] = whole[parents[row]]
        local = in_parents(shown, parents)
        lost = np.abs(in_parents(exported, parents) - local)[:, :3, :3].max(axis=(1, 2))
        skews = np.radians(skew_deg(local))
        is_skew = (skews > 1e-3) & (lost < 4 * skews * axis_lengths(local).max(axis=1))
        return JointErrors(whole[:-1], whole[:-1] - whole[parents], is_skew)

    def parts(self, mesh: Mesh, errors: JointErrors, points: Array, vertices: Array, least: float) -> Iterator[Part]:
        joints, table = mesh.weights
        if not joints:
            joints, table = [mesh.joint], np.ones((len(points), 1))
        points, table = points[vertices], table[vertices]
        below: dict[int, Array] = {}  # each vertex's weight on a joint and all under it
        net = np.zeros((len(vertices), 3))
        for column in np.flatnonzero(table.any(axis=0)):
            row = self.hierarchy.row_of.get(joints[column], -1)
            if row >= 0:
                net += table[:, column, None] * transformed(errors.whole[row], points)
            while row >= 0:
                below[row] = below.get(row, 0) + table[:, column]
                row = self.hierarchy.parents[row]
        # Errors along a chain may cancel, and none is charged with more than is left of them all.
        most = np.linalg.norm(net, axis=1)
        for row, weights in below.items() if most.max() > least else ():
            moves = np.minimum(weights * np.linalg.norm(transformed(errors.own[row], points), axis=1), most)
            if moves.max() > least:
                joint = self.hierarchy.joints[row]
                yield Fault("skew" if errors.is_skew[row] else "motion", joint, "", item_of(joint)), moves


class MeshState(NamedTuple):
    """What else of a mesh the viewport had on one frame."""

    key_values: dict[str, float]
    world: Array
    in_armature: Array  # None with no skin

    @staticmethod
    def of(mesh: Mesh) -> "MeshState":
        return MeshState({key.name: key.value for key in _shape_keys(mesh.thing) if key.name in mesh.morphs},
                         np.array(mesh.thing.matrix_world), mesh.place_in_armature())


def mesh_parts(mesh: Mesh, state: MeshState, pose: Pose, points: Array, vertices: Array,
               graph: Graph) -> Iterator[Part]:
    """Shape keys with other weights in the export, and a skinned mesh's own motion."""
    thing = mesh.thing
    for name, value in state.key_values.items():
        key, item = thing.data.shape_keys.key_blocks[name], Item(thing.name, "key_blocks", name)
        error = abs(value - pose.parameters[mesh.morphs[name]])
        is_masked = bool(key.vertex_group) and value != 0
        if (error > LEAST_WEIGHT or is_masked) and len(key.data) == len(points):
            offsets = (read(key.data, "co") - read(key.relative_key.data, "co"))[vertices] @ state.world[:3, :3].T
            words = f"the shape key {name} of {thing.name}"
            if error <= LEAST_WEIGHT:
                error, fault = abs(value), Fault("shape-key", mesh.joint, f"the Vertex Group of {words}", fix=(
                    "make a New Shape from Mix with only this key on, and use that in its place"))
            elif graph.drivers(item):
                fault = Fault("driver", mesh.joint, f"the driver of {words}", item,
                              fix=f"key the value of {name} in place of its driver")
            else:
                fault = Fault("keys", mesh.joint, f"the keys of {words}", item)
            yield fault, np.linalg.norm(offsets, axis=1) * error
    if state.in_armature is not None and not np.allclose(state.in_armature, mesh.in_armature, atol=1e-5):
        slip = state.world @ inverted(state.in_armature) @ mesh.in_armature @ inverted(state.world) - np.eye(4)
        item = Item(thing.name if graph.keys(Item(thing.name)) else mesh.skin.object.name)
        yield Fault("hierarchy", mesh.joint, f"the motion of {thing.name} against its armature, as a skin follows "
                    "only its bones", item), np.linalg.norm(transformed(slip, points[vertices]), axis=1)


def weight_faults(mesh: Mesh, hierarchy: Hierarchy, written: Written, vertices: Array) -> Iterator[Part]:
    """Each with which vertices it touches, and not how far."""
    joints, table = mesh.weights
    if not joints:
        return
    has_weight = table[vertices] > LEAST_WEIGHT
    if written.most_weights is not None:
        yield Fault("weights", mesh.joint, f"the weights of {mesh.thing.name} beyond {written.most_weights} to a "
                    "vertex", fix=f"use Weights > Limit Total with a limit of {written.most_weights} to see what "
                    "ships, and paint the weights from there; or, if the engine takes more, export with Include All "
                    "Bone Influences"), has_weight.sum(axis=1) > written.most_weights
    for column in np.flatnonzero(has_weight.any(axis=0)):
        joint = joints[column]
        if joint.posed.bone.use_deform != (joint in hierarchy.row_of):
            yield Fault("weights", mesh.joint, f"the weights of {mesh.thing.name} on {joint.name}, which "
                        + ("is not exported" if joint.posed.bone.use_deform else "has Deform off"),
                        fix=f"give the weights of {joint.name} to a deforming bone, or delete that vertex group"
                        ), has_weight[:, column]


def chosen_vertices(gaps: Array, least: float) -> Array:
    off = np.flatnonzero(gaps > least)
    return np.union1d(off[::len(off) // MOST_VERTICES + 1], [gaps.argmax()])


def share_out(gaps: Array, parts: list[Part], suspects: list[Part], other: Fault) -> Iterator[tuple[Fault, float]]:
    """At each vertex the largest part answers for the whole gap, so that none of a gap goes unreported.

    The others answer for their own, so that a waiver of one fault hides no other. What no part accounts for goes
    to a suspect that touches the vertex, or else to `other`.
    """
    left = np.maximum(gaps - sum((moves for _, moves in parts), np.zeros(len(gaps))), 0)
    parts = list(parts)
    for fault, touches in suspects:
        parts.append((fault, left * touches))
        left = left * ~touches
    table = np.array([moves for _, moves in parts] + [left])
    is_largest = np.arange(len(table))[:, None] == table.argmax(axis=0)
    table[-1] = 0  # the parts are estimates, and their error is no fault
    for fault, sizes in zip([fault for fault, _ in parts] + [other],
                            np.where(is_largest, gaps, np.minimum(table, gaps))):
        yield fault, float(sizes.max())
