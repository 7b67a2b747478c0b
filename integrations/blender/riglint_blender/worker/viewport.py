"""Makes the record that riglint reads beside an export: each clip's differences, and its nodes' controls."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Optional

import bpy
import numpy as np

from ..records import Clip, Difference, Job, Played, Record, Trace
from ..wording import listed
from . import advice, settings
from .comparison import Comparison, Measured, PictureFile
from .controls import Cause, Question, Tracer
from .exporter import Written
from .faults import Fault, Joints
from .graph import Graph, active_constraints, item_of
from .hierarchy import Hierarchy, Joint
from .meshes import Mesh
from .poses import Poses
from .skew import in_parents, local_matrix, skew_deg, strain
from .stage import Stage, frames_of

LEAST_STRAIN = 0.01  # no check speaks of less
TOLD_SHARE = 0.01  # of the height; a control's lesser faults are named from here on


def _bend(joint: Joint) -> float:
    """How far a bendy bone's segments are from where they rest, in lengths of the bone."""
    bone = joint.thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).pose.bones[joint.bone]
    unit = np.array([1, 1, 1, 1 / bone.bone.length])
    return float(max(np.abs(unit * (np.array(bone.bbone_segment_matrix(index))
                                    - np.array(bone.bbone_segment_matrix(index, rest=True)))).max()
                     for index in range(bone.bone.bbone_segments + 1)))


def drawn_parts(poses: Poses, hierarchy: Hierarchy) -> dict[Optional[Joint], list[int]]:
    """By object, less scenery. Those of no object, such as a collection instance's, are under None."""
    parts: dict[Optional[Joint], list[int]] = {}
    for index, part in enumerate(poses.layout["parts"]):
        if part["height"] > 0:
            joint = hierarchy.joint_at.get(part["node"])
            parts.setdefault(joint if joint and not joint.bone else None, []).append(index)
    return parts


