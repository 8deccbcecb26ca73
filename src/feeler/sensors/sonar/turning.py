"""Telling from the bearings alone where one sweep ends and the next begins."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel, subkernel

MOST_PINGS = 4000
"""A sweep ends here even if the head has stopped turning."""
_PINGS, _MOVES, _TRAVEL, _FARTHEST = range(4)
_JITTER = math.radians(0.2)


def new_turn() -> Array:
    """The state that `find_ends` carries from call to call."""
    return np.zeros(4)


@subkernel
def _skips_ahead(move: float, usual: float, turn: Array) -> bool:
    """A sector across the angles' seam, once sorted, starts at the seam and later leaps most of a turn."""
    start = turn[_FARTHEST] - turn[_TRAVEL]
    is_leap = move * turn[_TRAVEL] > 0 and math.pi < abs(move) < 2 * math.pi - abs(turn[_TRAVEL]) - usual / 2
    return is_leap and turn[_PINGS] > 1 and abs(math.sin(start)) < 1.5 * usual


@kernel
def find_ends(angles: Array, turn: Array, ends: Array) -> int:
    """Fill `ends` (2n,) with how many of the n pings precede each end of a sweep, and return how many end.

    A sweep ends with the ping that completes a turn, or before one that goes back or past a turn.
    """
    count = 0
    for ping in range(len(angles)):
        move = (angles[ping] - turn[_FARTHEST] + math.pi) % (2 * math.pi) - math.pi
        usual = abs(turn[_TRAVEL]) / max(turn[_MOVES], 1.0)
        if _skips_ahead(angles[ping] - turn[_FARTHEST], usual, turn):
            move = angles[ping] - turn[_FARTHEST]
            turn[_MOVES] += abs(move) / usual - 1
        is_back = move * turn[_TRAVEL] < 0
        is_past = abs(turn[_TRAVEL] + move) > 2 * math.pi - usual / 2
        if turn[_PINGS] and (is_past or (is_back and abs(move) > max(usual / 2, _JITTER))):
            ends[count], turn[_PINGS] = ping, 0
            count += 1
        if not turn[_PINGS]:
            turn[_MOVES], turn[_TRAVEL], turn[_FARTHEST] = 0.0, 0.0, angles[ping]
        elif not is_back and abs(move) > _JITTER:
            turn[_MOVES] += 1
            turn[_TRAVEL] += move
            turn[_FARTHEST] = angles[ping]
        turn[_PINGS] += 1
        is_round = abs(turn[_TRAVEL]) * (1 + 1.5 / max(turn[_MOVES], 1.0)) > 2 * math.pi
        if (is_round and turn[_MOVES] > 2) or turn[_PINGS] >= MOST_PINGS:
            ends[count], turn[_PINGS] = ping + 1, 0
            count += 1
    return count
