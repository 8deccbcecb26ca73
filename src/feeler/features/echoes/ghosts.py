"""The paper's view of a sweep: each reflector by itself, with the ghost peaks that come before it."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel
from feeler.features.echoes import room
from feeler.features.echoes.lobes import AMPLITUDE, BEARING, RANGE, SIGNIFICANT, WIDTH, vertex, without_noise
from feeler.features.echoes.picture import Picture, level_at
from feeler.features.poses import wrapped

FEATURES = ("d", "a", "N", "d_w1", "a1", "beta1", "A1", "d_w2", "a2", "beta2", "A2")
"""In metres, counts and degrees. The four of a missing ghost are 0."""
_D, _A, _N, _FIRST, _SECOND = 0, 1, 2, 3, 7
_DISTANCE, _MEASURED, _BETA, _EXPECTED = range(4)
_MOST_BOUNCES, _RING = 3.5, 1.7
_EQUIDISTANT = 5.0


@subkernel
def _is_reflector(lobes: Array, own: int, beam: float) -> bool:
    """Not a ring, nor the floor's or the opposite wall's echo by way of a nearer reflector."""
    for other in range(own):
        is_behind = abs(wrapped(lobes[own, BEARING] - lobes[other, BEARING])) < room.SAME_BEARING
        if is_behind and lobes[other, AMPLITUDE] > lobes[own, AMPLITUDE]:
            return False
    return lobes[own, WIDTH] < _RING * beam


@subkernel
def _find_ghosts(picture: Picture, bearing: float, row: Array) -> None:
    """Fill in the distances and amplitudes of the two strongest peaks before the reflector's."""
    before = level = 0.0
    for column in range(int((row[_D] - picture.pulse / 2 - picture.first) / picture.step) + 1):
        after = level_at(picture, bearing, picture.first + (column + 1) * picture.step)
        amplitude = without_noise(picture, level)
        is_peak = before < level >= after and level > SIGNIFICANT * picture.noise
        if is_peak and amplitude > row[_SECOND + _MEASURED]:
            distance, slot = picture.first + (column + vertex(before, level, after)) * picture.step, _SECOND
            if amplitude > row[_FIRST + _MEASURED]:
                row[_SECOND], row[_SECOND + _MEASURED], slot = row[_FIRST], row[_FIRST + _MEASURED], _FIRST
            row[slot + _DISTANCE], row[slot + _MEASURED] = distance, amplitude
        before, level = level, after


@subkernel
def _explain_ghosts(row: Array, wall: float, absorption: float, beam: float) -> None:
    """Fill in each ghost's incidence (eq. 1), and the amplitude that a wall there would give (eq. 2)."""
    for slot in _FIRST, _SECOND:
        if row[slot + _MEASURED]:
            distance = max(row[slot + _DISTANCE], 1e-3)
            beta = math.acos(min(distance / row[_D], 1.0))
            row[slot + _BETA] = math.degrees(beta)
            unspread = math.exp(wall - 2 * absorption * distance - 4 * (beta / beam) ** 2)
            row[slot + _EXPECTED] = unspread / (2 * distance)
    # From midway between them, both walls' ghosts are one peak.
    if abs(row[_FIRST + _BETA] - 45) < _EQUIDISTANT and abs(row[_SECOND + _BETA] - 45) > 2 * _EQUIDISTANT:
        for column in range(4):
            row[_SECOND + column] = row[_FIRST + column]


@subkernel
def ghost_clues(picture: Picture, place: Array, absorption: float, beam: float, clues: Array) -> None:
    """Fill five clues, which tell a corner from a wall even if its own walls are out of view.

    Each ghost's incidence and its log strength against the place's, and what the two lack of 90 degrees.
    """
    row = np.zeros(len(FEATURES))
    row[_D] = place[RANGE]
    _find_ghosts(picture, place[BEARING], row)
    _explain_ghosts(row, room.strength(place[AMPLITUDE], place[RANGE], absorption), absorption, beam)
    for index, slot in enumerate((_FIRST, _SECOND)):
        ratio = (row[slot + _MEASURED] + 1e-30) / (row[slot + _EXPECTED] + 1e-30)
        clues[2 * index], clues[2 * index + 1] = row[slot + _BETA], math.log(ratio)
    clues[4] = 90 - clues[0] - clues[2]


@kernel
def find_reflectors(
    picture: Picture, lobes: Array, gain: float, reflection: float, absorption: float, beam: float
) -> tuple[Array, Array]:
    """Bearings (n,) and `FEATURES` (n, 11), given A0, Cr, alpha (Np/m) and theta0 (rad)."""
    bearings, rows, count = np.empty(len(lobes)), np.zeros((len(lobes), 11)), 0
    for i in range(len(lobes)):
        distance, amplitude = lobes[i, RANGE], lobes[i, AMPLITUDE]
        bounces = (room.strength(amplitude, distance, absorption) - math.log(gain)) / math.log(reflection)
        if bounces < _MOST_BOUNCES and _is_reflector(lobes, i, beam):
            row, bearings[count] = rows[count], wrapped(lobes[i, BEARING])
            row[_D], row[_A], row[_N] = distance, amplitude, bounces
            _find_ghosts(picture, bearings[count], row)
            _explain_ghosts(row, math.log(gain * reflection), absorption, beam)
            count += 1
    return bearings[:count], rows[:count]


def normalised(rows: Array, quiet: float) -> Array:
    """(n, 6) float32. Eq. 5's v1 to v4, then eq. 7's a1 / L and a2 / L with `quiet` counts as L."""
    ghosts = rows[:, _FIRST:].reshape(-1, 2, 4)
    errors = np.minimum(np.abs(1 - ghosts[..., _MEASURED] / np.maximum(ghosts[..., _EXPECTED], 1e-30)), 1)
    shortfall = 1 - ghosts[..., _BETA].sum(axis=1) / 90
    columns = [rows[:, _N] / 2, errors, shortfall, ghosts[..., _MEASURED] / quiet]
    return np.column_stack(columns).astype(np.float32)
