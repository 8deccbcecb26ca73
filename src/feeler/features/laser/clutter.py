"""The measure behind `open` and `cluttered`."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel

CLUTTERED_FROM = 0.25
_REACH, _SECTOR = 3.0, math.radians(10)


@kernel
def clutter(angles: Array, ranges: Array, loose: Array) -> float:
    """The share of the view's 10 degree sectors in which furniture or a person stands within 3 m.

    `loose` (beams,) is the probability that a beam hit one.
    """
    sectors = np.zeros(1 + int((angles[-1] - angles[0]) / _SECTOR))
    for beam in range(len(ranges)):
        if ranges[beam] < _REACH:
            sector = int((angles[beam] - angles[0]) / _SECTOR)
            sectors[sector] = max(sectors[sector], loose[beam])
    total = 0.0
    for sector in range(len(sectors)):
        total += sectors[sector]
    return total / len(sectors)
