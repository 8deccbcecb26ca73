"""The features that each `place` method judges a scan by."""

import math

import numpy as np

from feeler.base.arrays import Array
from feeler.features.laser import profile
from feeler.features.poses import cartesian, out_of_frame
from feeler.models.classifier import require, sigmoid, softmax
from feeler.sensors.laser.scans import Scans
from feeler.simulators.buildings import PLACES
from feeler.tasks.laser import layers
from feeler.tasks.laser.observer import LaserObserver, MapObserver
from feeler.tasks.laser.surroundings import DESCRIPTION_SIZE, Surroundings
from feeler.tasks.task import Setup

_FRONT_WIDTH, _FRONT_REACH = math.pi / 2, 4.0
"""The part of a scan that the paper looks at."""
_WHOLE_REACH = 12.0


def _profiles(scans: Scans, start: float, width: float, reach: float, count: int) -> Array:
    return np.array(
        [profile.resample(*scans.beams(i), start, width, reach, count) for i in range(len(scans))]
    )


def _line_measures(scans: Scans, width: float, reach: float) -> Array:
    points = (profile.points_within(*scans.beams(i), width / 2, reach) for i in range(len(scans)))
    return np.array([profile.line_measures(within) for within in points])


class MapVerdict(MapObserver):
    """The map network's own opinion of the place, and its description, by which strange places are told."""

    def __init__(self, setup: Setup, history: bool) -> None:
        super().__init__(setup, history)
        self.names = [*PLACES, *(f"description_{index}" for index in range(DESCRIPTION_SIZE))]

    def describe(self, scans: Scans) -> tuple[Array, Surroundings, None]:
        around = self.surveyor.survey(scans)
        return np.hstack([around.place_logits(), around.descriptions[around.newest]]), around, None


class MapAndShape(MapObserver):
    """What the map network sees in zones around the sensor, and the shape of the scan and of its front."""

    _SIDES = ("ahead", "left", "behind", "right")
    _RINGS = ((0.2, 0.6, 1.0), (1.4, 1.8, 2.2), (2.6, 3.0, 3.4))

    def __init__(self, setup: Setup, history: bool) -> None:
        super().__init__(setup, history)
        require(not math.isnan(self.width), "its sensor has no arc")
        bearings = np.arange(4)[:, None] * math.pi / 2 + np.linspace(-0.7, 0.7, 9)
        self._probes = cartesian(bearings[:, None, :, None], np.array(self._RINGS)[:, None]).reshape(-1, 2)
        zones = [f"{side}_{ring[1]}m" for side in self._SIDES for ring in self._RINGS]
        self.names = [
            *PLACES,
            *(f"{thing}_{zone}" for zone in zones for thing in layers.OPENINGS),
            *(f"{part}_{measure}" for part in ("scan", "front") for measure in profile.SHAPE_MEASURES),
        ]

    def describe(self, scans: Scans) -> tuple[Array, Surroundings, None]:
        around, count = self.surveyor.survey(scans), len(scans)
        probes = out_of_frame(around.views.poses[:, None], self._probes).reshape(-1, 2)
        openings = around.logits(layers.OPENING, np.arange(count).repeat(len(self._probes)), probes)
        strongest = openings.reshape(count, len(self._SIDES) * len(self._RINGS), -1, 2).max(axis=2)
        columns = [softmax(around.place_logits()), sigmoid(strongest.reshape(count, -1) / 2)]
        whole, front = (self.start, self.width, _WHOLE_REACH), (-_FRONT_WIDTH / 2, _FRONT_WIDTH, _FRONT_REACH)
        for (start, width, reach), lines_width in (whole, 2 * math.pi), (front, _FRONT_WIDTH):
            ranges = _profiles(scans, start, width, reach, max(8, round(math.degrees(width))))
            columns += [
                profile.shape_measures(ranges, width, reach),
                _line_measures(scans, lines_width, reach),
            ]
        return np.hstack(columns), around, None


class LineAttributes(LaserObserver):
    """The paper's four attributes."""

    names = profile.LINE_ATTRIBUTES

    def describe(self, scans: Scans) -> tuple[Array, None, None]:
        return _line_measures(scans, _FRONT_WIDTH, _FRONT_REACH)[:, : len(self.names)], None, None


class ResampledScan(LaserObserver):
    """The paper's first attempt: the ranges themselves, at evenly spread bearings."""

    names = [f"range_{index}" for index in range(90)]  # noqa: RUF012

    def describe(self, scans: Scans) -> tuple[Array, None, None]:
        return _profiles(scans, -_FRONT_WIDTH / 2, _FRONT_WIDTH, _FRONT_REACH, len(self.names)), None, None
