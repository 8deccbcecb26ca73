"""Beams against segments and discs. Each shape visits only the beams that point at it."""

import math
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel

NOTHING = -3
"""The owner of a beam that hit nothing, or that is a false return."""


class Fan(NamedTuple):
    """One scan's beams. `ranges` start at the laser's reach, and are shortened to the nearest shape.

    Attributes:
        angles: Evenly spaced, in the world's frame.
        slopes: Metres that each beam rises in a metre.
        luck: From 0 to 1; decides whether glass or a dark surface answers.
    """

    x: float
    y: float
    angles: Array
    slopes: Array
    luck: Array
    ranges: Array
    owners: Array


@subkernel
def _beams_within(angles: Array, start: float, width: float, lap: int) -> tuple[int, int]:
    """The beams between a bearing and `width` radians further, on one side or the other of the seam."""
    start = (start - angles[0]) % (2 * math.pi) - lap * 2 * math.pi
    step = (angles[-1] - angles[0]) / (len(angles) - 1)
    return max(0, math.ceil(start / step)), min(len(angles), math.floor((start + width) / step) + 1)


@subkernel
def _longest(ranges: Array) -> float:
    longest = 0.0
    for beam in range(len(ranges)):
        longest = max(longest, ranges[beam])
    return longest


@subkernel
def _in_height(distance: float, slope: float, extent: Array) -> float:
    """Where a sloping beam meets a shape that a level one would meet at `distance`."""
    height = slope * distance
    return distance + extent[2] * height if extent[0] < height < extent[1] else math.inf


@kernel
def cast_on_segments(fan: Fan, segments: Array, heights: Array) -> None:
    """`heights` (n, 3) are each shape's bottom and top in metres above the sensor, and its lean."""
    cos, sin, reach = np.empty(len(fan.angles)), np.empty(len(fan.angles)), _longest(fan.ranges)
    for beam in range(len(cos)):
        cos[beam], sin[beam] = math.cos(fan.angles[beam]), math.sin(fan.angles[beam])
    for i, segment in enumerate(segments):
        ax, ay, bx, by = segment[0] - fan.x, segment[1] - fan.y, segment[2] - fan.x, segment[3] - fan.y
        if min(ax * ax + ay * ay, bx * bx + by * by) > (reach + 1) ** 2:
            continue
        cross = ax * by - ay * bx
        start = math.atan2(ay, ax) if cross > 0 else math.atan2(by, bx)
        width = math.atan2(abs(cross), ax * bx + ay * by)
        for lap in range(2):
            for beam in range(*_beams_within(fan.angles, start, width, lap)):
                distance = cross / (cos[beam] * (by - ay) - sin[beam] * (bx - ax))
                distance = _in_height(distance, fan.slopes[beam], heights[i])
                if 0 < distance < fan.ranges[beam] and fan.luck[beam] >= segment[5]:
                    fan.ranges[beam] = distance
                    fan.owners[beam] = NOTHING if fan.luck[beam] < -segment[5] else segment[4]


@kernel
def cast_on_discs(fan: Fan, discs: Array, heights: Array, roundness: float) -> None:
    reach = _longest(fan.ranges)
    for i, disc in enumerate(discs):
        x, y = disc[0] - fan.x, disc[1] - fan.y
        centre = math.sqrt(x * x + y * y)
        # A beam widens as it goes, which is how it finds thin legs.
        radius = disc[2] + 0.002 * centre
        if disc[2] == 0 or not radius < centre < reach:
            continue
        half = math.asin(radius / centre)
        for lap in range(2):
            for beam in range(*_beams_within(fan.angles, math.atan2(y, x) - half, 2 * half, lap)):
                along = math.cos(fan.angles[beam]) * x + math.sin(fan.angles[beam]) * y
                bulge = math.sqrt(max(0.0, radius**2 - centre**2 + along**2))
                distance = along - (radius + roundness * (bulge - radius) if radius < 0.1 else bulge)
                distance = _in_height(distance, fan.slopes[beam], heights[i])
                if distance < fan.ranges[beam]:
                    fan.ranges[beam], fan.owners[beam] = distance, disc[3]
