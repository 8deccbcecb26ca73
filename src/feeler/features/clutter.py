"""The measure behind `open` and `cluttered`."""

import math

import numpy as np

from feeler.base.arrays import Array

CLUTTERED_FROM = 0.25
_REACH, _SECTOR = 3.0, math.radians(10)


def clutter(angles: Array, ranges: Array, loose: Array) -> float:
    """The share of the view's 10 degree sectors in which furniture or a person stands within 3 m.

    `loose` (beams,) is the probability that a beam hit one.
    """
    sector = ((angles - angles[0]) / _SECTOR + 1e-3).astype(int)
    starts = np.flatnonzero(np.diff(sector, prepend=-1))
    return float(np.maximum.reduceat(loose * (ranges < _REACH), starts).mean())
