"""Kohonen's self-organising map on a rectangular grid, trained in batch.

A map is its units' reference vectors, (rows, columns, k) float32. Units are numbered row by row.
"""

import math

import numpy as np

from feeler.base.arrays import Array, kernel

_BLOCK = 128
"""Rows matched at once: their scores against 900 units stay in the processor's cache."""
_POINTS_PER_UNIT, _FEWEST_POINTS = 4, 256
"""The sample of a step: at a radius of 1, and at any radius."""


def positions(shape: tuple[int, ...]) -> Array:
    """(units, 2) The row and column of every unit."""
    return np.indices(shape[:2]).reshape(2, -1).T


def best_units(units: Array, points: Array) -> Array:
    """(n,) The number of the unit nearest to each of `points` (n, k). `units` is (..., k)."""
    flat = units.reshape(-1, units.shape[-1])
    centre = flat.mean(axis=0)
    return _best_units(flat - centre, _with_ones(points - centre))


def _with_ones(points: Array) -> Array:
    return np.column_stack([points, np.ones(len(points))]).astype(np.float32)


def _best_units(units: Array, extended: Array) -> Array:
    """The nearest unit w has the largest x.w - |w|^2 / 2, which is one matrix product with (x, 1)."""
    weights = np.empty((extended.shape[1], len(units)), np.float32)
    weights[:-1], weights[-1] = units.T, -0.5 * np.einsum("ij,ij->i", units, units)
    winners, scores = np.empty(len(extended), np.intp), np.empty((_BLOCK, len(units)), np.float32)
    for start in range(0, len(extended), _BLOCK):
        block = extended[start : start + _BLOCK]
        np.matmul(block, weights, out=scores[: len(block)]).argmax(
            axis=1, out=winners[start : start + _BLOCK]
        )
    return winners


def u_matrix(units: Array) -> Array:
    """(rows, columns) Each unit's mean distance to those beside it. Ridges divide clusters."""
    padded = np.pad(units.astype(float), ((1, 1), (1, 1), (0, 0)), constant_values=np.nan)
    beside = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    distances = np.linalg.norm(np.array(beside) - units, axis=-1)
    return np.nansum(distances, axis=0) / np.maximum(np.isfinite(distances).sum(axis=0), 1)


def radii(steps: int, widest: float, narrowest: float = 1.0) -> Array:
    """(steps,) narrowest + (widest - narrowest) exp(-t / tau), where tau is a twentieth of the steps."""
    return narrowest + (widest - narrowest) * np.exp(-20 * np.arange(steps) / steps)


def neighbourhood(size: int, radius: float) -> Array:
    """(size, size) The Gaussian between the units of a line. It never reaches 0, so means stay defined."""
    steps = np.arange(size)
    return np.exp(np.maximum(-0.5 * (steps / radius) ** 2, -200))[np.abs(steps[:, None] - steps)]


def neighbourhood_means(sums: Array, radius: float) -> Array:
    """(rows, columns, k) from each unit's sum of its own points and their count, (rows, columns, k + 1).

    A Gaussian on a grid is one along the rows times one along the columns, which saves most of the work.
    """
    rows, columns, _ = sums.shape
    spread = (neighbourhood(rows, radius) @ sums.reshape(rows, -1)).reshape(sums.shape)
    spread = neighbourhood(columns, radius) @ spread
    return spread[..., :-1] / spread[..., -1:]


def unit_sums(winners: Array, points: Array, shape: tuple[int, ...]) -> Array:
    """(rows, columns, k) The sum of the float32 `points` (n, k) that each unit won."""
    sums = np.zeros((math.prod(shape[:2]), points.shape[1]))
    _add_up(winners, points, sums)
    return sums.reshape(*shape[:2], -1)


@kernel
def _add_up(winners: Array, points: Array, sums: Array) -> None:
    for row in range(len(winners)):
        total, point = sums[winners[row]], points[row]
        for column in range(len(point)):
            total[column] += point[column]


def fit_som(
    points: Array, shape: tuple[int, int] = (30, 30), schedule: Array | None = None, seed: int = 0
) -> Array:
    """Each step moves every unit to the mean of the `points` (n, k), weighted by the neighbourhood.

    A wide neighbourhood averages over much of the map, for which a sample of the points is enough. The sample
    grows as the radius shrinks, and the last step takes them all.

    Args:
        schedule: The radius of each step, in units. By default 1000 steps from 1.5 times the map's side to 1.
            Once it has settled, a step that changes no winner ends the training, as the rest would repeat it.
    """
    schedule = radii(1000, 1.5 * max(shape)) if schedule is None else schedule
    rng, centre = np.random.default_rng(seed), points.mean(axis=0, dtype=float)
    extended = _with_ones(points - centre)[rng.permutation(len(points))]
    units, winners = extended[rng.integers(len(points), size=shape), :-1], np.empty(0, np.intp)
    for radius in schedule:
        is_settled = abs(radius - schedule[-1]) < 1e-3
        enough = max(_FEWEST_POINTS, round(_POINTS_PER_UNIT * math.prod(shape) / radius**2))
        sample = extended if is_settled else extended[:enough]
        before, winners = winners, _best_units(units.reshape(-1, points.shape[1]), sample)
        units = neighbourhood_means(unit_sums(winners, sample, shape), radius)
        if is_settled and np.array_equal(before, winners):
            break
    return (units + centre).astype(np.float32)
