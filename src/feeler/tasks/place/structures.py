"""The paper's last proposal: first find structures, then tell the place from those alone."""

import numpy as np

from feeler.base.arrays import Array
from feeler.features import lines
from feeler.features.walls import nearest_points
from feeler.sensors.laser.scans import Scans
from feeler.tasks.laser.observer import MapObserver
from feeler.tasks.laser.scene import HABITS, Scene, SceneReader
from feeler.tasks.laser.surroundings import Surroundings
from feeler.tasks.task import Setup

_FAR = 8.0
"""Stands in for the distance of what is not there."""


class Structures(MapObserver):
    names = [  # noqa: RUF012
        *(f"{label}_{measure}" for label in HABITS for measure in ("count", "distance", "distance_ahead")),
        *("walls", "corners", "clutter", "wall_distance", "longest_wall", "wall_length"),
        *("share_along", "passage_width", "passage_length", "shorter_side"),
    ]

    def __init__(self, setup: Setup, history: bool) -> None:
        super().__init__(setup, history)
        self._reader = SceneReader(setup)

    def describe(self, scans: Scans) -> tuple[Array, Surroundings, None]:
        around = self.surveyor.survey(scans)
        return np.array([_measures(scene) for scene in self._reader.scenes(scans, around)]), around, None


def _measures(scene: Scene) -> list[float]:
    measures: list[float] = []
    for x, y, _, _ in (sightings.T for sightings in scene.things.values()):
        distances = np.hypot(x, y)
        measures += [len(x), distances.min(initial=_FAR), distances[x > np.abs(y)].min(initial=_FAR)]
    lengths, nearest = lines.lengths(scene.walls), nearest_points(scene.walls)
    measures += [len(lengths), len(scene.corners), scene.clutter, np.hypot(*nearest.T).min(initial=_FAR)]
    return [*measures, lengths.max(initial=0), lengths.sum(), *_passage(scene.walls, lengths, nearest)]


def _passage(walls: Array, lengths: Array, nearest: Array) -> list[float]:
    """Of the walls that run with the longest: their share, and how far apart and long the two sides are."""
    if not len(walls):
        return [0, 2 * _FAR, 0, 0]
    directions = lines.directions(walls)
    main = directions[lengths.argmax()]
    along = np.abs(np.sin(directions - main)) < 0.2
    across = nearest @ [-np.sin(main), np.cos(main)]
    sides = along & (across > 0), along & (across <= 0)
    width = sum(np.abs(across[side]).min(initial=_FAR) for side in sides)
    side_lengths = [lengths[side].sum() for side in sides]
    return [lengths[along].sum() / lengths.sum(), width, max(side_lengths), min(side_lengths)]
