"""Traces an effect on a bone to the control that makes it.

A rig's wiring says only what could matter: in Rigify, every control above a bone. So each of those is put
back to rest in turn, and the one that takes away most of the effect is its control.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Optional

import numpy as np

from ..records import Clip
from .exporter import Array
from .graph import Graph, Item, active_constraints, item_of, target_of, varies
from .hierarchy import Joint
from .stage import AT_REST, Change, Stage, changed, frames_of

LEAST_CURE = 0.25  # of the effect; two or three controls may share it
NEAR_PEAK = 0.7  # a frame with this much of an effect's peak will do, so that many are traced on one frame
MOST_MOVERS = 12  # of the keyed controls nearest to a bone; a clip often keys them all
OFF_REST = 1e-3


class Cause(NamedTuple):
    """`how` is "scale", "stretch", "move" or "property"; or "keys" where it was found by the wiring alone."""

    how: str
    item: Item  # what to select; for a stretch, the IK target's control
    has_keys: bool = True
    solver: Optional[Joint] = None  # the bone that has the stretching IK
    switch: Optional[tuple[Joint, str, int]] = None  # a custom property, and the value that ends the stretch


class Question(NamedTuple):
    joints: tuple[Joint, ...]  # whose matrices make the effect
    measure: Callable[[], float]  # the effect, in the present pose
    sizes: Array  # the effect, or anything that rises with it, on each frame


class Trial(NamedTuple):
    how: str
    item: Item


def _last_name(curve: Any) -> str:
    path: str = curve.data_path
    return path[path.rindex('["'):] if path.endswith('"]') else path.rpartition(".")[2]


class Tracer:
    def __init__(self, graph: Graph, stage: Stage) -> None:
        self._graph, self._stage = graph, stage
        self._stretches: dict[Item, Cause] = {}

    def answer(self, clip: Optional[Clip], questions: list[Question]) -> list[Optional[Cause]]:
        """The clip must be loaded."""
        causes: list[Optional[Cause]] = [None] * len(questions)
        left = list(range(len(questions)))
        while left:
            near = np.array([questions[i].sizes >= NEAR_PEAK * questions[i].sizes.max() for i in left])
            index = int((near * np.array([questions[i].sizes for i in left])).sum(axis=0).argmax())
            index = index if near[:, index].any() else int(near[0].argmax())
            self._stage.show(clip, frames_of(clip)[index])
            asked = [i for i, is_near in zip(left, near[:, index]) if is_near]
            for i, cause in zip(asked, self._answer_now([questions[i] for i in asked])):
                causes[i] = cause
            left = [i for i in left if i not in asked]
        return causes

    def _answer_now(self, questions: list[Question]) -> list[Optional[Cause]]:
        """Scale and stretch come first: a body that leaves its hand behind is no fault, but the stretch is."""
        sizes = [question.measure() for question in questions]
        upstream = [[item for item in self._graph.upstream(map(item_of, question.joints))
                     if item.kind in ("object", "bones")] for question in questions]
        best: list[tuple[float, Optional[Trial]]] = [(LEAST_CURE, None)] * len(questions)
        changes: dict[Trial, list[Change]] = {}
        for hows in (("scale", "stretch"), ("property", "move")):
            askers: dict[Trial, list[int]] = {}
            for i in (i for i, size in enumerate(sizes) if best[i][1] is None and size > 0):
                trials = [Trial(how, item) for item in upstream[i] for how in hows]
                changes.update({trial: list(self._changes(trial)) for trial in trials if trial not in changes})
                for trial in [trial for trial in trials if changes[trial]][:MOST_MOVERS]:
                    askers.setdefault(trial, []).append(i)
            for trial, asking in askers.items():
                with changed(changes[trial]):
                    for i in asking:
                        if (cure := 1 - questions[i].measure() / sizes[i]) > best[i][0] + OFF_REST:
                            best[i] = (cure, trial)
        return [self._cause(trial, question) if trial else None for (_, trial), question in zip(best, questions)]

    def _changes(self, trial: Trial) -> Iterator[Change]:
        """Empty where there is nothing to put back."""
        joint, keys = trial.item.joint, self._graph.keys(trial.item)
        posed, driven = joint.posed, {_last_name(curve) for curve in self._graph.drivers(trial.item)}
        if trial.how == "stretch":
            yield from (Change(each, "use_stretch", False) for _, each in self._solvers_from(joint))
        elif trial.how == "property":
            for curve in (curve for curve in keys if _last_name(curve) not in AT_REST and varies(curve)):
                path = curve.data_path.removesuffix(_last_name(curve)).rstrip(".")
                try:
                    owner = joint.thing.path_resolve(path) if path else joint.thing
                    value = owner.path_resolve(_last_name(curve))
                except ValueError:  # a curve of the armature's data, or of a property that is gone
                    continue
                if isinstance(value, (int, float)):
                    yield Change(owner, _last_name(curve), type(value)(curve.evaluate(curve.range()[0])))
        else:
            names = {"scale"} if trial.how == "scale" else {_last_name(curve) for curve in keys} - {"scale"}
            for name in names & set(AT_REST) - driven:
                if np.abs(np.subtract(getattr(posed, name), AT_REST[name])).max() > OFF_REST:
                    yield Change(posed, name, AT_REST[name])

    def _solvers_from(self, joint: Joint) -> list[tuple[Joint, Any]]:
        """The IK constraints that may stretch a chain whose first bone this is, each with the bone that it is on."""
        above = [owner for owner, _ in self._graph.solvers(joint.parent)] if joint.parent else []
        return [(owner, each) for owner, each in self._graph.solvers(joint)
                if each.type == "IK" and each.use_stretch and each.influence > 0 and owner not in above
                and any(link.posed.ik_stretch > 0 for link in self._chain(owner))]

    def _chain(self, owner: Joint) -> list[Joint]:
        return [link for link in owner.lineage if owner in dict(self._graph.solvers(link))]

    def _cause(self, trial: Trial, question: Question) -> Cause:
        if trial.how != "stretch":
            names = {_last_name(curve) for curve in self._graph.keys(trial.item)}
            return Cause(trial.how, trial.item, trial.how != "scale" or "scale" in names)
        if trial.item not in self._stretches:
            solver, constraint = self._solvers_from(trial.item.joint)[0]
            target = target_of(constraint) or solver
            self._stretches[trial.item] = Cause("stretch", item_of(self._handle(target, trial.item.joint)),
                                                solver=solver, switch=self._switch(solver, target, question))
        return self._stretches[trial.item]

    def _handle(self, target: Joint, first_link: Joint) -> Joint:
        """What an animator drags to move an IK target: the topmost shaped bone above it that the limb ignores."""
        top = [joint for joint in first_link.lineage if joint.bone][-1]
        limb = {*map(item_of, first_link.lineage), *self._graph.upstream([item_of(top)] if top != first_link else [])}
        followed = [each for constraint in active_constraints(target) if (each := target_of(constraint))
                    and constraint.type in ("COPY_TRANSFORMS", "COPY_LOCATION", "CHILD_OF")]
        start = (followed or [target])[0]
        own = [joint for joint in start.lineage if item_of(joint) not in limb and joint.object == start.object]
        shaped = [joint for joint in reversed(own) if joint.bone and joint.posed.custom_shape]
        return [*shaped, *(joint for joint in own if self._graph.keys(item_of(joint))), start][0]

    def _switch(self, solver: Joint, target: Joint, question: Question) -> Optional[tuple[Joint, str, int]]:
        """A custom property that drives the chain's stretch, or a limit on its target's reach."""
        limits = tuple(each.path_from_id() for joint in (target, solver) for each in active_constraints(joint)
                       if each.type.startswith("LIMIT_"))
        curves = [curve for joint in (*self._chain(solver), target) for curve in self._graph.drivers(item_of(joint))
                  if _last_name(curve) in ("ik_stretch", "use_stretch") or curve.data_path.startswith(limits)]
        size = question.measure()
        for item, path in (read for curve in curves for read in self._graph.driver_reads(curve)):
            name = path[path.rfind('["'):]
            if item.kind not in ("object", "bones") or name[2:-2] not in item.joint.posed:
                continue
            for value in (0, 1):
                with changed([Change(item.joint.posed, name, value)]):
                    if question.measure() < (1 - LEAST_CURE) * size:
                        return item.joint, name[2:-2], value
        return None
