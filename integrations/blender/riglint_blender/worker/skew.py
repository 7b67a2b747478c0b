"""The skew of one pose, as Blender shows it and as an export of translation, rotation and scale gives it."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from mathutils import Matrix

from .hierarchy import Joint

HIDDEN_RATIO = 2e-3  # an axis this short beside the longest was scaled away, and its direction is noise
NOISE_DEG = 0.5


class Measure(NamedTuple):
    joint: Joint
    cause: Joint  # the nearest joint at or above it that the export cannot store
    viewport_deg: float
    export_deg: float

    @property
    def gap_deg(self) -> float:
        return abs(self.export_deg - self.viewport_deg)


def skew_deg(matrix: Any) -> float:
    """How far the worst pair of a 3x3 matrix's axes is from a right angle."""
    x, y, z = (axis.normalized() for axis in matrix.col)
    return math.degrees(math.asin(min(max(abs(x.dot(y)), abs(y.dot(z)), abs(z.dot(x))), 1)))


def local_skew_deg(joint: Joint) -> float:
    """The skew in a joint's matrix relative to its parent, all of which an export drops."""
    parent = joint.parent.world_matrix() if joint.parent else Matrix()
    return skew_deg(parent.to_3x3().inverted_safe() @ joint.world_matrix().to_3x3())


def _is_hidden(matrix: Any) -> bool:
    lengths = [axis.length for axis in matrix.col]
    return bool(min(lengths) <= HIDDEN_RATIO * max(lengths) or max(lengths) < 1e-6)


def _without_skew(matrix: Any) -> Any:
    _, rotation, scale = matrix.to_4x4().decompose()
    return rotation.normalized().to_matrix() @ Matrix.Diagonal(scale)


def _stored(joint: Joint, local: Any, splits_off_rest: bool) -> Any:
    """A skewed matrix has no one rotation, so the split is made where the exporter makes it."""
    if not (splits_off_rest and joint.bone):
        return _without_skew(local)
    rest = joint.bone.bone.matrix_local.to_3x3()
    if joint.parent and joint.parent.bone:
        rest = joint.parent.bone.bone.matrix_local.to_3x3().transposed() @ rest
    return rest @ _without_skew(rest.transposed() @ local)


def measure_pose(joints: list[Joint], splits_off_rest: bool) -> Iterator[Measure]:
    """Each visible joint at or below one that the export cannot store, in the scene's present pose."""
    shown: dict[object, Any] = {None: Matrix.Identity(3)}
    exported = dict(shown)
    blame: dict[object, tuple[Joint, float]] = {}
    for joint in joints:
        shown[joint] = joint.world_matrix().to_3x3()
        local = shown[joint.parent].inverted_safe() @ shown[joint]
        lost_deg = skew_deg(local)
        above = blame.get(joint.parent)
        if above is None and lost_deg < 0.01:
            exported[joint] = shown[joint]
            continue
        blame[joint] = (joint, lost_deg) if above is None or lost_deg > min(above[1], NOISE_DEG) else above
        exported[joint] = exported[joint.parent] @ _stored(joint, local, splits_off_rest)
        if joint.shows and not _is_hidden(shown[joint]) and not _is_hidden(exported[joint]):
            yield Measure(joint, blame[joint][0], skew_deg(shown[joint]), skew_deg(exported[joint]))
