"""Noticing a class that was never trained on, by where it falls among those that were."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from feeler.base.arithmetic import add_product
from feeler.base.arrays import Array, portable
from feeler.base.routine import Routine, single
from feeler.models.classifier import require_array
from feeler.models.discriminant import fit_discriminant
from feeler.models.folds import inner_folds
from feeler.models.novelty import Novelty, Typical, fit_novelty, remoteness

_STRANGE_SHARE, _MARGIN = 0.01, 1.05


@dataclass(frozen=True)
class Apart(Novelty):
    """A row is strange if it is untypical as a whole, or far from every class along what tells them apart,
    or if a feature is above its ceiling.

    Attributes:
        projection: (features, m) Onto those directions, in units of the classes' own spread.
    """

    whole: Typical
    projection: Array
    projected: Typical
    ceilings: Array

    @cached_property
    def routine(self) -> Routine:
        constants = (
            *self.whole.routine.constants,
            self.projection.ravel(),
            *self.projected.routine.constants,
            self.ceilings,
        )
        return Routine(_apart, 1, constants, (np.empty(self.projection.shape[1] + 1, np.float32),))

    def check(self, features: int, classes: int) -> None:
        self.whole.check(features, classes)
        self.projected.check(directions := len(self.projected.scale), classes)
        require_array(self.projection, np.float32, (features, directions), "projection")
        require_array(self.ceilings, np.float32, (features,), "ceilings")


@portable
def _apart(
    count: int, rows: Array, strangeness: Array,
    width: int, typical_count: int, scale: Array, typical: Array, limit: float, projection: Array,
    directions: int, centre_count: int, own_scale: Array, centres: Array, own_limit: float,
    ceilings: Array, place: Array,
) -> None:  # fmt: skip
    remoteness(count, rows, strangeness, width, typical_count, scale, typical, limit)
    for row in range(count):
        for direction in range(directions):
            place[direction] = single(0)
        add_product(rows[row * width :], width, projection, place, directions)
        remoteness(1, place, place[directions:], directions, centre_count, own_scale, centres, own_limit)
        strangeness[row] = max(strangeness[row], place[directions])
        for index in range(width):
            if rows[row * width + index] > ceilings[index]:
                strangeness[row] = max(strangeness[row], single(2))


def fit_apart(
    features: Array, labels: Array, folds: Array, nuisances: Array, seed: int, kept: int, headroom: Array
) -> Apart:
    """The limit is set by how far held-out runs of known classes lie.

    Args:
        kept: How many rows to keep as typical.
        headroom: (features,) By how much each may exceed what it was in training.
    """

    def fit(rows: Array) -> tuple[Array, Typical]:
        own, kinds = features[rows], labels[rows]
        weights = fit_discriminant(own, kinds, nuisances).weights.astype(float)
        directions = np.linalg.svd(weights - weights.mean(axis=1, keepdims=True), full_matrices=False)[0]
        directions = directions[:, : max(1, kinds.max())]
        places = own @ directions
        means = np.array([places[kinds == label].mean(axis=0) for label in range(kinds.max() + 1)])
        floor = 1e-6 * np.eye(len(means.T)) * (places.var() + 1e-6)
        spread = np.atleast_2d(np.cov((places - means[kinds]).T, bias=True)) + floor
        whitening = np.linalg.cholesky(np.linalg.inv(spread))
        centres = (means @ whitening).astype(np.float32)
        ones = np.ones(len(whitening), np.float32)
        return (directions @ whitening).astype(np.float32), Typical(ones, centres, np.array(1, np.float32))

    distances = np.zeros(len(labels))
    for held in inner_folds(labels, folds):
        projection, projected = fit(~held)
        distances[held] = projected.distance(features[held] @ projection)
    projection, projected = fit(np.ones(len(labels), bool))
    limit = np.array(_MARGIN * np.quantile(distances, 1 - _STRANGE_SHARE), np.float32)
    ceilings = np.minimum(np.quantile(features, 0.999, axis=0) + headroom, 1e30).astype(np.float32)
    whole = fit_novelty(features, folds, seed, kept=kept)
    return Apart(whole, projection, replace(projected, limit=limit), ceilings)
