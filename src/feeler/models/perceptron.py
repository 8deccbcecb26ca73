"""A small network with one hidden layer, quick to train without PyTorch and to run on a microcontroller."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feeler.base.arithmetic import add_product, copy, exponentiate
from feeler.base.arrays import Array, lean, portable
from feeler.base.routine import Routine, single
from feeler.models.classifier import Classifier, require_array, softmax, standardisation

_BATCH, _LEARNING_RATE, _DECAY = 256, 0.004, 0.05
_NOISE, _DROPOUT = 0.3, 0.2


@dataclass(frozen=True)
class Perceptron(Classifier):
    """softmax(relu((features - centre) @ first + first_bias) @ second + second_bias)"""

    centre: Array
    first: Array
    first_bias: Array
    second: Array
    second_bias: Array

    @cached_property
    def routine(self) -> Routine:
        (width, units), classes = self.first.shape, len(self.second_bias)
        constants = width, units, classes, *(array.ravel() for array in self.arrays().values())
        return Routine(perceive, classes, constants, (np.empty(width + units, np.float32),))

    def logits(self, features: Array) -> Array:
        hidden = np.maximum((features - self.centre) @ self.first + self.first_bias, 0)
        return hidden @ self.second + self.second_bias

    def check(self, features: int, classes: int) -> None:
        units = len(self.first_bias)
        shapes = (features,), (features, units), (units,), (units, classes), (classes,)
        for (name, array), shape in zip(self.arrays().items(), shapes, strict=True):
            require_array(array, np.float32, shape, name)


@portable
def perceive(
    count: int, rows: Array, shares: Array, width: int, units: int, classes: int,
    centre: Array, first: Array, first_bias: Array, second: Array, second_bias: Array, centred: Array,
) -> None:  # fmt: skip
    hidden = centred[width:]
    for row in range(count):
        features, logits = rows[row * width :], shares[row * classes :]
        for index in range(width):
            centred[index] = features[index] - centre[index]
        copy(first_bias, hidden, units)
        add_product(centred, width, first, hidden, units)
        for unit in range(units):
            hidden[unit] = max(hidden[unit], single(0))
        copy(second_bias, logits, classes)
        add_product(hidden, units, second, logits, classes)
        exponentiate(logits, classes)


def fit_perceptron(
    features: Array, labels: Array, nuisances: Array, seed: int, units: int, steps: int
) -> Perceptron:
    """Train by AdamW, with the noise and dropout that scikit-learn's networks lack. Classes weigh the same.

    `nuisances` (k, d) are changes to the features that mean nothing, of one standard deviation each.
    """
    rng, classes = np.random.default_rng(seed), labels.max() + 1
    centre, scale = standardisation(features)
    rows, targets = ((features - centre) * scale).astype(np.float32), np.eye(classes, dtype=np.float32)
    odds = 1 / np.bincount(labels)[labels]
    batches = rng.choice(len(rows), (steps, _BATCH), p=odds / odds.sum())
    # Drawing fresh noise for every step would take longer than the step.
    jolts = _NOISE * rng.standard_normal((16 * _BATCH, rows.shape[1]), np.float32)
    jolts += rng.standard_normal((len(jolts), len(nuisances))) @ (nuisances * scale)
    masks = (rng.random((16 * _BATCH, units)) >= _DROPOUT) / np.float32(1 - _DROPOUT)

    first = rng.standard_normal((rows.shape[1], units), np.float32) * rows.shape[1] ** -0.5
    layers = [first, *(np.zeros(shape, np.float32) for shape in (units, (units, classes), classes))]
    _, first_bias, second, second_bias = layers
    moments = [np.zeros((2, *layer.shape), np.float32) for layer in layers]
    for step, batch in enumerate(batches):
        jolt, mask = (table[rng.integers(15 * _BATCH) :][:_BATCH] for table in (jolts, masks))
        inputs = rows[batch] + jolt
        sums = inputs @ first + first_bias
        gates = (sums > 0) * mask
        hidden = sums * gates
        errors = (softmax(hidden @ second + second_bias) - targets[labels[batch]]) / _BATCH
        blame = (errors @ second.T) * gates
        slopes = inputs.T @ blame, blame.sum(axis=0), hidden.T @ errors, errors.sum(axis=0)
        pace = _LEARNING_RATE * min((step + 1) / 50, 1.0) * (1 - step / steps)
        for layer, slope, moment in zip(layers, slopes, moments, strict=True):
            _step(layer.ravel(), slope.ravel(), moment[0].ravel(), moment[1].ravel(), single(pace))
    scaled = (first * scale[:, None]).astype(np.float32)
    return Perceptron(centre.astype(np.float32), scaled, first_bias, second, second_bias)


@lean
def _step(values: Array, slopes: Array, means: Array, squares: Array, pace: float) -> None:
    for index in range(len(values)):
        means[index] += single(0.1) * (slopes[index] - means[index])
        squares[index] += single(0.01) * (slopes[index] * slopes[index] + single(1e-16) - squares[index])
        values[index] -= pace * (means[index] / np.sqrt(squares[index]) + single(_DECAY) * values[index])
