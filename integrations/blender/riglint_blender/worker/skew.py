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


def skew_of(matrices: Array) -> Array:
    """What each loses when its axes are set square about y, along which a bone points. None may be hidden."""
    axes = matrices[:, :3, :3]
    x, y, z = (axes[:, :, axis] for axis in range(3))
    y = y / np.linalg.norm(y, axis=1, keepdims=True)
    z = z - y * (y * z).sum(axis=1, keepdims=True) + np.sign(np.linalg.det(axes))[:, None] * np.cross(x, y)
    z = z / np.linalg.norm(z, axis=1, keepdims=True)
    turns = np.stack([np.cross(y, z), y, z], axis=2)
    return axes - turns * (turns * axes).sum(axis=1, keepdims=True)


def unevenness(matrices: Array) -> Array:
    """As `strain`, but none for a scale that is the same along every axis."""
    lengths = axis_lengths(matrices)
    return np.ptp(lengths, axis=-1) / np.maximum(lengths.max(axis=-1), 1e-12) + np.radians(skew_deg(matrices)) / 2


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
