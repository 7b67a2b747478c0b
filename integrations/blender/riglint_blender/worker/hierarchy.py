"""Objects and bones, and which of an export's nodes stands for each."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Optional

import bpy
import numpy as np

from ..records import Json, Node
from .exporter import Array


class Joint(NamedTuple):
    """An object, or one of its bones. It is only names, and so outlives a load of the scene."""

    object: str
    bone: str = ""

    @property
    def name(self) -> str:
        return self.bone or self.object

    @property
    def thing(self) -> Any:
        return bpy.data.objects[self.object]

    @property
    def posed(self) -> Any:
        """The pose bone, or the object."""
        return self.thing.pose.bones[self.bone] if self.bone else self.thing

    @property
    def parent(self) -> Optional["Joint"]:
        parent = self.posed.parent
        if self.bone:
            return Joint(self.object, parent.name if parent else "")
        if parent is None:
            return None
        on_bone = self.thing.parent_type == "BONE" and parent.pose and self.thing.parent_bone in parent.pose.bones
        return Joint(parent.name, self.thing.parent_bone if on_bone else "")

    @property
    def lineage(self) -> list["Joint"]:
        """Itself, then its ancestors."""
        joints = [self]
        while (parent := joints[-1].parent) is not None:
            joints.append(parent)
        return joints

    @property
    def path(self) -> str:
        return "/" + "/".join(joint.name for joint in reversed(self.lineage))

    @property
    def node(self) -> Node:
        return Node(object=self.object, bone=self.bone or None, path=self.path)

    @property
    def is_generated(self) -> bool:
        """Rigify's Generate makes the whole rig afresh, and so undoes any edit to it."""
        return self.thing.type == "ARMATURE" and "rig_id" in self.thing.data

    def world_matrix(self) -> Array:
        thing = self.thing
        return np.array(thing.matrix_world @ thing.pose.bones[self.bone].matrix if self.bone else thing.matrix_world)


def joints_of(thing: Any) -> list[Joint]:
    return [Joint(thing.name), *(Joint(thing.name, name) for name in (thing.pose.bones.keys() if thing.pose else ()))]


def skin_of(thing: Any) -> Any:
    """The Armature modifier that an export takes for the mesh's skin, if there is one."""
    return next((each for each in reversed(thing.modifiers)
                 if each.type == "ARMATURE" and each.object and each.object.pose), None)


class WorldMatrices:
    """Reads many joints' matrices at once."""

    def __init__(self, joints: Iterable[Joint]) -> None:
        self.joints = list(joints)
        self._places: dict[Any, tuple[list[int], list[int]]] = {}
        for row, joint in enumerate(self.joints):
            rows, bones = self._places.setdefault(joint.thing, ([], []))
            rows.append(row)
            bones.append(joint.thing.pose.bones.find(joint.bone) if joint.bone else -1)

    def read(self) -> Array:
        out = np.empty((len(self.joints), 4, 4))
        for thing, (rows, bones) in self._places.items():
            flat = np.empty(16 * len(thing.pose.bones) if thing.pose else 0, np.float32)
            if len(flat):
                thing.pose.bones.foreach_get("matrix", flat)
            posed = np.concatenate([flat.reshape(-1, 4, 4).transpose(0, 2, 1), [np.eye(4)]])
            out[rows] = np.array(thing.matrix_world) @ posed[bones]
        return np.nan_to_num(out)


class Hierarchy:
    """The scene's joints that are in an export, parents first."""

    def __init__(self, scene: Any, layout: Json, leaves: dict[int, list[int]]) -> None:
        nodes = layout["nodes"]
        owners = {leaf: owner for owner, added in leaves.items() for leaf in added}
        self.joint_at = _match(scene, nodes, {owners.get(part["node"], part["node"]) for part in layout["parts"]})
        self.own_places = sorted(self.joint_at)  # in riglint's order of nodes
        self.places = [leaves.get(place, [place])[-1] for place in self.own_places]  # what has each one's matrix
        self.joints = [self.joint_at[place] for place in self.own_places]
        self.joint_at.update(zip(self.places, self.joints))
        self.row_of = {joint: row for row, joint in enumerate(self.joints)}
        nearest: dict[Optional[int], int] = {None: -1}
        for place, node in enumerate(nodes):
            nearest[place] = self.row_of[self.joint_at[place]] if place in self.joint_at else nearest[node["parent"]]
        self.parents = [nearest[nodes[place]["parent"]] for place in self.own_places]  # rows, or -1

    def parent_of(self, joint: Joint) -> Optional[Joint]:
        row = self.parents[self.row_of[joint]]
        return self.joints[row] if row >= 0 else None


def _match(scene: Any, nodes: list[Json], drawn: set[int]) -> dict[int, Joint]:
    """By name. A bone and an object may share one, and so may the bones of two armatures."""
    objects = {thing.name: thing for thing in scene.objects}
    armatures = [thing for thing in objects.values() if thing.pose]
    found: dict[int, Joint] = {}
    taken: set[Joint] = set()
    instanced: set[int] = set()
    for place, node in enumerate(nodes):
        name, above = node["name"], found.get(node["parent"])
        owner = objects[above.object] if above else None
        if node["parent"] in instanced or (owner and owner.is_instancer and (
                name not in objects or objects[name].parent != owner)):
            instanced.add(place)
            continue
        near, far = ([owner], []) if owner and owner.pose else ([], armatures)
        candidates = [Joint(thing.name, name) for thing in near if name in thing.pose.bones and place not in drawn]
        candidates += [Joint(name)] if name in objects else []
        candidates += [Joint(thing.name, name) for thing in far if name in thing.pose.bones]
        if joint := next((each for each in candidates if each not in taken), None):
            found[place] = joint
            taken.add(joint)
    return found
