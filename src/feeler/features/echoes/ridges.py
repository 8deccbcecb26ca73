"""Straight lines along which many bearings have a rising edge: a Hough transform that finds stretches."""

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.features.echoes.edges import BINS, CELL, CELLS, GROWTH, WINDOWS, Edges

SIDE = 46
"""Cells to either side of a line's normal. Beyond them, at 83 degrees, a beam runs along the wall."""
_SLANTS = np.abs(np.arange(-SIDE, SIDE + 1)) * CELL
OFFSETS = np.round(-np.log(np.cos(_SLANTS)) / GROWTH).astype(np.int64)
"""By cell from -SIDE to SIDE, how many bins farther a line is than at its normal."""
SCALES = np.searchsorted([55, 73], np.degrees(_SLANTS))
NEARER = 60
"""A line's normal may lie this many bins nearer than bin 0."""
AGAINST = 0.35
"""What a bearing without an edge counts against a line. One with a strong edge counts 1 less than that."""
_LEAST_SUPPORT = 2.0
_MOST_LINES = 24
_ARC_CELLS = 11


@kernel
def votes_of(edges: Edges) -> Array:
    """Like `rises`, but bounded, so that a short bright object can't outvote a long faint wall."""
    votes = np.empty_like(edges.rises)
    for scale in range(len(WINDOWS)):
        for cell in range(CELLS):
            rises, row = edges.rises[scale], votes[scale, cell]
            own, left, right = rises[cell], rises[cell - _ARC_CELLS], rises[(cell + _ARC_CELLS) % CELLS]
            for column in range(BINS):
                # An edge that is still at the same range on both sides is an arc, whose chords are no walls.
                arc = max(min(left[column], right[column]), np.float32(0))
                square = max(own[column] - arc, np.float32(0)) ** 2
                row[column] = square / (square + np.float32(2.5)) - np.float32(AGAINST)
    return votes


@kernel
def _support(votes: Array, seen: Array) -> Array:
    """(CELLS, NEARER + BINS) For each line, by its normal's cell and bin, the sum of its best stretch."""
    best, running = np.zeros((CELLS, NEARER + BINS), np.float32), np.empty(NEARER + BINS, np.float32)
    for normal in range(CELLS):
        running[:] = 0
        for step in range(2 * SIDE + 1):
            cell, shift = (normal + step - SIDE) % CELLS, OFFSETS[step] - NEARER
            if seen[cell]:
                row, start = votes[SCALES[step], cell, max(shift, 0) :], max(-shift, 0)
                sums, most = running[start:], best[normal, start:]
                for column in range(len(row)):
                    total = sums[column] + row[column]
                    total = total if total > 0 else np.float32(0)
                    sums[column], most[column] = total, total if total > most[column] else most[column]
    return best


@kernel
def _peaks(support: Array) -> Array:
    """(n, 3) Normal, bin and support of each line that beats its neighbours."""
    peaks, count = np.empty((support.size // 2, 3), np.float32), 0
    for normal in range(CELLS):
        for column in range(1, NEARER + BINS - 1):
            own, nearer = support[normal, column], support[normal, column - 1]
            if own < _LEAST_SUPPORT or own <= nearer or own < support[normal, column + 1]:
                continue
            rival = np.float32(0)
            for beside in range(column - 1, column + 2):
                rival = max(rival, support[normal - 1, beside], support[(normal + 1) % CELLS, beside])
            if own >= rival:
                peaks[count, 0], peaks[count, 1], peaks[count, 2] = normal, column - NEARER, own
                count += 1
    return peaks[:count]


@kernel
def _distinct(votes: Array, seen: Array, peaks: Array) -> Array:
    """Of `peaks`, best first, those that don't owe their support to the edges of a better one."""
    lines, count = np.empty((_MOST_LINES, 2), np.int64), 0
    taken = np.zeros((CELLS, BINS), np.bool_)
    for peak in range(len(peaks)):
        normal, distance = int(peaks[peak, 0]), int(peaks[peak, 1])
        running, best, start, first, last = 0.0, 0.0, 0, 0, 0
        for step in range(2 * SIDE + 1):
            cell, column = (normal + step - SIDE) % CELLS, distance + OFFSETS[step]
            if seen[cell] and 0 <= column < BINS:
                vote = votes[SCALES[step], cell, column]
                running = max(0.0, running + (min(vote, 0.0) if taken[cell, column] else vote))
            start = start if running else step + 1
            if running > best:
                best, first, last = running, start, step
        if best > max(_LEAST_SUPPORT, 0.5 * peaks[peak, 2]) and count < _MOST_LINES:
            lines[count, 0], lines[count, 1] = normal, distance
            count += 1
            for step in range(first, last + 1):
                column, window = distance + OFFSETS[step], WINDOWS[SCALES[step]]
                for near in range(max(column - window, 0), min(column + window + 1, BINS)):
                    taken[(normal + step - SIDE) % CELLS, near] = True
    return lines[:count]


def find_ridges(votes: Array, seen: Array) -> Array:
    """(n, 2) The cell and bin of each line's point nearest the sensor."""
    peaks = _peaks(_support(votes, seen))
    return _distinct(votes, seen, peaks[np.argsort(-peaks[:, 2], kind="stable")])
