"""From Blender 4.4 on, an action has a slot for each thing that it animates, and forgets whose each is once it is
taken off them. This finds the owners again, as an animator would: by name, by last use, or as the only fit."""

from typing import Any, NamedTuple, Optional

import bpy

from .. import versions
from ..records import Play, blocks_of

NAMED_TYPES = ("OBJECT", "KEY")  # a slot of any other type, such as a material's, moves no vertex


class Holder(NamedTuple):
    """Something that a slot can animate."""

    object: str
    block: str  # one of `blocks_of` it
    data: Any


def _resolves(data: Any, path: str) -> bool:
    try:
        data.path_resolve(path)
    except ValueError:
        return False
    return True


def _owner(slot: Any, curves: list[Any], holders: list[Holder]) -> Optional[Holder]:
    # Every object has a location, so only the curves of bones, shape keys and the like tell whose a slot is.
    telling = {curve.data_path for curve in curves if "[" in curve.data_path}
    fits = [each for each in holders if each.data.id_type == slot.target_id_type
            and (not telling or any(_resolves(each.data, path) for path in telling))]
    named = [each for each in fits if slot.name_display in (each.data.name, each.object)]
    last_used = [each for each in fits if each.data.animation_data
                 and each.data.animation_data.last_slot_identifier == slot.identifier]
    return next((found[0] for found in (named, last_used, fits if telling else [])
                 if len({each.data for each in found}) == 1), None)


def loose_slots(scene: Any) -> tuple[list[Play], list[tuple[str, str]]]:
    """The slots that nothing has assigned or stashed; and, as an action and a slot, those with no owner to be found."""
    holders = [Holder(thing.name, name, block) for thing in scene.objects for name, block in blocks_of(thing).items()]
    plays, orphans = [], []
    for action in (action for action in bpy.data.actions if action.users and not action.asset_data):
        slots = versions.slots_of(action)
        taken = {user for slot in slots for user in slot.users()}
        for slot in slots:
            curves = versions.curves_of(action, slot.identifier)
            if slot.users() or not curves:
                continue
            if owner := _owner(slot, curves, [each for each in holders if each.data not in taken]):
                taken.add(owner.data)
                plays.append(Play(object=owner.object, block=owner.block, action=action.name, slot=slot.identifier,
                                  track=None))
            elif slot.target_id_type in NAMED_TYPES:
                orphans.append((action.name, slot.identifier))
    return plays, orphans
