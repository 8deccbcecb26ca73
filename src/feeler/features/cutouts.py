"""Small windows of a scan around anything that could be a leg, the same in size at any range or resolution."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel

SAMPLES, CHANNELS = 48, 4
SUMMARY = 6
REACH = 8.0
_HALF_WIDTH, _DEPTH = 0.6, 0.6
_JUMP, _WIDEST = 0.09, 0.6


@kernel
def candidates(points: Array, ranges: Array) -> Array:
    """(n, 2) First and last beam of each run of returns that is narrow enough for a person's legs."""
    runs, count = np.empty((len(ranges), 2), np.int64), 0
    first = last = -1
    for beam in range(len(ranges) + 1):
        if beam < len(ranges) and not ranges[beam] < REACH:
            continue
        if last >= 0 and (
            beam == len(ranges) or math.hypot(points[beam, 0] - points[last, 0], points[beam, 1] - points[last, 1]) > _JUMP
        ):
            if math.hypot(points[last, 0] - points[first, 0], points[last, 1] - points[first, 1]) < _WIDEST:
                runs[count, 0], runs[count, 1] = first, last
                count += 1
            first = -1
        first, last = beam if first < 0 else first, beam
    return runs[:count]


@kernel
def cut_out(angles: Array, ranges: Array, was_empty: Array, surface: Array, runs: Array) -> tuple[Array, Array, Array]:
    """Describe each run.

    Args:
        was_empty: (beams,) From the local map: high where something has moved in.
        surface: (beams, 3) The map network's probabilities of wall, furniture and person.

    Returns:
        anchors: (n, 2) The run's bearing and range.
        windows: (n, 4, 48) Across 1.2 m: depth behind the run, whether a beam returned, `was_empty`, and
            whether the beam is the run's own.
        summaries: (n, 6) Range, metres between beams, the run's width, and its mean `surface`.
    """
    anchors = np.zeros((len(runs), 2))
    windows = np.zeros((len(runs), CHANNELS, SAMPLES), np.float32)
    summaries = np.zeros((len(runs), SUMMARY), np.float32)
    spacing = (angles[-1] - angles[0]) / max(1, len(angles) - 1) + 1e-9
    for run in range(len(runs)):
        first, last = runs[run, 0], runs[run, 1]
        returns = 0
        for beam in range(first, last + 1):
            if ranges[beam] < REACH:
                returns += 1
                anchors[run, 1] += (ranges[beam] - anchors[run, 1]) / returns
                for kind in range(3):
                    summaries[run, 3 + kind] += (surface[beam, kind] - summaries[run, 3 + kind]) / returns
        bearing, distance = (angles[first] + angles[last]) / 2, anchors[run, 1]
        anchors[run, 0] = bearing
        summaries[run, 0], summaries[run, 1] = distance / REACH, 10 * spacing * distance
        summaries[run, 2] = 3 * (angles[last] - angles[first] + spacing) * distance
        for sample in range(SAMPLES):
            angle = bearing + math.atan2(_HALF_WIDTH * ((2 * sample + 1) / SAMPLES - 1), distance)
            angle = angles[0] + (angle - angles[0] + spacing / 2) % (2 * math.pi)
            beam = np.searchsorted(angles, angle, side="right") - 1
            if angle - angles[beam] > 1.5 * spacing or math.isnan(ranges[beam]):
                continue
            windows[run, 0, sample] = min(1.0, max(-1.0, (ranges[beam] - distance) / _DEPTH))
            windows[run, 1, sample] = math.isfinite(ranges[beam])
            windows[run, 2, sample] = was_empty[beam]
            windows[run, 3, sample] = first <= beam <= last
    return anchors, windows, summaries
