"""The map around the robot: follows the sensor by odometry and scan matching, and draws views of it."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.features import grid, matching
from feeler.features.poses import Pose, between, compose
from feeler.sensors.scans import Scans

NEAR_PIXELS, NEAR_PIXEL = 64, 0.125
FAR_PIXELS, FAR_PIXEL = 48, 0.5
_NEAR_CELL, _NEAR_REACH = NEAR_PIXEL / 2, 6.5
_FAR_CELL, _FAR_REACH = FAR_PIXEL / 2, 16.0
_KEY_DISTANCE, _KEY_TURN, _KEY_SCANS = 0.2, math.radians(12.0), 10
_LONGEST_STEP = 3.0

_STATE = np.dtype(
    [
        ("pose", "f8", 3),
        ("step", "f8", 3),
        ("odometry", "f8", 3),
        ("key_pose", "f8", 3),
        ("wall_axis", "c16"),  # sum of exp(4i * direction) over walls: the four sides of a room agree
        ("odometer", "f8"),
        ("keys", "i8"),
        ("since_key", "i8"),
    ]
)


class _Memory(NamedTuple):
    state: Array
    near: Array
    far: Array
    surfaces: Array


@dataclass(frozen=True)
class Views:
    """What the map made of n scans, k of which were key scans: those entered into it and drawn.

    Attributes:
        poses: (n, 3) The sensor in the map's frame.
        fresh: (n,) True where the map began anew, with a new frame. Such a scan is a key scan.
        keys: (n,) True for key scans.
        was_empty: (beams,) How sure the map was, before this scan, that nothing stood where a beam ended.
        centres: (k, 3) The pose of each view: at the sensor, turned to the main direction of the walls.
        near: (k, 3, 64, 64) uint8, 8 m wide: hits, free space, and the key scan's own hits.
        far: (k, 3, 48, 48) uint8, the same, 24 m wide.
    """

    poses: Array
    fresh: Array
    keys: Array
    was_empty: Array
    centres: Array
    near: Array
    far: Array


class LocalMap:
    """Remembers the last 30 m of travel; without `history`, every scan stands alone."""

    def __init__(self, history: bool = True) -> None:
        self._history = history
        self._memory = _Memory(
            np.zeros(1, _STATE), grid.empty_grid(), grid.empty_grid(), matching.empty_surfaces()
        )

    def add(self, scans: Scans) -> Views:
        count = len(scans)
        per_scan = np.empty((count, 3)), np.empty(count, bool), np.empty(count, bool)
        was_empty = np.zeros(len(scans.ranges), np.float32)
        centres = np.empty((count, 3))
        near = np.empty((count, 3, NEAR_PIXELS, NEAR_PIXELS), np.uint8)
        far = np.empty((count, 3, FAR_PIXELS, FAR_PIXELS), np.uint8)
        angles = scans.angles
        rays = np.stack([angles, np.cos(angles), np.sin(angles)], axis=1)
        given = scans.offsets, rays, scans.ranges, np.ascontiguousarray(scans.poses), self._history
        keys = _follow(self._memory, *given, *per_scan, was_empty, centres, near, far)
        return Views(*per_scan, was_empty, centres[:keys], near[:keys], far[:keys])


@kernel
def _pose(row: Array) -> Pose:
    return row[0], row[1], row[2]


@kernel
def _keep(row: Array, pose: Pose) -> None:
    row[0], row[1], row[2] = pose


@kernel
def _fit(memory: _Memory, points: Array, pose: Pose) -> tuple[float, float]:
    """The share of points that agree with the map: of those that it knows of, and of all."""
    odometer = memory.state[0].odometer
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    agreeing = conflicting = tried = 0
    for i in range(0, len(points), 1 + len(points) // 128):
        x = pose[0] + cos * points[i, 0] - sin * points[i, 1]
        y = pose[1] + sin * points[i, 0] + cos * points[i, 1]
        tried += 1
        if abs(matching.miss(memory.surfaces, x, y, odometer)[0]) < 0.07:
            agreeing += 1
        elif grid.emptiness(memory.near, _NEAR_CELL, x, y, odometer) > 0.4:
            conflicting += 1
    return (agreeing + 3) / (agreeing + conflicting + 3), agreeing / max(tried, 1)


@kernel
def _locate(memory: _Memory, points: Array, odometry: Pose) -> tuple[Pose, bool]:
    """The sensor's new pose, and whether the map still holds."""
    state = memory.state[0]
    step = between(_pose(state.odometry), odometry)
    distance = math.hypot(step[0], step[1])
    measured = distance < _LONGEST_STEP and math.isfinite(step[2])
    # Odometry that reports no motion at all may be a column of zeros.
    trusted = measured and distance + abs(step[2]) > 0.0
    last = _pose(state.pose)
    coasting = compose(last, _pose(state.step))
    guess = compose(last, step) if measured else coasting
    slack = 0.02 + 0.05 * distance + 0.1 * abs(step[2]) if trusted else 0.2
    pose = matching.refine(memory.surfaces, points, guess, slack, state.odometer)
    agreement, overlap = _fit(memory, points, pose)
    # Wheels slip, and some odometers report reversing as driving forward. Try coasting on, then search.
    for attempt in range(2):
        if attempt == 0 and measured and agreement < 0.96:
            start, margin = coasting, 0.06
        elif attempt == 1 and (agreement < 0.85 or (overlap < 0.4 and not trusted)):
            middle, shifts, turns = (guess, 1, 4) if trusted else (last, 6, 12)
            start, margin = matching.search(memory.surfaces, points, middle, shifts, turns, state.odometer), 0.15
        else:
            continue
        rival = matching.refine(memory.surfaces, points, start, 0.1, state.odometer)
        rival_agreement, rival_overlap = _fit(memory, points, rival)
        # Standing still always overlaps best, so against odometry only agreement counts.
        if rival_agreement - agreement + (0.0 if trusted else rival_overlap - overlap) > margin / (1 + trusted):
            pose, agreement, overlap = rival, rival_agreement, rival_overlap
    if trusted or len(points) < 10:
        return pose, agreement > 0.3
    return pose, agreement > 0.7 and overlap > 0.35


