"""Straight lines in a scan, found point by point as in Paulsson and Senanayake (2015)."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel

TOLERANCE = 0.05
"""Metres that a point may lie off its line."""
SHORTEST, FEWEST_POINTS = 0.25, 3
X0, Y0, X1, Y1, FIRST, LAST = range(6)
"""The columns of a line: its ends, and the first and last of its points."""


@subkernel
def length_of(line: Array) -> float:
    return math.hypot(line[X1] - line[X0], line[Y1] - line[Y0])


@subkernel
def _axis(count: int, sx: float, sy: float, sxx: float, sxy: float, syy: float) -> tuple[float, float]:
    """The unit direction of the total least squares line through points with these sums."""
    difference, twice_xy = sxx - syy - (sx * sx - sy * sy) / count, 2 * (sxy - sx * sy / count)
    size = math.sqrt(difference * difference + twice_xy * twice_xy)
    dx, dy = (size + difference, twice_xy) if difference >= 0 else (twice_xy, size - difference)
    length = math.sqrt(dx * dx + dy * dy)
    return (dx / length, dy / length) if length > 0 else (1.0, 0.0)


@subkernel
def fit_line(points: Array, first: int, last: int, line: Array) -> None:
    """Fill `line` with the fit to points `first` to `last`."""
    sx = sy = sxx = sxy = syy = 0.0
    for i in range(first, last + 1):
        x, y = points[i, 0], points[i, 1]
        sx, sy, sxx, sxy, syy = sx + x, sy + y, sxx + x * x, sxy + x * y, syy + y * y
    count = last + 1 - first
    dx, dy = _axis(count, sx, sy, sxx, sxy, syy)
    x, y = sx / count, sy / count
    for end, point in (X0, first), (X1, last):
        along = (points[point, 0] - x) * dx + (points[point, 1] - y) * dy
        line[end], line[end + 1] = x + along * dx, y + along * dy
    line[FIRST], line[LAST] = first, last


@kernel
def find_lines(points: Array, widest_gap: float, shortest: float) -> Array:
    """Lines (n, 6) among `points` (m, 2), which are in the order of their beams.

    A line takes the next point while that is within `TOLERANCE` of it and `widest_gap` metres of the last,
    and is refitted each time. The fit is in normal form, since y = kx + m can't hold a line along y.
    """
    lines = np.empty((len(points) // FEWEST_POINTS + 1, 6))
    found = first = 0
    while first < len(points):
        count, sx, sy, sxx, sxy, syy, dx, dy = 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
        for i in range(first, len(points)):
            x, y = points[i, 0], points[i, 1]
            if count:
                gap = (x - points[i - 1, 0]) ** 2 + (y - points[i - 1, 1]) ** 2
                if (
                    gap > widest_gap**2
                    or abs((x * count - sx) * dy - (y * count - sy) * dx) > TOLERANCE * count
                ):
                    break
            count, sx, sy, sxx, sxy, syy = count + 1, sx + x, sy + y, sxx + x * x, sxy + x * y, syy + y * y
            # Until a line is longer than the noise is deep, its direction means nothing.
            if dx or dy or (x - points[first, 0]) ** 2 + (y - points[first, 1]) ** 2 > (2 * TOLERANCE) ** 2:
                dx, dy = _axis(count, sx, sy, sxx, sxy, syy)
        line = lines[found]
        fit_line(points, first, first + count - 1, line)
        if count >= FEWEST_POINTS and length_of(line) > shortest:
            found += 1
        # Two points that straddle a jump make no line, but the second may start one.
        first += 1 if count == 2 else count
    return lines[:found]


def lengths(lines: Array) -> Array:
    return np.hypot(lines[:, X1] - lines[:, X0], lines[:, Y1] - lines[:, Y0])


def directions(lines: Array) -> Array:
    return np.arctan2(lines[:, Y1] - lines[:, Y0], lines[:, X1] - lines[:, X0])
