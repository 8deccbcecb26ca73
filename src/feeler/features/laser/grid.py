"""An occupancy grid that wraps around, so that it follows the robot for ever in constant memory."""

import math
from typing import Any

import numpy as np

from feeler.base.arrays import Array, subkernel
from feeler.features.poses import Pose

MEMORY = 30.0
"""Metres of travel after which a cell is forgotten. It fades over the last third."""

CELL = np.dtype(
    [
        ("hit", "f4"),  # evidence, from 0 to 1, that something is here
        ("free", "f4"),  # evidence that beams pass
        ("seen", "f4"),  # the odometer's reading when a beam last touched it
        ("scan", "i4"),  # the number of that scan; negative if the beam passed
        ("lap", "i4"),  # which of the places that wrap onto this cell it describes
    ]
)
SIDE_BITS = 8
SIDE = 1 << SIDE_BITS
_RAY_SPACING = math.radians(0.9)
_SILENT_ARC = math.radians(5.0)
_SILENT_REACH = 3.0


def empty_grid() -> Array:
    return np.zeros(SIDE * SIDE, CELL)


@subkernel
def _address(column: float, row: float) -> tuple[int, int]:
    """Index and lap of the cell at a position measured in cells."""
    i, j = math.floor(column), math.floor(row)
    lap = ((i >> SIDE_BITS) & 0x7FFF) << 15 | ((j >> SIDE_BITS) & 0x7FFF)
    return (j & (SIDE - 1)) << SIDE_BITS | (i & (SIDE - 1)), lap


@subkernel
def _claim(grid: Array, column: float, row: float, odometer: float) -> Any:
    """The cell at a position, wiped if it describes another place or a forgotten time."""
    index, lap = _address(column, row)
    cell = grid[index]
    if cell.lap != lap or odometer - cell.seen > MEMORY:
        cell.hit, cell.free, cell.scan, cell.lap = 0.0, 0.0, 0, lap
    cell.seen = odometer
    return cell


@subkernel
def emptiness(grid: Array, size: float, x: float, y: float, odometer: float) -> float:
    """How sure the grid, of cells `size` metres wide, is that nothing was at (x, y): from 0 to 1."""
    index, lap = _address(x / size, y / size)
    cell = grid[index]
    return cell.free * (1.0 - cell.hit) if cell.lap == lap and odometer - cell.seen < MEMORY else 0.0


@subkernel
def add_scan(
    grid: Array, size: float, reach: float, pose: Pose, rays: Array, ranges: Array, scan: int, odometer: float
) -> int:
    """Enter scan number `scan` (from 1) out to `reach` metres. `rays` (beams, 3) holds angle, cos and sin.

    Returns how many occupied cells the scan saw through.
    """
    column, row = pose[0] / size, pose[1] / size
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    for beam in range(len(ranges)):
        if ranges[beam] < reach:
            dx, dy = cos * rays[beam, 1] - sin * rays[beam, 2], sin * rays[beam, 1] + cos * rays[beam, 2]
            cell = _claim(grid, column + dx * ranges[beam] / size, row + dy * ranges[beam] / size, odometer)
            if cell.scan != scan:
                cell.hit, cell.free, cell.scan = 0.6 + 0.4 * cell.hit, 0.6 * cell.free, scan

    last_traced = last_return = -math.inf
    seen_through = 0
    for beam in range(len(ranges)):
        angle, returned = rays[beam, 0], math.isfinite(ranges[beam])
        if returned:
            last_return = angle
        # A short run without returns is a dropout. A long one hints at open space, but proves nothing.
        silent = ranges[beam] == math.inf and angle - last_return > _SILENT_ARC
        if not (returned or silent) or angle - last_traced < _RAY_SPACING:
            continue
        last_traced = angle
        dx, dy = cos * rays[beam, 1] - sin * rays[beam, 2], sin * rays[beam, 1] + cos * rays[beam, 2]
        # Stopping short keeps range noise from wearing walls away.
        for step in range(int(min(ranges[beam], reach if returned else _SILENT_REACH) / size - 0.5)):
            cell = _claim(grid, column + dx * step, row + dy * step, odometer)
            if silent:
                if cell.hit > 0.3:
                    break
                cell.free = max(cell.free, 0.2)
            elif abs(cell.scan) != scan:
                seen_through += cell.hit > 0.25
                cell.hit, cell.free, cell.scan = 0.8 * cell.hit, 0.5 + 0.5 * cell.free, -scan
    return seen_through


@subkernel
def render(grid: Array, size: float, centre: Pose, scan: int, odometer: float, view: Array) -> None:
    """Fill `view` (3, side, side) uint8 with hits, free space and the hits of `scan` around `centre`.

    A pixel is two cells wide. Columns run along the centre's x axis and rows along its y axis.
    """
    side = view.shape[1]
    cos, sin = math.cos(centre[2]), math.sin(centre[2])
    column, row = centre[0] / size, centre[1] / size
    for pixel_row in range(side):
        for pixel_column in range(side):
            hit = free = newest = 0.0
            for quarter in range(4):
                u = 2 * pixel_column + (quarter & 1) + 0.5 - side
                v = 2 * pixel_row + (quarter >> 1) + 0.5 - side
                index, lap = _address(column + cos * u - sin * v, row + sin * u + cos * v)
                cell = grid[index]
                if cell.lap == lap:
                    weight = min(1.0, max(0.0, (MEMORY - odometer + cell.seen) * (3.0 / MEMORY)))
                    hit += weight * cell.hit
                    free += weight * cell.free
                    newest += cell.scan == scan
            view[0, pixel_row, pixel_column] = min(255.0, 100.0 * hit)
            view[1, pixel_row, pixel_column] = 63.0 * free
            view[2, pixel_row, pixel_column] = min(255.0, 100.0 * newest)
