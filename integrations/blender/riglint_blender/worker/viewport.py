"""The viewport-difference check: plays every exported clip, and finds skew that the export adds or loses."""

from dataclasses import dataclass, field
from typing import Any, Optional

import bpy
from mathutils import Matrix

from ..records import VIEWPORT_CHECK, Clip, Json, action_frame
from ..wording import listed
from . import settings
from .exporter import Written
from .hierarchy import Joint
from .skew import Measure, measure_pose

LIMIT_DEG = 2.0  # where riglint's shear check starts to warn
FIXES = {
    "parent-inverse": "apply the scale of {parent} (Object > Apply > Scale), or parent {cause} to something "
                      "that is scaled evenly",
    "lost": "no export can store this skew; make the pose with a shape key, or without skew",
    "gained": "keep uneven scale off the parents of {cause}: key it on a childless bone, or parent {cause} "
              "to a bone that is not scaled",
}


@dataclass
class Tally:
    """What one cause does in one clip."""

    worst: Measure
    worst_frame: int
    frames: list[list[int]] = field(default_factory=list)
    joints: dict[Joint, None] = field(default_factory=dict)

    def add(self, measure: Measure, frame: int) -> None:
        if measure.gap_deg > self.worst.gap_deg + 0.01:  # a tie goes to the upper bone and the earlier frame
            self.worst, self.worst_frame = measure, frame
        if self.frames and self.frames[-1][1] >= frame - 1:
            self.frames[-1][1] = frame
        else:
            self.frames.append([frame, frame])
        self.joints[measure.joint] = None


class Stage:
    """Puts the scene in the state in which the exporter sampled a clip."""

    def __init__(self, scene: Any, written: Written) -> None:
        self._scene, self._resets_pose = scene, written.resets_pose
        self._armatures = {thing.data: thing.data.pose_position for thing in written.objects
                           if thing.type == "ARMATURE"}
        self._animated = {thing: (thing.animation_data.action, thing.animation_data.use_nla)
                          for thing in scene.objects if thing.animation_data}
        self._poses = [(item, item.matrix_basis.copy()) for thing in self._animated
                       for item in (thing, *(thing.pose.bones if thing.pose else ()))]

    def load(self, clip: Optional[Clip]) -> None:
        for armature, position in self._armatures.items():
            armature.pose_position = position if clip else "REST"
        for item, basis in self._poses:
            item.matrix_basis = basis
        plays = {play["object"]: play["action"] for play in (clip["plays"] if clip else [])
                 if not play["shape_keys"]}
        for thing, (action, use_nla) in self._animated.items():
            data = thing.animation_data
            data.use_tweak_mode = False
            data.action = bpy.data.actions[plays[thing.name]] if thing.name in plays else action
            data.use_nla = use_nla and thing.name not in plays
            if thing.name in plays and thing.pose and self._resets_pose and data.action != action:
                for bone in thing.pose.bones:
                    bone.matrix_basis = Matrix()

    def show(self, clip: Optional[Clip], frame: int) -> None:
        whole, part = divmod(action_frame(clip, frame) if clip else frame, 1)
        self._scene.frame_set(int(whole), subframe=part)


def _finding(tally: Tally, clip: Optional[Clip], clip_index: Optional[int]) -> Json:
    worst, causes = tally.worst, settings.responsible(tally.worst.cause)
    cause, node = worst.cause.name, worst.joint.name
    viewport, export = (f"{round(angle, 1):g}°" for angle in (worst.viewport_deg, worst.export_deg))
    message = (f"{node} has {viewport} of skew in the viewport and {export} in the export"
               + (f" at frame {tally.worst_frame}" if clip else "")
               + f"; the export cannot keep the effect of {listed([s.words for s in causes])} on {cause}")
    fix = FIXES.get(causes[0].kind) or FIXES["gained" if worst.export_deg > worst.viewport_deg else "lost"]
    parent = worst.cause.parent.name if worst.cause.parent else "its parent"
    return {"check": VIEWPORT_CHECK, "kind": causes[0].kind, "severity": "warning",
            "clip": clip["name"] if clip else None, "clip_index": clip_index,
            "cause": cause, "cause_type": "node", "cause_path": worst.cause.node["path"], "node": node,
            "affected": [joint.name for joint in tally.joints if joint is not worst.joint],
            "frames": tally.frames if clip else [], "worst_frame": tally.worst_frame,
            "value": round(worst.gap_deg, 3), "limit": LIMIT_DEG, "unit": "degrees",
            "viewport_degrees": round(worst.viewport_deg, 3), "export_degrees": round(worst.export_deg, 3),
            "message": message, "fix": fix.format(cause=cause, parent=parent)}


def _tally_clip(stage: Stage, clip: Optional[Clip], joints: list[Joint], written: Written) -> list[Tally]:
    tallies: dict[Joint, Tally] = {}
    stage.load(clip)
    for frame in range(clip["first"], clip["last"] + 1) if clip else [0]:
        stage.show(clip, frame)
        for measure in measure_pose(joints, written.splits_off_rest):
            if measure.gap_deg > LIMIT_DEG:
                tallies.setdefault(measure.cause, Tally(measure, frame)).add(measure, frame)
    return list(tallies.values())


def differences(scene: Any, joints: list[Joint], written: Written) -> list[Json]:
    """Worst first. A difference in the rest pose is repeated only by a clip in which it is worse."""
    stage = Stage(scene, written)
    findings = []
    at_rest_deg: dict[Joint, float] = {}
    clips: list[tuple[Optional[int], Optional[Clip]]] = [(None, None), *enumerate(written.clips)]
    for index, clip in clips:
        for tally in _tally_clip(stage, clip, joints, written):
            if clip is None:
                at_rest_deg[tally.worst.cause] = tally.worst.gap_deg
            elif tally.worst.gap_deg < at_rest_deg.get(tally.worst.cause, 0) + 0.1:
                continue
            stage.show(clip, tally.worst_frame)
            findings.append(_finding(tally, clip, index))
    return sorted(findings, key=lambda finding: -round(float(finding["value"]), 1))
