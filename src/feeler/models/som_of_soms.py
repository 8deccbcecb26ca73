"""Furukawa's SOM of SOMs: a map whose every unit is itself a small map.

What it sorts are episodes, (n, moments, k): sets of points. One belongs to the small map that lies
closest to all of its points, so two that share some postures, but not the others, are told apart.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feeler.base.arithmetic import copy
from feeler.base.arrays import Array, portable
from feeler.base.routine import Routine, single
from feeler.models.classifier import Classifier, require, require_array
from feeler.models.pca import Projection, project
from feeler.models.prototypes import by_coordinate, least, require_shares, squared_distances
from feeler.models.som import neighbourhood, neighbourhood_means, radii, unit_sums

_PARENT, _CHILD, _STEPS = (10, 10), (3, 3), 30


@dataclass(frozen=True)
class MapOfMaps(Classifier):
    """A row of features is an episode's moments one after another. It gets the class shares of its map.

    Attributes:
        projection: Of one moment.
        maps: (maps, units, k) float32.
        shares: (maps, classes) float32.
        moments: () int32.
    """

    projection: Projection
    maps: Array
    shares: Array
    moments: Array

    @cached_property
    def routine(self) -> Routine:
        (maps, units, depth), classes = self.maps.shape, self.shares.shape[1]
        sizes = int(self.moments), len(self.projection.centre), depth, maps, units, classes
        arrays = (
            self.projection.centre,
            self.projection.axes.ravel(),
            by_coordinate(self.maps),
            self.shares.ravel(),
        )
        scratch = tuple(np.empty(size, np.float32) for size in (depth, maps * units, maps))
        return Routine(best_map_shares, classes, (*sizes, *arrays), scratch)

    def check(self, features: int, classes: int) -> None:
        require_array(self.moments, np.int32, (), "moments")
        moments = int(self.moments)
        require(moments > 0 and features % moments == 0, "its moments don't divide its features")
        self.projection.check(features // moments, classes)
        require(self.maps.size > 0, "it has no maps")
        require_array(self.maps, np.float32, (*self.maps.shape[:2], self.projection.axes.shape[1]), "maps")
        require_shares(self.shares, (len(self.maps), classes))


@portable
def best_map_shares(
    count: int, rows: Array, results: Array,
    moments: int, features: int, depth: int, maps: int, units: int, classes: int,
    centre: Array, axes: Array, coordinates: Array, shares: Array,
    point: Array, squared: Array, misfits: Array,
) -> None:  # fmt: skip
    for row in range(count):
        for index in range(maps):
            misfits[index] = single(0)
        for moment in range(moments):
            project(rows[(row * moments + moment) * features :], features, centre, axes, depth, point)
            squared_distances(point, depth, coordinates, maps * units, squared)
            for index in range(maps):
                own = squared[index * units :]
                misfits[index] += own[least(own, units)]
        best = least(misfits, maps)
        copy(shares[best * classes :], results[row * classes :], classes)


def match(maps: Array, episodes: Array) -> tuple[Array, Array]:
    """Each episode's misfit with every map (n, maps), and each point's unit in the best one (n, moments)."""
    flat = maps.swapaxes(0, 1).reshape(-1, maps.shape[2]).astype(np.float32)
    half_norms, misfits, winners = 0.5 * (flat**2).sum(axis=1), [], []
    for start in range(0, len(episodes), 64):
        block = episodes[start : start + 64]
        costs = half_norms - block.reshape(-1, flat.shape[1]) @ flat.T
        costs = costs.reshape(*block.shape[:2], -1, len(maps))
        misfits.append(costs.min(axis=2).sum(axis=1))
        winners.append(costs[np.arange(len(block)), :, :, misfits[-1].argmin(axis=1)].argmin(axis=2))
    return np.concatenate(misfits), np.concatenate(winners)


def fit_som_of_soms(episodes: Array, seed: int = 0) -> Array:
    """(maps, units, k), the maps in the order of their grid, from float32 `episodes` (n, moments, k).

    In each step every episode makes a map of its own, by one batch step from the map that fits it best, which
    keeps their units in correspondence. The parent then takes one batch step, with those maps as its points.
    """
    count, _, depth = episodes.shape
    points = episodes.reshape(-1, depth)
    maps = points[np.random.default_rng(seed).integers(len(points), size=(np.prod(_PARENT), np.prod(_CHILD)))]
    for wide, narrow in zip(radii(_STEPS, max(_PARENT), 0.4), radii(_STEPS, max(_CHILD), 0.4), strict=True):
        misfits, winners = match(maps, episodes)
        pulls = np.kron(*(neighbourhood(side, narrow) for side in _CHILD))[winners].swapaxes(1, 2)
        own = (pulls @ episodes / pulls.sum(axis=2, keepdims=True)).reshape(count, -1)
        sums = unit_sums(misfits.argmin(axis=1), np.c_[own, np.ones(count)].astype(np.float32), _PARENT)
        maps = neighbourhood_means(sums, wide).reshape(maps.shape)
    return maps.astype(np.float32)


def label_maps(projection: Projection, maps: Array, episodes: Array, labels: Array) -> MapOfMaps:
    """Name `maps` after the projected `episodes` that they win, and the one that each fits best."""
    misfits, _ = match(maps, episodes)
    votes = np.eye(labels.max() + 1)[labels] / np.bincount(labels)
    sums = votes[(misfits + 0.5 * (episodes**2).sum(axis=(1, 2))[:, None]).argmin(axis=0)]
    np.add.at(sums, misfits.argmin(axis=1), votes)
    shares = (sums / sums.sum(axis=1, keepdims=True)).astype(np.float32)
    return MapOfMaps(projection, maps, shares, np.array(episodes.shape[1], np.int32))
