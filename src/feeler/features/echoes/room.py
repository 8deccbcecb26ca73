"""The room behind a sweep's lobes: its walls, where they meet, and how far below the floor is.

Whatever one wall sends back, by itself or by way of the floor, the ceiling or the wall opposite, comes from
its own bearing and from no nearer than the wall. A corner's echo comes from a point on its walls' lines.
"""

import math

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel
from feeler.features.echoes.lobes import AMPLITUDE, BEARING, RANGE
from feeler.features.echoes.picture import Picture, level_at
from feeler.features.poses import wrapped

SAME_BEARING = math.radians(9)
_FAINTEST_WALL = math.log(0.25)
_SQUARE = math.radians(12)


@kernel
def strength(amplitude: float, distance: float, absorption: float) -> float:
    """ln(A0 Cr^N): what is left of an amplitude without spreading and absorption."""
    return math.log(max(2 * amplitude * distance, 1e-30)) + 2 * absorption * distance


@subkernel
def off_line(wall: Array, bearing: float, distance: float, slack: float) -> float:
    """Rad by which a point lies past a wall's line, away from its normal, allowing `slack` metres."""
    apart = abs(wrapped(bearing - wall[BEARING]))
    least = math.acos(min(1.0, (wall[RANGE] + slack) / distance))
    most = math.acos(min(1.0, max(wall[RANGE] - slack, 0.0) / distance))
    return apart - min(most, max(least, apart))


@kernel
def likely_walls(lobes: Array, absorption: float) -> Array:
    """(n,) True for the strong lobes that are neither on a nearer wall's line nor behind it."""
    is_wall, strongest = np.zeros(len(lobes), np.bool_), -math.inf
    for i in range(len(lobes)):
        strongest = max(strongest, strength(lobes[i, AMPLITUDE], lobes[i, RANGE], absorption))
    for i in range(len(lobes)):
        own = strength(lobes[i, AMPLITUDE], lobes[i, RANGE], absorption)
        is_wall[i] = own > strongest + _FAINTEST_WALL
        for j in range(i):
            # A far wall at right angles to a near one is not far off the near one's line.
            skew = abs(abs(wrapped(lobes[i, BEARING] - lobes[j, BEARING])) - math.pi / 2)
            past = off_line(lobes[j], lobes[i, BEARING], lobes[i, RANGE], 0.03)
            if is_wall[j] and past < min(SAME_BEARING, 2 * skew):
                is_wall[i] = False
    return is_wall


@kernel
def usual_strength(lobes: Array, is_wall: Array, absorption: float) -> float:
    """The walls' mean, or 0 without any."""
    total = 0.0
    for i in range(len(lobes)):
        total += strength(lobes[i, AMPLITUDE], lobes[i, RANGE], absorption) if is_wall[i] else 0.0
    return total / max(is_wall.sum(), 1)


@subkernel
def meeting(wall: Array, other: Array) -> tuple[float, float]:
    """The bearing and range of the corner between two walls; NaN unless `other` is square to the left."""
    skew = wrapped(other[BEARING] - wall[BEARING] - math.pi / 2)
    if abs(skew) > _SQUARE:
        return math.nan, math.nan
    # Ranges are measured far better than bearings, so the walls are taken to be exactly square.
    trust = other[AMPLITUDE] / (wall[AMPLITUDE] + other[AMPLITUDE])
    bearing = wall[BEARING] + trust * skew + math.atan2(other[RANGE], wall[RANGE])
    return bearing, math.hypot(wall[RANGE], other[RANGE])


@subkernel
def sonar_height(picture: Picture, walls: Array) -> float:
    """The height at which the walls' junctions with the floor best explain what lies behind them."""
    best, most = 0.0, 0.0
    for step in range(10, 110):
        height, support = 0.015 * step, 0.0
        for i in range(len(walls)):
            distance = math.hypot(walls[i, RANGE], height)
            if distance - walls[i, RANGE] > picture.pulse:
                support += level_at(picture, walls[i, BEARING], distance) / walls[i, AMPLITUDE]
        if support > most:
            best, most = height, support
    return best
