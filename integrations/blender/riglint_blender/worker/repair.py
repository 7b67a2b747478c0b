"""Export Repaired: samples the viewport, and has riglint key the export afresh from those matrices.

riglint writes the bones and their leaves, as `fix` does. Only what its editors cannot write is left to this side:
the weights of shape keys, and the clips that the exporter left out.
"""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from .. import programs
from ..records import Job, LintError, Shown, ShownClip
from .exporter import Array, Take, Written
from .graph import Graph
from .hierarchy import Hierarchy, Joint, WorldMatrices, skin_of
from .meshes import read, transformed
from .poses import Poses
from .skew import NOISE_DEG, inverted, is_hidden, skew_deg, skew_of
from .stage import Stage, carriers_of, frames_of
from .viewport import drawn_parts

SAME = 1e-4  # between two weights, or two entries of a matrix
MOST_DROPPED_SHARE = 0.01  # of the height that dropping a joint's skew may move its vertices: half the promise


class Repair:
    """It keeps no data of Blender's, and so outlives the scene."""

    def __init__(self, scene: Any, job: Job, written: Written, poses: Poses) -> None:
        self._job, self._written, self._fps = job, written, scene.render.fps
        self._hierarchy = hierarchy = Hierarchy(scene, poses.layout, {})
        self._indices = [poses.layout["nodes"][place]["index"] for place in hierarchy.places]
        self._meshes = {joint: poses.layout["parts"][parts[0]]
                        for joint, parts in drawn_parts(poses, hierarchy).items() if joint}
        self._static = poses.play(None, range(1))[0]
        # A skin follows only its bones, so its own node's matrix is no part of the picture.
        self._rows = [row for row, joint in enumerate(hierarchy.joints) if row in hierarchy.parents
                      or joint not in self._meshes or skin_of(joint.thing) is None]
        self._reader = WorldMatrices(hierarchy.joints)
        written.joins_takes = written.splits_actions
        stage = Stage(scene, written, Graph(scene), [joint.thing for joint in self._meshes])
        stage.load(None)
        stage.show(None, 0)
        self._samples = [self._reader.read()[None]]  # the static pose and then each take, by frame and row
        self._moved: list[list[int]] = []  # by take, the rows that it may move
        self.takes: list[Take] = []
        reaches, self._axes = self._vertex_reaches(self._samples[0][0]), self._node_axes(self._samples[0][0])
        for clip in stage.clips:
            stage.load(clip)
            self._sample(stage, Take(clip, is_new=not clip["exported"]))
        self._skewed = self._find_skew(reaches)
        written.skinned = {hierarchy.joints[row] for row in reaches} | {
            hierarchy.parent_of(joint) for joint in self._meshes if skin_of(joint.thing) is None}
        del self._reader

    def _sample(self, stage: Stage, take: Take) -> None:
        clip, joints = take.clip, self._hierarchy.joints
        meshes = [Joint(name) for name in stage.meshes_in(clip)]
        objects = {*clip["objects"], *(name for joint in meshes for name in carriers_of(joint.thing)),
                   *(play["object"] for play in [*clip["plays"], *stage.companions(clip)])}
        rows = [row for row in self._rows if joints[row].object in objects]
        shapes = {joint: [joint.thing.data.shape_keys.key_blocks.get(name) for name in morphs]
                  for joint in (self._meshes if self._written.bakes_shape_keys else meshes)
                  if (morphs := self._meshes[joint]["morphs"])}
        weights: dict[Joint, list[list[float]]] = {joint: [] for joint, keys in shapes.items() if all(keys)}
        samples = []
        for frame in frames_of(clip):
            stage.show(clip, frame)
            samples.append(self._reader.read())
            for joint, values in weights.items():
                values.append([key.value for key in shapes[joint]])
        moving = [row for row in rows if any(np.abs(each[row] - self._samples[0][0, row]).max() > SAME
                                             for each in samples)]
        for joint, values in weights.items():
            morphs, row = self._meshes[joint]["morphs"], self._hierarchy.row_of[joint]
            is_off_rest = np.abs(values - self._static.parameters[list(morphs.values())]).max() > SAME
            take.weights.append(Take.Weights(joint.object, self._indices[row], list(morphs), np.array(values),
                                             bool(is_off_rest)))
            moving += [row] if is_off_rest and joint in meshes else []
        if take.is_new and not moving:
            return  # all that it moves is what no export keeps
        if take.is_new:
            clip["objects"], take.node = sorted(objects), self._indices[moving[0]]
        self.takes.append(take)
        self._samples.append(np.array(samples, np.float32))
        self._moved.append(rows)

    def _node_axes(self, static: Array) -> Array:
        written, joints = self._written, self._hierarchy.joints
        axes = np.array([written.bone_axes if joint.bone else written.object_axes for joint in joints])
        for row, joint in enumerate(joints):
            if not joint.bone and joint.thing.type in ("CAMERA", "LIGHT"):  # these may have a turn of their own
                axes[row] = inverted(written.from_world @ static[row]) @ self._static.matrices[
                    self._hierarchy.places[row]]
        return axes.reshape(-1, 4, 4)

    def _vertex_reaches(self, static: Array) -> dict[int, Array]:
        """By row, its vertices in its own space, each times its weight and over its figure's height."""
        found: dict[int, list[Array]] = {}
        for joint, part in self._meshes.items():
            thing, skin, row_of = joint.thing, skin_of(joint.thing), self._hierarchy.row_of
            height = part["height"] / np.linalg.norm(self._written.from_world[:3, 0])
            if skin is None or thing.type != "MESH":
                found.setdefault(row_of[joint], []).append(np.array(thing.bound_box) / height)
                continue
            points = transformed(np.array(thing.matrix_world), read(thing.data.vertices, "co"))
            members: dict[int, list[tuple[int, float]]] = {}
            for vertex in thing.data.vertices:
                total = sum(each.weight for each in vertex.groups) or 1
                for each in vertex.groups:
                    members.setdefault(each.group, []).append((vertex.index, each.weight / total))
            for group in (group for group in thing.vertex_groups if group.index in members):
                if (row := row_of.get(Joint(skin.object.name, group.name))) is not None:
                    vertices, weights = map(np.array, zip(*members[group.index]))
                    local = transformed(inverted(static[row]), points[vertices]) * weights[:, None] / height
                    found.setdefault(row, []).append(local[np.concatenate([local.argmin(0), local.argmax(0)])])
        return {row: np.concatenate(points) for row, points in found.items()}

    def _find_skew(self, reaches: dict[int, Array]) -> list[int]:
        """The rows whose skew is to stay. Where it is all to go, `written` is told what had any."""
        written, seen = self._written, []
        for row in self._rows:
            worlds = np.concatenate([samples[:, row] for samples in self._samples]).astype(float)
            worlds = worlds[~is_hidden(worlds) & (skew_deg(worlds) > NOISE_DEG)]
            if len(worlds) and self._job["remove_skew"]:
                written.squared.add(self._hierarchy.joints[row])
            if len(worlds) and row in reaches and np.linalg.norm(
                    skew_of(worlds) @ reaches[row].T, axis=1).max() > MOST_DROPPED_SHARE:
                seen.append(row)
        if self._job["remove_skew"]:
            written.unskewed = [self._hierarchy.joints[row].name for row in seen]
            return []
        return seen

    def rekey(self, file: Path, is_slid: bool = False) -> dict[int, list[int]]:
        """The file must have all the takes. Returns the nodes that were added, from the top, by their owner."""
        places, matrices = self._hierarchy.places, file.with_suffix(".matrices")
        with matrices.open("wb") as out:
            for samples in self._samples:
                worlds = (self._written.from_world @ samples @ self._axes)[:, self._rows, :3]
                out.write(worlds.transpose(0, 1, 3, 2).astype("<f4").tobytes())
        clips = [ShownClip(clip=index, first=take.clip["first"] + (round(slide) if is_slid else 0),
                           frames=len(frames_of(take.clip)), moved=[places[row] for row in rows])
                 for index, (take, rows, slide) in enumerate(zip(self.takes, self._moved, self._written.slides))]
        shown = Shown(fps=self._fps, nodes=[places[row] for row in self._rows], matrices=str(matrices), clips=clips,
                      skewed=[places[row] for row in self._skewed],
                      bones=[place for place, joint in zip(places, self._hierarchy.joints) if joint.bone],
                      bone_axis=int(np.abs(self._written.bone_axes[1]).argmax()))
        file.with_suffix(".json").write_text(json.dumps(shown), encoding="utf-8")
        done = programs.run([self._job["riglint"], "follow-poses", file, "--poses", file.with_suffix(".json"),
                             "--output", file], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        if done.returncode != 0:
            raise LintError("riglint cannot repair the export: "
                            + programs.last_lines(done.stderr).removeprefix("riglint: "))
        leaves: dict[int, list[int]] = {}
        for added in json.loads(done.stdout):
            leaves.setdefault(added["owner"], []).append(added["node"])
        return leaves
