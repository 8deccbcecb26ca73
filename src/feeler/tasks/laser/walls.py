"""The walls in a scan, helped by what the map network says that its beams have hit."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.features import lines
from feeler.features.walls import find_walls
from feeler.tasks.laser import surfaces
from feeler.tasks.laser.surfaces import Returns

_FAR_WALL, _SHORTEST_FAR_WALL = 0.7, 1.0
"""Beyond the network's view, a straight stretch that is long enough is taken for a wall, this surely."""


def walls_in(scan: Returns) -> tuple[Array, Array]:
    """Lines (n, 6) and their probabilities."""
    points, beams, wallness = _returns(scan.angles, scan.ranges, scan.points, scan.surface)
    return _credible(*find_walls(points, beams, wallness), wallness)


@kernel
def _returns(angles: Array, ranges: Array, points: Array, surface: Array) -> tuple[Array, Array, Array]:
    """What `find_walls` takes."""
    opening, farthest = 0, 0.0
    # The farthest point is never in the middle of a wall, so a full circle is best opened there.
    for beam in range(len(ranges) if angles[-1] - angles[0] > math.radians(340) else 0):
        if farthest < ranges[beam] < math.inf:
            opening, farthest = beam - len(ranges), ranges[beam]
    found, beams, wallness = (
        np.empty((len(ranges), 2)),
        np.empty(len(ranges), np.int64),
        np.empty(len(ranges)),
    )
    count = 0
    for beam in range(opening, opening + len(ranges)):
        found[count, 0], found[count, 1], beams[count] = points[beam, 0], points[beam, 1], beam
        is_judged = surface[beam, 0] + surface[beam, 1] + surface[beam, 2] > 0
        wallness[count] = surface[beam, surfaces.WALL] if is_judged else _FAR_WALL
        count += math.isfinite(ranges[beam])
    return found[:count], beams[:count], wallness[:count]


@kernel
def _credible(found: Array, probabilities: Array, wallness: Array) -> tuple[Array, Array]:
    """Without the short walls that lie wholly beyond the network's view."""
    count = 0
    for i in range(len(found)):
        is_far = wallness[int(found[i, lines.FIRST])] == wallness[int(found[i, lines.LAST])] == _FAR_WALL
        if not is_far or lines.length_of(found[i]) > _SHORTEST_FAR_WALL:
            for column in range(6):
                found[count, column] = found[i, column]
            probabilities[count], count = probabilities[i], count + 1
    return found[:count], probabilities[:count]
