"""Scan matching: point-to-line ICP against a wrapping table of the nearest surface seen before."""

import math

import numpy as np

from feeler.base.arrays import Array, subkernel
from feeler.features.laser.grid import MEMORY, SIDE, SIDE_BITS
from feeler.features.poses import Pose, compose, wrapped

SURFACE = np.dtype([("x", "f4"), ("y", "f4"), ("nx", "f4"), ("ny", "f4"), ("seen", "f4")])
REACH = 15.0
_SLOT = 0.125
_SPACING = 0.08
_CAPTURE = 0.35
_POINT_NOISE = 0.05


def empty_surfaces() -> Array:
    table = np.zeros(SIDE * SIDE, SURFACE)
    table["seen"] = -math.inf
    return table


@subkernel
def _slot(x: float, y: float) -> int:
    return (math.floor(y / _SLOT) & (SIDE - 1)) << SIDE_BITS | (math.floor(x / _SLOT) & (SIDE - 1))


@subkernel
def outline(rays: Array, ranges: Array) -> Array:
    """(m, 4) Evenly spaced x, y and normal, which is zero where a point is not on a straight stretch."""
    points, count = np.empty((len(ranges), 4)), 0
    for beam in range(len(ranges)):
        if ranges[beam] < REACH:
            x, y = ranges[beam] * rays[beam, 1], ranges[beam] * rays[beam, 2]
            if count == 0 or (x - points[count - 1, 0]) ** 2 + (y - points[count - 1, 1]) ** 2 > _SPACING**2:
                points[count, 0], points[count, 1], points[count, 2], points[count, 3] = x, y, 0.0, 0.0
                count += 1
    for i in range(count):
        for span in (2, 1):
            before, after = max(i - span, 0), min(i + span, count - 1)
            dx, dy = points[after, 0] - points[before, 0], points[after, 1] - points[before, 1]
            length = math.sqrt(dx * dx + dy * dy)
            bulge = dx * (points[i, 1] - points[before, 1]) - dy * (points[i, 0] - points[before, 0])
            if before < i < after and 0.1 < length < 0.9 and abs(bulge) < 0.025 * length:
                points[i, 2], points[i, 3] = -dy / length, dx / length
                break
    return points[:count]


@subkernel
def add_surfaces(table: Array, pose: Pose, points: Array, odometer: float) -> None:
    """Offer each point to the slots around it. A slot keeps what it has if that is recent and as near."""
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    for i in range(len(points)):
        x = pose[0] + cos * points[i, 0] - sin * points[i, 1]
        y = pose[1] + sin * points[i, 0] + cos * points[i, 1]
        for row in range(-1, 2):
            for column in range(-1, 2):
                slot_x = (math.floor(x / _SLOT) + column + 0.5) * _SLOT
                slot_y = (math.floor(y / _SLOT) + row + 0.5) * _SLOT
                held = table[_slot(slot_x, slot_y)]
                gain = (held.x - slot_x) ** 2 + (held.y - slot_y) ** 2 - (x - slot_x) ** 2 - (y - slot_y) ** 2
                if gain > 0.004 or odometer - held.seen > 4.0:
                    held.x, held.y, held.seen = x, y, odometer
                    held.nx = cos * points[i, 2] - sin * points[i, 3]
                    held.ny = sin * points[i, 2] + cos * points[i, 3]


@subkernel
def miss(table: Array, x: float, y: float, odometer: float) -> tuple[float, float, float]:
    """How far (x, y) lies off the nearest surface, and the direction in which that is measured."""
    held = table[_slot(x, y)]
    dx, dy = x - held.x, y - held.y
    squared = dx * dx + dy * dy
    if odometer - held.seen > MEMORY or squared > _CAPTURE**2:
        return math.inf, 0.0, 0.0
    if held.nx == 0.0 and held.ny == 0.0:
        # A lone point may be a chair's leg or a sample of a far wall, so it pulls only weakly.
        distance = math.sqrt(squared) + 1e-9
        return 0.5 * distance, 0.25 * dx / distance, 0.25 * dy / distance
    return dx * held.nx + dy * held.ny, float(held.nx), float(held.ny)


