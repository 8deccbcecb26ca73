"""A scan's objects, and how cluttered it is."""

import numpy as np

from feeler.base.arrays import Array
from feeler.features.walls import as_landmarks, nearest_points
from feeler.sensors.answer import Landmark
from feeler.sensors.laser.scans import Scans
from feeler.tasks.laser.layers import OPENINGS
from feeler.tasks.laser.observer import MapObserver
from feeler.tasks.laser.scene import Scene, SceneReader
from feeler.tasks.laser.surroundings import Surroundings
from feeler.tasks.task import Setup


class Landmarks(MapObserver):
    names = ["clutter"]  # noqa: RUF012

    def __init__(self, setup: Setup, history: bool) -> None:
        super().__init__(setup, history)
        self._reader = SceneReader(setup)

    def describe(self, scans: Scans) -> tuple[Array, Surroundings, list[list[Landmark]]]:
        around = self.surveyor.survey(scans)
        scenes = list(self._reader.scenes(scans, around))
        return (
            np.array([[scene.clutter] for scene in scenes]),
            around,
            [_landmarks(scene) for scene in scenes],
        )


def _landmarks(scene: Scene) -> list[Landmark]:
    found = as_landmarks(scene.walls, scene.wall_probabilities, nearest_points(scene.walls), scene.corners)
    for label, sightings in scene.things.items():
        is_opening = label in OPENINGS
        found += [
            Landmark(label, p, x, y, width if is_opening else None) for x, y, p, width in sightings.tolist()
        ]
    return found
