"""How well the rest of the sweep explains each place where a wall or a corner may be.

No clue depends on the gain: amplitudes enter only as ratios to each other or to the noise.
"""

import math

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel
from feeler.features.echoes import room
from feeler.features.echoes.ghosts import ghost_clues
from feeler.features.echoes.lobes import AMPLITUDE, BEARING, RANGE, WIDTH
from feeler.features.echoes.picture import CELL, CELLS, Picture, level_at
from feeler.features.echoes.places import LIKELY, MEETING, PUSH, find_places
from feeler.features.poses import wrapped

NAMES = [
    *("likely_wall", "meeting", "is_lobe", "lobe_shift", "width", "over_noise", "strength", "pulses", "seen"),
    *("off_axis", "square_walls", "off_line", "off_second_line", "incidence", "against_wall", "beyond"),
    *("own_share", "wall_share", "inner_flank", "outer_flank", "before", "after"),
    *("shadow_apart", "shadow_strength", "junction_miss", "own_junction", "rival_apart", "rival_strength"),
    *("beta1", "ghost1", "beta2", "ghost2", "beta_shortfall", "inside_sector"),
]
_CLUES = len(NAMES)
_OFF_AXIS, _OFF_LINE, _INCIDENCE = map(NAMES.index, ("off_axis", "off_line", "incidence"))
_SHARES, _SHADOW, _GHOSTS, _INSIDE = map(NAMES.index, ("own_share", "shadow_apart", "beta1", "inside_sector"))
_FAR = 1.0


@subkernel
def _against_walls(picture: Picture, place: Array, walls: Array, absorption: float, clues: Array) -> int:
    """Fill seven clues, and return the wall on whose line the place lies best, or -1."""
    best, off_axis, square, nearest, second, beyond = -1, _FAR, 0, _FAR, _FAR, -_FAR
    for i in range(len(walls)):
        if walls[i, RANGE] == place[RANGE]:
            continue
        apart = wrapped(place[BEARING] - walls[i, BEARING])
        skew = abs(wrapped(4 * apart)) / 4
        off_axis, square = min(off_axis, skew), square + (skew < 0.06)
        beyond = max(beyond, math.cos(apart) - walls[i, RANGE] / place[RANGE])
        off = room.off_line(walls[i], place[BEARING], place[RANGE], 0.01)
        if walls[i, RANGE] < place[RANGE] and abs(off) < abs(nearest):
            best, nearest, second = i, off, nearest
        elif walls[i, RANGE] < place[RANGE] and abs(off) < abs(second):
            second = off
    clues[0], clues[1], clues[2], clues[3] = off_axis, square, nearest, second
    clues[4], clues[5], clues[6] = 0, 0, beyond
    if best >= 0:
        clues[4] = abs(wrapped(place[BEARING] - walls[best, BEARING]))
        clues[5] = _ratio(place, walls[best], absorption)
    return best


@subkernel
def _ratio(place: Array, other: Array, absorption: float) -> float:
    own = room.strength(place[AMPLITUDE], place[RANGE], absorption)
    return max(-8.0, own - room.strength(other[AMPLITUDE], other[RANGE], absorption))


@subkernel
def _shape(picture: Picture, place: Array, walls: Array, beam: float, clues: Array) -> None:
    """Fill six clues: how the levels around a place divide between it and the wall nearest in bearing."""
    bearing, distance, apart = place[BEARING], place[RANGE], math.pi
    for i in range(len(walls)):
        turn = wrapped(walls[i, BEARING] - bearing)
        apart = turn if abs(turn) < abs(apart) and walls[i, RANGE] != distance else apart
    side, scale = math.copysign(0.4 * beam, apart), max(level_at(picture, bearing, distance), picture.noise)
    outer = level_at(picture, bearing - side, distance)
    by_wall = level_at(picture, bearing + apart + side, distance)
    near, far = math.exp(-4 * (side / beam) ** 2), math.exp(-4 * ((apart + side) / beam) ** 2)
    spread = max(near**2 - far**2, 0.02) * scale
    clues[0], clues[1] = (near * outer - far * by_wall) / spread, (near * by_wall - far * outer) / spread
    clues[2], clues[3] = level_at(picture, bearing + side, distance) / scale, outer / scale
    clues[4] = level_at(picture, bearing, distance - 0.6 * picture.pulse) / scale
    clues[5] = level_at(picture, bearing, distance + 0.6 * picture.pulse) / scale


