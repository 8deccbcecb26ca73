"""Finding the sensor in the local map, from odometry where it is right and from the scan where it is not."""

import math
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array, subkernel
from feeler.features.laser import grid, matching
from feeler.features.poses import Pose, between, compose

NEAR_CELL = 0.0625
_LONGEST_STEP = 3.0

STATE = np.dtype(
    [
        ("pose", "f8", 3),
        ("step", "f8", 3),
        ("odometry", "f8", 3),
        ("key_pose", "f8", 3),
        ("wall_axis", "f8", 2),  # sum of exp(4i * direction) over walls: the four sides of a room agree
        ("odometer", "f8"),
        ("keys", "i8"),
        ("since_key", "i8"),
        ("is_parked", "i8"),
    ]
)


class Memory(NamedTuple):
    """All that the local map keeps: one `STATE`, two grids, and the surfaces that scans are matched to."""

    state: Array
    near: Array
    far: Array
    surfaces: Array


@subkernel
def as_pose(row: Array) -> Pose:
    return row[0], row[1], row[2]


@subkernel
def _fit(memory: Memory, points: Array, pose: Pose) -> tuple[float, float]:
    """Agreement and overlap: the points on known surfaces, of those in known space and of all."""
    odometer = memory.state[0].odometer
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    agreeing = conflicting = tried = 0
    for i in range(0, len(points), 1 + len(points) // 128):
        x = pose[0] + cos * points[i, 0] - sin * points[i, 1]
        y = pose[1] + sin * points[i, 0] + cos * points[i, 1]
        tried += 1
        if abs(matching.miss(memory.surfaces, x, y, odometer)[0]) < 0.07:
            agreeing += 1
        elif grid.emptiness(memory.near, NEAR_CELL, x, y, odometer) > 0.4:
            conflicting += 1
    return (agreeing + 3) / (agreeing + conflicting + 3), agreeing / max(tried, 1)


@subkernel
def locate(memory: Memory, points: Array, odometry: Pose) -> tuple[Pose, bool]:
    """The sensor's new pose, and whether the map still holds."""
    state, surfaces = memory.state[0], memory.surfaces
    step = between(as_pose(state.odometry), odometry)
    distance = math.hypot(step[0], step[1])
    measured = distance < _LONGEST_STEP and math.isfinite(step[2])
    # Odometry that reports no motion at all may be a column of zeros.
    trusted = measured and distance + abs(step[2]) > 0.0
    last = as_pose(state.pose)
    # Along bare walls nothing would check a guessed speed, so it dies away.
    coasting = compose(last, (0.9 * state.step[0], 0.9 * state.step[1], state.step[2]))
    guess = compose(last, step) if measured else coasting
    slack = 0.02 + 0.05 * distance + 0.1 * abs(step[2]) if trusted else 0.2
    pose = matching.refine(surfaces, points, guess, slack, state.odometer)
    agreement, overlap = _fit(memory, points, pose)

    # Wheels slip, and some odometers report reversing as driving forward. Try coasting on, then search.
    for attempt in range(2):
        is_poor = agreement < 0.85 or (overlap < 0.4 and not trusted)
        if attempt == 0 and is_poor and not trusted:
            # A turn alone is the likelier cause, and a search in position can slide along a corridor.
            ahead = coasting[0], coasting[1], last[2]
            start, margin = matching.search(surfaces, points, ahead, 0, 12, state.odometer), 0.03
        elif attempt == 0 and measured and agreement < 0.96:
            start, margin = coasting, 0.03
        elif attempt == 1 and is_poor:
            middle, shifts, turns = (guess, 1, 4) if trusted else (last, 6, 12)
            start, margin = matching.search(surfaces, points, middle, shifts, turns, state.odometer), 0.075
        else:
            continue
        rival = matching.refine(surfaces, points, start, 0.1, state.odometer)
        rival_agreement, rival_overlap = _fit(memory, points, rival)
        # Standing still always overlaps best, so against odometry only agreement counts.
        gain = rival_agreement - agreement
        if (gain if trusted else (gain + rival_overlap - overlap) / 2) > margin:
            pose, agreement, overlap = rival, rival_agreement, rival_overlap
    if trusted or len(points) < 10:
        return pose, agreement > 0.3
    return pose, agreement > 0.7 and overlap > 0.35
