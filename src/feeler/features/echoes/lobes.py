"""Reflectors: each is a maximum over bearing at one range, and shows as a lobe as wide as the beam."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel
from feeler.features.echoes.picture import BLUR, CELL, CELLS, Picture
from feeler.features.poses import wrapped

BEARING, RANGE, AMPLITUDE, WIDTH = range(4)
"""The columns of a lobe. Its width is theta0 in rad, for a fall of exp(-4 (beta / theta0)^2)."""
SIGNIFICANT = 6.0
"""Deviations of the noise by which an echo must stand out."""
WIDEST_BEAM = math.radians(115)
_MOST = 64
_FLANK = 0.6
_USUAL_BEAM = math.radians(55)


@subkernel
def vertex(before: float, middle: float, after: float) -> float:
    """Where the parabola through three even samples peaks, in steps from the middle one."""
    bend = 2 * middle - before - after
    return min(1.0, max(-1.0, (after - before) / (2 * bend))) if bend > 0 else 0.0


@subkernel
def _is_peak(picture: Picture, cell: int, column: int) -> bool:
    levels, level = picture.levels, picture.levels[cell, column]
    for step in range(-2, 3):
        other, reach = (cell + step) % CELLS, 1 if abs(step) < 2 else 0
        if reach and not picture.seen[other]:
            return False
        for beside in range(column - reach, column + reach + 1):
            # Of equal neighbours, as where the sweep is clipped, the first is the peak.
            is_earlier = step < 0 or (step == 0 and beside < column)
            if levels[other, beside] > level or (is_earlier and levels[other, beside] == level):
                return False
    return True


@subkernel
def _flank(picture: Picture, cell: int, column: int, side: int) -> float:
    """Cells to where a lobe falls to `_FLANK` of its top; NaN if the sweep ends or another begins first."""
    last = top = picture.levels[cell, column]
    for step in range(1, CELLS // 2):
        other = (cell + side * step) % CELLS
        level = picture.levels[other, column]
        if not picture.seen[other] or level > last + 0.02 * top + 2 * picture.noise:
            break
        if level < _FLANK * top:
            return step - (_FLANK * top - level) / (last - level)
        last = level
    return math.nan


@subkernel
def _measure(picture: Picture, cell: int, column: int, lobe: Array) -> None:
    levels, top = picture.levels, picture.levels[cell, column]
    left, right = _flank(picture, cell, column, -1), _flank(picture, cell, column, 1)
    across = vertex(levels[cell - 1, column], top, levels[(cell + 1) % CELLS, column])
    if math.isnan(left + right):
        half = left + across if math.isnan(right) else right - across
    else:
        across, half = (right - left) / 2, (left + right) / 2
    along = vertex(levels[cell, column - 1], top, levels[cell, column + 1])
    lobe[BEARING], lobe[RANGE] = (cell + across) * CELL, picture.first + (column + along) * picture.step
    blurred = 2 * half * CELL / math.sqrt(-math.log(_FLANK)) if half > 0 else math.pi
    lobe[WIDTH] = math.sqrt(max(blurred**2 - 8 * BLUR**2, BLUR**2))
    # Smoothing has lowered it, and noise adds to an envelope in power, not in amplitude.
    lobe[AMPLITUDE] = without_noise(picture, top * max(blurred / lobe[WIDTH], 1.0))


@subkernel
def without_noise(picture: Picture, level: float) -> float:
    return math.sqrt(level * (level + 2 * picture.floor)) if level > 0 else 0.0


@subkernel
def _is_new(lobes: Array, last: int, pulse: float) -> bool:
    """The flat top of a clipped lobe has many peaks, which all lead to the same middle."""
    for i in range(last):
        is_beside = abs(wrapped(lobes[i, BEARING] - lobes[last, BEARING])) < CELL
        if is_beside and abs(lobes[i, RANGE] - lobes[last, RANGE]) < 0.6 * pulse:
            return False
    return True


@kernel
def find_lobes(picture: Picture, top: float) -> tuple[Array, float]:
    """Lobes (n, 4) from near to far, and the beam's width. `top` is the amplitude at which echoes clip."""
    levels, lobes, count = picture.levels, np.empty((_MOST, 4)), 0
    for column in range(1, levels.shape[1] - 1):
        least = SIGNIFICANT * picture.noise + 0.15 * max(picture.base[column] - picture.floor, 0.0)
        for cell in range(CELLS):
            if levels[cell, column] > least and count < _MOST and _is_peak(picture, cell, column):
                _measure(picture, cell, column, lobes[count])
                count += _is_new(lobes, count, picture.pulse)
    beam = _beam(lobes[:count], 0.8 * top)
    for i in range(count):
        # A clipped lobe is the wider for it, which says how high it would have been.
        if lobes[i, AMPLITUDE] > 0.8 * top and beam < lobes[i, WIDTH] < 3.5 * beam:
            lobes[i, AMPLITUDE] *= _FLANK ** (1 - (lobes[i, WIDTH] / beam) ** 2)
            lobes[i, WIDTH] = beam
    return lobes[:count], beam


@subkernel
def _beam(lobes: Array, clipped: float) -> float:
    """The median width of the lobes that aren't clipped, each weighing by its amplitude."""
    beam, least = _USUAL_BEAM, math.inf
    for i in range(len(lobes)):
        misfit = 0.0
        for j in range(len(lobes)):
            if lobes[j, AMPLITUDE] < clipped:
                misfit += lobes[j, AMPLITUDE] * abs(lobes[i, WIDTH] - lobes[j, WIDTH])
        if misfit < least and lobes[i, AMPLITUDE] < clipped and lobes[i, WIDTH] < WIDEST_BEAM:
            beam, least = lobes[i, WIDTH], misfit
    return beam
