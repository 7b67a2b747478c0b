"""Finds the setting that gives a joint a matrix which no export can store, by turning each off in turn."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy
from mathutils import Matrix

from .hierarchy import Joint
from .skew import NOISE_DEG, local_skew_deg


class Setting(NamedTuple):
    kind: str
    words: str
    owner: Any = None
    attribute: str = ""
    plain_value: Any = None


UNKNOWN = Setting("hierarchy", "the chain of parents")


def _label(owner: Any, attribute: str) -> str:
    return str(owner.bl_rna.properties[attribute].enum_items[getattr(owner, attribute)].name)


def suspects(joint: Joint) -> Iterator[Setting]:
    if joint.bone is None:
        if joint.thing.parent and joint.thing.matrix_parent_inverse != Matrix():
            yield Setting("parent-inverse", "the Parent Inverse matrix", joint.thing, "matrix_parent_inverse",
                          Matrix())
    elif joint.bone.parent:
        bone = joint.bone.bone
        if bone.inherit_scale != "FULL":
            yield Setting("inherit-scale", f"Inherit Scale: {_label(bone, 'inherit_scale')}", bone,
                          "inherit_scale", "FULL")
        if not bone.use_inherit_rotation:
            yield Setting("inherit-rotation", "Inherit Rotation: off", bone, "use_inherit_rotation", True)
    for constraint in (joint.bone or joint.thing).constraints:
        if not constraint.mute and constraint.influence > 0:
            yield _constraint_setting(constraint, "")
    yield from _chain_constraints(joint)


def _constraint_setting(constraint: Any, where: str) -> Setting:
    kind = _label(constraint, "type")
    name = "" if constraint.name == kind else f" \"{constraint.name}\""
    return Setting("constraint", f"the {kind} constraint{name}{where}", constraint, "mute", True)


def _chain_constraints(joint: Joint) -> Iterator[Setting]:
    """IK on a bone lower down also poses this one."""
    for below in joint.bone.children_recursive if joint.bone else []:
        for constraint in below.constraints:
            if constraint.type in ("IK", "SPLINE_IK") and not constraint.mute:
                if constraint.chain_count == 0 or below.parent_index(joint.bone) < constraint.chain_count:
                    yield _constraint_setting(constraint, f" of {below.name}")


def _is_cure(joint: Joint, setting: Setting) -> bool:
    value = getattr(setting.owner, setting.attribute)
    value = value.copy() if isinstance(value, Matrix) else value
    setattr(setting.owner, setting.attribute, setting.plain_value)
    bpy.context.view_layer.update()
    cured = local_skew_deg(joint) < NOISE_DEG
    setattr(setting.owner, setting.attribute, value)
    bpy.context.view_layer.update()
    return cured


def responsible(joint: Joint) -> list[Setting]:
    """In the present pose. Where no one setting accounts for it, all that could."""
    found = list(suspects(joint))
    if len(found) > 1:
        found = [setting for setting in found if _is_cure(joint, setting)] or found
    return found or [UNKNOWN]
