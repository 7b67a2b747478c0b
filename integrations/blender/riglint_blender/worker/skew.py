"""Skew and scale of matrices, one or many at a time."""

from typing import Optional

import numpy as np

from .exporter import Array
from .hierarchy import Joint

NOISE_DEG = 0.5
HIDDEN_RATIO = 2e-3  # an axis this short beside the longest was scaled away, and its direction is noise


def axis_lengths(matrices: Array) -> Array:
    return np.linalg.norm(matrices[..., :3, :3], axis=-2)


def is_hidden(matrices: Array) -> Array:
    lengths = axis_lengths(matrices)
    return lengths.min(axis=-1) <= np.maximum(HIDDEN_RATIO * lengths.max(axis=-1), 1e-7)


def skew_deg(matrices: Array) -> Array:
    """How far the worst pair of axes is from a right angle."""
    axes = matrices[..., :3, :3] / np.maximum(axis_lengths(matrices), 1e-12)[..., None, :]
    cosines = np.abs((axes * np.roll(axes, 1, axis=-1)).sum(axis=-2))
    return np.degrees(np.arcsin(np.minimum(cosines.max(axis=-1), 1)))


def inverted(matrices: Array) -> Array:
    """One that is scaled away has no inverse, and gets the identity."""
    return np.linalg.inv(np.where(is_hidden(matrices)[..., None, None], np.eye(4), matrices))


def in_parents(matrices: Array, parents: list[int]) -> Array:
    """Each relative to its parent, which is a row or -1. That is what an export must store."""
    return np.concatenate([inverted(matrices), [np.eye(4)]])[parents] @ matrices


def local_matrix(joint: Joint, parent: Optional[Joint]) -> Array:
    return inverted(parent.world_matrix()) @ joint.world_matrix() if parent else joint.world_matrix()


def strain(matrices: Array) -> Array:
    """How far from unscaled and square: 0.1 for a tenth more or less along one axis."""
    return np.abs(axis_lengths(matrices) - 1).max(axis=-1) + np.radians(skew_deg(matrices)) / 2
