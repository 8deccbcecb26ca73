"""Rising edges in a narrow beam's sweep, on a grid of bearing and the logarithm of range.

On that grid a wall has the same shape at any distance, and a tank and a harbour need the same settings.
"""

import math
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.features.echoes.cells import in_cells
from feeler.sensors.sonar.sweeps import Sweep

CELLS = 200
CELL = 2 * math.pi / CELLS
GROWTH = 0.0125
"""Each bin's range is exp(GROWTH) times that of the one before."""
BINS = 320
WINDOWS = (3, 6, 12)
"""Bins before and after an edge. The more a beam grazes a wall, the more slowly its echo rises."""
MARGIN = WINDOWS[-1]
_SAMPLED_CELLS = 60
_NEIGHBOURS = 20


class Edges(NamedTuple):
    """A rise is the mean level after a bin's start less that before it.

    Attributes:
        rises: (windows, CELLS, BINS) float32. Above the usual rise at that range, in `units`.
        units: (windows, BINS) Counts: how much rises vary by chance.
        sums: (CELLS, MARGIN + BINS + MARGIN + 1) The running sum of levels.
        seen: (CELLS,) Whether the sweep passed there.
        bearings: (CELLS,) Rad.
        nearest: Metres to bin 0.
    """

    rises: Array
    units: Array
    sums: Array
    seen: Array
    bearings: Array
    nearest: float


def edges_of(sweep: Sweep) -> Edges:
    cells, nearest = in_cells(sweep, CELLS), sweep.reach * math.exp(-GROWTH * BINS)
    borders = (nearest * np.exp(GROWTH * np.arange(BINS + 1)) - sweep.first) / sweep.step + 0.5
    sums, seen = _running_sums(cells.levels, cells.nearest, borders), cells.nearest >= 0
    rises, rows = _rises(sums), np.flatnonzero(seen)
    sample = np.sort(rises[:, rows[:: 1 + len(rows) // _SAMPLED_CELLS]], axis=1)
    # Ring-down, the surface and the bottom come at one range on every bearing. A wall doesn't.
    rings = sample[:, sample.shape[1] // 2].copy()
    # Walls add rises and few falls, so chance is measured below the median. Zeros must not make it vanish.
    spreads = np.maximum(rings - sample[:, sample.shape[1] // 6], np.abs(sample).mean() / 8)
    return Edges(rises, _standardise(rises, seen, rings, spreads), sums, seen, cells.bearings, nearest)


@kernel
def _running_sums(levels: Array, sources: Array, borders: Array) -> Array:
    """`borders` of the new bins are counted in old ones. Levels are mirrored into the margins."""
    bins = levels.shape[1]
    raw, sums = np.zeros(bins + 1), np.zeros((CELLS, BINS + 2 * MARGIN + 1), np.float32)
    for cell in range(CELLS):
        if sources[cell] < 0:
            continue
        row, own, total, before = levels[sources[cell]], sums[cell], 0.0, 0.0
        for column in range(bins):
            raw[column + 1] = raw[column] + row[column]
        for border in range(BINS + 1):
            column = min(max(int(borders[border]), 0), bins - 1)
            area = raw[column] + (borders[border] - column) * row[column]
            total += (area - before) / (borders[border] - borders[border - 1]) if border else 0.0
            own[MARGIN + border], before = total, area
        for beyond in range(1, MARGIN + 1):
            own[MARGIN - beyond] = -own[MARGIN + beyond]
            own[MARGIN + BINS + beyond] = 2 * own[MARGIN + BINS] - own[MARGIN + BINS - beyond]
    return sums


@kernel
def _rises(sums: Array) -> Array:
    rises = np.empty((len(WINDOWS), CELLS, BINS), np.float32)
    for scale in range(len(WINDOWS)):
        window, share = WINDOWS[scale], np.float32(1 / WINDOWS[scale])
        for cell in range(CELLS):
            early, late = sums[cell, MARGIN - window :], sums[cell, MARGIN + window :]
            middle, row = sums[cell, MARGIN:], rises[scale, cell]
            for column in range(BINS):
                row[column] = share * ((late[column] - middle[column]) - (middle[column] - early[column]))
    return rises


@kernel
def _standardise(rises: Array, seen: Array, rings: Array, spreads: Array) -> Array:
    """Return the units: the mean spread at neighbouring ranges, held up by that at all ranges."""
    units = np.empty_like(spreads)
    for scale in range(len(WINDOWS)):
        overall, ring, unit = spreads[scale].mean(), rings[scale], units[scale]
        for column in range(BINS):
            local = spreads[scale, max(column - _NEIGHBOURS, 0) : column + _NEIGHBOURS].mean()
            unit[column] = max(0.6 * local + 0.2 * overall, 1e-15)
        for cell in range(CELLS):
            row = rises[scale, cell]
            for column in range(BINS if seen[cell] else 0):
                row[column] = (row[column] - ring[column]) / unit[column]
    return units
