"""Classifiers of range images. A row starts with how far the object is cut, and whether the scene is bare."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feeler.base.arithmetic import exponentiate
from feeler.base.arrays import Array, portable
from feeler.base.routine import ROW_WIDTH, Routine, single
from feeler.models.classifier import Classifier, require, require_array
from feeler.models.kernel_ridge import KernelRidge, ridge_logits
from feeler.models.prototypes import Prototypes, nearest_shares
from feeler.models.views import Views, add_evidence

_DOUBT = single(0.4)


@dataclass(frozen=True)
class Objects(Classifier):
    """Kernel ridge, and the evidence of any views. `empty` is the class of a bare scene, as an int32."""

    ridge: KernelRidge
    views: Views
    empty: Array

    @cached_property
    def routine(self) -> Routine:
        (count, zones), classes = self.views.templates.shape, len(self.ridge.bias)
        # C has no arrays of length 0.
        views = np.r_[self.views.templates.T.ravel(), np.float32(0)], np.r_[self.views.labels, np.int32(0)]
        constants = ROW_WIDTH, int(self.empty), *self.ridge.constants(), zones, count, *views
        scratch = np.empty(max(sum(self.ridge.centres.shape), count + classes), np.float32)
        return Routine(recognise, classes, constants, (scratch,))

    def check(self, features: int, classes: int) -> None:
        self.ridge.check(features, classes)
        self.views.check(features, classes)
        _check_empty(self.empty, features, classes)


@dataclass(frozen=True)
class MappedObjects(Classifier):
    """The labelled units of a map."""

    map: Prototypes
    empty: Array

    @cached_property
    def routine(self) -> Routine:
        own = self.map.routine
        return Routine(look_up, own.width, (int(self.empty), *own.constants), own.scratch)

    def check(self, features: int, classes: int) -> None:
        self.map.check(features, classes)
        _check_empty(self.empty, features, classes)


def _check_empty(empty: Array, features: int, classes: int) -> None:
    require_array(empty, np.int32, (), "empty")
    require(0 <= int(empty) < classes and features > 2, "its class for an empty scene is missing")


@portable
def recognise(
    count: int, rows: Array, results: Array, features: int, empty: int,
    width: int, depth: int, size: int, classes: int,
    centre: Array, axes: Array, coordinates: Array, weights: Array,
    zones: int, views: int, templates: Array, labels: Array,
    scratch: Array,
) -> None:  # fmt: skip
    for index in range(count):
        row, shares = rows[index * features :], results[index * classes :]
        if row[1] == 0:
            ridge_logits(
                row, shares, width, depth, size, classes, centre, axes, coordinates, weights, scratch
            )
            if views > 0:
                add_evidence(
                    row[features - zones :], shares, zones, views, classes, templates, labels, scratch
                )
            exponentiate(shares, classes)
        _qualify(row, shares, classes, empty)


@portable
def look_up(
    count: int, rows: Array, results: Array, empty: int,
    features: int, depth: int, size: int, classes: int,
    centre: Array, axes: Array, coordinates: Array, shares: Array,
    point: Array, squared: Array,
) -> None:  # fmt: skip
    nearest_shares(
        count, rows, results, features, depth, size, classes,
        centre, axes, coordinates, shares, point, squared,
    )  # fmt: skip
    for index in range(count):
        _qualify(rows[index * features :], results[index * classes :], classes, empty)


@portable
def _qualify(row: Array, shares: Array, classes: int, empty: int) -> None:
    """What is out of view could belong to any class, so a cut object's shares are evened out."""
    doubt = _DOUBT * row[0] * row[0]
    for label in range(classes):
        if row[1] == 0:
            shares[label] += doubt * (single(1) / single(classes) - shares[label])
        else:
            shares[label] = single(1) if label == empty else single(0)