@subkernel
def refine(table: Array, points: Array, guess: Pose, slack: float, odometer: float) -> Pose:
    """The pose near `guess` that fits `points` best. `slack` (m and rad) is the guess's standard error."""
    x, y, heading = guess
    prior = (_POINT_NOISE / slack) ** 2
    for iteration in range(8):
        cos, sin = math.cos(heading), math.sin(heading)
        xx, yy, tt, xy, xt, yt = prior, prior, prior, 0.0, 0.0, 0.0
        bx, by, bt = prior * (guess[0] - x), prior * (guess[1] - y), prior * (guess[2] - heading)
        scale = max(0.04, 0.12 - 0.03 * iteration)
        for i in range(0, len(points), 1 + len(points) // 128):
            arm_x, arm_y = cos * points[i, 0] - sin * points[i, 1], sin * points[i, 0] + cos * points[i, 1]
            error, jx, jy = miss(table, x + arm_x, y + arm_y, odometer)
            if error < math.inf:
                weight = 1.0 / (1.0 + (error / scale) ** 2) ** 2
                jt = arm_x * jy - arm_y * jx
                xx, yy, tt = xx + weight * jx * jx, yy + weight * jy * jy, tt + weight * jt * jt
                xy, xt, yt = xy + weight * jx * jy, xt + weight * jx * jt, yt + weight * jy * jt
                bx, by, bt = bx - weight * jx * error, by - weight * jy * error, bt - weight * jt * error
        # The symmetric 3 x 3 system, by its cofactors: a LAPACK call would cost more than the loop above.
        cxx, cxy, cxt = yy * tt - yt * yt, xt * yt - xy * tt, xy * yt - xt * yy
        cyy, cyt, ctt = xx * tt - xt * xt, xy * xt - xx * yt, xx * yy - xy * xy
        determinant = xx * cxx + xy * cxy + xt * cxt
        dx = (cxx * bx + cxy * by + cxt * bt) / determinant
        dy = (cxy * bx + cyy * by + cyt * bt) / determinant
        turn = (cxt * bx + cyt * by + ctt * bt) / determinant
        x, y, heading = x + dx, y + dy, heading + turn
        if iteration > 1 and abs(dx) + abs(dy) + 4 * abs(turn) < 0.004:
            break
    return x, y, wrapped(heading)


@subkernel
def search(table: Array, points: Array, guess: Pose, shifts: int, turns: int, odometer: float) -> Pose:
    """The best of a lattice of poses: `shifts` steps of 0.2 m and `turns` of 3 degrees each way."""
    best, best_score = guess, -math.inf
    stride = 1 + len(points) // 32
    for turn in range(-turns, turns + 1):
        heading = guess[2] + turn * math.radians(3.0)
        cos, sin = math.cos(heading), math.sin(heading)
        for forward in range(-shifts, shifts + 1):
            for left in range(-shifts, shifts + 1):
                if forward**2 + left**2 > shifts**2 + 1:
                    continue
                x, y, _ = compose(guess, (0.2 * forward, 0.2 * left, 0.0))
                # Along a bare corridor many poses fit alike; the one nearest the guess should win.
                score = -0.1 * (abs(forward) + abs(left)) - 0.02 * abs(turn)
                for i in range(0, len(points), stride):
                    at_x = x + cos * points[i, 0] - sin * points[i, 1]
                    at_y = y + sin * points[i, 0] + cos * points[i, 1]
                    score += max(0.0, 1.0 - (miss(table, at_x, at_y, odometer)[0] / 0.2) ** 2)
                if score > best_score:
                    best, best_score = (x, y, heading), score
    return best
