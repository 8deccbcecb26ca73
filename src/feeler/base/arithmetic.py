"""Small kernels that features and models share. They are also printed as C."""

import math

from feeler.base.arrays import Array, portable
from feeler.base.routine import single


@portable
def add_product(row: Array, width: int, matrix: Array, results: Array, outputs: int) -> None:
    """Add `row` (width) times `matrix` (width x outputs) to `results`."""
    # Four at a time, since a short loop takes as long to enter as to run. The sums keep their order.
    for index in range(0, width - 3, 4):
        one, two, three, four = row[index], row[index + 1], row[index + 2], row[index + 3]
        if one != 0 or two != 0 or three != 0 or four != 0:
            first, second = matrix[index * outputs :], matrix[(index + 1) * outputs :]
            third, fourth = matrix[(index + 2) * outputs :], matrix[(index + 3) * outputs :]
            for output in range(outputs):
                total = results[output] + one * first[output] + two * second[output]
                results[output] = total + three * third[output] + four * fourth[output]
    for index in range(width - width % 4, width):
        for output in range(outputs):
            results[output] += row[index] * matrix[index * outputs + output]


@portable
def copy(source: Array, target: Array, count: int) -> None:
    for index in range(count):
        target[index] = source[index]


@portable
def normalise(shares: Array, count: int) -> None:
    total = single(0)
    for index in range(count):
        total += shares[index]
    for index in range(count):
        shares[index] /= total


@portable
def exponentiate(logits: Array, count: int) -> None:
    """Turn logits into probabilities, in place."""
    top = logits[0]
    for index in range(count):
        top = max(top, logits[index])
    for index in range(count):
        logits[index] = math.exp(logits[index] - top)
    normalise(logits, count)
