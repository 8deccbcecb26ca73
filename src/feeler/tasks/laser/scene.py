"""The objects around the sensor, scan by scan."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.features.laser import clusters
from feeler.features.laser.clusters import PROBABILITY, WIDTH, X, Y
from feeler.features.laser.clutter import clutter
from feeler.features.laser.tracks import Habits, Tracks
from feeler.features.walls import find_corners
from feeler.sensors.laser.scans import Scans
from feeler.tasks.laser import layers, surfaces
from feeler.tasks.laser.people import LegReader
from feeler.tasks.laser.surfaces import Returns
from feeler.tasks.laser.surroundings import Surroundings
from feeler.tasks.laser.walls import walls_in
from feeler.tasks.task import Setup

REACH = 3.7
"""Metres within which doors, recesses and furniture are reported."""

HABITS = {
    "door": Habits(radius=0.5, gain=0.5, follow=0.6, trust=0.85, show=0.8, hide=0.55),
    "recess": Habits(radius=0.5, gain=0.5, follow=0.6, trust=0.8, show=0.55, hide=0.35),
    "furniture": Habits(radius=0.6, gain=0.5, follow=0.6, trust=0.9, show=0.6, hide=0.35),
    "person": Habits(radius=0.6, gain=0.3, follow=1.0, trust=0.5, show=0.7, hide=0.4, expectation=8.0),
}
_FAINTEST_LOGIT = -1.5
_OFFSET_X, _OFFSET_Y = range(layers.COUNT)[layers.OFFSET]


class Scene(NamedTuple):
    """In the sensor's frame.

    Attributes:
        walls, wall_probabilities: Lines (n, 6) and (n,).
        corners: (n, 3) x, y and probability.
        things: Sightings (n, 4) for each label in `HABITS`.
        clutter: From 0 to 1.
    """

    walls: Array
    wall_probabilities: Array
    corners: Array
    things: dict[str, Array]
    clutter: float


class SceneReader:
    def __init__(self, setup: Setup) -> None:
        self._legs = LegReader(setup)
        self._tracks = {label: Tracks(habits) for label, habits in HABITS.items()}

    def scenes(self, scans: Scans, around: Surroundings) -> Iterator[Scene]:
        for index, scan in enumerate(surfaces.classified(scans, around)):
            people = self._legs.people(scan)
            sightings = {"person": clusters.moved(people, scan.pose)}
            if around.renewed[index]:
                view = around.newest[index]
                sightings["furniture"] = clusters.moved(_furniture(scan, people), scan.pose)
                for label in layers.OPENINGS:
                    seen = openings(around.layers[view], label)
                    sightings[label] = clusters.moved(seen, tuple(around.centres[view].tolist()))
            for label, seen in sightings.items():
                self._tracks[label].update(seen, scan.fresh)

            things = {
                label: tracks.seen_from(scan.pose, math.inf if label == "person" else REACH)
                for label, tracks in self._tracks.items()
            }
            found, probabilities = walls_in(scan)
            loose = scan.surface[:, surfaces.FURNITURE] + scan.surface[:, surfaces.PERSON]
            corners = find_corners(found, probabilities)
            yield Scene(found, probabilities, corners, things, clutter(scan.angles, scan.ranges, loose))


def openings(maps: Array, label: str) -> Array:
    """Sightings in the view's frame. Each cell near an opening votes for its middle."""
    return clusters.gather(_votes(maps, layers.OPENING.start + layers.OPENINGS.index(label)), 0.6)


@kernel
def _votes(maps: Array, layer: int) -> Array:
    votes, count = np.empty((layers.CELLS * layers.CELLS, 4)), 0
    for row in range(layers.CELLS):
        for column in range(layers.CELLS):
            if maps[layer, row, column] > _FAINTEST_LOGIT:
                vote, count = votes[count], count + 1
                vote[X] = (column + 0.5 - layers.CELLS / 2) * layers.CELL + maps[_OFFSET_X, row, column]
                vote[Y] = (row + 0.5 - layers.CELLS / 2) * layers.CELL + maps[_OFFSET_Y, row, column]
                vote[PROBABILITY] = 1 / (1 + math.exp(-np.float64(maps[layer, row, column])))
                vote[WIDTH] = maps[layers.WIDTH, row, column] + 1.0
    return votes[:count]


def _furniture(scan: Returns, people: Array) -> Array:
    return clusters.connected(*_on_furniture(scan.points, scan.surface, people), 0.5, 1.3)


@kernel
def _on_furniture(points: Array, surface: Array, people: Array) -> tuple[Array, Array]:
    """The points that are probably on furniture and not beside a person, and that probability."""
    found, beliefs, count = np.empty((len(points), 2)), np.empty(len(points)), 0
    for beam in range(len(points)):
        x, y, belief = points[beam, 0], points[beam, 1], surface[beam, surfaces.FURNITURE]
        is_kept = belief > 0.5
        for i in range(len(people) if is_kept else 0):
            is_kept &= people[i, PROBABILITY] <= 0.5 or math.hypot(x - people[i, X], y - people[i, Y]) > 0.4
        found[count, 0], found[count, 1], beliefs[count] = x, y, belief
        count += is_kept
    return found[:count], beliefs[:count]
