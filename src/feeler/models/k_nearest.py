"""Classification by a vote of the k most similar stored examples."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feeler.base.arrays import Array, portable
from feeler.base.routine import Routine, single
from feeler.models.classifier import Classifier, require, require_array


@portable
def _keep_nearest(
    row: Array, examples: Array, labels: Array, stored: int, width: int, k: int, squared: Array, voters: Array
) -> None:
    """Fill `squared` and `voters` with the k nearest examples' squared distances and labels, in order."""
    for example in range(stored):
        values, total = examples[example * width :], single(0.0)
        for column in range(width):
            difference = row[column] - values[column]
            total += difference * difference
        if example >= k and not total < squared[k - 1]:
            continue
        place = min(example, k - 1)
        while place > 0 and total < squared[place - 1]:
            squared[place] = squared[place - 1]
            voters[place] = voters[place - 1]
            place -= 1
        squared[place] = total
        voters[place] = labels[example]


@portable
def _vote(
    count: int,
    rows: Array,
    results: Array,
    examples: Array,
    labels: Array,
    stored: int,
    width: int,
    classes: int,
    k: int,
    squared: Array,
    voters: Array,
) -> None:
    for row in range(count):
        _keep_nearest(rows[row * width :], examples, labels, stored, width, k, squared, voters)
        shares, total = results[row * classes :], single(0.0)
        for label in range(classes):
            shares[label] = single(0.0)
        for voter in range(k):
            weight = single(1.0)
            # Nearness is worth a tenth of a vote in all, so it settles ties and nothing else.
            if squared[voter] < squared[k - 1]:
                weight += (single(1.0) - math.sqrt(squared[voter] / squared[k - 1])) / single(10 * k)
            shares[voters[voter]] += weight
            total += weight
        for label in range(classes):
            shares[label] /= total


@dataclass(frozen=True)
class KNearest(Classifier):
    """A class's probability is its share of the votes. Of tied classes, the one with nearer voters wins."""

    examples: Array  # (m, features)
    labels: Array  # (m,)
    k: Array  # ()

    @cached_property
    def routine(self) -> Routine:
        (stored, width), classes, k = self.examples.shape, int(self.labels.max()) + 1, int(self.k)
        constants = self.examples.ravel(), self.labels, stored, width, classes, k
        return Routine(_vote, classes, constants, (np.empty(k, np.float32), np.empty(k, np.int32)))

    def check(self, features: int, classes: int) -> None:
        require_array(self.examples, np.float32, (len(self.labels), features), "examples")
        require_array(self.labels, np.int32, (len(self.examples),), "labels")
        require_array(self.k, np.int32, (), "k")
        require(np.array_equal(np.unique(self.labels), np.arange(classes)), "labels don't match the classes")
        require(1 <= int(self.k) <= len(self.labels), "k doesn't fit the examples")


def fit_k_nearest(features: Array, labels: Array, k: int) -> KNearest:
    """Store every example. Distances are Euclidean in the features as given; `labels` count from 0."""
    voters = np.array(min(k, len(labels)), np.int32)
    return KNearest(np.array(features, np.float32, order="C"), labels.astype(np.int32), voters)
