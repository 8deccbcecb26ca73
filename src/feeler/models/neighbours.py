"""Classification by the most similar stored example."""

from dataclasses import dataclass

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.models.classifier import Classifier, require, require_array, softmax

_MOST_EXAMPLES = 5000


@kernel
def nearest_by_label(examples: Array, labels: Array, rows: Array, squared: Array) -> None:
    """Lower `squared` (n, classes) to each row's squared distance from the nearest example of each class."""
    for row in range(len(rows)):
        for example in range(len(examples)):
            best, total = squared[row, labels[example]], np.float32(0)
            for column in range(rows.shape[1]):
                total += (rows[row, column] - examples[example, column]) ** 2
                if column & 15 == 15 and total > best:
                    break
            squared[row, labels[example]] = min(best, total)


@dataclass(frozen=True)
class Nearest(Classifier):
    """The nearest example's class wins; the others' probabilities fall with the 4th power of distance."""

    examples: Array
    labels: Array

    def predict(self, features: Array) -> Array:
        squared = np.full((len(features), self.labels.max() + 1), np.inf, np.float32)
        nearest_by_label(self.examples, self.labels, features, squared)
        return softmax(-2 * np.log(squared.astype(float) + 1e-9))

    def check(self, features: int, classes: int) -> None:
        require_array(self.examples, np.float32, (len(self.labels), features), "examples")
        require_array(self.labels, np.int32, (len(self.examples),), "labels")
        require(np.array_equal(np.unique(self.labels), np.arange(classes)), "labels don't match the classes")


def fit_nearest(features: Array, labels: Array, seed: int = 0) -> Nearest:
    """Store the examples, thinned evenly within each class if they are very many."""
    by_class = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    kept = np.concatenate([rows[:: 1 + len(rows) * len(by_class) // _MOST_EXAMPLES] for rows in by_class])
    return Nearest(features[kept], labels[kept].astype(np.int32))
