"""An object's relief from zone to zone. It hardly changes when part of the object is out of view."""

import math

from feeler.base.arrays import Array, portable
from feeler.base.routine import single
from feeler.features.silhouettes.symmetry import compressed

_KINDS = "height", "pit", "ridge", "slope", "core", "blurred"
KINDS = len(_KINDS)
RELIEF_NAMES = [f"{kind}_{summary}" for kind in _KINDS for summary in ("most", "usual", "total")]


@portable
def measure_relief(heights: Array, rows: int, columns: int, maps: Array, results: Array) -> None:
    """Set `RELIEF_NAMES`. `maps` has room for KINDS numbers a zone. Beyond the edge, the edge is repeated."""
    for row in range(rows):
        above, own = heights[max(row - 1, 0) * columns :], heights[row * columns :]
        below = heights[min(row + 1, rows - 1) * columns :]
        for at in range(columns):
            left, right = max(at - 1, 0), min(at + 1, columns - 1)
            found = maps[(row * columns + at) * KINDS :]
            up, down, before, after, height = above[at], below[at], own[left], own[right], own[at]
            first, second, third, fourth = above[left], above[right], below[right], below[left]
            # A pit is lower, and a ridge higher, than both zones beside it along some line.
            walls = max(max(min(up, down), min(before, after)), max(min(first, third), min(second, fourth)))
            sides = min(min(max(up, down), max(before, after)), min(max(first, third), max(second, fourth)))
            found[0], found[1], found[2] = height, walls - height, height - sides
            found[3] = math.sqrt((down - up) * (down - up) + (after - before) * (after - before))
            found[4] = min(height, min(min(up, down), min(before, after)))
            found[5] = (up + down + before + after + first + second + third + fourth) * single(0.125)
    for kind in range(KINDS):
        _summarise(maps[kind:], rows * columns, results[3 * kind :])


@portable
def _summarise(values: Array, zones: int, results: Array) -> None:
    """Of the positive values: the largest, their mean weighted by their squares, and their norm."""
    most, squares, cubes = single(0), single(1e-6), single(0)
    for zone in range(zones):
        value = max(values[zone * KINDS], single(0))
        most = max(most, value)
        squares += value * value
        cubes += value * value * value
    results[0], results[1] = compressed(most), compressed(cubes / squares)
    results[2] = compressed(math.sqrt(squares) / single(3))