@subkernel
def _company(
    picture: Picture, places: Array, own: int, height: float, absorption: float, clues: Array
) -> None:
    """Fill six clues: whether the place is the floor's echo of a nearer one, has its own, or has a rival."""
    place, miss = places[own], 5.0
    clues[0], clues[1], clues[4], clues[5] = _FAR, 0, _FAR, 0
    for i in range(len(places)):
        apart, ratio = abs(wrapped(places[i, BEARING] - place[BEARING])), _ratio(place, places[i], absorption)
        if i == own or ratio > 0.7:
            continue
        if places[i, RANGE] < place[RANGE] and apart < clues[0]:
            clues[0], clues[1] = apart, ratio
        if abs(places[i, RANGE] - place[RANGE]) < picture.pulse and apart < clues[4]:
            clues[4], clues[5] = apart, ratio
        late = (place[RANGE] - math.hypot(places[i, RANGE], height)) / picture.pulse
        miss = min(miss, math.hypot(late, apart / 0.1))
    junction = level_at(picture, place[BEARING], math.hypot(place[RANGE], height))
    clues[2], clues[3] = miss, junction / max(place[AMPLITUDE], picture.noise)


@subkernel
def _cells_inside(seen: Array, cell: int) -> int:
    """To the nearer edge of the sector, up to a quarter turn."""
    for step in range(CELLS // 4):
        if not (seen[(cell - step) % CELLS] and seen[(cell + step) % CELLS]):
            return step
    return CELLS // 4


@kernel
def describe(picture: Picture, lobes: Array, beam: float, absorption: float) -> tuple[Array, Array]:
    """Points (n, 2) in metres, and their clues (n, len(NAMES)) float32."""
    is_wall = room.likely_walls(lobes, absorption)
    walls, places = lobes[is_wall], find_places(picture, lobes, is_wall)
    height, usual = room.sonar_height(picture, walls), room.usual_strength(lobes, is_wall, absorption)
    clues, seen = np.empty((len(places), _CLUES), np.float32), picture.seen.sum() / CELLS
    points = np.empty((len(places), 2))
    for i in range(len(places)):
        place, row = places[i], clues[i]
        for column in range(4):
            row[column] = place[LIKELY + column]
        row[4], row[5] = place[WIDTH] / beam, math.log(1 + place[AMPLITUDE] / picture.noise)
        row[6] = max(-8.0, room.strength(place[AMPLITUDE], place[RANGE], absorption) - usual)
        row[7], row[8] = place[RANGE] / picture.pulse, seen
        wall = _against_walls(picture, place, walls, absorption, row[_OFF_AXIS:])
        _shape(picture, place, walls, beam, row[_SHARES:])
        _company(picture, places, i, height, absorption, row[_SHADOW:])
        ghost_clues(picture, place, absorption, beam, row[_GHOSTS:])
        row[_INSIDE] = _cells_inside(picture.seen, round(place[BEARING] / CELL))
        bearing, off_line, incidence = place[BEARING], row[_OFF_LINE], row[_INCIDENCE]
        most = min(PUSH, 1.5 * incidence, math.pi / 2 - incidence)
        # Overlapping echoes push a lobe aside, but its range still says where on the wall's line it is.
        if wall >= 0 and not place[LIKELY] + place[MEETING] and abs(off_line) < most:
            bearing -= off_line * math.copysign(1.0, wrapped(bearing - walls[wall, BEARING]))
        points[i, 0], points[i, 1] = place[RANGE] * math.cos(bearing), place[RANGE] * math.sin(bearing)
    return points, clues
