"""From features to probabilities: the classifier, then smoothing and `unknown`."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.recognizer.model import Model
from feeler.tasks.task import Observations


class Judge:
    """Follows one recording. Smoothing is an exponential mean over past rows only."""

    def __init__(self, model: Model, smoothing: bool) -> None:
        self._model = model
        self._length = model.smoothing if smoothing else 0.0
        self._belief = np.zeros(len(model.classes))

    def judge(self, seen: Observations) -> tuple[Array, Array]:
        """Probabilities (n, classes), and which rows are unknown (n,)."""
        model = self._model
        probabilities = model.classifier.predict(seen.features)
        probabilities[~seen.clear] = 1 / len(model.classes)
        unknown = ~seen.clear
        if model.novelty:
            unknown |= model.novelty.is_strange(seen.features)
        if self._length:
            _smooth(probabilities, seen.steps / self._length, seen.restarts, seen.clear, self._belief)
        return probabilities, unknown


@kernel
def _smooth(probabilities: Array, steps: Array, restarts: Array, clear: Array, belief: Array) -> None:
    """`belief` is not normalised, so the first rows after a restart count for no more than later ones."""
    for row in range(len(probabilities)):
        kept, total = 0.0 if restarts[row] else math.exp(-steps[row]), 0.0
        for label in range(len(belief)):
            belief[label] = kept * belief[label] + clear[row] * probabilities[row, label]
            total += belief[label]
        if clear[row]:
            for label in range(len(belief)):
                probabilities[row, label] = belief[label] / total
