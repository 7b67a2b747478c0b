"""Finds the setting that gives a joint a matrix which no export can store, by turning each off in turn."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Optional

from mathutils import Matrix

from .graph import Graph, active_constraints, item_of
from .hierarchy import Joint
from .skew import NOISE_DEG, local_matrix, skew_deg
from .stage import Change, changed


class Setting(NamedTuple):
    kind: str
    words: str
    off: Optional[Change] = None


def label(owner: Any, attribute: str) -> str:
    return str(owner.bl_rna.properties[attribute].enum_items[getattr(owner, attribute)].name)


def named(owner: Any, noun: str) -> str:
    """the Lattice modifier "Cage", where its name says more than its type does."""
    kind = label(owner, "type")
    return f"the {kind} {noun}" + ("" if owner.name.replace(" ", "") == kind.replace(" ", "") else f' "{owner.name}"')


def _constraints(joint: Joint, graph: Graph) -> Iterator[Setting]:
    """IK on a bone lower down also poses this one."""
    below = [(owner, each) for owner, each in graph.solvers(joint) if owner != joint]
    for owner, each in [(joint, each) for each in active_constraints(joint)] + below:
        if each.influence > 0:
            yield Setting("constraint", f"{named(each, 'constraint')} on {owner.name}", Change(each, "mute", True))


def _inheritance(joint: Joint) -> Iterator[Setting]:
    if not joint.bone:
        if joint.thing.parent and joint.thing.matrix_parent_inverse != Matrix():
            yield Setting("parent-inverse", f"the Parent Inverse matrix on {joint.name}",
                          Change(joint.thing, "matrix_parent_inverse", Matrix()))
    elif (bone := joint.posed.bone).parent:
        if bone.inherit_scale != "FULL":
            yield Setting("inherit-scale", f"Inherit Scale: {label(bone, 'inherit_scale')} on {joint.name}",
                          Change(bone, "inherit_scale", "FULL"))
        if not bone.use_inherit_rotation:
            yield Setting("inherit-rotation", f"Inherit Rotation: off on {joint.name}",
                          Change(bone, "use_inherit_rotation", True))


def _is_cure(joint: Joint, parent: Optional[Joint], setting: Setting) -> bool:
    with changed([setting.off] if setting.off else []):
        return bool(skew_deg(local_matrix(joint, parent)) < NOISE_DEG)


def _reparented(joint: Joint, parent: Optional[Joint]) -> Setting:
    return Setting("hierarchy", f"the parents of {joint.name}" + (
        f", as {joint.parent.name} is not above it there" if joint.parent and joint.parent != parent else ""))


def behind_skew(joint: Joint, parent: Optional[Joint], graph: Graph) -> list[Setting]:
    """In the present pose. `parent` is the export's. Where no one setting accounts for it, all that could."""
    found = [*_inheritance(joint), *_constraints(joint, graph)]
    cures = [setting for setting in found if _is_cure(joint, parent, setting)]
    return cures or (found if joint.parent == parent else []) or [_reparented(joint, parent)]


def behind_motion(joint: Joint, parent: Optional[Joint], graph: Graph) -> list[Setting]:
    """For a joint whose matrix the export could have stored, and did not."""
    item = item_of(joint)
    found = list(_constraints(joint, graph))
    found += [Setting("driver", f"the driver of {curve.data_path.rpartition('.')[2]} on {joint.name}")
              for curve in graph.drivers(item)][:1]
    if not found and joint.parent != parent:
        return [_reparented(joint, parent)]
    if not found and not joint.bone and graph.is_timed(item):
        return [Setting("other", f"the rigid body {joint.name}")]
    return found or ([] if graph.keys(item) else list(_inheritance(joint))) or [
        Setting("keys", f"the {'keys' if graph.keys(item) else 'pose'} of {joint.name}")]
