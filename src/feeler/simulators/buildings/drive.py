"""One simulated drive: scans and odometry as a robot would log them, with the truth."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from feeler.base.arrays import Array
from feeler.features.poses import into_frame, out_of_frame
from feeler.sensors.laser.scans import Scans
from feeler.simulators.buildings import routes
from feeler.simulators.buildings.building import Building
from feeler.simulators.buildings.laser import Laser


@dataclass(frozen=True)
class Drive:
    """n scans of the same beams. `owners` (n, beams) says what each hit, and `legs` where people were."""

    building: Building
    times: Array
    poses: Array
    odometry: Array
    angles: Array
    ranges: Array
    owners: Array
    legs: Array

    def scans(self, rows: Array | slice = slice(None)) -> Scans:
        ranges = self.ranges[rows]
        frames = np.arange(len(ranges))
        offsets = np.arange(len(ranges) + 1) * len(self.angles)
        angles = np.tile(self.angles, len(ranges))
        times, poses, restarts, timed = self.times[rows], self.odometry[rows], frames == 0, frames >= 0
        return Scans(frames, times, restarts, poses, offsets, angles, ranges.ravel(), timed)


def drive(
    building: Building,
    laser: Laser,
    rng: Generator,
    scans: int,
    step: float = 0.1,
    period: float = 0.2,
    drift: float = 0.03,
    people: int = 2,
    mount_yaw: float = 0.0,
) -> Drive:
    """Drive `step` metres a scan, `period` seconds apart. `drift` is odometry's relative error, or NaN."""
    path = routes.route(building, max(scans * step, 8.0), rng)
    poses = routes.paced(path, np.arange(scans) * step) + np.array([0, 0, mount_yaw])
    times = np.arange(scans) * period
    legs = routes.people(building, path, poses, times, people, rng)
    ranges, owners = laser.measure(building, poses, legs, rng)
    return Drive(building, times, poses, _odometry(poses, drift, rng), laser.angles(), ranges, owners, legs)


def _odometry(poses: Array, drift: float, rng: Generator) -> Array:
    """Dead reckoning with wrong wheel sizes, slip, and a clock that is not quite the laser's."""
    moves, turns = into_frame(poses[:-1], poses[1:, :2]), np.diff(poses[:, 2])
    lengths = np.hypot(*moves.T)
    scale, turn_scale, veer = drift * rng.normal(size=3)
    moves = moves * (1 + scale) + drift * lengths[:, None] * rng.normal(size=moves.shape)
    slip = drift * (np.abs(turns) + 0.5 * lengths) * rng.normal(size=len(turns))
    headings = poses[0, 2] + np.cumsum(np.r_[0, turns * (1 + turn_scale) + veer * lengths + slip])
    headings[1:] += np.clip(turns, -0.3, 0.3) * 2 * drift * rng.normal(size=len(turns))
    steps = out_of_frame(np.outer(headings[:-1], [0, 0, 1]), moves)
    return np.column_stack([np.cumsum(np.vstack([poses[:1, :2], steps]), axis=0), headings])
