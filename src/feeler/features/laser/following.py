"""The local map's two steps: following the sensor from scan to scan, and entering a key scan."""

import math
from typing import Any

from feeler.base.arrays import Array, kernel, subkernel
from feeler.features.laser import grid, matching
from feeler.features.laser.locating import NEAR_CELL, Memory, as_pose, locate
from feeler.features.poses import Pose, between

NEAR_REACH = 6.5
_FAR_CELL, _FAR_REACH = 0.25, 16.0
_KEY_DISTANCE, _KEY_TURN, _KEY_SCANS = 0.2, math.radians(12.0), 10
_CELLS_OF_A_DOOR = 9
_LATEST_CHANGE = 2.0
"""Up to this many times the way between key scans, the last view is still good for one more answer."""


@kernel
def follow(
    memory: Memory,
    start: int,
    offsets: Array,
    all_rays: Array,
    all_ranges: Array,
    odometry: Array,
    history: bool,
    late_views: bool,
    poses: Array,
    fresh: Array,
    keys: Array,
    late: Array,
    moved: Array,
    was_empty: Array,
) -> int:
    """Fill the fields of `Views` from scan `start` to the next key scan. Returns that, or else the count."""
    state = memory.state[0]
    for scan in range(start, len(poses)):
        first, last = offsets[scan], offsets[scan + 1]
        rays, ranges, before = all_rays[first:last], all_ranges[first:last], as_pose(state.pose)
        fresh[scan] = not _move(memory, matching.outline(rays, ranges), as_pose(odometry[scan]), history)
        pose = as_pose(state.pose)
        _keep(poses[scan], pose)
        moved[scan] = math.hypot(pose[0] - before[0], pose[1] - before[1])
        _look_up_emptiness(memory, pose, rays, ranges, was_empty[first:last])

        x, y, turn = between(as_pose(state.key_pose), pose)
        distance = 0.0 if fresh[scan] else math.hypot(x, y)
        change = max(distance / _KEY_DISTANCE, abs(turn) / _KEY_TURN)
        state.since_key += 1
        keys[scan] = fresh[scan] or change >= 1 or state.since_key >= _KEY_SCANS
        if keys[scan]:
            late[scan] = late_views and not fresh[scan] and state.since_key > 1 and change < _LATEST_CHANGE
            state.odometer, state.is_parked = state.odometer + distance, change < 0.25
            return scan
    return len(poses)


@kernel
def enter(memory: Memory, rays: Array, ranges: Array, centre: Array, near: Array, far: Array) -> None:
    """Add the key scan that `follow` stopped at to the grids and the surfaces, and draw the views."""
    state, points = memory.state[0], matching.outline(rays, ranges)
    pose, odometer = as_pose(state.pose), state.odometer
    state.keys += 1
    _keep(state.key_pose, pose)
    gone = grid.add_scan(memory.near, NEAR_CELL, NEAR_REACH, pose, rays, ranges, state.keys, odometer)
    grid.add_scan(memory.far, _FAR_CELL, _FAR_REACH, pose, rays, ranges, state.keys, odometer)
    matching.add_surfaces(memory.surfaces, pose, points, odometer)
    # A robot that waits at a door should not wait long for the map to believe that it has opened.
    state.since_key = _KEY_SCANS - 2 if state.is_parked and gone >= _CELLS_OF_A_DOOR else 0
    turned = pose[0], pose[1], _wall_heading(state, points, pose[2])
    _keep(centre, turned)
    grid.render(memory.near, NEAR_CELL, turned, state.keys, odometer, near)
    grid.render(memory.far, _FAR_CELL, turned, state.keys, odometer, far)


@subkernel
def _keep(row: Array, pose: Pose) -> None:
    row[0], row[1], row[2] = pose


@subkernel
def _wall_heading(state: Any, points: Array, heading: float) -> float:
    """The direction that most walls nearby are parallel or square to."""
    real = imaginary = 0.0
    for i in range(len(points)):
        x, y, nx, ny = points[i, 0], points[i, 1], points[i, 2], points[i, 3]
        cos_twice, sin_twice, weight = nx * nx - ny * ny, 2 * nx * ny, 1.0 / (1.0 + (x * x + y * y) / 25.0)
        real += weight * (cos_twice * cos_twice - sin_twice * sin_twice)
        imaginary += weight * 2 * cos_twice * sin_twice
    cos, sin, axis = math.cos(4 * heading), math.sin(4 * heading), state.wall_axis
    axis[0] = 0.75 * axis[0] + real * cos - imaginary * sin
    axis[1] = 0.75 * axis[1] + real * sin + imaginary * cos
    return math.atan2(axis[1], axis[0]) / 4


@subkernel
def _move(memory: Memory, points: Array, odometry: Pose, history: bool) -> bool:
    """Bring the pose up to date. If the map no longer holds, begin a new one and return False."""
    state = memory.state[0]
    pose, holds = (0.0, 0.0, 0.0), False
    if history and state.keys > 0:
        pose, holds = locate(memory, points, odometry)
    if not holds:
        pose = (0.0, 0.0, 0.0)
        _keep(state.pose, pose)
        _forget(memory)
    _keep(state.step, between(as_pose(state.pose), pose))
    _keep(state.pose, pose)
    _keep(state.odometry, odometry)
    return holds


@subkernel
def _look_up_emptiness(memory: Memory, pose: Pose, rays: Array, ranges: Array, was_empty: Array) -> None:
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    for beam in range(len(ranges)):
        if ranges[beam] < NEAR_REACH:
            x = pose[0] + ranges[beam] * (cos * rays[beam, 1] - sin * rays[beam, 2])
            y = pose[1] + ranges[beam] * (sin * rays[beam, 1] + cos * rays[beam, 2])
            was_empty[beam] = grid.emptiness(memory.near, NEAR_CELL, x, y, memory.state[0].odometer)


@subkernel
def _forget(memory: Memory) -> None:
    """Empty the map, by winding the odometer on until everything in it has aged away."""
    state = memory.state[0]
    state.wall_axis[0] = state.wall_axis[1] = 0.0
    state.odometer += 2 * grid.MEMORY
    if state.odometer > 1e5:  # cells store it as float32
        state.odometer = 0.0
        for index in range(len(memory.near)):
            memory.near[index].seen = memory.far[index].seen = memory.surfaces[index].seen = -1e9
