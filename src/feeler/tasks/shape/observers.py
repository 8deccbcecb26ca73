"""From range images to features, and to the object's place and height."""

import math
from collections.abc import Callable

import numpy as np

from feeler.base.arithmetic import copy
from feeler.base.arrays import Array, portable
from feeler.base.routine import Routine, single
from feeler.features.silhouettes.change import difference
from feeler.features.silhouettes.descriptions import (
    INVARIANT_NAMES,
    describe_binary,
    describe_silhouettes,
    work_size,
)
from feeler.features.silhouettes.heights import fill_heights
from feeler.features.silhouettes.moments import MOMENT_NAMES
from feeler.features.silhouettes.patch import patch_names
from feeler.features.silhouettes.sighting import LEADING_NAMES, NOISE, TRAILING
from feeler.sensors.answer import Landmark
from feeler.sensors.images.images import Images
from feeler.tasks.observations import Observations
from feeler.tasks.shape.scene import Scene
from feeler.tasks.task import Setup


class ShapeObserver:
    """Judges each image alone. Only the steps for smoothing depend on the image before.

    Attributes:
        routine: From images to their features, and then what `sighting.TRAILING` describes.
        step_arguments: The rest of those of `step_to` and `count_steps`. The last is the observer's state.
    """

    def __init__(self, scene: Scene, names: list[str], describe: Callable[..., None], *sizes: int) -> None:
        self.scene, self.names, zones = scene, names, math.prod(scene.grid)
        constants = *scene.grid, len(names), *sizes, scene.ranges, scene.gauge
        self.routine = Routine(
            describe, len(names) + TRAILING, constants, (np.empty(work_size(zones), np.float32),)
        )
        self.step_arguments = *scene.grid, scene.ranges, scene.gauge, np.zeros(2 * zones, np.float32)

    def features_of(self, images: Array) -> Array:
        return np.ascontiguousarray(self.routine(images)[:, :-TRAILING])

    def observe(self, images: Images) -> Observations:
        scene, ranges = self.scene, images.ranges
        scene.check_fits(images)
        found, steps = self.routine(ranges), np.empty(len(ranges))
        count_steps(ranges.ravel(), steps, *self.step_arguments)
        places = found[:, 1 - TRAILING :].tolist()
        objects = [[Landmark("", 0, x, y, height=height)] if height else [] for x, y, height in places]
        clear, features = found[:, -TRAILING] > 0, np.ascontiguousarray(found[:, :-TRAILING])
        return Observations(
            images.frames, images.times, images.restarts, steps, clear, features, objects, ranges
        )


@portable
def count_steps(
    images: Array, steps: Array, rows: int, columns: int, background: Array, gauge: Array, heights: Array
) -> None:
    zones = rows * columns
    for index in range(len(steps)):
        steps[index] = step_to(images[index * zones :], rows, columns, background, gauge, heights)


@portable
def step_to(image: Array, rows: int, columns: int, background: Array, gauge: Array, heights: Array) -> float:
    """1 from an image of the same scene, and so many from another that smoothing forgets it.

    `heights` keeps those of the image before, and has room for as many again.
    """
    zones = rows * columns
    fill_heights(image, rows, columns, background, gauge[NOISE], heights[zones:])
    excess = max(difference(heights, heights[zones:], zones, single(2)) - single(1), single(0))
    copy(heights[zones:], heights, zones)
    return single(1) + single(4) * excess * excess


def _zone_names(scene: Scene) -> list[str]:
    return [f"zone_{zone}" for zone in range(math.prod(scene.grid))]


def silhouettes(setup: Setup, _: bool) -> ShapeObserver:
    scene = Scene.stated_in(setup.sensor)
    names = INVARIANT_NAMES + ([*patch_names(*scene.reach), *_zone_names(scene)] if scene.reach else [])
    return ShapeObserver(scene, names, describe_silhouettes, *(scene.reach or (0, 0)))


def moments(setup: Setup, _: bool) -> ShapeObserver:
    return ShapeObserver(Scene.stated_in(setup.sensor), LEADING_NAMES + MOMENT_NAMES, describe_binary, 1)


def pixels(setup: Setup, _: bool) -> ShapeObserver:
    scene = Scene.stated_in(setup.sensor)
    return ShapeObserver(scene, LEADING_NAMES + _zone_names(scene), describe_binary, 0)
