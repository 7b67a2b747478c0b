"""Works out which actions became which of a glTF's clips."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import versions
from ..records import Clip, Play, blocks_of

UNNAMED_TRACKS = ("NlaTrack", "[Action Stash]")


class Use(NamedTuple):
    play: Play
    name: str  # of its clip
    merges: bool  # with others of that name
    first: float
    last: float


def held_actions(data: Any) -> dict[tuple[Any, Any], str]:
    """The active action and those alone on a track, by action and slot, each with its track's name if it has one."""
    held = {(data.action, versions.slot_of(data)): ""} if data.action else {}
    for track in data.nla_tracks:
        strips = [strip for strip in track.strips if strip.action and not strip.mute]
        if len(strips) == 1:
            is_named = not track.name.startswith(UNNAMED_TRACKS)
            held[strips[0].action, versions.slot_of(strips[0])] = track.name if is_named else ""
    return held


def _animated(objects: list[Any]) -> Iterator[tuple[Any, str, Any]]:
    for thing in objects:
        for name, block in blocks_of(thing).items():
            if block.animation_data and (name == "object" or (name == "shape_keys" and thing.type == "MESH")):
                yield thing, name, block.animation_data


def _action_uses(objects: list[Any], actions: list[Any], options: dict[str, Any]) -> Iterator[Use]:
    armatures = [thing for thing in objects if thing.type == "ARMATURE"]
    merges_by = versions.gltf_merges_by(options)
    for thing, block, data in _animated(objects):
        held = held_actions(data)
        # A lone armature gets every action that moves a bone, even those that nothing holds.
        if [thing] == armatures and block == "object" and options.get("export_anim_single_armature", True):
            held = {**{(action, slot): "" for action in actions for slot in versions.bone_slots(action)}, **held}
        seen = set()
        for (action, slot), track in sorted(held.items(), key=lambda item: str(item[0][0].name).lower()):
            name = f"{action.name}-{versions.slot_name(action, slot)}" if action in seen else action.name
            seen.add(action)
            by_track = merges_by == "NLA_TRACK" and bool(track)
            yield Use(Play(object=thing.name, block=block, action=action.name, slot=slot, track=None),
                      track if by_track else name, by_track or merges_by == "ACTION", *action.frame_range)


def _track_uses(objects: list[Any]) -> Iterator[Use]:
    for thing, block, data in _animated(objects):
        for track in (track for track in data.nla_tracks if len(track.strips)):
            yield Use(Play(object=thing.name, block=block, action=None, slot=None, track=track.name), track.name,
                      not track.name.startswith(UNNAMED_TRACKS), min(strip.frame_start for strip in track.strips),
                      max(strip.frame_end for strip in track.strips))


def clips_of(scene: Any, objects: list[Any], actions: list[Any], options: dict[str, Any],
             animations: list[tuple[str, list[str]]]) -> list[Clip]:
    """`animations` are the file's, each with the objects that it moves. `options` include the defaults."""
    mode = versions.gltf_mode(options)
    uses = ([] if mode == "SCENE" else list(_track_uses(objects)) if mode == "NLA_TRACKS"
            else list(_action_uses(objects, actions, options)))
    clips: list[Clip] = []
    taken: list[Use] = []
    for name, moved in animations:
        # A track that holds the only use of its name leaves the clip its action's name, in some versions.
        found = ([use for use in uses if use.name == name] or [use for use in uses if use.play["action"] == name])
        if mode == "ACTIVE_ACTIONS":
            found = [use for use in uses if _is_active(objects, use.play)]
        elif found:
            fresh = [use for use in found if use not in taken] or found
            chosen = next((use for use in fresh if use.play["object"] in moved), fresh[0])
            found = [use for use in found if use.merges] if chosen.merges else [chosen]
        taken += found
        clips.append(Clip(name=name, plays=[use.play for use in found], beside=[], strip=None, exported=True,
                          objects=sorted({use.play["object"] for use in found} or moved),
                          first=math.floor(min((use.first for use in found), default=scene.frame_start)),
                          last=math.ceil(max((use.last for use in found), default=scene.frame_end))))
    return clips


def _is_active(objects: list[Any], play: Play) -> bool:
    thing = next(thing for thing in objects if thing.name == play["object"])
    data = blocks_of(thing)[play["block"]].animation_data
    return bool(data.action and (data.action.name, versions.slot_of(data)) == (play["action"], play["slot"]))


def actions_left_out(objects: list[Any], actions: list[Any], clips: list[Clip]) -> list[str]:
    """Those that move bones. With two armatures, the exporter drops each action that neither holds."""
    played = {play["action"] for clip in clips for play in clip["plays"]}
    tracks = {(play["object"], play["track"]) for clip in clips for play in clip["plays"]}
    as_it_stands = any(not clip["plays"] for clip in clips)
    for thing, _, data in _animated(objects):
        played |= {data.action.name} if as_it_stands and data.action else set()
        played |= {strip.action.name for track in data.nla_tracks for strip in track.strips
                   if strip.action and ((thing.name, track.name) in tracks or (as_it_stands and not track.mute))}
    return sorted(action.name for action in actions if action.name not in played and versions.bone_slots(action))
