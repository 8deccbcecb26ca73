"""The ways by which sound gets from the sonar back to it, by the method of images."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.simulators.echoes.rooms import Room, wall_vectors

_MOST_BOUNCES = 4
# A path into a corner would otherwise hit the very edge, and belong to both walls or to neither.
_RECEIVER = 1e-4 + 0.37e-4j


class Paths(NamedTuple):
    """n paths in the plane, with the same number of bounces.

    Attributes:
        walls: (n, bounces) Those hit, in order.
        lengths: (n,) Metres, there and back.
        leaving, arriving: (n,) Unit complex numbers, from the sonar towards the first and last bounces.
    """

    walls: Array
    lengths: Array
    leaving: Array
    arriving: Array


class Truth(NamedTuple):
    """A wall's nearest point, or a corner. It is `sure` within the paper's 0.5-4 m and 20-70 degrees."""

    label: str
    x: float
    y: float
    sure: bool


def trace(room: Room, reach: float) -> Iterator[Paths]:
    """Paths of one bounce, then of two and so on, for echoes from within `reach` metres."""
    starts, spans = room.outline, wall_vectors(room.outline)
    walls, images = np.empty((1, 0), int), np.zeros((1, 1), complex)
    for _ in range(_MOST_BOUNCES):
        local = (images[:, -1:] - starts) / spans
        mirrored = starts + spans * local.conj()
        source, wall = np.nonzero((local.imag > 0) & (np.abs(mirrored) < 2 * reach))
        walls, images = np.c_[walls[source], wall], np.c_[images[source], mirrored[source, wall]]
        yield _unblocked(starts, spans, walls, images)


def _crossing(origin: Array, target: Array, starts: Array, spans: Array) -> tuple[Array, Array]:
    """How far towards `target` a ray meets a wall's line, and how far along the wall; both from 0 to 1."""
    near, far = (origin - starts) / spans, (target - starts) / spans
    with np.errstate(divide="ignore", invalid="ignore"):
        share = near.imag / (near.imag - far.imag)
        return share, near.real + share * (far.real - near.real)


def _unblocked(starts: Array, spans: Array, walls: Array, images: Array) -> Paths:
    points = np.full((len(walls), 1), _RECEIVER)
    for bounce in reversed(range(walls.shape[1])):
        wall = walls[:, bounce]
        share, along = _crossing(points[:, -1], images[:, bounce + 1], starts[wall], spans[wall])
        hits = (share > 0) & (share < 1) & (along > 0) & (along < 1)
        points = np.c_[points[hits], starts[wall[hits]] + along[hits] * spans[wall[hits]]]
        walls, images = walls[hits], images[hits]
    legs = np.c_[points, np.zeros(len(points))][..., None]
    share, along = _crossing(legs[:, :-1], legs[:, 1:], starts, spans)
    clear = ~((np.abs(share - 0.5) < 0.499999) & (np.abs(along - 0.5) < 0.5)).any(axis=(1, 2))
    leaving, arriving = (ends / np.abs(ends) for ends in (points[clear, -1], points[clear, 1]))
    return Paths(walls[clear], np.abs(images[clear, -1]), leaving, arriving)


def truths(room: Room, reach: float) -> list[Truth]:
    """The walls and right-angled corners that send an echo straight back."""
    spans, found = wall_vectors(room.outline), []
    for label, paths in zip(("wall", "corner"), trace(room, reach), strict=False):
        for walls, length, leaving, arriving in zip(*paths, strict=True):
            point, incidence = leaving * length / 2, np.degrees(np.angle(leaving / spans[walls[0]])) % 90
            is_sure = 0.5 <= length / 2 <= 4 and (label == "wall" or 20 <= incidence <= 70)
            if abs(leaving - arriving) < 0.01:
                found.append(Truth(label, float(point.real), float(point.imag), bool(is_sure)))
    return found
