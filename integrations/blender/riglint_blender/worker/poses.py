"""The export as riglint plays it, so that the viewport is compared with the very file, in either format."""

import json
import subprocess
from typing import NamedTuple, Optional

import numpy as np

from .. import programs
from ..records import Job, Json, LintError
from .exporter import Array, Written


class Pose(NamedTuple):
    """In the export's world."""

    matrices: Array  # by node
    parameters: Array  # shape keys' weights among them
    points: Array  # of all parts in a row


class Poses:
    def __init__(self, job: Job, written: Written, fps: int) -> None:
        self._output = written.file.with_suffix(".floats")
        self._command = [job["riglint"], "dump-poses", written.file, "--output", self._output, "--fps", fps,
                         *(f"--scenery={pattern}" for pattern in job["scenery"] if pattern)]
        self.layout: Json = json.loads(self._run())
        self.unposed = np.fromfile(self._output, "<f4").reshape(-1, 3)
        self.starts = np.cumsum([0, *(part["vertices"] for part in self.layout["parts"])])

    def _run(self, *flags: object) -> bytes:
        done = programs.run([*self._command, *flags], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        if done.returncode != 0:
            raise LintError(f"riglint cannot play the export: {programs.last_lines(done.stderr)}")
        return done.stdout

    def play(self, clip_index: Optional[int], frames: range) -> list[Pose]:
        """With no clip, the static pose stands for every frame."""
        if clip_index is None:
            self._run("--frames=1")
        else:
            self._run(f"--clip={clip_index}", f"--first-frame={frames.start}", f"--frames={len(frames)}")
        nodes, poses = len(self.layout["nodes"]), []
        for row in np.fromfile(self._output, "<f4").reshape(1 if clip_index is None else len(frames), -1):
            columns, parameters, points = np.split(row, [12 * nodes, 12 * nodes + self.layout["parameters"]])
            matrices = np.tile(np.eye(4), (nodes, 1, 1))
            matrices[:, :3] = columns.reshape(-1, 4, 3).transpose(0, 2, 1)
            poses.append(Pose(matrices, parameters, points.reshape(-1, 3)))
        return poses * len(frames) if clip_index is None else poses
