"""What each beam of a scan has hit, by the map network."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from feeler.base.arithmetic import copy, exponentiate
from feeler.base.arrays import Array, kernel
from feeler.features.poses import Pose
from feeler.sensors.laser.scans import Scans
from feeler.tasks.laser import layers
from feeler.tasks.laser.surroundings import Surroundings

WALL, FURNITURE, PERSON = range(3)
_VIEW_REACH = layers.CELLS * layers.CELL / math.sqrt(2)
_USUAL_PERIOD = 0.1
"""Seconds between scans that have no stamps."""


class Returns(NamedTuple):
    """One scan.

    Attributes:
        pose, fresh: In the local map, and whether that has just begun anew.
        points: (beams, 2) In the sensor's frame; NaN without a return.
        surface: (beams, 3) Probabilities of wall, furniture and person; all 0 outside the near view.
    """

    time: float
    pose: Pose
    fresh: bool
    angles: Array
    ranges: Array
    points: Array
    was_empty: Array
    surface: Array


def classified(scans: Scans, around: Surroundings) -> Iterator[Returns]:
    points, near, owners, places = _placed(scans.offsets, scans.angles, scans.ranges, around.views.poses)
    surface = np.zeros((len(points), 3))
    _share_out(around.logits(layers.SURFACE, owners, places), near, surface)
    by_beam, offsets = (
        (scans.angles, scans.ranges, points, around.views.was_empty, surface),
        scans.offsets.tolist(),
    )
    by_scan = scans.timed, scans.times, scans.frames, around.views.poses, around.views.fresh
    for index, (is_timed, time, frame, pose, fresh) in enumerate(
        zip(*(own.tolist() for own in by_scan), strict=True)
    ):
        beams, seconds = slice(*offsets[index : index + 2]), time if is_timed else frame * _USUAL_PERIOD
        yield Returns(seconds, tuple(pose), fresh, *[array[beams] for array in by_beam])


@kernel
def _placed(offsets: Array, angles: Array, ranges: Array, poses: Array) -> tuple[Array, Array, Array, Array]:
    """Every beam's end. Then of those that a view may cover: the beam, its scan, and its end in the map."""
    points, places = np.empty((len(ranges), 2)), np.empty((len(ranges), 2))
    near, owners, count = np.empty(len(ranges), np.int64), np.empty(len(ranges), np.int64), 0
    for scan in range(len(poses)):
        cos, sin = math.cos(poses[scan, 2]), math.sin(poses[scan, 2])
        for beam in range(offsets[scan], offsets[scan + 1]):
            reach = ranges[beam] if math.isfinite(ranges[beam]) else np.float32(math.nan)
            x, y = reach * math.cos(angles[beam]), reach * math.sin(angles[beam])
            points[beam, 0], points[beam, 1] = x, y
            if reach < _VIEW_REACH:
                places[count, 0], places[count, 1] = (
                    poses[scan, 0] + cos * x - sin * y,
                    poses[scan, 1] + sin * x + cos * y,
                )
                near[count], owners[count], count = beam, scan, count + 1
    return points, near[:count], owners[:count], places[:count]


@kernel
def _share_out(logits: Array, near: Array, surface: Array) -> None:
    """Logits that are all 0 are of a point that no view covered."""
    for row in range(len(near)):
        if logits[row, WALL] or logits[row, FURNITURE] or logits[row, PERSON]:
            copy(logits[row], surface[near[row]], 3)
            exponentiate(surface[near[row]], 3)
