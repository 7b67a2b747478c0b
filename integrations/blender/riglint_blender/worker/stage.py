"""Puts the scene in the state in which the exporter sampled a clip, and decides which clips there are to play."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Optional

import bpy

from .. import versions
from ..records import Clip, Play, action_frame, blocks_of
from ..wording import listed
from .exporter import Written
from .gltf_clips import held_actions
from .graph import Graph, Item, item_of, playing_curves
from .hierarchy import Joint, joints_of, skin_of
from .slots import loose_slots

AT_REST = {"location": (0, 0, 0), "rotation_euler": (0, 0, 0), "rotation_quaternion": (1, 0, 0, 0),
           "rotation_axis_angle": (0, 0, 1, 0), "scale": (1, 1, 1)}
Block = tuple[str, str]  # an object's name, and one of `blocks_of` it


class Change(NamedTuple):
    owner: Any
    attribute: str  # a custom property is written ["name"]
    value: Any


def _put(change: Change) -> Change:
    """Returns the change that undoes it."""
    owner, attribute, value = change
    old = owner.path_resolve(attribute)
    old = old.copy() if hasattr(old, "copy") else old[:] if hasattr(old, "__len__") else old
    if attribute.startswith("["):
        owner[bpy.utils.unescape_identifier(attribute[2:-2])] = type(old)(value)
        owner.id_data.update_tag()
    else:
        setattr(owner, attribute, value)
    return Change(owner, attribute, old)


@contextmanager
def changed(changes: Iterable[Change]) -> Iterator[None]:
    """For a while. Their keys and drivers are muted meanwhile, or they would put the values back."""
    changes = list(changes)
    paths: dict[Any, set[str]] = {}
    for owner, attribute, _ in changes:
        start = "" if owner == owner.id_data else owner.path_from_id()
        paths.setdefault(owner.id_data, set()).add(start + ("." if start and attribute[0] != "[" else "") + attribute)
    mutes = [Change(curve, "mute", True) for block, wanted in paths.items() if block.animation_data
             for curve in (*playing_curves(block.animation_data), *block.animation_data.drivers)
             if curve.data_path in wanted]
    undo = [_put(change) for change in mutes + changes]
    try:
        bpy.context.view_layer.update()
        yield
    finally:
        for change in reversed(undo):
            _put(change)
        bpy.context.view_layer.update()


def carriers_of(thing: Any) -> set[str]:
    """The objects whose clips move this one in an export: itself, its armature, and their ancestors."""
    skin = skin_of(thing)
    return {joint.object for each in (thing, skin.object if skin else thing) for joint in Joint(each.name).lineage}


class Stage:
    def __init__(self, scene: Any, written: Written, graph: Graph, meshes: list[Any]) -> None:
        self._scene, self._written, self._graph = scene, written, graph
        scene.frame_set(written.static_frame)
        self.loose, self._orphans = loose_slots(scene)
        for play in self.loose:
            blocks_of(bpy.data.objects[play["object"]])[play["block"]].animation_data_create()
        self._data = {(thing.name, name): block.animation_data for thing in scene.objects
                      for name, block in blocks_of(thing).items() if block.animation_data}
        for data in self._data.values():
            data.use_tweak_mode = False
        self._active = {block: (data.action, versions.slot_of(data), data.use_nla,
                                [(track, track.mute, track.is_solo) for track in data.nla_tracks])
                        for block, data in self._data.items()}
        self._held = {(block[0], holder.action.name) for block, data in self._data.items()
                      for holder in (data, *(strip for track in data.nla_tracks for strip in track.strips))
                      if holder.action}
        self._owners: dict[tuple[Optional[str], Optional[str]], set[str]] = {}  # by action and slot
        for play, _ in self._waiting():
            self._owners.setdefault((play["action"], play["slot"]), set()).add(play["object"])
        self._values = {block: list(self._static_values(block)) for block in self._data}
        self._positions = {thing: thing.data.pose_position for thing in scene.objects if thing.pose}
        self._carriers = {thing.name: carriers_of(thing) for thing in meshes}
        self._upstream = {thing.name: graph.upstream([Item(thing.name, "geometry")]) for thing in meshes}
        self._followed = {name: {item.object for item in items} for name, items in self._upstream.items()}
        self._exported = {block for clip in written.clips for block in self._blocks(clip)}
        self._compared = [clip for clip in written.clips if not self.is_stray(clip)]
        self._moved = {name for clip in self._compared for name in clip["objects"]}
        self._touched: set[Block] = set()
        self._companions: dict[str, list[Play]] = {}
        self.clips = written.clips + (self._unexported_clips() if written.has_animation else [])

    def _static_values(self, block: Block) -> Iterator[Change]:
        thing = bpy.data.objects[block[0]]
        if block[1] == "shape_keys":
            yield from (Change(key, "value", key.value) for key in thing.data.shape_keys.key_blocks)
        elif block[1] == "object":
            for posed in (thing, *(thing.pose.bones if thing.pose else ())):
                yield from (Change(posed, name, getattr(posed, name)[:]) for name in AT_REST)

    def _blocks(self, clip: Clip) -> set[Block]:
        return ({(play["object"], play["block"]) for play in clip["plays"]}
                or {(name, block) for name in clip["objects"] for block in ("object", "shape_keys")})

    def meshes_in(self, clip: Optional[Clip]) -> list[str]:
        """A mesh is judged in the clips that carry it, or if there are none, in those that it follows."""
        if clip is None:
            return list(self._carriers)
        if not clip["exported"]:
            owners = {play["object"] for play in clip["plays"]}
            return [name for name, followed in self._followed.items()
                    if (owners & followed if owners else name in clip["objects"])]
        owners = {play["object"] for play in self.companions(clip)}
        return [name for name, carriers in self._carriers.items() if owners & self._followed[name]
                or (carriers if carriers & self._moved else self._followed[name]).intersection(clip["objects"])]

    def companions(self, clip: Clip) -> list[Play]:
        """What belongs to an exported clip, by its action or its track's name, and was not exported with it."""
        return self._companions.get(clip["name"], []) if clip["exported"] else []

    def beside(self, clip: Clip) -> list[Play]:
        """The actions that move its meshes, other than its own. The clip must be loaded."""
        followed = {name for mesh in self.meshes_in(clip) for name in self._followed[mesh]}
        return [Play(object=owner, block=block, action=data.action.name, slot=versions.slot_of(data), track=None)
                for (owner, block), data in self._data.items()
                if data.action and owner in followed and (owner, block) not in self._blocks(clip)]

    def slot_notices(self) -> list[str]:
        played = {(play["action"], play["slot"]) for clip in self._compared for play in clip["plays"]}
        wanted = {play["action"] for clip in self.clips for play in clip["plays"]}
        notices = [f"the slot {versions.slot_name(bpy.data.actions[action], slot)} of {action} was not compared, as "
                   "nothing tells whose it is; name it after its object, or stash the action there"
                   for action, slot in self._orphans if action in wanted and (action, slot) not in played]
        if not self._written.joins_takes and (split := dict.fromkeys(name for name, _ in self._split_off())):
            notices.append("other objects of the same action are in takes of their own, and hold still in "
                           f"{listed(list(split))}; Export Repaired plays them there too")
        return notices

    def is_stray(self, clip: Clip) -> bool:
        """The FBX exporter tries each object's action on every other, which makes takes that nobody has seen."""
        return any(self._is_anothers(play) for play in clip["plays"] if play["action"])

    def _is_anothers(self, play: Play) -> bool:
        action = bpy.data.actions[play["action"]]
        if play["slot"] is None:
            owners = {owner for owner, name in self._held if name == action.name}
        else:
            owners = self._owners.get((action.name, play["slot"]), set())
        return bool(owners) and play["object"] not in owners and not versions.moves_bones(action, play["slot"])

    def _waiting(self) -> Iterator[tuple[Play, str]]:
        """Every action, or slot of one, that has an owner; each with its track's name if it has one."""
        for (owner, block), data in self._data.items():
            for (action, slot), track in held_actions(data).items():
                yield Play(object=owner, block=block, action=action.name, slot=slot, track=None), track
        yield from ((play, "") for play in self.loose)

    def _clips_without(self, play: Play, with_bones: bool) -> list[str]:
        """The exported clips that play other slots of its action."""
        return list(dict.fromkeys(
            clip["name"] for clip in self._compared for own in clip["plays"]
            if play["slot"] and own["action"] == play["action"]
            and (play["object"], play["block"]) not in self._blocks(clip)
            and versions.moves_bones(bpy.data.actions[own["action"]], own["slot"]) == with_bones))

    def _hosts(self, play: Play, track: str) -> list[str]:
        """The exported clips of which it is a part. Of an FBX's takes of one action, that is the armature's."""
        if any(clip["name"] == track for clip in self._written.clips):
            return [track]
        return self._clips_without(play, with_bones=True) or self._clips_without(play, with_bones=False)

    def _split_off(self) -> list[tuple[str, Play]]:
        """The slots that have a take of their own, each with the armature's take of the same action."""
        return [(name, play) for play, _ in self._waiting() if self._written.splits_actions and not self._is_lost(play)
                and any(play in clip["plays"] for clip in self._compared)
                for name in self._clips_without(play, with_bones=True)]

    def _is_lost(self, play: Play) -> bool:
        """Whether it moves a mesh, and is left out of the export for want of more than a setting."""
        block, is_loose = (play["object"], play["block"]), play in self.loose
        moves_bones = versions.moves_bones(bpy.data.actions[play["action"]], play["slot"])
        for clip in self._written.clips:
            # A baked track or scene holds whatever actions it was made of.
            if block in self._blocks(clip) and not any(own["action"] for own in clip["plays"]):
                return False
            if any((own["action"], own["slot"]) == (play["action"], play["slot"])
                   and ((own["object"], own["block"]) == block or (is_loose and moves_bones)) for own in clip["plays"]):
                return False
        if is_loose and not (self._written.takes_every_action or self._hosts(play, "")):
            return False
        return any(block[0] in followed for followed in self._followed.values()) and (
            is_loose or not (moves_bones and block in self._exported))

    def _unexported_clips(self) -> list[Clip]:
        """Animation that moves a mesh, and that no exported clip would play."""
        spans: dict[str, list[Clip]] = {name: [] for name in self._carriers}
        for clip in self._compared:
            for name in self.meshes_in(clip):
                spans[name].append(clip)
        found: dict[str, Clip] = {}
        for play, track in ((play, track) for play, track in self._waiting() if self._is_lost(play)):
            action, block = bpy.data.actions[play["action"]], (play["object"], play["block"])
            first, last = math.floor(action.frame_range[0]), math.ceil(action.frame_range[1])
            if hosts := self._hosts(play, track):
                for name in hosts:
                    self._companions.setdefault(name, []).append(play)
            elif action != self._data[block].action or not all(
                    any(clip["first"] <= first and last <= clip["last"] for clip in spans[name])
                    for name, followed in self._followed.items() if block[0] in followed):
                name = track or action.name
                clip = found.setdefault(name, Clip(name=name, plays=[], beside=[], objects=[], first=first, last=last,
                                                   strip=None, exported=False))
                clip["plays"].append(play)
                clip["first"], clip["last"] = min(first, clip["first"]), max(last, clip["last"])
        for name, play in self._split_off() if self._written.joins_takes else ():
            self._companions.setdefault(name, []).append(play)
        seen = {name for clip in [*self._compared, *found.values()] for name in self.meshes_in(clip)}
        unseen = [name for name in self._carriers if name not in seen and self._graph.moves(Item(name, "geometry"))]
        scene = self._scene
        return [*found.values(), *([Clip(name=scene.name, plays=[], objects=unseen, first=scene.frame_start,
                                         last=scene.frame_end, beside=[], strip=None, exported=False)]
                                   if unseen else [])]

    def load(self, clip: Optional[Clip]) -> None:
        """What another clip of the export moves is held still, unless this clip's own objects follow it."""
        for block in self._touched:
            self._restore(block)
        plays = self.companions(clip) + clip["plays"] if clip else []
        own = (self._blocks(clip) if clip else set()) | {(play["object"], play["block"]) for play in plays}
        links = [link for name in (clip["objects"] if clip else []) for joint in joints_of(bpy.data.objects[name])
                 for link in self._graph.links(item_of(joint)) if link.object != name]
        carriers = {each for name in self.meshes_in(clip) for each in self._carriers[name]} if clip else set()
        carriers -= {item.object for item in self._graph.upstream(links)}
        held = {block for block in (self._exported - own) & set(self._data) if block[0] in carriers
                and not (block[1] == "shape_keys" and self._written.bakes_shape_keys)}
        self._touched = held | (own & set(self._data))
        for block in held:
            self._data[block].action, self._data[block].use_nla = None, False
            for change in self._values[block]:
                setattr(*change)
        for thing, position in self._positions.items():
            rests = self._written.rests_bones and (clip is None or (thing.name, "object") in held)
            thing.data.pose_position = "REST" if rests else position
        for play in plays:
            assert clip is not None
            self._play(clip, play)
        self._graph.forget_keys()

    def _restore(self, block: Block) -> None:
        data, (action, slot, use_nla, tracks) = self._data[block], self._active[block]
        versions.assign(data, action, slot)
        data.use_nla = use_nla
        for track, mute, is_solo in tracks:
            track.mute = mute
            if is_solo:
                track.is_solo = True
        for change in self._values[block]:
            setattr(*change)

    def _play(self, clip: Clip, play: Play) -> None:
        block, thing = (play["object"], play["block"]), bpy.data.objects[play["object"]]
        data, action = self._data[block], bpy.data.actions[play["action"]] if play["action"] else None
        # The exporter resets the pose whenever it changes the action, so only an active action that comes first
        # keeps what was posed and never keyed.
        first = next((each for each in self._written.clips if block in self._blocks(each)), clip)
        if self._written.resets_pose and thing.pose and block[1] == "object" and (
                first is not clip or action is None or action != data.action):
            for bone in thing.pose.bones:
                for name, value in AT_REST.items():
                    setattr(bone, name, value)
        versions.assign(data, action, play["slot"])
        if play["track"] is None:
            is_exporters = clip["exported"] and play in clip["plays"] and clip["name"] not in self._written.new_clips
            data.use_nla &= is_exporters and not (self._written.mutes_nla or clip["strip"])
            return
        data.use_nla = True
        for track in data.nla_tracks:
            if track.is_solo:
                track.is_solo = False
            track.mute = track.name != play["track"]

    def show(self, clip: Optional[Clip], frame: int) -> None:
        whole, part = divmod(action_frame(clip, frame) if clip else self._written.static_frame, 1)
        self._scene.frame_set(int(whole), subframe=part)


def frames_of(clip: Optional[Clip]) -> range:
    return range(clip["first"], clip["last"] + 1) if clip else range(1)