class Recorder:
    def __init__(self, scene: Any, job: Job, written: Written, poses: Poses, pictures: Path) -> None:
        self._written, self._job = written, job
        self.hierarchy = Hierarchy(scene, poses.layout, written.leaves)
        self._graph = Graph(scene)
        parts = drawn_parts(poses, self.hierarchy)
        self._stage = Stage(scene, written, self._graph, [joint.thing for joint in parts if joint])
        self._tracer = Tracer(self._graph, self._stage)
        self._comparison = Comparison(self._stage, self._graph, Joints(self.hierarchy, written), poses, written,
                                      PictureFile(pictures, written.from_world) if job["pictures"] else None)
        self._pictures = pictures
        self._meshes: dict[str, Mesh] = {}
        self._skipped: dict[str, str] = {}
        self._notices: list[str] = []
        self.clips: list[Clip] = []
        if job["viewport"]:
            self._pair_meshes(parts, poses)

    def _pair_meshes(self, parts: dict[Optional[Joint], list[int]], poses: Poses) -> None:
        self._stage.load(None)
        self._stage.show(None, 0)
        for joint, indices in parts.items():
            if joint is None:
                self._notices.append("instances were not compared with the viewport")
            elif any(curve.data_path in ("hide_viewport", "hide_render") for curve in self._graph.keys(item_of(joint))):
                self._skipped[joint.name] = "has keys on its visibility, which no export keeps"
            elif not joint.thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).is_evaluated:
                self._skipped[joint.name] = "is disabled in the viewport"
            elif (mesh := Mesh(joint.thing, indices, poses, self._written)).is_matched:
                self._meshes[joint.name] = mesh
            else:
                self._skipped[joint.name] = "has other vertices in the export"
        self._notices += [f"{name} was not compared with the viewport: it {reason}"
                          for name, reason in self._skipped.items()]

    def record(self, fps: int) -> Record:
        rest, clips = self._play(None, None), []
        for index, clip in enumerate(self._stage.clips):
            if clip["exported"] or self._job["viewport"]:
                played = self._play(clip, index if clip["exported"] else None)
                if clip["exported"] or played["differences"]:
                    clips.append(played)
                    self.clips.append(clip)
        return Record(fps=fps, compared=self._job["viewport"], rest=rest, clips=clips, pictures=str(self._pictures),
                      notices=self._written.notices + self._notices)

    def _play(self, clip: Optional[Clip], index: Optional[int]) -> Played:
        self._stage.load(clip)
        is_stray = clip is not None and self._stage.is_stray(clip)
        names = [] if is_stray else self._stage.meshes_in(clip)
        measured = self._comparison.measure(clip, index, [self._meshes[name] for name in names if name in self._meshes])
        skipped = [f"{name} {self._skipped[name]}" for name in names if name in self._skipped]
        if is_stray or not (self._meshes or self._skipped):
            skipped = ["the action is another object's" if is_stray else "there is no mesh to compare"]
        frames = frames_of(clip)
        return Played(name=clip["name"] if clip else None, first=frames[0], last=frames[-1], skipped=listed(skipped),
                      shares=measured.shares.round(6).tolist(), differences=self._differences(clip, measured),
                      traces=self._traces(clip, measured) if clip is None or clip["exported"] else [],
                      pictures=measured.pictures)

    def _question(self, joint: Joint, measure: Callable[[Any], Any], sizes: Any) -> Question:
        parent = self.hierarchy.parent_of(joint)
        return Question((joint, parent) if parent else (joint,),
                        lambda: float(measure(local_matrix(joint, parent))), sizes)

    def _causes(self, clip: Optional[Clip], measured: Measured) -> dict[Fault, Optional[Cause]]:
        asked = {fault: self._question(fault.joint, skew_deg, shares) if fault.kind == "skew"
                 else Question((fault.joint, *(Joint(fault.joint.object, child.name)
                                               for child in fault.joint.posed.children)),
                               partial(_bend, fault.joint), shares)
                 for fault, shares in measured.by_fault.items() if fault.kind in ("skew", "bendy-bone")}
        causes = dict(zip(asked, self._tracer.answer(clip, list(asked.values()))))
        for fault in (fault for fault in measured.by_fault if causes.get(fault) is None):
            item = fault.item
            # What a constraint or a driver follows comes before the joint's own parent.
            keyed = (self._graph.nearest_keyed(self._graph.links(item)) if item and fault.kind == "motion" else None
                     ) or (self._graph.nearest_keyed([item]) if item else None)
            is_own_setting = fault.kind == "motion" and item and not self._graph.links(item)
            causes[fault] = Cause("keys", keyed) if keyed and not is_own_setting else None
        return causes

    def _differences(self, clip: Optional[Clip], measured: Measured) -> list[Difference]:
        causes = self._causes(clip, measured)
        by_control: dict[Joint, list[Fault]] = {}
        # Rounded, so that noise does not decide between a left side and a right.
        for fault in sorted(measured.by_fault, key=lambda each: (-round(measured.by_fault[each].max(), 4), each.joint)):
            cause = causes[fault]
            if clip is None and self._written.has_animation and (fault.is_timed or (cause and cause.has_keys)):
                continue  # the static pose is only one frame of what the clips show
            control = cause.item.joint if cause else fault.joint
            by_control.setdefault(Joint(control.object) if control.is_generated and not cause else control,
                                  []).append(fault)
        return [self._difference(clip, control, found, causes[found[0]], measured)
                for control, found in by_control.items()]

    def _settings(self, clip: Optional[Clip], fault: Fault, measured: Measured) -> list[settings.Setting]:
        if fault.kind not in ("skew", "motion"):
            return [settings.Setting(fault.kind, fault.words)]
        self._stage.show(clip, frames_of(clip)[int(measured.by_fault[fault].argmax())])
        find = settings.behind_skew if fault.kind == "skew" else settings.behind_motion
        return find(fault.joint, self.hierarchy.parent_of(fault.joint), self._graph)

    def _difference(self, clip: Optional[Clip], control: Joint, found: list[Fault], cause: Optional[Cause],
                    measured: Measured) -> Difference:
        """The worst of each kind of fault is told, and the first gives the kind."""
        worst = found[0]
        least = min(TOLD_SHARE, measured.by_fault[worst].max())
        told = {fault.kind: fault for fault in reversed(found) if measured.by_fault[fault].max() >= least}
        named = [(fault, self._settings(clip, fault, measured)) for fault in found if fault in told.values()]
        kind = named[0][1][0].kind
        # A generated bone's constraints are nothing that its animator knows, or could change.
        lost = listed([words for fault, each in named for words in (
            [f"the rig's constraints on {fault.joint.name}"]
            if fault.joint.is_generated and each[0].kind == "constraint" else [setting.words for setting in each])])
        message = f"the export loses the effect of {lost}"
        if cause is not None and not (cause.item == worst.item and cause.how == "keys"):
            message += f"; it comes from {advice.why(cause)}"
        if clip is not None and not clip["exported"]:
            message += "; the export has no such clip"
        fixes = [advice.for_difference(each[0].kind, fault, cause, control, not self._written.is_repaired,
                                       self._written.applies_modifiers) for fault, each in named]
        return Difference(
            kind=kind, control=control.name, control_path=control.path, node=worst.joint.name,
            affected=[name for name in dict.fromkeys(fault.joint.name for fault in found) if name != worst.joint.name],
            message=message, fix=fixes[0] + "".join(f". For {each[0].words}, {fix}" for (_, each), fix
                                                    in zip(named[1:], fixes[1:]) if fix != fixes[0]),
            shares=np.max([measured.by_fault[fault] for fault in found], axis=0).round(6).tolist())

    def _is_own_control(self, joint: Joint) -> bool:
        """Whether nothing but its own keys or pose scales it, so that a check's own remedy fits."""
        return bool(np.abs(np.subtract(joint.posed.scale, 1)).max() > 0 or self._graph.keys(item_of(joint))) and not (
            active_constraints(joint) or self._graph.solvers(joint) or self._graph.drivers(item_of(joint))
            or (joint.bone and joint.posed.bone.inherit_scale != "FULL") or joint.is_generated
            or self.hierarchy.parent_of(joint) != joint.parent)

    def _traces(self, clip: Optional[Clip], measured: Measured) -> list[Trace]:
        hierarchy = self.hierarchy
        strains = np.array([strain(in_parents(each.astype(float), hierarchy.parents)) for each in measured.matrices])
        rows = np.flatnonzero(strains.max(axis=0) > LEAST_STRAIN).tolist() if hierarchy.joints else []
        asked = [row for row in rows if not self._is_own_control(hierarchy.joints[row])]
        causes = dict(zip(asked, self._tracer.answer(
            clip, [self._question(hierarchy.joints[row], strain, strains[:, row]) for row in asked])))
        traces = []
        for row in rows:
            joint, cause = hierarchy.joints[row], causes.get(row)
            if cause is None and row in causes and (keyed := self._graph.nearest_keyed([item_of(joint)])):
                cause = Cause("keys", keyed)
            control = cause.item.joint if cause else joint
            is_own = cause is None or (control == joint and cause.how == "scale")
            fixes = ({} if cause is None or (is_own and not joint.is_generated)
                     else advice.for_checks(cause, not self._written.is_repaired))
            traces.append(Trace(node=hierarchy.places[row], control=control.name, control_path=control.path,
                                why="" if cause is None or is_own else advice.why(cause), fixes=fixes))
        return traces
