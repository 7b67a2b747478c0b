"""Makes the record that riglint reads beside an export: each clip's differences, and its nodes' controls."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Optional

import bpy
import numpy as np

from ..records import Added, Clip, Difference, Job, Play, Played, Record, Trace
from ..wording import listed
from . import advice, settings
from .comparison import Comparison, Measured, PictureFile
from .controls import Cause, Question, Tracer
from .exporter import Array, Written
from .faults import Fault, Joints
from .graph import Graph, active_constraints, item_of
from .hierarchy import Hierarchy, Joint
from .meshes import Mesh
from .poses import Poses
from .skew import in_parents, is_hidden, local_matrix, skew_deg, strain, unevenness
from .stage import Stage, frames_of

LEAST_STRAIN = 0.01  # no check speaks of less
SHOWN_SKEW_DEG = 2  # the default warning
TOLD_SHARE = 0.01  # of the height; a control's lesser faults are named from here on


def _bend(joint: Joint) -> float:
    """How far a bendy bone's segments are from where they rest, in lengths of the bone."""
    bone = joint.thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).pose.bones[joint.bone]
    if bone.bone.bbone_segments < 2:  # a driver may have straightened it
        return 0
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
        self._under_skin: set[int] = set()  # added nodes that keep skew which a bone with geometry brings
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
                    clip["beside"] = self._stage.beside(clip)
                    self.clips.append(clip)
        added = [Added(node=node, owner=owner, stands_for_skinned_bone=node in self._under_skin)
                 for owner, nodes in self._written.leaves.items() for node in nodes]
        return Record(fps=fps, compared=self._job["viewport"], added=added, rest=rest, clips=clips,
                      pictures=str(self._pictures), notices=self._all_notices())

    def _all_notices(self) -> list[str]:
        notices = self._written.notices + self._notices
        exported = {play["action"] for clip in self._written.clips for play in clip["plays"]}
        if left_out := [name for name in self._written.left_out if name not in exported]:
            notices.append(f"the export leaves out these actions, so they were not linted: {', '.join(left_out)}. "
                           "To export one, push it down to an NLA track of its own")
        return notices + (self._stage.slot_notices() if self._job["viewport"] else [])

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
        measured.by_fault = {fault: shares for fault, shares in measured.by_fault.items() if not (
            fault.kind in ("skew", "motion") and self._written.squared.intersection(fault.joint.lineage))}  # as asked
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
        source = reason = ""
        if cause is not None and not (cause.item == worst.item and cause.how == "keys"):
            source = f"it comes from {advice.why(cause)}"
        if clip is not None and not clip["exported"]:
            reason = "the export has no such clip"
        elif kind == "keys" and (play := self._left_out(clip, worst)):
            reason = f"the exporter leaves out {advice.what_is_left_out(play)}"
        fixes = [advice.for_difference(each[0].kind, fault, cause, control, self._written, self._for_keys(clip, fault))
                 for fault, each in named]
        return Difference(
            kind=kind, control=control.name, control_path=control.path, node=worst.joint.name,
            affected=[name for name in dict.fromkeys(fault.joint.name for fault in found) if name != worst.joint.name],
            headline=f"the export loses the effect of {lost}", source=source, reason=reason,
            fix=advice.joined([(each[0].words, fix) for (_, each), fix in zip(named, fixes)]),
            shares=np.max([measured.by_fault[fault] for fault in found], axis=0).round(6).tolist())

    def _left_out(self, clip: Optional[Clip], fault: Fault) -> Optional[Play]:
        """The action or slot that has the keys at fault, where the exporter passed over it."""
        if clip is None or fault.item is None:
            return None
        block = (fault.item.object, "shape_keys" if fault.item.kind == "key_blocks" else "object")
        return next((play for play in (self._stage.companions(clip) if clip["exported"] else clip["plays"])
                     if (play["object"], play["block"]) == block), None)

    def _for_keys(self, clip: Optional[Clip], fault: Fault) -> str:
        if play := self._left_out(clip, fault):
            return advice.for_left_out(play, play in self._stage.loose, self._written)
        if fault.item is None or not self._graph.keys(fault.item):
            return f"key {fault.joint.name} in this clip's own action, or clear its pose"
        if self._job["format"] == "fbx":
            return "export with a Sampling Rate of 1, and Simplify at 0"
        return "export with Always Sample Animations on, at a Sampling Rate of 1"

    def _is_own_control(self, joint: Joint) -> bool:
        """Whether nothing but its own keys or pose scales it, so that a check's own remedy fits."""
        return bool(np.abs(np.subtract(joint.posed.scale, 1)).max() > 0 or self._graph.keys(item_of(joint))) and not (
            active_constraints(joint) or self._graph.solvers(joint) or self._graph.drivers(item_of(joint))
            or (joint.bone and joint.posed.bone.inherit_scale != "FULL") or joint.is_generated
            or self.hierarchy.parent_of(joint) != joint.parent)

    def _traces(self, clip: Optional[Clip], measured: Measured) -> list[Trace]:
        hierarchy = self.hierarchy
        if not hierarchy.joints:
            return []
        worlds = np.array(measured.matrices)
        owns = np.array([in_parents(each.astype(float), hierarchy.parents) for each in worlds], np.float32)
        strains = strain(owns)
        rows = np.flatnonzero(strains.max(axis=0) > LEAST_STRAIN).tolist()
        asked = [row for row in rows if not self._is_own_control(hierarchy.joints[row])]
        causes = dict(zip(asked, self._tracer.answer(
            clip, [self._question(hierarchy.joints[row], strain, strains[:, row]) for row in asked])))
        shows_skew = ((skew_deg(worlds) > SHOWN_SKEW_DEG) & ~is_hidden(worlds)).any(axis=0)  # on it, or below it
        for row, parent in reversed(list(enumerate(hierarchy.parents))):
            shows_skew[parent] |= parent >= 0 and shows_skew[row]
        for row in (row for row in asked if causes[row] is None):
            keyed = self._graph.nearest_keyed([item_of(hierarchy.joints[row])])
            causes[row] = Cause("keys", keyed) if keyed else None
        traces = {row: self._trace(row, causes.get(row), shows_skew[row]) for row in rows}
        return [*traces.values(), *self._traces_of_added(traces, owns)]

    def _trace(self, row: int, cause: Optional[Cause], shows_skew: bool) -> Trace:
        joint, repair = self.hierarchy.joints[row], advice.for_skew(self._written, shows_skew)
        control = cause.item.joint if cause else joint
        is_own = cause is None or (control == joint and cause.how == "scale")
        trace = Trace(node=self.hierarchy.own_places[row], control=control.name, control_path=control.path, cause=None,
                      why="" if cause is None or is_own else advice.why(cause), fixes={}, offers={})
        if cause is not None and (joint.is_generated or not is_own):
            has_position_keys = any(curve.data_path.endswith("location") for curve in self._graph.keys(cause.item))
            trace["fixes"] = advice.for_checks(cause, repair, has_position_keys)
        elif repair:
            trace["offers"] = {"shear": repair}
        return trace

    def _traces_of_added(self, traces: dict[int, Trace], owns: Array) -> Iterator[Trace]:
        """A leaf's stretch is its joint's own, or else inherited. The skew that two leaves keep comes from above."""
        hierarchy = self.hierarchy
        is_uneven = unevenness(owns).max(axis=0) > LEAST_STRAIN
        for row, place in enumerate(hierarchy.own_places):
            added = self._written.leaves.get(place, [])
            lineage = [row]
            while hierarchy.parents[lineage[-1]] >= 0:
                lineage.append(hierarchy.parents[lineage[-1]])
            suspects = [*lineage[1:], row] if len(added) > 1 else lineage
            source = next((each for each in suspects if is_uneven[each] and each in traces), None)
            if source is None:
                continue
            if len(added) > 1 and hierarchy.joints[source] in self._written.skinned:
                self._under_skin.add(added[0])
            for node in added:
                trace = traces[source].copy()
                trace["node"], trace["cause"] = node, hierarchy.own_places[source]
                yield trace
