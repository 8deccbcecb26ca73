"""Gathering points and votes that belong to one thing."""

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.features.poses import Pose, compose

X, Y, PROBABILITY, WIDTH = range(4)
"""The columns of a sighting."""


@kernel
def moved(sightings: Array, frame: Pose) -> Array:
    """Sightings given in `frame`, in the frame that it is in."""
    result = sightings.copy()
    for i in range(len(result)):
        result[i, X], result[i, Y], _ = compose(frame, (result[i, X], result[i, Y], 0.0))
    return result


@kernel
def gather(votes: Array, radius: float) -> Array:
    """Merge sightings (n, 4): the surest takes all within `radius` metres, then the surest that is left.

    A merged sighting has their weighted mean position and width, and the surest's probability.
    """
    merged, taken, count = np.zeros((len(votes), 4)), np.zeros(len(votes), np.bool_), 0
    while True:
        leader = -1
        for i in range(len(votes)):
            if not taken[i] and (leader < 0 or votes[i, PROBABILITY] > votes[leader, PROBABILITY]):
                leader = i
        if leader < 0:
            return merged[:count]
        total, result = 0.0, merged[count]
        for i, vote in enumerate(votes):
            if (
                not taken[i]
                and (vote[X] - votes[leader, X]) ** 2 + (vote[Y] - votes[leader, Y]) ** 2 <= radius**2
            ):
                taken[i] = True
                total += vote[PROBABILITY]
                for column in X, Y, WIDTH:
                    result[column] += (vote[column] - result[column]) * vote[PROBABILITY] / total
        result[PROBABILITY] = votes[leader, PROBABILITY]
        count += 1


@kernel
def connected(points: Array, weights: Array, link: float, widest: float) -> Array:
    """Sightings (n, 4) of the groups of `points` (m, 2) that steps under `link` metres join.

    A group grows no farther than `widest` from its first point. Its probability is the mean of its weights.
    """
    groups, count = np.zeros((len(points), 4)), 0
    members, taken = np.empty(len(points), np.int64), np.zeros(len(points), np.bool_)
    for first in range(len(points)):
        if taken[first]:
            continue
        members[0], taken[first], size, visited = first, True, 1, 0
        while visited < size:
            x, y = points[members[visited], 0], points[members[visited], 1]
            groups[count, X] += x
            groups[count, Y] += y
            groups[count, PROBABILITY] += weights[members[visited]]
            visited += 1
            for i in range(first + 1, len(points)):
                if taken[i] or (points[i, 0] - x) ** 2 + (points[i, 1] - y) ** 2 > link**2:
                    continue
                if (points[i, 0] - points[first, 0]) ** 2 + (
                    points[i, 1] - points[first, 1]
                ) ** 2 < widest**2:
                    members[size], taken[i] = i, True
                    size += 1
        for column in X, Y, PROBABILITY:
            groups[count, column] /= size
        count += 1
    return groups[:count]
