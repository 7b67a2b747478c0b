"""What passes between the background Blender and whoever started it, as JSON."""

from typing import Any, Optional, TypedDict

# A finding, a file or a whole report, as schemas/report.schema.json describes them.
Json = dict[str, Any]

VIEWPORT_CHECK = "viewport-difference"


class LintError(Exception):
    """The scene could not be linted. The message is for the user."""


class Job(TypedDict):
    blend: str
    scene: Optional[str]  # None for the one that was open when the file was saved
    view_layer: Optional[str]
    format: str  # "gltf" or "fbx"
    options: dict[str, Any]  # for the exporter
    viewport: bool  # whether to compare the viewport with the export


class Node(TypedDict):
    """An object, or one of its bones."""

    object: str
    bone: Optional[str]
    path: str


class Play(TypedDict):
    """An action on an object, or on the object's shape keys."""

    object: str
    action: str
    shape_keys: bool


class Strip(TypedDict):
    """How an NLA strip maps the scene's frames to its action's."""

    start: float
    action_start: float
    action_end: float
    scale: float
    reverse: bool


class Clip(TypedDict):
    """Where one of the export's clips came from."""

    name: str
    plays: list[Play]  # empty where the clip is the scene as it stands
    first: int
    last: int
    strip: Optional[Strip]


class Export(TypedDict):
    file: str
    fps: int
    nodes: list[Node]
    clips: list[Clip]
    findings: list[Json]  # viewport differences
    notices: list[str]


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