@kernel
def _wall_heading(state: Any, points: Array, heading: float) -> float:
    """The direction that most walls nearby are parallel or square to."""
    axis = 0j
    for i in range(len(points)):
        normal = complex(points[i, 2], points[i, 3])
        axis += normal * normal * normal * normal / (1.0 + (points[i, 0] ** 2 + points[i, 1] ** 2) / 25.0)
    state.wall_axis = 0.75 * state.wall_axis + axis * complex(math.cos(4 * heading), math.sin(4 * heading))
    return math.atan2(state.wall_axis.imag, state.wall_axis.real) / 4


@kernel
def _follow(
    memory: _Memory,
    offsets: Array,
    all_rays: Array,
    all_ranges: Array,
    odometry: Array,
    history: bool,
    poses: Array,
    fresh: Array,
    keys: Array,
    was_empty: Array,
    centres: Array,
    near: Array,
    far: Array,
) -> int:
    """Take scans in turn, fill the fields of `Views`, and count the key scans."""
    state = memory.state[0]
    drawn = 0
    for scan in range(len(poses)):
        first, last = offsets[scan], offsets[scan + 1]
        rays, ranges = all_rays[first:last], all_ranges[first:last]
        points = np.empty((len(ranges), 4))
        points = points[: matching.outline(rays, ranges, points)]

        pose, holds = (0.0, 0.0, 0.0), False
        if history and state.keys > 0:
            pose, holds = _locate(memory, points, _pose(odometry[scan]))
        if holds:
            _keep(state.step, between(_pose(state.pose), pose))
        else:
            pose = (0.0, 0.0, 0.0)
            _keep(state.step, pose)
            _forget(memory)
        _keep(state.pose, pose)
        _keep(state.odometry, _pose(odometry[scan]))
        _keep(poses[scan], pose)

        cos, sin = math.cos(pose[2]), math.sin(pose[2])
        for beam in range(len(ranges)):
            if ranges[beam] < _NEAR_REACH:
                x = pose[0] + ranges[beam] * (cos * rays[beam, 1] - sin * rays[beam, 2])
                y = pose[1] + ranges[beam] * (sin * rays[beam, 1] + cos * rays[beam, 2])
                was_empty[first + beam] = grid.emptiness(memory.near, _NEAR_CELL, x, y, state.odometer)

        moved = between(_pose(state.key_pose), pose)
        distance = math.hypot(moved[0], moved[1]) if holds else 0.0
        state.since_key += 1
        due = distance >= _KEY_DISTANCE or abs(moved[2]) >= _KEY_TURN or state.since_key >= _KEY_SCANS
        fresh[scan], keys[scan] = not holds, due or not holds
        if keys[scan]:
            state.odometer += distance
            state.keys += 1
            state.since_key = 0
            _keep(state.key_pose, pose)
            grid.add_scan(memory.near, _NEAR_CELL, _NEAR_REACH, pose, rays, ranges, state.keys, state.odometer)
            grid.add_scan(memory.far, _FAR_CELL, _FAR_REACH, pose, rays, ranges, state.keys, state.odometer)
            matching.add_surfaces(memory.surfaces, pose, points, state.odometer)
            centre = pose[0], pose[1], _wall_heading(state, points, pose[2])
            _keep(centres[drawn], centre)
            grid.render(memory.near, _NEAR_CELL, centre, state.keys, state.odometer, near[drawn])
            grid.render(memory.far, _FAR_CELL, centre, state.keys, state.odometer, far[drawn])
            drawn += 1
    return drawn


@kernel
def _forget(memory: _Memory) -> None:
    """Empty the map, by winding the odometer on until everything in it has aged away."""
    state = memory.state[0]
    state.wall_axis = 0j
    state.odometer += 2 * grid.MEMORY
    if state.odometer > 1e5:  # cells store it as float32
        state.odometer = 0.0
        for index in range(len(memory.near)):
            memory.near[index].seen = memory.far[index].seen = memory.surfaces[index].seen = -1e9
