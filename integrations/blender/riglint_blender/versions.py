"""All that differs between Blender 3.4 and 5.x. Each function asks the object what it has, and never the version."""

from typing import Any, Optional

# For a glTF that riglint or the repair must read, where this Blender has the option. Pointer channels and
# meshopt streams hold the same poses, and an export about a collection's centre only moves them all.
PLAIN_GLTF = {"export_pointer_animation": False, "export_convert_animation_pointer": False,
              "export_meshopt_compression_enable": False, "export_use_gltfpack": False,
              "at_collection_center": False}


def slot_of(holder: Any) -> Optional[str]:
    """Of animation data or an NLA strip. From 4.4 on, an action animates nothing without a slot."""
    slot = getattr(holder, "action_slot", None)
    return None if slot is None else str(slot.identifier)


def assign(data: Any, action: Any, slot: Optional[str]) -> None:
    """Blender picks a slot only where its name happens to fit, and an equal action may have another slot."""
    if data.action != action:
        data.action = action
    if action is not None and slot is not None and slot_of(data) != slot:
        data.action_slot = action.slots[slot]


def curves_of(action: Any, slot: Optional[str]) -> list[Any]:
    """4.4 and 4.5 keep `fcurves` beside `layers`, with the first slot's curves only."""
    if not hasattr(action, "layers"):
        return list(action.fcurves)
    return [curve for layer in action.layers for strip in layer.strips for bag in strip.channelbags
            if bag.slot.identifier == slot for curve in bag.fcurves]


def moves_bones(action: Any, slot: Optional[str]) -> bool:
    return any(curve.data_path.startswith("pose.bones") for curve in curves_of(action, slot))


def slots_of(action: Any) -> list[Any]:
    return list(getattr(action, "slots", ()))


def bone_slots(action: Any) -> list[Optional[str]]:
    """The slots that have a bone's curve. Before 4.4 an action is its own one slot, None."""
    slots = [slot.identifier for slot in action.slots] if hasattr(action, "layers") else [None]
    return [slot for slot in slots if moves_bones(action, slot)]


def slot_name(action: Any, slot: Optional[str]) -> str:
    return "" if slot is None else str(action.slots[slot].name_display)


def gltf_mode(options: dict[str, Any]) -> str:
    """3.4 has only "Group by NLA Track", which later versions accept and ignore."""
    return str(options.get("export_animation_mode")
               or ("ACTIONS" if options.get("export_nla_strips", True) else "ACTIVE_ACTIONS"))


def gltf_merges_by(options: dict[str, Any]) -> str:
    """NLA_TRACK, ACTION or NONE. Before 4.4 there is no choice."""
    return str(options.get("export_merge_animation", "NLA_TRACK"))


def gltf_slide(options: dict[str, Any], first_frame: float) -> float:
    """How many frames later than on the timeline the exporter puts a clip. 3.4 slides nothing."""
    slides = options.get("export_anim_slide_to_zero") or (
        first_frame < 0 and options.get("export_negative_frame") == "SLIDE")
    return -first_frame if slides else 0


def collection_settings(collection: Any, format: str) -> Optional[dict[str, Any]]:
    """The options of a collection's own exporter, from 4.2 on. It is known by an option that only it has."""
    own_option = {"gltf": "export_animations", "fbx": "bake_anim"}[format]
    for exporter in getattr(collection, "exporters", ()):
        properties = exporter.export_properties
        if properties is not None and hasattr(properties, own_option):
            return set_options(properties)
    return None


def set_options(properties: Any) -> dict[str, Any]:
    """Those of an operator's options that were given a value, as JSON can hold them."""
    values = {name: getattr(properties, name) for name in properties.bl_rna.properties.keys()
              if name != "rna_type" and properties.is_property_set(name)}
    return {name: sorted(value) if isinstance(value, set) else value for name, value in values.items()
            if isinstance(value, (set, str, int, float))}


def select_bone(bone: Any, selected: bool) -> None:
    """5.0 moved selection to the pose bone."""
    (bone if hasattr(bone, "select") else bone.bone).select = selected


def reveal_bone(armature: Any, bone: Any) -> None:
    """Unhides a pose bone, and shows one of its layers (3.x) or collections (4.0 on) if none shows."""
    (bone if hasattr(bone, "hide") else bone.bone).hide = False
    if not hasattr(bone.bone, "collections"):
        layers = [index for index, is_on in enumerate(bone.bone.layers) if is_on]
        if not any(armature.layers[index] for index in layers):
            armature.layers[layers[0]] = True
        return
    collections = list(bone.bone.collections)
    if not collections or any(getattr(each, "is_visible_effectively", each.is_visible) for each in collections):
        return
    if getattr(armature.collections, "is_solo_active", False):
        collections[0].is_solo = True
    collection = collections[0]
    while collection is not None:
        collection.is_visible = True
        collection = getattr(collection, "parent", None)
