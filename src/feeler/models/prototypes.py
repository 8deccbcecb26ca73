"""Classification by the nearest labelled unit of a map, or of any set of cluster centres."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feeler.base.arithmetic import copy
from feeler.base.arrays import Array, portable
from feeler.base.routine import Routine, single
from feeler.models.classifier import Classifier, require, require_array
from feeler.models.pca import Projection, project
from feeler.models.som import best_units

_NEIGHBOURS = 5


@dataclass(frozen=True)
class Prototypes(Classifier):
    """A row is projected, and gets the class shares of the unit nearest to it.

    Attributes:
        units: (rows, columns, k) float32, in the projection's space. Centres without a grid are one row.
        shares: (rows, columns, classes) float32.
    """

    projection: Projection
    units: Array
    shares: Array

    @cached_property
    def routine(self) -> Routine:
        (rows, columns, depth), classes = self.units.shape, self.shares.shape[2]
        sizes = len(self.projection.centre), depth, rows * columns, classes
        arrays = (
            self.projection.centre,
            self.projection.axes.ravel(),
            by_coordinate(self.units),
            self.shares.ravel(),
        )
        scratch = np.empty(depth, np.float32), np.empty(rows * columns, np.float32)
        return Routine(nearest_shares, classes, (*sizes, *arrays), scratch)

    def check(self, features: int, classes: int) -> None:
        self.projection.check(features, classes)
        grid = self.units.shape[:2]
        require(self.units.size > 0, "it has no units")
        require_array(self.units, np.float32, (*grid, self.projection.axes.shape[1]), "units")
        require_shares(self.shares, (*grid, classes))


def require_shares(shares: Array, shape: tuple[int, ...]) -> None:
    require_array(shares, np.float32, shape, "shares")
    require(
        (shares >= 0).all() and np.allclose(shares.sum(axis=-1), 1, atol=1e-3),
        "a unit holds no probabilities",
    )


def by_coordinate(units: Array) -> Array:
    """`units` (..., k) as flat (k, units), so that a kernel's inner loop, over units, is vectorised."""
    return units.reshape(-1, units.shape[-1]).T.ravel()


@portable
def nearest_shares(
    count: int, rows: Array, results: Array,
    features: int, depth: int, size: int, classes: int,
    centre: Array, axes: Array, coordinates: Array, shares: Array,
    point: Array, squared: Array,
) -> None:  # fmt: skip
    for row in range(count):
        project(rows[row * features :], features, centre, axes, depth, point)
        squared_distances(point, depth, coordinates, size, squared)
        best = least(squared, size)
        copy(shares[best * classes :], results[row * classes :], classes)


@portable
def squared_distances(point: Array, depth: int, coordinates: Array, size: int, squared: Array) -> None:
    for unit in range(size):
        squared[unit] = single(0)
    for axis in range(depth):
        value, along = point[axis], coordinates[axis * size :]
        for unit in range(size):
            gap = value - along[unit]
            squared[unit] += gap * gap


@portable
def least(values: Array, size: int) -> int:
    """The index of the first smallest."""
    best, smallest = 0, values[0]
    for index in range(size):
        if values[index] < smallest:
            best, smallest = index, values[index]
    return best


def unit_means(units: Array, points: Array, values: Array, weights: Array) -> Array:
    """(rows, columns, m) The weighted mean of `values` (n, m) over the `points` (n, k) that each unit wins.

    The few points nearest to a unit count as one more, so that a unit that wins none still has a value.
    """
    from sklearn.neighbors import NearestNeighbors

    flat, weighted = units.reshape(-1, units.shape[-1]), np.column_stack([values * weights[:, None], weights])
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, len(points))).fit(points)
    sums = weighted[search.kneighbors(flat, return_distance=False)].mean(axis=1)
    np.add.at(sums, best_units(flat, points), weighted)
    return (sums[:, :-1] / sums[:, -1:]).reshape(*units.shape[:2], -1)


def label_units(
    projection: Projection, units: Array, features: Array, labels: Array, balanced: bool = True
) -> Prototypes:
    """Name `units` (rows, columns, k) after the examples `features` (n, d) that they win.

    Args:
        labels: (n,) From 0, without gaps.
        balanced: Let every class weigh the same, however many examples it has.
    """
    weights = 1 / np.bincount(labels)[labels] if balanced else np.ones(len(labels))
    shares = unit_means(units, projection(features), np.eye(labels.max() + 1)[labels], weights)
    return Prototypes(projection, np.ascontiguousarray(units, np.float32), shares.astype(np.float32))
