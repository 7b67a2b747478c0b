"""Plays a clip in the viewport and in the export, and measures each fault on each frame."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Optional

import numpy as np

from ..records import Clip, Picture
from . import faults
from .exporter import Array, Written
from .faults import Fault, JointErrors, Joints, MeshState, Part, Step
from .graph import Graph
from .meshes import Mesh, Shape, apart, transformed
from .poses import Pose, Poses
from .stage import Change, Stage, changed, frames_of

LEAST_SHARE = 0.0025  # of the height: a quarter of the default warning. A smaller gap is not traced to a cause.
VERTICES_AT_ONCE = 2_000_000  # over all the frames in memory
MOST_PICTURE_BYTES = 256 * 2**20  # past this, only the worst frame of each batch is kept


@dataclass
class Measured:
    shares: Array  # on each frame
    by_fault: dict[Fault, Array] = field(default_factory=dict)
    matrices: list[Array] = field(default_factory=list)  # the hierarchy's, on each frame
    pictures: list[Picture] = field(default_factory=list)


@dataclass
class Sighting:
    """One mesh on one frame on which it is off."""

    shape: Shape  # as far as it has been peeled
    gaps: Array
    state: MeshState
    peeled: list[Part] = field(default_factory=list)
    bends: Optional[Array] = None


class PictureFile:
    """The viewport's vertices, in the export's world."""

    def __init__(self, file: Path, from_world: Array) -> None:
        self._file, self._from_world, self._size = file, from_world, 0
        self._triangles: tuple[bytes, tuple[int, int]] = (b"", (0, 0))

    @property
    def is_full(self) -> bool:
        return self._size > MOST_PICTURE_BYTES

    def _append(self, data: bytes) -> tuple[int, int]:
        with self._file.open("ab") as out:
            self._size += out.write(data)
        return self._size - len(data), len(data) // 12

    def add(self, frame: int, shapes: list[Shape]) -> Picture:
        starts = np.cumsum([0, *(len(shape.points) for shape in shapes)])
        triangles = np.concatenate([shape.triangles + start for shape, start in zip(shapes, starts)])
        if (data := triangles.astype("<u4").tobytes()) != self._triangles[0]:
            self._triangles = (data, self._append(data))
        points = transformed(self._from_world, np.concatenate([shape.points for shape in shapes]))
        return Picture(frame=frame, positions=self._append(points.astype("<f4").tobytes()),
                       triangles=self._triangles[1])


class Comparison:
    def __init__(self, stage: Stage, graph: Graph, joints: Joints, poses: Poses, written: Written,
                 pictures: Optional[PictureFile]) -> None:
        self._stage, self._graph, self._joints, self._poses = stage, graph, joints, poses
        self._written, self._pictures = written, pictures

    def measure(self, clip: Optional[Clip], clip_index: Optional[int], meshes: list[Mesh]) -> Measured:
        """The clip must be loaded. It has no index where the export lacks it."""
        frames = frames_of(clip)
        measured = Measured(np.zeros(len(frames)))
        count = max(VERTICES_AT_ONCE // (len(self._poses.unposed) + 1), 1)
        for start in range(0, len(frames), count):
            self._measure_batch(clip, clip_index, frames[start:start + count], meshes, measured)
        return measured

    def _measure_batch(self, clip: Optional[Clip], clip_index: Optional[int], frames: range, meshes: list[Mesh],
                       measured: Measured) -> None:
        first = frames_of(clip).start
        poses = dict(zip(frames, self._poses.play(clip_index, frames))) if meshes else {}
        sightings: dict[int, dict[Mesh, Sighting]] = {}
        shown: dict[int, list[Shape]] = {}
        for frame in frames:
            self._stage.show(clip, frame)
            measured.matrices.append(self._joints.matrices.read().astype(np.float32))
            shapes = [mesh.shown() for mesh in meshes]
            for mesh, shape in zip(meshes, shapes):
                gaps = mesh.gap(shape, poses[frame])
                share = gaps.max() / mesh.height
                measured.shares[frame - first] = max(measured.shares[frame - first], share)
                if share > LEAST_SHARE:
                    sightings.setdefault(frame, {})[mesh] = Sighting(shape, gaps, MeshState.of(mesh))
                    shown[frame] = shapes
        if self._pictures is not None and shown:
            worst = max(shown, key=lambda frame: float(measured.shares[frame - first]))
            measured.pictures += [self._pictures.add(frame, shapes) for frame, shapes in shown.items()
                                  if frame == worst or not self._pictures.is_full]
        with ExitStack() as peeled:
            self._peel(clip, sightings, peeled)
            for frame, seen in sightings.items():
                errors = self._joints.errors(measured.matrices[frame - first].astype(float), poses[frame])
                for mesh, sighting in seen.items():
                    for fault, size in self._sizes(mesh, sighting, errors, poses[frame]):
                        self._tally(measured, fault, frame - first, size / mesh.height)

    def _tally(self, measured: Measured, fault: Fault, index: int, share: float) -> None:
        if share > LEAST_SHARE:
            shares = measured.by_fault.setdefault(fault, np.zeros(len(measured.shares)))
            shares[index] = max(shares[index], share)

    def _peel(self, clip: Optional[Clip], sightings: dict[int, dict[Mesh, Sighting]], peeled: ExitStack) -> None:
        """All meshes take a step at once, so the clip is played only as often as the deepest stack asks."""
        meshes = list(dict.fromkeys(mesh for seen in sightings.values() for mesh in seen))
        rounds: list[dict[Mesh, Step]] = [
            {mesh: step for mesh, step in zip(meshes, steps) if step}
            for steps in zip_longest(*(list(faults.steps_of(mesh, self._written, self._graph)) for mesh in meshes))]
        straight = {mesh: Step(None, [Change(bone, "bbone_segments", 1) for bone in mesh.bendy_bones])
                    for mesh in meshes if mesh.bendy_bones}
        for steps in filter(None, [*rounds, straight]):
            peeled.enter_context(changed(change for step in steps.values() for change in step.changes))
            for frame, seen in sightings.items():
                self._stage.show(clip, frame)
                for mesh in steps.keys() & seen.keys():
                    sighting, shape, fault = seen[mesh], mesh.shown(), steps[mesh].fault
                    if steps is straight:
                        sighting.bends = apart(sighting.shape, shape)
                    elif fault is not None:
                        sighting.peeled.append((fault, apart(sighting.shape, shape)))
                    sighting.shape = shape

    def _sizes(self, mesh: Mesh, sighting: Sighting, errors: JointErrors, pose: Pose) -> list[tuple[Fault, float]]:
        points, least = sighting.shape.points, LEAST_SHARE * mesh.height
        other = Fault("other", mesh.joint, f"the shape of {mesh.thing.name}")
        # Where the viewport has other vertices than the export, there is one gap for the whole mesh.
        is_paired = len(sighting.gaps) == len(points) and all(len(moves) == len(points) for _, moves in sighting.peeled)
        gaps = sighting.gaps if is_paired else mesh.gap(sighting.shape, pose)
        parts: list[Part] = []
        suspects: list[Part] = []
        vertices = faults.chosen_vertices(gaps, least)
        if len(gaps) == len(points):
            parts += self._joints.parts(mesh, errors, points, vertices, least)
            parts += faults.mesh_parts(mesh, sighting.state, pose, points, vertices, self._graph)
            if sighting.bends is not None and len(sighting.bends) == len(points):
                parts += faults.bendy_parts(mesh, sighting.bends[vertices], vertices)
            suspects += faults.weight_faults(mesh, self._joints.hierarchy, self._written, vertices)
        if self._written.applies_modifiers:  # the export has a modifier frozen on one frame, and not turned off
            suspects += [(fault, np.ones(len(vertices), bool)) for fault, _ in sighting.peeled if fault.is_timed]
        if is_paired:
            parts += [(fault, moves[vertices]) for fault, moves in sighting.peeled]
            return list(faults.share_out(gaps[vertices], parts, suspects, other))
        sizes = [*faults.share_out(gaps[vertices], parts, suspects, other)] if len(gaps) == len(points) else []
        sizes += [(fault, float(moves.max())) for fault, moves in sighting.peeled]
        if sighting.bends is not None and len(sighting.bends) == len(gaps) == len(points):
            sizes += [(fault, float(moves.max()))
                      for fault, moves in faults.bendy_parts(mesh, sighting.bends, np.arange(len(points)))]
        return list(faults.share_out(np.array([sighting.gaps.max()]),
                                     [(fault, np.array([size])) for fault, size in sizes], [], other))
