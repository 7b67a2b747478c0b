"""Objects and bones as the one tree that an export makes of them."""

from dataclasses import dataclass
from typing import Any, Optional

from ..records import Node
from .exporter import Written

GEOMETRY = ("MESH", "CURVE", "SURFACE", "FONT", "META")


@dataclass(eq=False)
class Joint:
    thing: Any  # the object
    bone: Any  # its pose bone, or None
    parent: Optional["Joint"]
    shows: bool  # whether its matrix moves anything that can be seen

    @property
    def name(self) -> str:
        return str((self.bone or self.thing).name)

    @property
    def node(self) -> Node:
        names, joint = [self.name], self.parent
        while joint is not None:
            names.append(joint.name)
            joint = joint.parent
        return Node(object=self.thing.name, bone=self.bone.name if self.bone else None,
                    path="/" + "/".join(reversed(names)))

    def world_matrix(self) -> Any:
        return self.thing.matrix_world @ self.bone.matrix if self.bone else self.thing.matrix_world.copy()


def _armatures_of(thing: Any) -> list[Any]:
    found = [modifier.object for modifier in thing.modifiers if modifier.type == "ARMATURE"]
    return found + ([thing.parent] if thing.parent_type == "ARMATURE" else [])


def _weighted_bones(armature: Any, objects: list[Any]) -> Optional[set[str]]:
    """None where the armature has no skin, as in a file of clips; then every deforming bone counts."""
    skins = [thing for thing in objects if thing.type == "MESH" and armature in _armatures_of(thing)]
    return {group.name for skin in skins for group in skin.vertex_groups} if skins else None


def _depth(item: Any) -> int:
    depth = 0
    while (item := item.parent) is not None:
        depth += 1
    return depth


def joints_of(written: Written) -> list[Joint]:
    """Parents come before their children."""
    joints: list[Joint] = []
    stands_for: dict[tuple[Any, str], Joint] = {}  # by object and bone name
    for thing in sorted(written.objects, key=_depth):
        parent = stands_for.get((thing.parent, thing.parent_bone if thing.parent_type == "BONE" else ""))
        root = Joint(thing, None, parent, thing.type in GEOMETRY and not _armatures_of(thing))
        joints.append(stands_for.setdefault((thing, ""), root))
        if thing.type != "ARMATURE" or thing.pose is None:
            continue
        weighted = _weighted_bones(thing, written.objects)
        for bone in sorted(thing.pose.bones, key=_depth):
            joint = stands_for[thing, bone.parent.name if bone.parent else ""]
            if bone.bone.use_deform or not written.deform_bones_only:
                shows = bone.bone.use_deform and (weighted is None or bone.name in weighted)
                joint = Joint(thing, bone, joint, shows)
                joints.append(joint)
            stands_for[thing, bone.name] = joint
    return joints
