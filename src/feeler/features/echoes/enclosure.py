"""Which of a sweep's lines enclose the sonar.

Every bearing ends on at most one wall. The best such account, found by Viterbi's method, passes from wall to
wall cheaply where they cross and only dearly elsewhere. So it goes on behind a small object, and doesn't
leave a wall for its neighbour's mirror image.
"""

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel
from feeler.features.echoes.edges import BINS, CELLS, Edges
from feeler.features.echoes.rivalry import NEVER, votes_along

OPEN = -1
_START, _SQUARE_CORNER, _OTHER_CORNER = 4.0, 1.0, 4.0
"""In votes: the cost of beginning or ending a wall, and of turning from one into another."""
_SQUARE_CELLS = 5
_SHALLOWEST_CORNER = 16
"""Cells between the normals. Lines that cross more gently are chords of a curve, or one wall twice."""
_SAME_CELLS, _SAME_BINS, _WIDEST_GAP = 6, 12, 10
"""Two stretches are one wall if their normals and ranges are this close, and so few cells lie between."""


@subkernel
def _cells_apart(cell: int, other: int) -> int:
    return min((cell - other) % CELLS, (other - cell) % CELLS)


@subkernel
def cross(lines: Array, bins: Array, line: int, other: int, cell: int) -> bool:
    """Whether two lines make a corner close to where `cell` begins."""
    if _cells_apart(lines[line, 0], lines[other, 0]) < _SHALLOWEST_CORNER:
        return False
    before, after = cell - 1, cell
    if max(bins[line, before], bins[other, after]) >= BINS:
        return False
    early, late = bins[line, before] - bins[other, before], bins[line, after] - bins[other, after]
    return early * late <= 0 or min(abs(early), abs(late)) <= 2


@subkernel
def _best_path(shown: Array, bins: Array, lines: Array) -> Array:
    """It goes round twice and keeps the middle turn, so that where it starts doesn't matter."""
    count = len(lines)
    scores, earlier = np.zeros(count + 1), np.zeros(count + 1)
    sources = np.empty((2 * CELLS, count + 1), np.int64)
    for step in range(2 * CELLS):
        cell, scores, earlier = step % CELLS, earlier, scores
        leader = int(earlier.argmax())
        for state in range(count + 1):
            source, best = state, earlier[state]
            for other in leader, count:
                score = earlier[other] - _START * ((other < count) + (state < count))
                if score > best:
                    source, best = other, score
            for other in range(count if state < count and shown[state, cell] > NEVER else 0):
                if earlier[other] - _SQUARE_CORNER > best and cross(lines, bins, other, state, cell):
                    skew = abs((lines[state, 0] - lines[other, 0]) % (CELLS // 2) - CELLS // 4)
                    score = earlier[other] - (_SQUARE_CORNER if skew <= _SQUARE_CELLS else _OTHER_CORNER)
                    if score > best:
                        source, best = other, score
            scores[state] = best + (shown[state, cell] if state < count else 0.0)
            sources[step, state] = source
    owners, state = np.empty(CELLS, np.int64), int(scores.argmax())
    for step in range(2 * CELLS - 1, CELLS // 2 - 1, -1):
        owners[step % CELLS] = state if state < count else OPEN
        state = sources[step, state]
    return owners


@subkernel
def _drop_slivers(path: Array) -> None:
    """The path may use a line for a cell or two, just to step from one wall to another beside it."""
    for first in range(CELLS):
        if path[first] != path[first - 1] and path[first] != path[(first + 2) % CELLS]:
            path[first] = OPEN


@subkernel
def _joined(path: Array, bins: Array, lines: Array) -> Array:
    """An echo begins earlier where it is strong, so a wall may be two lines with a step or gap between."""
    owners = path.copy()
    for end in range(CELLS):
        start = end + 1
        while path[start % CELLS] == OPEN and start - end <= _WIDEST_GAP:
            start += 1
        line, other = path[end], path[start % CELLS]
        if min(line, other) == OPEN or abs(bins[line, end] - bins[other, end]) > _SAME_BINS:
            continue
        if _cells_apart(lines[owners[end], 0], lines[other, 0]) <= _SAME_CELLS:
            cell = end + 1
            while cell < start or path[cell % CELLS] == other:
                owners[cell % CELLS] = owners[end]
                cell += 1
    return owners


@kernel
def enclose(edges: Edges, votes: Array, lines: Array) -> tuple[Array, Array, Array, Array]:
    """For each cell: its line and its wall, or `OPEN`; the line's vote; and whether a corner begins it."""
    shown, bins = votes_along(edges, votes, lines)
    path = _best_path(shown, bins, lines)
    support, turns = np.zeros(CELLS), np.zeros(CELLS, np.bool_)
    for cell in range(CELLS):
        if path[cell] != OPEN:
            support[cell] = shown[path[cell], cell]
            turns[cell] = path[cell - 1] != OPEN and cross(lines, bins, path[cell - 1], path[cell], cell)
    _drop_slivers(path)
    return path, _joined(path, bins, lines), support, turns
