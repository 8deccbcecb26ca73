"""The walls that a narrow beam sees, as the laser's lines."""

import math
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel
from feeler.features.echoes.edges import BINS, CELL, CELLS, GROWTH, MARGIN, WINDOWS, Edges
from feeler.features.echoes.enclosure import OPEN, enclose
from feeler.features.echoes.lobes import vertex
from feeler.features.echoes.ridges import OFFSETS, SCALES, SIDE, find_ridges, votes_of
from feeler.features.lines import FIRST, LAST, X0, X1, Y0, Y1, fit_line

_HALF_BEAM = math.radians(0.8)
"""The side of the beam meets a slanting wall before its axis does."""
_MOST_COPIES = 10
_FADING_CELLS = 20


class Outline(NamedTuple):
    """n walls, counter-clockwise.

    Attributes:
        walls: (n, 6) Lines, whose `FIRST` and `LAST` are cells. Those that meet end at their corner.
        probabilities: (n,)
        runs_on: (n, 2) Whether each end is by the sweep's edge, so that the wall probably goes on.
    """

    walls: Array
    probabilities: Array
    runs_on: Array


def find_outline(edges: Edges) -> Outline:
    votes = votes_of(edges)
    lines = find_ridges(votes, edges.seen)
    return Outline(*_walls(edges, lines, *enclose(edges, votes, lines)))


@subkernel
def _power_rise(edges: Edges, scale: int, cell: int, column: int) -> float:
    sums, window = edges.sums[cell], WINDOWS[scale]
    level = sums[MARGIN + column + window] - sums[MARGIN + column - window]
    return edges.rises[scale, cell, column] * level


@subkernel
def _steepest(edges: Edges, scale: int, cell: int, expected: int) -> float:
    """The bin near `expected` where power rises most. Amplitude would pick too near a one where it clips."""
    top, most = 0, -math.inf
    for column in range(max(expected - WINDOWS[scale], 1), min(expected + WINDOWS[scale] + 1, BINS - 1)):
        if _power_rise(edges, scale, cell, column) > most:
            top, most = column, _power_rise(edges, scale, cell, column)
    if not top or edges.rises[scale, cell, top] < 1:
        return float(expected)
    before, after = _power_rise(edges, scale, cell, top - 1), _power_rise(edges, scale, cell, top + 1)
    return top + vertex(before, most, after)


@subkernel
def _edge_points(edges: Edges, lines: Array, path: Array, first: int, last: int) -> Array:
    """(m, 2) In each of some cells, the steepest rise near its line."""
    points, count = np.empty((_MOST_COPIES * (last + 1 - first), 2)), 0
    for cell in range(first, last + 1):
        if path[cell % CELLS] == OPEN:
            continue
        normal, distance = lines[path[cell % CELLS], 0], lines[path[cell % CELLS], 1]
        step = (cell - normal + SIDE) % CELLS
        place = _steepest(edges, SCALES[step], cell % CELLS, distance + OFFSETS[step])
        slant = (step - SIDE) * CELL
        bearing, metres = edges.bearings[cell % CELLS], edges.nearest * math.exp(GROWTH * place)
        bearing -= _HALF_BEAM * math.sin(slant)
        # Cells that graze a wall stand for more of it, and weigh more in the fit.
        for _ in range(min(round(math.cos(slant) ** -2), _MOST_COPIES)):
            points[count, 0], points[count, 1] = metres * math.cos(bearing), metres * math.sin(bearing)
            count += 1
    return points[:count]


@subkernel
def _side(wall: Array, x: float, y: float) -> float:
    return (wall[X1] - wall[X0]) * (y - wall[Y0]) - (wall[Y1] - wall[Y0]) * (x - wall[X0])


@subkernel
def _fit(points: Array, wall: Array) -> None:
    """Twice more without the points that lie far off."""
    count = len(points)
    fit_line(points, 0, count - 1, wall)
    for _ in range(2):
        usual, kept = 0.0, 0
        for i in range(count):
            usual += abs(_side(wall, points[i, 0], points[i, 1])) / count
        for i in range(count):
            points[kept, 0], points[kept, 1] = points[i, 0], points[i, 1]
            kept += abs(_side(wall, points[i, 0], points[i, 1])) <= 2.01 * usual
        count = kept
        fit_line(points, 0, count - 1, wall)


@subkernel
def _crossing(wall: Array, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float]:
    before, after = _side(wall, x0, y0), _side(wall, x1, y1)
    return x0 + (x1 - x0) * before / (before - after), y0 + (y1 - y0) * before / (before - after)


@subkernel
def _runs_on(edges: Edges, owners: Array, end: int, side: int) -> bool:
    """Whether the sweep stops soon after a wall's last cell, having shown no other wall."""
    for step in range(1, _FADING_CELLS):
        cell = (end + side * step) % CELLS
        if owners[cell] != OPEN or not edges.seen[cell]:
            return not edges.seen[cell]
    return False


@kernel
def _walls(
    edges: Edges, lines: Array, path: Array, owners: Array, support: Array, turns: Array
) -> tuple[Array, Array, Array]:
    walls, probabilities, runs_on = np.empty((CELLS, 6)), np.empty(CELLS), np.empty((CELLS, 2), np.bool_)
    count = 0
    for first in range(CELLS):
        line, last, total = owners[first], first, support[first]
        if line == OPEN or line == owners[first - 1]:
            continue
        while owners[(last + 1) % CELLS] == line:
            last += 1
            total += support[last % CELLS]
        if last - first < 2 or path[first] == OPEN:
            continue
        wall = walls[count]
        _fit(_edge_points(edges, lines, path, first, last), wall)
        start, end = edges.bearings[first], edges.bearings[last % CELLS]
        x, y = _crossing(wall, 0.0, 0.0, math.cos(start), math.sin(start))
        wall[X1], wall[Y1] = _crossing(wall, 0.0, 0.0, math.cos(end), math.sin(end))
        wall[X0], wall[Y0], wall[FIRST], wall[LAST] = x, y, first, last % CELLS
        probabilities[count] = 1 - 0.5 * math.exp(-max(total, 0.0) / 3)
        runs_on[count, 0] = _runs_on(edges, owners, first, -1)
        runs_on[count, 1] = _runs_on(edges, owners, last, 1)
        count += math.isfinite(x + y + wall[X1] + wall[Y1])
    for i in range(count):
        wall, before = walls[i], walls[(i - 1) % count]
        if turns[int(wall[FIRST])] and (wall[FIRST] - before[LAST]) % CELLS == 1:
            x, y = _crossing(before, wall[X0], wall[Y0], wall[X1], wall[Y1])
            if math.hypot(x - wall[X0], y - wall[Y0]) < 0.5 * math.hypot(wall[X0], wall[Y0]):
                wall[X0], wall[Y0], before[X1], before[Y1] = x, y, x, y
    return walls[:count], probabilities[:count], runs_on[:count]
