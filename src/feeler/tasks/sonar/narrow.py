"""The walls and corners that a narrow beam sees."""

import numpy as np

from feeler.features.echoes.edges import edges_of
from feeler.features.echoes.outline import find_outline
from feeler.features.walls import as_landmarks, find_corners, nearest_points
from feeler.sensors.answer import Landmark
from feeler.sensors.sonar.sweeps import Sweep


def narrow_objects(sweep: Sweep) -> list[Landmark]:
    walls, probabilities, runs_on = find_outline(edges_of(sweep))
    # Where the sweep stops, the wall goes on, and its nearest point may well lie there.
    whole, spans = walls.copy(), walls[:, 2:4] - walls[:, :2]
    onward = sweep.reach * spans / np.hypot(spans[:, :1], spans[:, 1:])
    whole[:, :2] -= runs_on[:, :1] * onward
    whole[:, 2:4] += runs_on[:, 1:] * onward
    corners = find_corners(walls, probabilities)
    # The laser's reach for a corner is half a small tank, so only those that the outline joined count.
    misses = np.abs(walls[:, 2:4] - corners[:, None, :2]).sum(axis=2).min(axis=1, initial=np.inf)
    return as_landmarks(walls, probabilities, nearest_points(whole), corners[misses < 0.02 * sweep.reach])
