"""Planar poses: x, y in metres and a heading in radians."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel

Pose = tuple[float, float, float]


@subkernel
def wrapped(angle: float) -> float:
    return (angle + math.pi) % (2 * math.pi) - math.pi


@kernel
def compose(base: Pose, step: Pose) -> Pose:
    """Where `step`, given in the frame of `base`, ends."""
    cos, sin = math.cos(base[2]), math.sin(base[2])
    x, y = base[0] + cos * step[0] - sin * step[1], base[1] + sin * step[0] + cos * step[1]
    return x, y, wrapped(base[2] + step[2])


@kernel
def between(start: Pose, end: Pose) -> Pose:
    """`end` in the frame of `start`."""
    cos, sin = math.cos(start[2]), math.sin(start[2])
    dx, dy = end[0] - start[0], end[1] - start[1]
    return cos * dx + sin * dy, cos * dy - sin * dx, wrapped(end[2] - start[2])


def out_of_frame(poses: Array, points: Array) -> Array:
    """Points (..., 2) given in the frames of `poses` (..., 3), in the frame that the poses are in."""
    cos, sin = np.cos(poses[..., 2]), np.sin(poses[..., 2])
    x, y = points[..., 0], points[..., 1]
    return np.stack([poses[..., 0] + cos * x - sin * y, poses[..., 1] + sin * x + cos * y], axis=-1)


def into_frame(poses: Array, points: Array) -> Array:
    """The inverse of `out_of_frame`."""
    cos, sin = np.cos(poses[..., 2]), np.sin(poses[..., 2])
    dx, dy = points[..., 0] - poses[..., 0], points[..., 1] - poses[..., 1]
    return np.stack([cos * dx + sin * dy, cos * dy - sin * dx], axis=-1)


def cartesian(angles: Array, ranges: Array) -> Array:
    """(..., 2) Where beams end; NaN for those that hit nothing."""
    reach = np.where(np.isfinite(ranges), ranges, np.nan)
    return np.stack([reach * np.cos(angles), reach * np.sin(angles)], axis=-1)
