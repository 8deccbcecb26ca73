"""Small windows of a scan around anything that could be a leg, alike at any range and resolution."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel
from feeler.features.poses import Pose, between

SAMPLES = 48
REACH = 8.0
_HALF_WIDTH, _DEPTH = 0.6, 0.6
_JUMP, _NARROWEST, _WIDEST = 0.09, 0.05, 0.6


@subkernel
def _beam_spacing(angles: Array) -> float:
    return (angles[-1] - angles[0]) / max(1, len(angles) - 1) + 1e-9


@kernel
def candidates(points: Array, ranges: Array, angles: Array) -> Array:
    """(n, 2) First and last beam of each run of returns that could be a leg or two, by its width."""
    spacing = _beam_spacing(angles)
    runs, count = np.empty((len(ranges), 2), np.int64), 0
    first = last = -1
    for beam in range(len(ranges) + 1):
        if beam < len(ranges) and not ranges[beam] < REACH:
            continue
        if last >= 0 and (
            beam == len(ranges)
            or math.hypot(points[beam, 0] - points[last, 0], points[beam, 1] - points[last, 1]) > _JUMP
        ):
            width = math.hypot(points[last, 0] - points[first, 0], points[last, 1] - points[first, 1])
            if width + 2 * spacing * ranges[last] > _NARROWEST and width < _WIDEST:
                runs[count, 0], runs[count, 1] = first, last
                count += 1
            first = -1
        first, last = beam if first < 0 else first, beam
    return runs[:count]


@kernel
def summarise(points: Array, ranges: Array, surface: Array, runs: Array, summaries: Array) -> Array:
    """The runs' middles (n, 2). Fills six columns of `summaries`, each scaled to about 1.

    They are a run's distance, its width, how few returns it has, and its mean `surface` (beams, 3).
    """
    middles = np.empty((len(runs), 2))
    for run in range(len(runs)):
        first, last, summary = runs[run, 0], runs[run, 1], summaries[run]
        returns = x = y = wall = furniture = person = 0.0
        for beam in range(first, last + 1):
            if ranges[beam] < REACH:
                returns, x, y = returns + 1, x + points[beam, 0], y + points[beam, 1]
                wall, furniture, person = (
                    wall + surface[beam, 0],
                    furniture + surface[beam, 1],
                    person + surface[beam, 2],
                )
        middles[run, 0], middles[run, 1] = x / returns, y / returns
        summary[0] = math.hypot(x, y) / returns / REACH
        summary[1] = 3 * math.hypot(points[last, 0] - points[first, 0], points[last, 1] - points[first, 1])
        summary[2], summary[3] = 1 / returns, wall / returns
        summary[4], summary[5] = furniture / returns, person / returns
    return middles


@kernel
def cut_out(
    angles: Array, ranges: Array, was_empty: Array, pose: Pose, centres: Array, windows: Array, channel: int
) -> None:
    """Fill `windows` (n, ..., 48) with 1.2 m of a scan taken from `pose`, across each of `centres` (n, 2).

    From `channel` on: depth behind the centre, from -1 to 1; 1 for a return and -1 for none; and
    `was_empty` (beams,) from the local map. All stay 0 where the laser didn't look.
    """
    spacing = _beam_spacing(angles)
    for i in range(len(centres)):
        x, y, _ = between(pose, (centres[i, 0], centres[i, 1], 0.0))
        distance = math.hypot(x, y) + 1e-6
        half = math.atan(_HALF_WIDTH / distance)
        start, beam = (math.atan2(y, x) - half - angles[0] + spacing / 2) % math.tau, len(angles)
        for sample in range(SAMPLES):
            turn = start + half * (2 * sample + 1) / SAMPLES
            angle = angles[0] + (turn if turn < math.tau else turn - math.tau)
            if beam == len(angles) or angles[beam] > angle:
                beam = min(int((angle - angles[0]) / spacing), len(angles) - 1)
            while beam > 0 and angles[beam] > angle:
                beam -= 1
            while beam + 1 < len(angles) and angles[beam + 1] <= angle:
                beam += 1
            if angle - angles[beam] < 1.5 * spacing and not math.isnan(ranges[beam]):
                windows[i, channel, sample] = min(1.0, max(-1.0, (ranges[beam] - distance) / _DEPTH))
                windows[i, channel + 1, sample] = 1.0 if math.isfinite(ranges[beam]) else -1.0
                windows[i, channel + 2, sample] = was_empty[beam]
