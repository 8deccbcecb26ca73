"""The places where a wall or a corner may be."""

import math

import numpy as np

from feeler.base.arrays import Array, subkernel
from feeler.features.echoes import room
from feeler.features.echoes.lobes import AMPLITUDE, BEARING, RANGE, without_noise
from feeler.features.echoes.picture import CELL, CELLS, Picture, level_at
from feeler.features.poses import wrapped

LIKELY, MEETING, IS_LOBE, SHIFT = range(4, 8)
"""A place's columns after a lobe's: whether it is a likely wall, where two meet, a lobe; how far it moved."""
PUSH = math.radians(14)
"""How far overlapping echoes may push a lobe aside."""


@subkernel
def find_places(picture: Picture, lobes: Array, is_wall: Array) -> Array:
    """(n, 8) The lobes, and where two walls meet. A lobe close to such a place is moved there."""
    places, count = np.zeros((len(lobes) + is_wall.sum() ** 2, 8)), len(lobes)
    for i in range(len(lobes)):
        for column in range(4):
            places[i, column] = lobes[i, column]
        places[i, LIKELY], places[i, IS_LOBE] = is_wall[i], 1
    reach = picture.first + picture.step * (picture.levels.shape[1] - 1)
    for i in range(len(lobes)):
        for j in range(len(lobes) if is_wall[i] else 0):
            bearing, distance = room.meeting(lobes[i], lobes[j])
            if not (is_wall[j] and distance < reach and picture.seen[round(bearing / CELL) % CELLS]):
                continue
            target, least = count, 1.0
            for k in range(len(lobes)):
                late = (lobes[k, RANGE] - distance) / (0.5 * picture.pulse)
                shift = math.hypot(wrapped(lobes[k, BEARING] - bearing) / PUSH, late)
                if shift < least and not is_wall[k]:
                    target, least = k, shift
            count += target == count
            places[target, BEARING], places[target, RANGE] = bearing, distance
            heard = without_noise(picture, level_at(picture, bearing, distance))
            places[target, AMPLITUDE] = max(places[target, AMPLITUDE], heard)
            places[target, MEETING], places[target, SHIFT] = 1, least
    return places[:count]
