"""What passes between the background Blender, whoever started it and riglint, as JSON."""

from typing import Any, Optional, TypedDict

# A finding, a file or a whole report, as schemas/report.schema.json describes them.
Json = dict[str, Any]


class LintError(Exception):
    """The scene could not be linted. The message is for the user."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output  # the last lines of a program that crashed


class Job(TypedDict):
    blend: str
    scene: Optional[str]  # None for the one that was open when the file was saved
    view_layer: Optional[str]
    collection: Optional[str]  # export only this one, by its own exporter if it has one
    fake_users: list[str]  # the actions that have one, where `blend` is a copy that has lost those
    format: str  # "gltf" or "fbx"
    options: dict[str, Any]  # for the exporter
    riglint: str  # the program, which plays the export
    viewport: bool  # whether to compare the viewport with the export
    scenery: list[str]  # names or globs of what is left out of that
    pictures: bool  # whether to keep the viewport's vertices, for the HTML report
    repair: Optional[str]  # where the repaired export will be put, if one is wanted
    remove_skew: bool  # in that export, even where the viewport shows it


class Node(TypedDict):
    """An object, or one of its bones."""

    object: str
    bone: Optional[str]
    path: str


class Play(TypedDict):
    """An action, or a whole NLA track, on an object or on something that it owns."""

    object: str
    block: str  # "object", "data" or "shape_keys"
    action: Optional[str]
    slot: Optional[str]  # its identifier, from Blender 4.4 on
    track: Optional[str]  # played in place of an action


class Strip(TypedDict):
    """How an NLA strip maps the scene's frames to its action's."""

    start: float
    action_start: float
    action_end: float
    scale: float
    reverse: bool


class Clip(TypedDict):
    """Where a clip came from."""

    name: str
    plays: list[Play]  # empty where the clip is the scene as it stands
    beside: list[Play]  # what else the viewport played with it, once that is known
    objects: list[str]  # those that the export animates in it
    first: int
    last: int
    strip: Optional[Strip]
    exported: bool  # else only the viewport plays it


class Difference(TypedDict):
    """All that one control moves in the viewport and not in the export."""

    kind: str
    control: str
    control_path: str
    node: str
    affected: list[str]
    headline: str
    source: str
    reason: str
    fix: str
    shares: list[float]  # of the height, on each frame


class Trace(TypedDict):
    """The control behind an exported node's scale."""

    node: int  # in riglint's order
    control: str
    control_path: str
    why: str
    fixes: dict[str, str]  # by check, or under "" for any other
    offers: dict[str, str]  # by check, to go before its own remedy
    cause: Optional[int]  # for a node that a repair added: the one that is to blame


class Picture(TypedDict):
    """A place in the file of pictures is an offset in bytes, and a count of 32-bit triples."""

    frame: int
    positions: tuple[int, int]
    triangles: tuple[int, int]


class Played(TypedDict):
    """One clip, or the rest pose, beside its export."""

    name: Optional[str]
    first: int
    last: int
    skipped: str  # why some of it was not compared
    shares: list[float]  # the whole difference, on each frame
    differences: list[Difference]
    traces: list[Trace]
    pictures: list[Picture]


class Added(TypedDict):
    """A node that only the repaired export has."""

    node: int
    owner: int  # whose geometry it took over
    stands_for_skinned_bone: bool  # it keeps skew, and what brings that has geometry of its own


class Record(TypedDict):
    """What riglint reads beside an export, in src/project/scene_record.cpp."""

    fps: int
    compared: bool
    added: list[Added]
    rest: Played
    clips: list[Played]  # the export's in its order, then those that it lacks
    pictures: str
    notices: list[str]


class ShownClip(TypedDict):
    clip: int
    first: int
    frames: int
    moved: list[int]  # the nodes that it may key


class Shown(TypedDict):
    """What riglint keys an export afresh from, in src/cli/follow_poses.cpp."""

    fps: int
    nodes: list[int]
    skewed: list[int]  # those whose skew is to stay
    bones: list[int]
    bone_axis: int  # along which those point
    matrices: str  # a file of those nodes' world matrices: at rest, and then on each frame of each clip
    clips: list[ShownClip]


class Export(TypedDict):
    file: str  # to lint; its clips are on the timeline's frames
    repaired: Optional[str]  # to ship
    unskewed: list[str]  # what had skew to be seen, before that was taken out
    record: str
    fps: int
    nodes: list[Node]
    clips: list[Clip]


def action_frame(clip: Clip, frame: float) -> float:
    """The frame of the clip's action that the export shows at `frame`."""
    frame = min(max(frame, clip["first"]), clip["last"])
    strip = clip["strip"]
    if strip is None:
        return frame
    length = strip["action_end"] - strip["action_start"]
    played = max(frame - strip["start"], 0) / strip["scale"]
    if played > length > 0:  # a repeat
        played = played % length or length
    return strip["action_end"] - played if strip["reverse"] else strip["action_start"] + played


def blocks_of(thing: Any) -> dict[str, Any]:
    """What can hold an object's animation, by the names of `Play`."""
    found = {"object": thing, "data": thing.data, "shape_keys": getattr(thing.data, "shape_keys", None)}
    return {name: block for name, block in found.items() if hasattr(block, "animation_data")}
