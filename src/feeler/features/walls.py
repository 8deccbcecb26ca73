"""From a scan's lines to whole walls and the corners between them."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel
from feeler.features import lines
from feeler.features.lines import FIRST, LAST, X0, X1, Y0, Y1
from feeler.sensors.answer import Landmark

SHORTEST_WALL = 0.5
_WIDEST_STEP = 0.45
"""Metres between neighbouring points of one line."""
_WIDEST_SILENCE = 0.6
"""A longer stretch without returns could be a door."""
_WIDEST_SHADOW = 1.2
_SHORTEST_PIECE = 0.12
_CUPBOARD = 0.7
"""A shorter wall could well be the side of some furniture, and needs more evidence."""
_CORNER_REACH = 0.25


@subkernel
def _offset(wall: Array, x: float, y: float) -> float:
    """Metres from a wall's line; positive on the sensor's side."""
    dx, dy = wall[X1] - wall[X0], wall[Y1] - wall[Y0]
    return (dx * (y - wall[Y0]) - dy * (x - wall[X0])) / math.sqrt(dx * dx + dy * dy)


@subkernel
def _continues(wall: Array, piece: Array, joined: Array, points: Array, beams: Array) -> bool:
    """Whether both lie along `joined`, and nothing shows that the gap between them is open."""
    for part in wall, piece:
        if (
            max(abs(_offset(joined, part[X0], part[Y0])), abs(_offset(joined, part[X1], part[Y1])))
            > lines.TOLERANCE
        ):
            return False
    last, first = int(wall[LAST]), int(piece[FIRST])
    for i in range(last + 1, first):
        if _offset(joined, points[i, 0], points[i, 1]) < -2 * lines.TOLERANCE:
            return False
    silent = abs(beams[first] - beams[last]) > 2 * (first - last)
    gap = math.hypot(piece[X0] - wall[X1], piece[Y0] - wall[Y1])
    return gap < (_WIDEST_SILENCE if silent else _WIDEST_SHADOW)


@subkernel
def _join(wall: Array, piece: Array, joined: Array) -> None:
    """The line through both, each weighing by its length."""
    samples = np.empty((32, 2))
    length, other = lines.length_of(wall), lines.length_of(piece)
    for i in range(len(samples)):
        along = (length + other) * i / (len(samples) - 1)
        part, share = (wall, along / length) if along <= length else (piece, (along - length) / other)
        samples[i, 0] = part[X0] + share * (part[X1] - part[X0])
        samples[i, 1] = part[Y0] + share * (part[Y1] - part[Y0])
    lines.fit_line(samples, 0, len(samples) - 1, joined)
    joined[FIRST], joined[LAST] = wall[FIRST], piece[LAST]


@kernel
def find_walls(points: Array, beams: Array, wallness: Array) -> tuple[Array, Array]:
    """Walls (n, 6) as lines, and their probabilities.

    Args:
        points: (m, 2) Returns, counter-clockwise.
        beams: (m,) Their beams' numbers, which tell where beams brought nothing back.
        wallness: (m,) The probability that each is on a wall.
    """
    pieces = lines.find_lines(points, _WIDEST_STEP, _SHORTEST_PIECE)
    walls, evidence, joined = np.empty((len(pieces), 6)), np.zeros((len(pieces), 2)), np.empty(6)
    count = 0
    for index in range(len(pieces)):
        piece = pieces[index]
        belief = 0.0
        for i in range(int(piece[FIRST]), int(piece[LAST]) + 1):
            belief += wallness[i]
        belief /= piece[LAST] + 1 - piece[FIRST]
        if belief < 0.3:
            continue
        target = count
        for earlier in range(count - 1, max(-1, count - 4), -1):
            _join(walls[earlier], piece, joined)
            if _continues(walls[earlier], piece, joined, points, beams):
                target = earlier
                break
        for column in range(6):
            walls[target, column] = piece[column] if target == count else joined[column]
        length = lines.length_of(piece)
        evidence[target, 0] += belief * length
        evidence[target, 1] += length
        count = max(count, target + 1)

    kept, probabilities = 0, np.empty(count)
    for i in range(count):
        probabilities[kept] = evidence[i, 0] / evidence[i, 1]
        for column in range(6):
            walls[kept, column] = walls[i, column]
        length = lines.length_of(walls[i])
        kept += length >= SHORTEST_WALL and probabilities[kept] > (0.55 if length > _CUPBOARD else 0.72)
    return walls[:kept], probabilities[:kept]


@kernel
def find_corners(walls: Array, probabilities: Array) -> Array:
    """(n, 3) x, y and probability wherever one wall ends and another begins, at 45 to 135 degrees."""
    corners, count = np.empty((len(walls), 3)), 0
    for i, wall in enumerate(walls):
        for j, other in enumerate(walls):
            before, after = _offset(other, wall[X0], wall[Y0]), _offset(other, wall[X1], wall[Y1])
            dx, dy = wall[X1] - wall[X0], wall[Y1] - wall[Y0]
            if abs(before - after) < math.sqrt(0.5 * (dx * dx + dy * dy)):
                continue
            x, y = wall[X0] + dx * before / (before - after), wall[Y0] + dy * before / (before - after)
            if (
                max(math.hypot(x - wall[X1], y - wall[Y1]), math.hypot(x - other[X0], y - other[Y0]))
                < _CORNER_REACH
            ):
                corners[count, 0], corners[count, 1], corners[count, 2] = (
                    x,
                    y,
                    probabilities[i] * probabilities[j],
                )
                count += 1
                break
    return corners[:count]


@kernel
def nearest_points(walls: Array) -> Array:
    """(n, 2) The point of each wall that is nearest the sensor."""
    points = np.empty((len(walls), 2))
    for i in range(len(walls)):
        x, y = walls[i, X0], walls[i, Y0]
        dx, dy = walls[i, X1] - x, walls[i, Y1] - y
        along = min(1.0, max(0.0, -(x * dx + y * dy) / (dx * dx + dy * dy)))
        points[i, 0], points[i, 1] = x + along * dx, y + along * dy
    return points


def as_landmarks(walls: Array, probabilities: Array, places: Array, corners: Array) -> list[Landmark]:
    """`places` (n, 2) are where the walls are said to be."""
    rows = zip(probabilities.tolist(), places.tolist(), walls.tolist(), strict=True)
    return [
        *[Landmark("wall", p, x, y, None, ((x0, y0), (x1, y1))) for p, (x, y), (x0, y0, x1, y1, *_) in rows],
        *[Landmark("corner", p, x, y) for x, y, p in corners.tolist()],
    ]
