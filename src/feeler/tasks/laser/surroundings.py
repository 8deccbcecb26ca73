"""The local map, read by the map network."""

import math
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.features.laser.local_map import FAR_PIXELS, NEAR_PIXELS, Drawings, LocalMap, Views
from feeler.models.network import Network
from feeler.sensors.laser.scans import Scans
from feeler.tasks.laser import layers
from feeler.tasks.laser.layers import CELL, CELLS
from feeler.tasks.task import Setup

LATE_VIEWS = "late_views"
"""In `Setup.sensor`, it lets a key scan's view first count for the next scan. Live, the map is then drawn
and read while that is awaited."""
DESCRIPTION_SIZE = 80
_VIEW_WEIGHTS = np.array([0.5, 0.3, 0.2])
"""How much the newest view, and those before it, count."""


class Surroundings(NamedTuple):
    """What is known around each of n scans. The per-view arrays begin with some from earlier chunks.

    Attributes:
        newest: (n,) The last view that counts for each scan.
        renewed: (n,) True where that is not the one of the scan before.
        oldest: (n,) The first view that is in the same map frame.
        centres, layers, descriptions: By view: its pose, and the network's two outputs.
    """

    views: Views
    newest: Array
    renewed: Array
    oldest: Array
    centres: Array
    layers: Array
    descriptions: Array

    def logits(self, which: slice, scans: Array, points: Array) -> Array:
        """(m, layers) Some layers at `points` (m, 2) of the map, as known at `scans` (m,). 0 out of view."""
        values = np.zeros((len(points), which.stop - which.start))
        views = self.centres, self.newest, self.oldest
        _sample(self.layers, which.start, *views, scans, np.ascontiguousarray(points), values)
        return values

    def place_logits(self) -> Array:
        return self.logits(layers.PLACE, np.arange(len(self.newest)), self.views.poses[:, :2])


class Surveyor:
    def __init__(self, setup: Setup, history: bool) -> None:
        inputs = {"near": (3, NEAR_PIXELS, NEAR_PIXELS), "far": (3, FAR_PIXELS, FAR_PIXELS)}
        outputs: list[tuple[int, ...]] = [(layers.COUNT, CELLS, CELLS), (DESCRIPTION_SIZE,)]
        self._network = Network(setup.networks.get("map", b""), dict(inputs), outputs, batch=4)
        self._map = LocalMap(history, bool(setup.sensor.get(LATE_VIEWS)))
        self._recent: list[Array] = [
            np.empty((0, 3)),
            *(np.empty((0, *shape), np.float32) for shape in outputs),
        ]
        self._newest = -1

    def survey(self, scans: Scans) -> Surroundings:
        self.catch_up()
        views, earlier = self._map.add(scans), len(self._recent[0])
        newest, renewed, oldest = _number_views(views.keys, views.late, views.fresh, earlier, self._newest)
        if len(views.centres):
            self._read((views.centres, views.near, views.far))
        around = Surroundings(views, newest, renewed, oldest, *self._recent)
        if (start := max(oldest[-1], newest[-1] + 1 - len(_VIEW_WEIGHTS))) > 0:
            self._recent = [array[start:] for array in self._recent]
        self._newest = int(newest[-1] - start)
        return around

    def catch_up(self) -> None:
        if drawings := self._map.catch_up():
            self._read(drawings)

    def _read(self, drawings: Drawings) -> None:
        read = drawings[0], *self._network(*drawings[1:])
        self._recent = [np.concatenate(parts) for parts in zip(self._recent, read, strict=True)]


@kernel
def _number_views(
    keys: Array, late: Array, fresh: Array, drawn: int, last: int
) -> tuple[Array, Array, Array]:
    """`newest`, `renewed` and `oldest`, after `drawn` earlier views, of which `last` counted so far."""
    newest, oldest = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    renewed, first = np.empty(len(keys), np.bool_), 0
    for scan in range(len(keys)):
        drawn += keys[scan]
        newest[scan] = drawn - 1 - late[scan]
        renewed[scan], last = newest[scan] != last, newest[scan]
        first = last if fresh[scan] else first
        oldest[scan] = first
    return newest, renewed, oldest


@kernel
def _sample(
    maps: Array,
    first_layer: int,
    centres: Array,
    newest: Array,
    oldest: Array,
    scans: Array,
    points: Array,
    values: Array,
) -> None:
    """Interpolate each point in the last few views that cover it, and take their weighted mean."""
    turns = np.empty((len(centres), 2))
    for view in range(len(centres)):
        turns[view, 0], turns[view, 1] = math.cos(centres[view, 2]), math.sin(centres[view, 2])
    for point in range(len(points)):
        total, scan = 0.0, scans[point]
        for age in range(min(len(_VIEW_WEIGHTS), 1 + newest[scan] - oldest[scan])):
            view, weight = newest[scan] - age, _VIEW_WEIGHTS[age]
            dx, dy = points[point, 0] - centres[view, 0], points[point, 1] - centres[view, 1]
            cos, sin = turns[view, 0], turns[view, 1]
            u = (cos * dx + sin * dy) / CELL + (CELLS - 1) / 2
            v = (cos * dy - sin * dx) / CELL + (CELLS - 1) / 2
            if not (0 <= u < CELLS - 1 and 0 <= v < CELLS - 1):
                continue
            column, row = int(u), int(v)
            right, up = u - column, v - row
            for layer in range(values.shape[1]):
                at = first_layer + layer
                low = (1 - right) * maps[view, at, row, column] + right * maps[view, at, row, column + 1]
                high = (1 - right) * maps[view, at, row + 1, column]
                high += right * maps[view, at, row + 1, column + 1]
                values[point, layer] += weight * ((1 - up) * low + up * high)
            total += weight
        for layer in range(values.shape[1]):
            values[point, layer] /= max(total, 1e-9)
