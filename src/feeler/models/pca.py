"""Scaling and principal components, as one linear map."""

from dataclasses import dataclass

import numpy as np

from feeler.base.arrays import Array, portable
from feeler.base.routine import single
from feeler.models.classifier import Stored, require, require_array, standardisation


@dataclass(frozen=True)
class Projection(Stored):
    """Takes a row x to (x - centre) @ axes.

    Attributes:
        centre: (d,) float32.
        axes: (d, k) float32, scaling included.
        ratios: (d,) float32. Each principal component's share of the variance, largest first, kept or not.
    """

    centre: Array
    axes: Array
    ratios: Array

    def __call__(self, features: Array) -> Array:
        return ((features - self.centre) @ self.axes).astype(np.float32)

    def check(self, features: int, classes: int) -> None:
        require(self.axes.ndim == 2 and self.axes.size > 0, "axes has the wrong type or shape")
        require_array(self.centre, np.float32, (features,), "centre")
        require_array(self.axes, np.float32, (features, self.axes.shape[1]), "axes")
        require_array(self.ratios, np.float32, (features,), "ratios")


@portable
def project(row: Array, features: int, centre: Array, axes: Array, depth: int, point: Array) -> None:
    """One row of a `Projection`, for routines."""
    for axis in range(depth):
        point[axis] = single(0)
    for feature in range(features):
        value, weights = row[feature] - centre[feature], axes[feature * depth :]
        for axis in range(depth):
            point[axis] += value * weights[axis]


def fit_projection(features: Array, share: float | None = None, scale: Array | None = None) -> Projection:
    """Centre and scale `features` (n, d).

    Args:
        share: Also turn them, and keep the fewest principal components that hold this share of the variance.
        scale: (d,) What each is multiplied by. By default, whatever gives it unit variance.
    """
    centre, standard = standardisation(features)
    scale = standard if scale is None else scale
    scaled = (features - centre) * scale
    variances, vectors = np.linalg.eigh(scaled.T @ scaled)
    variances, vectors = np.maximum(variances[::-1], 0), vectors[:, ::-1]
    ratios = variances / (variances.sum() or 1)
    if share is None:
        axes = np.diag(scale)
    else:
        vectors = vectors[:, : np.searchsorted(ratios.cumsum(), share - 1e-9) + 1]
        # An eigenvector's sign is arbitrary, and would differ between LAPACK builds.
        largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
        axes = scale[:, None] * vectors * np.sign(largest)
    return Projection(*(np.ascontiguousarray(array, np.float32) for array in (centre, axes, ratios)))
