"""Empty rooms of the paper's materials, with a sonar at the origin."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array

MATERIALS = {
    "concrete": 0.59,
    "plasterboard": 0.62,
    "laminate": 0.64,
    "wood": 0.5,
    "metal": 0.5,
    "glass": 0.71,
}
"""Reflection coefficients."""
_CLEARANCE = 0.35
Rng = np.random.Generator


class Room(NamedTuple):
    """Points are complex: x + iy in metres.

    Attributes:
        outline: (n,) Counter-clockwise. Wall i runs from point i to the next.
        reflection: (n,) Each wall's coefficient.
        below, above: Metres from the sonar to the floor and the ceiling.
        floor: The coefficient of both.
    """

    outline: Array
    reflection: Array
    below: float = 0.9
    above: float = 1.7
    floor: float = 0.6

    def seen_from(self, pose: Array) -> "Room":
        """The same room, in the frame of x, y and heading."""
        return self._replace(outline=(self.outline - complex(*pose[:2])) * np.exp(-1j * pose[2]))


def wall_vectors(outline: Array) -> Array:
    """(n,) From each wall's start to its end."""
    return np.roll(outline, -1) - outline


def _box(rng: Rng, size: complex) -> Array:
    return np.array([0, size.real, size, 1j * size.imag])


def _ell(rng: Rng, size: complex) -> Array:
    x, y = size.real * rng.uniform(0.35, 0.75), size.imag * rng.uniform(0.35, 0.75)
    return np.array([0, size.real, size.real + 1j * y, x + 1j * y, x + 1j * size.imag, 1j * size.imag])


def _pillar(rng: Rng, size: complex) -> Array:
    width, depth = rng.uniform(0.25, 0.7), 1j * rng.uniform(0.12, 0.6)
    x = rng.uniform(0.4, size.real - width - 0.4)
    return np.r_[0, x, x + depth, x + width + depth, x + width, _box(rng, size)[1:]]


def _slanted(rng: Rng, size: complex) -> Array:
    """One wall is not square to the others."""
    return _box(rng, size) + np.array([0, 0, size.imag * math.tan(rng.uniform(0.2, 0.7)), 0])


_OUTLINES: dict[str, Callable[[Rng, complex], Array]] = {
    "box": _box,
    "L": _ell,
    "pillar": _pillar,
    "far-corner": _box,
    "equidistant-corner": _box,
    "slanted": _slanted,
}
KINDS = tuple(_OUTLINES)


def generate(rng: Rng, kind: str, mixed: bool, longest: float = 7.0) -> Room:
    """`mixed` draws each wall's material by itself. Otherwise all are concrete, or all plasterboard."""
    size = complex(*rng.uniform(2, longest, 2))
    outline, materials = _OUTLINES[kind](rng, size), list(MATERIALS.values())
    near = rng.uniform(0.5, 1.2)
    special = {
        "far-corner": complex(min(near * math.tan(math.radians(rng.uniform(56, 70))), size.real - 0.4), near),
        "equidistant-corner": (1 + 1j) * rng.uniform(0.5, min(size.real, size.imag, 3.2) - 0.5),
    }
    place = special.get(kind) or free_point(rng, outline)
    reflection = (
        rng.choice(materials, len(outline)) if mixed else np.full(len(outline), rng.choice(materials[:2]))
    )
    below = rng.uniform(0.2, 1.3)
    room = Room(outline, reflection, below, rng.uniform(2.4, 3.2) - below, rng.uniform(0.3, 0.9))
    return room.seen_from(np.array([place.real, place.imag, rng.uniform(0, math.tau)]))


def free_point(rng: Rng, outline: Array) -> complex:
    """Somewhere inside, and clear of the walls."""
    spans = wall_vectors(outline)
    while True:
        x, y = (rng.uniform(part.min(), part.max()) for part in (outline.real, outline.imag))
        starts = outline - complex(x, y)
        gaps = np.abs(starts + spans * np.clip((-starts / spans).real, 0, 1))
        if gaps.min() > _CLEARANCE and np.angle(np.roll(starts, -1) / starts).sum() > math.pi:
            return complex(x, y)
