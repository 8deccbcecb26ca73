"""More examples from few: an image as it would look with the object turned, moved, or partly out of view."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel
from feeler.features.silhouettes.sighting import TALL, WIDE
from feeler.tasks.shape.scene import Scene

# Turning about the middle of the view is true to a cone of beams, but moving is not, so moves are small.
_MOVE, _GAIN, _DRIFT, _JITTER = 0.8, 0.05, 1.3, 0.6
_COVERED, _LINED_UP = 0.25, 0.2
_SHARPNESS = -0.75


def vary(heights: Array, scene: Scene, rng: np.random.Generator) -> tuple[Array, Array]:
    """A variation of each of `heights` (n, rows, columns), and whether it is sound (n,).

    One is not if it needs a part of the object that was out of view, or keeps too little of the rest.
    """
    count = len(heights)
    turns, mirrors = rng.uniform(0, math.tau, count), rng.choice([-1.0, 1.0], count)
    # People line objects up with the sensor, which gives images that few other turns do.
    lined_up = _edge_directions(heights, scene) + rng.integers(4, size=count) * math.pi / 2
    turns = np.where(rng.random(count) < _LINED_UP, lined_up, turns)
    moves = rng.normal(0, _MOVE, (count, 2)) * rng.random((count, 1))
    varied, unseen = _moved(heights, scene, turns, mirrors, moves)
    limit = _COVERED * heights.max(axis=(1, 2), keepdims=True)
    before, after = heights > limit, varied > limit
    is_sound = (after & unseen).sum(axis=(1, 2)) <= 0.1 * after.sum(axis=(1, 2))
    is_sound &= (varied * after).sum(axis=(1, 2)) > 0.3 * (heights * before).sum(axis=(1, 2))
    gains, drifts = np.exp(rng.normal(0, _GAIN, (count, 1, 1))), rng.normal(0, _DRIFT, (count, 1, 1))
    return varied * gains + drifts + rng.standard_normal(heights.shape, np.float32), is_sound


def nudge(heights: Array, scene: Scene, rng: np.random.Generator) -> Array:
    """Each with more noise. Where cells are oblong, half are also moved along their short side.

    Beams overlap along that axis, so interpolation is true there even for a small object.
    """
    count, sides = len(heights), scene.gauge[[TALL, WIDE]]
    moves = rng.uniform(-0.5, 0.5, (count, 2)) * sides * (sides < 0.7 * sides.max())
    moved, _ = _moved(
        heights, scene, np.zeros(count), np.ones(count), moves * rng.integers(2, size=(count, 1))
    )
    return moved + _JITTER * rng.standard_normal(heights.shape, np.float32)


def _moved(heights: Array, scene: Scene, turns: Array, mirrors: Array, moves: Array) -> tuple[Array, Array]:
    """And which zones come from out of view."""
    moved, unseen = np.empty_like(heights), np.empty(heights.shape, bool)
    tall, wide = scene.gauge[[TALL, WIDE]].tolist()
    _resample(heights, tall, wide, turns, mirrors, moves, moved, unseen)
    return moved, unseen


def _edge_directions(heights: Array, scene: Scene) -> Array:
    """(n,) Rad from the rows' axis to each object's main edges, give or take right angles."""
    down, across = np.diff(heights, axis=1) / scene.gauge[TALL], np.diff(heights, axis=2) / scene.gauge[WIDE]
    slopes = down[:, :, 1:] + down[:, :, :-1] + 1j * (across[:, 1:] + across[:, :-1])
    return np.angle(np.square(slopes * slopes).sum(axis=(1, 2))) / 4


@kernel
def _resample(
    heights: Array,
    tall: float,
    wide: float,
    turns: Array,
    mirrors: Array,
    moves: Array,
    varied: Array,
    unseen: Array,
) -> None:
    count, rows, columns = heights.shape
    for index in range(count):
        cosine, sine = math.cos(turns[index]), math.sin(turns[index])
        for row in range(rows):
            for column in range(columns):
                a = (row - (rows - 1) / 2) * tall + moves[index, 0]
                b = ((column - (columns - 1) / 2) * wide + moves[index, 1]) * mirrors[index]
                down = (cosine * a - sine * b) / tall + (rows - 1) / 2
                across = (sine * a + cosine * b) / wide + (columns - 1) / 2
                unseen[index, row, column] = not (-1 < down < rows and -1 < across < columns)
                down, across = min(max(down, 0.0), rows - 1.0), min(max(across, 0.0), columns - 1.0)
                varied[index, row, column] = _between_zones(heights[index], down, across)


@subkernel
def _between_zones(heights: Array, down: float, across: float) -> float:
    """Cubic, which keeps a thin rim's height far better than linear, but within the four nearest heights."""
    rows, columns = heights.shape
    total, low, high = 0.0, math.inf, -math.inf
    for row in range(int(down) - 1, int(down) + 3):
        row_weight = _cubic(abs(down - row))
        for column in range(int(across) - 1, int(across) + 3):
            height = heights[min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)]
            total += row_weight * _cubic(abs(across - column)) * height
            if abs(down - row) < 1 and abs(across - column) < 1:
                low, high = min(low, height), max(high, height)
    return min(max(total, low), high)


@subkernel
def _cubic(gap: float) -> float:
    if gap <= 1:
        return ((_SHARPNESS + 2) * gap - (_SHARPNESS + 3)) * gap * gap + 1
    return _SHARPNESS * (((gap - 5) * gap + 8) * gap - 4)
