"""A wide beam's sweep, smoothed and with its noise floor and rings taken out."""

import math
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel
from feeler.features.echoes.cells import in_cells
from feeler.sensors.sonar.sweeps import Sweep

CELLS = 48
CELL = 2 * math.pi / CELLS
BLUR = math.radians(5.0)
"""The deviation of the Gaussian that smooths over bearing."""
_FINEST_BIN = 0.012
_MOST_BINS = 1024
_SPIKE = 5


class Picture(NamedTuple):
    """
    Attributes:
        levels: (CELLS, bins) float32. Counts above what every bearing has at that range.
        base: (bins,) That: the noise floor, the transducer's ringing, and the rings of floor and ceiling.
        seen: (CELLS,) Whether the sweep passed there.
        first, step: Metres to the first bin, and between bins.
        noise, floor: The deviation of `levels` and the mean amplitude, where there is no echo.
        pulse: Metres of range that an echo lasts.
        smoothness: How much more the strong echoes change over two cells than over one: 4 for very wide
            lobes, 1 for noise.
    """

    levels: Array
    base: Array
    seen: Array
    first: float
    step: float
    noise: float
    floor: float
    pulse: float
    smoothness: float


def picture_of(sweep: Sweep) -> Picture:
    cells = in_cells(sweep._replace(amplitudes=_without_spikes(sweep.amplitudes)), CELLS)
    bins = sweep.amplitudes.shape[1]
    joined = min(bins // 2, max(math.ceil(_FINEST_BIN / sweep.step - 0.25), math.ceil(bins / _MOST_BINS)))
    first, step = sweep.first + sweep.step * (joined - 1) / 2, sweep.step * joined
    raw, seen = cells.levels, cells.nearest >= 0
    if joined > 1:
        raw = raw[:, : bins - bins % joined].reshape(CELLS, -1, joined) @ np.full(joined, 1 / joined, "f")
    blurred = _blur_weights(cells.counts, cells.bearings, seen) @ raw
    lowest, spans = _extremes(blurred, seen)
    pulse = _pulse_bins(blurred, lowest, int(spans.argmax()))
    levels = _smooth_in_range(blurred, 0.7 * pulse)
    # Echoes may cover half the picture, so noise is measured in its quieter part.
    sample = np.sort(levels[seen].ravel()[::5])
    low, middle = float(sample[len(sample) // 10]), float(sample[len(sample) * 2 // 5])
    noise = max(middle - low, 2e-4 * float(spans.max()), 1e-30)
    base = _take_base(levels, seen, middle + noise / 4, 2 * noise)
    smoothness = _smoothness(raw, cells.counts, spans)
    return Picture(levels, base, seen, first, step, noise, max(middle, 0.0), pulse * step, smoothness)


@kernel
def _without_spikes(amplitudes: Array) -> Array:
    """A wide beam hears an echo on many pings. What only one hears is a motor's or another sonar's pulse."""
    calm, pings = np.empty_like(amplitudes), len(amplitudes)
    for ping in range(pings):
        before = amplitudes[abs(ping - 1) % pings]
        after = amplitudes[ping + 1 if ping + 1 < pings else ping - 1]
        own, row = amplitudes[ping], calm[ping]
        for column in range(len(own)):
            beside = max(abs(before[column]), abs(after[column]))
            row[column] = beside if own[column] > np.float32(_SPIKE) * beside else own[column]
    return calm


@kernel
def _blur_weights(counts: Array, bearings: Array, seen: Array) -> Array:
    weights = np.zeros((CELLS, CELLS), np.float32)
    for cell in range(CELLS):
        total = 0.0
        for step in range(-3, 4 if seen[cell] else -3):
            other = (cell + step) % CELLS
            apart = step * CELL + bearings[other] - other * CELL
            weights[cell, other] = counts[other] * math.exp(-0.5 * (apart / BLUR) ** 2)
            total += weights[cell, other]
        for other in range(CELLS if total else 0):
            weights[cell, other] /= total
    return weights


@kernel
def _extremes(levels: Array, seen: Array) -> tuple[Array, Array]:
    """For each bin, the lowest level over bearing, and how far the highest is above it."""
    bins = levels.shape[1]
    lowest, spans = np.full(bins, np.inf, np.float32), np.full(bins, -np.inf, np.float32)
    for cell in range(CELLS):
        for column in range(bins if seen[cell] else 0):
            lowest[column] = min(lowest[column], levels[cell, column])
            spans[column] = max(spans[column], levels[cell, column])
    for column in range(bins):
        spans[column] -= lowest[column]
    return lowest, spans


@kernel
def _pulse_bins(levels: Array, lowest: Array, top: int) -> float:
    """The length of the strongest echo, as its area over its height."""
    cell = 0
    for other in range(CELLS):
        cell = other if levels[other, top] > levels[cell, top] else cell
    height, length = levels[cell, top] - lowest[top], 1.0
    for side in -1, 1:
        column = top + side
        while 0 <= column < len(lowest) and levels[cell, column] - lowest[column] > 0.3 * height:
            length += (levels[cell, column] - lowest[column]) / height
            column += side
    return min(length, 20.0)


@kernel
def _smooth_in_range(levels: Array, length: float) -> Array:
    """The mean over `length` bins, which need not be whole."""
    smooth, bins, side = np.zeros_like(levels), levels.shape[1], int(length / 2 + 0.5)
    for shift in range(-side, side + 1):
        weight = np.float32(min(1.0, length, length / 2 + 0.5 - abs(shift)) / length)
        start, stop = min(max(0, -shift), bins), max(min(bins, bins - shift), 0)
        for cell in range(CELLS):
            target, source = smooth[cell, start:stop], levels[cell, start + shift : stop + shift]
            for column in range(stop - start):
                target[column] += weight * source[column]
            for column in range(start):
                smooth[cell, column] += weight * levels[cell, 0]
            for column in range(stop, bins):
                smooth[cell, column] += weight * levels[cell, bins - 1]
    return smooth


@kernel
def _take_base(levels: Array, seen: Array, floor: float, dip: float) -> Array:
    """`dip` is how far the lowest of a ring's noisy levels lies below the ring."""
    base, _ = _extremes(levels, seen)
    for column in range(len(base)):
        base[column] = max(base[column] + dip, floor)
    for cell in range(CELLS):
        for column in range(len(base) if seen[cell] else 0):
            levels[cell, column] -= base[column]
    return base


@kernel
def _smoothness(levels: Array, counts: Array, spans: Array) -> float:
    cells, near, far, strong = np.flatnonzero(counts), 1e-30, 0.0, 0.3 * spans.max()
    for column in range(len(spans)):
        for i in range(len(cells) if spans[column] >= strong else 0):
            if (cells[i] - cells[(i - 2) % len(cells)]) % CELLS <= 4:
                before, middle = levels[cells[(i - 2) % len(cells)], column], levels[cells[i - 1], column]
                near += ((middle - before) ** 2 + (levels[cells[i], column] - middle) ** 2) / 2
                far += (levels[cells[i], column] - before) ** 2
    return far / near


@subkernel
def level_at(picture: Picture, bearing: float, distance: float) -> float:
    """Interpolated; 0 outside the sweep."""
    levels, across, along = picture.levels, bearing / CELL, (distance - picture.first) / picture.step
    if not 0 <= along < levels.shape[1] - 1:
        return 0.0
    cell, column = math.floor(across), int(along)
    left, right, share = cell % CELLS, (cell + 1) % CELLS, across - cell
    near = levels[left, column] + share * (levels[right, column] - levels[left, column])
    far = levels[left, column + 1] + share * (levels[right, column + 1] - levels[left, column + 1])
    return near + (along - column) * (far - near)
