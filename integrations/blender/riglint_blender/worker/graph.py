"""What depends on what in a scene: parents, constraints, IK, modifiers and drivers; and what has keys."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Optional

import bpy

from .. import versions
from ..records import blocks_of
from .hierarchy import Joint, joints_of

# These move by themselves as time passes.
TIMED_MODIFIERS = {"WAVE", "CLOTH", "SOFT_BODY", "OCEAN", "BUILD", "EXPLODE", "MESH_CACHE", "MESH_SEQUENCE_CACHE",
                   "DYNAMIC_PAINT", "FLUID", "PARTICLE_INSTANCE"}
TIMED_NODES = {"GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput"}
_PATH = re.compile(r'(?:data\.)?(?:shape_keys\.)?(?:pose\.)?(bones|modifiers|key_blocks)\["((?:[^"\\]|\\.)*)"\]')


class Item(NamedTuple):
    """Something that keys or drivers can change."""

    object: str
    kind: str = "object"  # or "bones", "modifiers", "key_blocks", "data"; or "geometry", for all that shapes it
    name: str = ""

    @property
    def joint(self) -> Joint:
        """What to select."""
        return Joint(self.object, self.name if self.kind == "bones" else "")


def item_of(joint: Joint) -> Item:
    return Item(joint.object, "bones", joint.bone) if joint.bone else Item(joint.object)


def _item_at(thing: Any, block: str, path: str) -> Item:
    match = _PATH.match(path)
    if match is None:
        return Item(thing.name, "object" if block == "object" else "data")
    name = bpy.utils.unescape_identifier(match[2])
    if match[1] == "bones" and not (thing.pose and name in thing.pose.bones):
        return Item(thing.name, "data")  # the curve of a bone that is gone
    return Item(thing.name, match[1], name)


def playing_curves(data: Any) -> list[Any]:
    holders = [data, *(strip for track in data.nla_tracks if data.use_nla and not track.mute
                       for strip in track.strips if not strip.mute)]
    return [curve for holder in holders if holder.action
            for curve in versions.curves_of(holder.action, versions.slot_of(holder))]


def drivers_of(block: Any) -> list[Any]:
    return list(block.animation_data.drivers) if getattr(block, "animation_data", None) else []


def varies(curve: Any) -> bool:
    return len(curve.modifiers) > 0 or len({round(point.co.y, 5) for point in
                                            (*curve.keyframe_points, *curve.sampled_points)}) > 1


def reads_time(driver: Any) -> bool:
    return re.search(r"\bframe\b", driver.expression) is not None


def active_constraints(joint: Joint) -> list[Any]:
    return [each for each in joint.posed.constraints if not each.mute and each.is_valid]


def target_of(holder: Any, target: str = "target", subtarget: str = "subtarget") -> Optional[Joint]:
    thing, bone = getattr(holder, target, None), getattr(holder, subtarget, "")
    if not isinstance(thing, bpy.types.Object):
        return None
    return Joint(thing.name, bone if thing.pose and bone in thing.pose.bones else "")


def _node_trees(modifier: Any) -> list[Any]:
    trees = [modifier.node_group] if modifier.type == "NODES" and modifier.node_group else []
    for tree in trees:
        trees.extend({node.node_tree for node in tree.nodes if getattr(node, "node_tree", None)} - set(trees))
    return trees


class Graph:
    def __init__(self, scene: Any) -> None:
        self._scene = scene
        self._owners = {block: (thing, name) for thing in bpy.data.objects for name, block in blocks_of(thing).items()}
        self._drivers: dict[Item, list[Any]] = {}
        self._solvers: dict[Joint, list[tuple[Joint, Any]]] = {}
        self._inputs: dict[Item, list[Item]] = {}
        self._keys: dict[str, dict[Item, list[Any]]] = {}
        for block, (thing, name) in self._owners.items():
            for curve in drivers_of(block):
                if not curve.mute:
                    self._drivers.setdefault(_item_at(thing, name, curve.data_path), []).append(curve)
        for joint in (joint for thing in scene.objects if thing.pose for joint in joints_of(thing)[1:]):
            for constraint in active_constraints(joint):
                if constraint.type in ("IK", "SPLINE_IK"):
                    length = constraint.chain_count + (not getattr(constraint, "use_tail", True))
                    for link in [each for each in joint.lineage if each.object == joint.object and each.bone][
                            :length if constraint.chain_count else None]:
                        self._solvers.setdefault(link, []).append((joint, constraint))

    def forget_keys(self) -> None:
        """For when other actions have been put on."""
        self._keys.clear()

    def keys(self, item: Item) -> list[Any]:
        """The curves that now play on it."""
        if item.object not in self._keys:
            found = self._keys[item.object] = {}
            thing = item.joint.thing
            for name, block in blocks_of(thing).items():
                for curve in playing_curves(block.animation_data) if block.animation_data else ():
                    if not curve.mute:
                        found.setdefault(_item_at(thing, name, curve.data_path), []).append(curve)
        return self._keys[item.object].get(item, [])

    def drivers(self, item: Item) -> list[Any]:
        return self._drivers.get(item, [])

    def solvers(self, joint: Joint) -> list[tuple[Joint, Any]]:
        """Each IK or Spline IK constraint whose chain holds the bone, with the bone that it is on."""
        return self._solvers.get(joint, [])

    def is_timed(self, item: Item) -> bool:
        if any(reads_time(curve.driver) or any(
                isinstance(target.id, bpy.types.Scene) for each in curve.driver.variables for target in each.targets)
                for curve in self.drivers(item)):
            return True
        thing = item.joint.thing
        if item.kind == "object":
            return thing.rigid_body is not None and thing.rigid_body.type == "ACTIVE"
        modifier = thing.modifiers.get(item.name) if item.kind == "modifiers" else None
        return modifier is not None and (
            modifier.type in TIMED_MODIFIERS or bool(getattr(getattr(modifier, "texture", None), "animation_data", 0))
            or any(tree.animation_data or any(node.bl_idname in TIMED_NODES for node in tree.nodes)
                   for tree in _node_trees(modifier)))

    def driver_reads(self, curve: Any) -> Iterator[tuple[Item, str]]:
        """Each with the path of the property, where it is one and not a transform."""
        for variable in curve.driver.variables:
            for target in (target for target in variable.targets if target.id in self._owners):
                if variable.type == "SINGLE_PROP":
                    yield _item_at(*self._owners[target.id], target.data_path), target.data_path
                elif joint := target_of(target, "id", "bone_target"):
                    yield item_of(joint), ""

    def links(self, item: Item) -> list[Item]:
        """What it follows by other means than a parent."""
        found = [read for curve in self.drivers(item) for read, _ in self.driver_reads(curve)]
        thing = item.joint.thing
        if item.kind == "geometry":
            keys = getattr(thing.data, "shape_keys", None)
            found += [Item(item.object, "key_blocks", name) for name in (keys.key_blocks.keys() if keys else ())]
            found += [Item(item.object, "modifiers", name) for name in thing.modifiers.keys()]
            found += [Item(item.object, "data"), Item(item.object)]
            if thing.parent and thing.parent_type in ("LATTICE", "ARMATURE"):
                found += self._deformer(thing, thing.parent)
        elif item.kind == "modifiers" and item.name in thing.modifiers:
            found += self._modifier_inputs(thing, thing.modifiers[item.name])
        elif item.kind in ("object", "bones"):
            for constraint in active_constraints(item.joint) + [each for _, each in self.solvers(item.joint)]:
                joints = [target_of(constraint), target_of(constraint, "pole_target", "pole_subtarget"),
                          target_of(constraint, "space_object", "space_subtarget"),
                          *map(target_of, getattr(constraint, "targets", ()))]
                found += [item_of(joint) if joint.thing.type in ("ARMATURE", "EMPTY")
                          else Item(joint.object, "geometry") for joint in joints if joint]
            bone = item.joint.posed.bone if item.kind == "bones" else None
            if bone and bone.bbone_segments > 1:
                handles = [bone.bbone_custom_handle_start, bone.bbone_custom_handle_end]
                found += [Item(item.object, "bones", each.name) for each in handles if each]
        return found

    def _modifier_inputs(self, thing: Any, modifier: Any) -> Iterator[Item]:
        values = [getattr(modifier, each.identifier) for each in modifier.bl_rna.properties if each.type == "POINTER"]
        if modifier.type == "NODES":
            values += modifier.values()
            values += [getattr(socket, "default_value", None) for tree in _node_trees(modifier)
                       for node in tree.nodes for socket in node.inputs]
        values += [each for value in values if isinstance(value, bpy.types.Collection) for each in value.all_objects]
        bones = [getattr(modifier, name, "") for name in ("subtarget", "bone_from", "bone_to", "texture_coords_bone")]
        for other in (value for value in values if isinstance(value, bpy.types.Object)):
            named = [Item(other.name, "bones", name) for name in bones if other.pose and name in other.pose.bones]
            yield from named or self._deformer(thing, other)

    @staticmethod
    def _deformer(thing: Any, other: Any) -> list[Item]:
        if not other.pose:
            return [Item(other.name, "geometry")]
        weighted = [name for name in thing.vertex_groups.keys() if name in other.pose.bones]
        return [Item(other.name, "bones", name) for name in weighted or other.pose.bones.keys()]

    def upstream(self, starts: Iterable[Item]) -> list[Item]:
        """These, and all that they depend on, nearest first."""
        found = list(dict.fromkeys(starts))
        seen = set(found)
        for item in found:
            if item not in self._inputs:
                parent = item.joint.parent if item.kind in ("object", "bones") else None
                self._inputs[item] = self.links(item) + ([item_of(parent)] if parent else [])
            for each in self._inputs[item]:
                if each not in seen:
                    seen.add(each)
                    found.append(each)
        return found

    def nearest_keyed(self, starts: Iterable[Item]) -> Optional[Item]:
        return next((item for item in self.upstream(starts) if any(map(varies, self.keys(item)))), None)

    def moves(self, item: Item) -> bool:
        """Whether any action or time itself could change it."""
        return any(self.is_timed(each) or self.keys(each) for each in self.upstream([item]))
