"""Finding the parts of the robot that its own laser sees."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel

_BINS = 720
# Metres. Something within the first is the body at once; out to the second it has to prove itself.
_SURELY_BODY, _MAYBE_BODY = 0.2, 0.6
_SCENES_AS_PROOF = 3
_RANGE_NOISE = 0.05
_SCENE_STEP = 0.2
# What is kept for each bin of bearing: the range in the last scene; the range of the suspected body; the
# number of the last scene counted; in how many scenes there was a return; in how many it was that body.
_REFERENCE, _LEVEL, _COUNTED, _SEEN, _HELD = range(5)


class Body:
    """Turns returns from the robot itself into NaN, judging by the scans so far.

    The body is near, keeps its range while the scene around it changes, and stands free. That last mark
    tells it from a wall that the robot follows, which runs on into the distance.

    Attributes:
        scenes: How many clearly different views the laser has had. A parked robot stays at 1.
    """

    def __init__(self) -> None:
        self._memory = np.zeros((_BINS, 5))
        self.scenes = 1

    def mask(self, ranges: Array, angles: Array) -> None:
        """Change one clean scan's float32 `ranges` in place."""
        bins = np.empty(len(ranges), dtype=np.int32)
        self.scenes += _is_new_scene(ranges, angles, bins, self._memory)
        _learn_and_mask(ranges, angles, bins, self._memory, self.scenes)


@kernel
def _is_new_scene(ranges: Array, angles: Array, bins: Array, memory: Array) -> bool:
    """Whether a good part of the distant returns has moved since the last scene. Also fills `bins`."""
    compared = moved = 0
    for beam in range(len(ranges)):
        # The odd offset keeps bearings of whole and quarter degrees away from the bins' edges.
        bins[beam] = int(angles[beam] * (_BINS / math.tau) + (_BINS + 0.27)) % _BINS
        if _MAYBE_BODY < ranges[beam] < math.inf:
            reference = memory[bins[beam], _REFERENCE]
            if reference == 0:
                memory[bins[beam], _REFERENCE] = ranges[beam]
            else:
                compared += 1
                moved += abs(ranges[beam] - reference) > _SCENE_STEP
    if moved < 10 or moved < 0.4 * compared:
        return False
    for beam in range(len(ranges)):
        memory[bins[beam], _REFERENCE] = ranges[beam] if _MAYBE_BODY < ranges[beam] < math.inf else 0.0
    return True


@kernel
def _learn_and_mask(ranges: Array, angles: Array, bins: Array, memory: Array, scene: int) -> None:
    start = 0
    while start < len(ranges):
        # Find the unbroken surface that begins at `start`, looking past dropouts.
        stop, last, farthest = start + 1, start, ranges[start]
        while stop < len(ranges) and farthest < math.inf:
            if ranges[stop] < math.inf:
                turn = angles[stop] - angles[last]
                if turn > 0.35 or abs(ranges[stop] - ranges[last]) > _RANGE_NOISE + 4 * ranges[last] * turn:
                    break
                last, farthest = stop, max(farthest, ranges[stop])
            stop += 1
        stands_free = farthest <= _MAYBE_BODY + _RANGE_NOISE

        for beam in range(start, stop):
            distance, at = ranges[beam], bins[beam]
            if distance == math.inf:
                continue
            if memory[at, _COUNTED] != scene:
                memory[at, _COUNTED] = scene
                memory[at, _SEEN] += 1
                if abs(distance - memory[at, _LEVEL]) <= _RANGE_NOISE and memory[at, _HELD] > 0:
                    memory[at, _HELD] += stands_free or memory[at, _HELD] >= _SCENES_AS_PROOF
                elif stands_free and memory[at, _HELD] <= 1:
                    memory[at, _LEVEL], memory[at, _HELD] = distance, 1.0
            if distance <= memory[at, _LEVEL] + _RANGE_NOISE:
                is_proven = memory[at, _HELD] >= _SCENES_AS_PROOF or memory[at, _LEVEL] <= _SURELY_BODY
                if is_proven and memory[at, _HELD] >= 0.75 * memory[at, _SEEN]:
                    ranges[beam] = math.nan
        start = stop
