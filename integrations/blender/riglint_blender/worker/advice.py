"""Causes and remedies in words. A remedy names only what the scene has, and no edit that Generate would undo."""

from typing import Optional

import bpy

from .. import versions
from ..records import Play
from ..wording import REMOVE_SKEW
from .controls import Cause
from .exporter import Written
from .faults import Fault
from .hierarchy import Joint

EXPORT_REPAIRED = "use Export Repaired (riglint-blend --export-repaired), which keeps the pose"
WITHOUT_SKEW = f"use Export Repaired with {REMOVE_SKEW} (riglint-blend --export-repaired --remove-skew)"
# Faults of a joint's matrix or of a shape key's weight, which that export takes from the viewport.
REPAIRABLE = {"constraint", "driver", "inherit-scale", "inherit-rotation", "parent-inverse", "hierarchy", "keys"}


def why(cause: Cause) -> str:
    """Follows "comes from"."""
    item, name = cause.item, cause.item.joint.name
    if cause.how == "stretch":
        allowed = f", as {cause.switch[1]} on {cause.switch[0].name} allows" if cause.switch else ""
        return f"IK stretching to reach {name}{allowed}"
    if cause.how == "scale":
        return f"the scale keys of {name}" if cause.has_keys else f"the scale of {name}, which has no keys"
    if item.kind in ("key_blocks", "modifiers"):
        return f"the keys of the {'shape key' if item.kind == 'key_blocks' else 'modifier'} {item.name} of {name}"
    return f"the {'position and rotation ' if cause.how == 'move' else ''}keys of {name}"


def end_it(cause: Cause) -> str:
    """How to do without the scale that a control brings."""
    joint = cause.item.joint
    if cause.how == "stretch":
        reach = f"keep {joint.name} within reach of its limb, by moving it along with the body"
        if cause.switch:
            return f"{reach}; or set {cause.switch[1]} on {cause.switch[0].name} to {cause.switch[2]}"
        if cause.solver is None or cause.solver.is_generated:
            return reach
        return f"{reach}; or turn off Stretch in the IK constraint of {cause.solver.name}"
    if cause.how == "scale" and cause.has_keys:
        return f"scale {joint.name} evenly, or clear its scale keys"
    if cause.how == "scale":
        return (f"clear the scale of {joint.name} (Pose > Clear Transform > Scale)" if joint.bone
                else f"apply the scale of {joint.name} (Object > Apply > Scale)")
    return f"ease off the keys of {joint.name} on these frames"


def _choices(*choices: Optional[str]) -> str:
    return ". Or ".join(filter(None, choices))


def joined(fixes: list[tuple[str, str]]) -> str:
    """Each comes with the words for its fault. The first is for the worst, and no choice is given twice."""
    (_, text), *others = fixes
    for words, fix in others:
        if fresh := _choices(*(choice for choice in fix.split(". Or ") if choice not in text)):
            text += f". For {words}, {fresh}"
    return text


def for_skew(written: Written, is_in_viewport: bool) -> Optional[str]:
    """What Export Repaired can do about skew in this export."""
    if is_in_viewport and not written.squared:
        return WITHOUT_SKEW
    return None if written.is_repaired else EXPORT_REPAIRED


def for_checks(cause: Cause, repair: Optional[str], has_position_keys: bool) -> dict[str, str]:
    """For the findings of riglint's other checks, whose own remedies speak of the exported node's keys."""
    name = cause.item.joint.name
    is_keyed_scale = cause.how == "scale" and cause.has_keys
    skew = _choices(end_it(cause), repair) if cause.how == "stretch" else _choices(repair, end_it(cause))
    fixes = {"shear": skew, "engine-difference": skew, "": end_it(cause)}
    if is_keyed_scale:
        fixes[""] = f"change the scale keys of {name} on these frames"
        fixes["anchor-displacement"] = (
            f"change the position keys of {name} on these frames, or those of the control at the contact, to keep it"
            if has_position_keys else f"key the position of {name}, or of the control at the contact, to keep it")
    return fixes


def _owner_of(play: Play) -> str:
    return f"the shape keys of {play['object']}" if play["block"] == "shape_keys" else play["object"]


def what_is_left_out(play: Play) -> str:
    slot = versions.slot_name(bpy.data.actions[play["action"]], play["slot"])
    return f"the slot {slot} of {play['action']}" if slot else f"the action {play['action']}"


def for_left_out(play: Play, is_loose: bool, written: Written) -> str:
    """For keys that are there, and that the exporter passes over."""
    action, owner = play["action"], _owner_of(play)
    if written.bakes_shape_keys and play["block"] == "shape_keys":
        return f"export while {action} is the active action of {owner}, as every FBX take plays that one"
    if is_loose:
        return (f"assign {action} to {owner}, and stash it there (Action > Stash Action, in the Action Editor), as a "
                "fake user is not enough for the exporter")
    return f"export with {action} as the active action of {owner}, or choose to export all actions"


def for_difference(kind: str, fault: Fault, cause: Optional[Cause], control: Joint, written: Written,
                   for_keys: str) -> str:
    """`for_keys` is what to do where the fault is that of keys."""
    joint, applies_modifiers = fault.joint, written.applies_modifiers
    repair = EXPORT_REPAIRED if not written.is_repaired and kind in REPAIRABLE and fault.kind != "hierarchy" else None
    if kind == "parent-inverse" and joint.parent and not (cause and cause.has_keys):
        return _choices(f"apply the scale of {joint.parent.name} (Object > Apply > Scale), and parent {joint.name} to "
                        "it again", repair)
    if fault.kind == "skew":
        if cause is not None and cause.how == "stretch":
            return _choices(end_it(cause), repair)
        own = (None if joint.is_generated or kind != "inherit-scale" or cause is None or not cause.has_keys
               else f"move the scale keys of {control.name} to a childless bone under it, with its vertex group")
        return _choices(repair, own, end_it(cause) if cause else f"pose {joint.name} without skew")
    if kind == "modifier":
        if cause is None and not applies_modifiers and not fault.is_timed:
            return "apply it, or turn on Apply Modifiers in the export, which drops shape keys"
        return fault.fix or (
            "no export keeps a modifier's motion: remake it with bones, or save its extreme as a shape key "
            "(Save as Shape Key, in the modifier's menu), key that, and remove the modifier")
    if kind == "bendy-bone":
        if joint.is_generated:
            # Only a bone has keys that bend another. With none, the armature is named for want of a control.
            return _choices(end_it(cause) if cause and control.bone else None,
                            f"in the metarig, lower the B-Bone Segments of the bones that make {joint.name} to 1, and "
                            "add plain segments or bones; then generate the rig again")
        return f"replace {joint.name} with a chain of plain bones that follow its curve, and weight the mesh to those"
    if kind == "preserve-volume":
        return "turn Preserve Volume off to see what ships; then mend the joint with a twist bone or a shape key"
    if kind == "weights":
        return fault.fix or "paint the effect into the bones' own vertex groups, and turn that setting off"
    if kind == "shape-key":
        return fault.fix or ("the export leaves it out: turn off Apply Modifiers, or remove the mesh's other modifiers"
                             if applies_modifiers else "turn on Shape Keys in the export, and keep the key Relative")
    if fault.kind == "hierarchy":
        return f"parent {joint.name} to its armature, and animate the armature or a bone in place of the mesh"
    if kind == "other":
        return f"export {joint.name}, import it into an empty scene, and compare the two on this frame"
    if kind == "keys":
        return _choices(repair, for_keys)
    bake = f"bake {joint.name} to keys (Object > Animation > Bake Action, with Visual Keying)"
    return _choices(repair, fault.fix or bake)
