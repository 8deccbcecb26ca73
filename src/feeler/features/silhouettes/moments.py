"""Hu's seven invariant moments."""

import math

from feeler.base.arrays import Array, portable
from feeler.base.routine import single

MOMENT_NAMES = [f"psi_{number}" for number in range(1, 8)]
ETA_SIZE = 7


@portable
def normalised_moments(image: Array, rows: int, columns: int, tall: float, wide: float, eta: Array) -> None:
    """Set eta 20, 11, 02, 30, 21, 12 and 03, where eta_pq = mu_pq / mu_00 ^ (1 + (p + q) / 2).

    p goes with the rows. A cell is a point that weighs its value times its area, `tall` x `wide`.
    """
    total, down, across = single(0), single(0), single(0)
    for row in range(rows):
        for column in range(columns):
            weight = image[row * columns + column]
            if weight != 0:
                total += weight
                down += weight * single(row)
                across += weight * single(column)
    # Measured in units of the square root of mu_00, each eta is a plain weighted mean.
    unit = math.sqrt(total * tall * wide)
    for index in range(ETA_SIZE):
        eta[index] = single(0)
    for row in range(rows):
        for column in range(columns):
            if image[row * columns + column] != 0:
                share = image[row * columns + column] / total
                x = (single(row) - down / total) * tall / unit
                y = (single(column) - across / total) * wide / unit
                eta[0] += share * x * x
                eta[1] += share * x * y
                eta[2] += share * y * y
                eta[3] += share * x * x * x
                eta[4] += share * x * x * y
                eta[5] += share * x * y * y
                eta[6] += share * y * y * y


@portable
def invariants(eta: Array, psi: Array) -> None:
    """Set psi 1 to 7, from what `normalised_moments` found."""
    three, stretch = single(3), eta[0] - eta[2]
    a, b, c, d = eta[3] + eta[5], eta[4] + eta[6], eta[3] - three * eta[5], three * eta[4] - eta[6]
    real, imaginary = a * (a * a - three * b * b), b * (three * a * a - b * b)
    psi[0] = eta[0] + eta[2]
    psi[1] = stretch * stretch + single(4) * eta[1] * eta[1]
    psi[2] = c * c + d * d
    psi[3] = a * a + b * b
    psi[4] = c * real + d * imaginary
    psi[5] = stretch * (a * a - b * b) + single(4) * eta[1] * a * b
    psi[6] = d * real - c * imaginary
