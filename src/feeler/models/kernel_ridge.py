"""Kernel ridge classification on a few hundred of the examples. It is fitted in closed form."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from feeler.base.arithmetic import add_product, copy
from feeler.base.arrays import Array, portable
from feeler.base.routine import single
from feeler.models.classifier import Stored, require, require_array, softmax
from feeler.models.pca import Projection, project
from feeler.models.prototypes import by_coordinate, squared_distances

_MOST_CENTRES = 512
_ABSENT = -30.0
# Held-out examples that are all right would otherwise ask for certainty.
_SHARPNESSES = np.geomspace(4, 16, 9)


@dataclass(frozen=True)
class KernelRidge(Stored):
    """logits = bias + sum over j of weights_j / (1 + |z - centre_j|^2)^2, where z is a row, projected.

    Unlike a Gaussian, that kernel needs no exponential. The projection may take only the first features.

    Attributes:
        centres, weights, bias: (m, k), (m, classes) and (classes,) float32.
    """

    projection: Projection
    centres: Array
    weights: Array
    bias: Array

    def constants(self) -> tuple[Any, ...]:
        """For `ridge_logits`, whose scratch has room for k + m."""
        sizes = len(self.projection.centre), *self.centres.shape[::-1], len(self.bias)
        arrays = self.projection.centre, self.projection.axes.ravel(), by_coordinate(self.centres)
        return *sizes, *arrays, np.r_[self.bias, self.weights.ravel()]

    def check(self, features: int, classes: int) -> None:
        require(len(self.projection.centre) <= features, "its projection takes too many features")
        self.projection.check(len(self.projection.centre), classes)
        require_array(self.centres, np.float32, (len(self.centres), self.projection.axes.shape[1]), "centres")
        require_array(self.weights, np.float32, (len(self.centres), classes), "weights")
        require_array(self.bias, np.float32, (classes,), "bias")


@portable
def ridge_logits(
    row: Array, logits: Array,
    width: int, depth: int, size: int, classes: int,
    centre: Array, axes: Array, coordinates: Array, weights: Array,
    scratch: Array,
) -> None:  # fmt: skip
    """`weights` starts with the bias."""
    likeness = scratch[depth:]
    project(row, width, centre, axes, depth, scratch)
    squared_distances(scratch, depth, coordinates, size, likeness)
    for index in range(size):
        likeness[index] = single(1) / ((single(1) + likeness[index]) * (single(1) + likeness[index]))
    copy(weights, logits, classes)
    add_product(likeness, size, weights[classes:], logits, classes)


def fit_kernel_ridge(
    projection: Projection,
    features: Array,
    targets: Array,
    weights: Array,
    trials: Iterable[tuple[Array, Array]],
    ridge: float,
    seed: int,
) -> KernelRidge:
    """Fit to `targets` (n, classes), which are 0 or 1, and make probabilities as sure as trials bear out.

    Args:
        weights: (n,) They sum to the number of independent examples.
        trials: Pairs of masks (n,): the rows to leave out, and those among them to test on.
    """
    points, rng = projection(features), np.random.default_rng(seed)
    centres = points[rng.choice(len(points), min(_MOST_CENTRES, len(points)), False, weights / weights.sum())]
    likeness, roots = _likeness(points, centres), np.sqrt(weights)[:, None]
    weighted, wanted = likeness * roots, targets * roots
    gram = weighted.T @ weighted + ridge * _likeness(centres, centres) + 1e-6 * np.eye(len(centres))
    moments, errors = weighted.T @ wanted, np.zeros(len(_SHARPNESSES))
    bias = np.where(targets.any(axis=0), 0, _ABSENT)
    for held, tested in trials:
        part = weighted[held]
        scores = likeness[tested] @ np.linalg.solve(gram - part.T @ part, moments - part.T @ wanted[held])
        misses = softmax(_SHARPNESSES[:, None, None] * scores + bias) - targets[tested]
        errors += (misses**2).sum(axis=2) @ weights[tested]
    solution = _SHARPNESSES[errors.argmin()] * np.linalg.solve(gram, moments)
    return KernelRidge(projection, centres, solution.astype(np.float32), bias.astype(np.float32))


def _likeness(points: Array, centres: Array) -> Array:
    points, centres = points.astype(float), centres.astype(float)
    likeness = points @ (-2 * centres.T)
    likeness += 1 + (points**2).sum(axis=1)[:, None]
    likeness += (centres**2).sum(axis=1)
    return np.reciprocal(np.square(likeness, out=likeness), out=likeness)
