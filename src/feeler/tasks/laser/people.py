"""People, from the shape of their legs and how those have moved."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.features.laser import clusters, cutouts
from feeler.features.laser.following import NEAR_REACH
from feeler.features.poses import between, compose
from feeler.models.network import Network
from feeler.tasks.laser.surfaces import Returns
from feeler.tasks.task import Setup

_LAGS = 0.2, 0.6
"""Seconds back to the earlier scans that a candidate is compared with."""
_KEPT_EVERY = 0.06
CHANNELS, SUMMARY = 3 * (1 + len(_LAGS)), 9 + len(_LAGS)
_FAINTEST = 0.02
_SAME_PERSON = 0.4


class Candidates(NamedTuple):
    """Runs of beams (n, 2) that could be legs, their middles (n, 2), and the leg network's two inputs."""

    runs: Array
    middles: Array
    windows: Array
    summaries: Array

    def poses(self) -> Array:
        """(n, 3) At each middle, looking away from the sensor."""
        return np.column_stack([self.middles, np.arctan2(self.middles[:, 1], self.middles[:, 0])])


class CandidateFinder:
    """Remembers the last second's scans."""

    def __init__(self) -> None:
        self._earlier: deque[Returns] = deque(maxlen=round(max(_LAGS) / _KEPT_EVERY) + 2)
        self._unrest = 0.0

    def find(self, scan: Returns) -> Candidates:
        if scan.fresh:
            self._earlier.clear()
        runs = cutouts.candidates(scan.points, scan.ranges, scan.angles)
        windows = np.zeros((len(runs), CHANNELS, cutouts.SAMPLES), np.float32)
        summaries = np.zeros((len(runs), SUMMARY), np.float32)
        middles = cutouts.summarise(scan.points, scan.ranges, scan.surface, runs, summaries)
        seen = [scan, *(self._before(scan.time - lag) for lag in _LAGS if self._earlier)]
        for slot, other in enumerate(seen):
            pose = between(scan.pose, other.pose)
            cutouts.cut_out(other.angles, other.ranges, other.was_empty, pose, middles, windows, 3 * slot)
        summaries[:, 6 : 8 + len(seen)] = self._circumstances(scan, seen)
        if not self._earlier or scan.time - self._earlier[-1].time > _KEPT_EVERY:
            self._earlier.append(scan)
        return Candidates(runs, middles, windows, summaries)

    def _circumstances(self, scan: Returns, seen: list[Returns]) -> list[float]:
        """The robot's own motion, the share of returns in what was empty space, and the earlier scans' ages.

        Apparent motion is sure evidence on a parked robot, and weak where much of the scene comes and goes.
        """
        x, y, turn = between(scan.pose, seen[-1].pose)
        self._unrest += 0.2 * (_share_in_empty_space(scan.ranges, scan.was_empty) - self._unrest)
        ages = [min(1.0, scan.time - other.time) for other in seen[1:]]
        return [min(1.0, 4 * math.hypot(x, y)), min(1.0, 4 * abs(turn)), 5 * self._unrest, *ages]

    def _before(self, time: float) -> Returns:
        return next((scan for scan in reversed(self._earlier) if scan.time <= time), self._earlier[0])


class LegReader:
    """The leg network gives each candidate a logit, and the way to its person's middle."""

    def __init__(self, setup: Setup) -> None:
        inputs = {"windows": (CHANNELS, cutouts.SAMPLES), "summaries": (SUMMARY,)}
        self._network = Network(setup.networks.get("legs", b""), inputs, [(3,)], batch=256)
        self._finder = CandidateFinder()

    def people(self, scan: Returns) -> Array:
        """Sightings (n, 4) in the sensor's frame."""
        found = self._finder.find(scan)
        (verdicts,) = self._network(found.windows, found.summaries)
        return clusters.gather(_votes(found.middles, verdicts), _SAME_PERSON)


@kernel
def _share_in_empty_space(ranges: Array, was_empty: Array) -> float:
    total, near = 0.0, 1
    for beam in range(len(ranges)):
        total, near = total + was_empty[beam], near + (ranges[beam] < NEAR_REACH)
    return total / near


@kernel
def _votes(middles: Array, verdicts: Array) -> Array:
    """Sightings of the people that candidates may belong to. A verdict's way is from `Candidates.poses`."""
    votes, count = np.zeros((len(middles), 4)), 0
    for i in range(len(middles)):
        pose = middles[i, 0], middles[i, 1], math.atan2(middles[i, 1], middles[i, 0])
        way = np.float64(verdicts[i, 1]), np.float64(verdicts[i, 2]), 0.0
        votes[count, clusters.X], votes[count, clusters.Y], _ = compose(pose, way)
        votes[count, clusters.PROBABILITY] = 1 / (1 + math.exp(-verdicts[i, 0]))
        count += votes[count, clusters.PROBABILITY] > _FAINTEST
    return votes[:count]
