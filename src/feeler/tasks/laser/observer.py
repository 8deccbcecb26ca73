"""What every laser observer does around its own features."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.base.errors import FeelerError, warn
from feeler.formats.laser.sensor import LASER
from feeler.formats.recording import Recording
from feeler.sensors.answer import Landmark
from feeler.sensors.laser.scans import Scans
from feeler.tasks.laser.surroundings import LATE_VIEWS, Surroundings, Surveyor
from feeler.tasks.observations import Observations
from feeler.tasks.task import Setup

_FEWEST_RETURNS, _LEAST_ON_SURFACES = 8, 0.25
_LEAST_COVER = 0.8
_STEP_AT_REST = 0.01
"""Smoothing counts metres driven, and this much for each scan, so that it also moves on at a standstill."""
SCENE = "A simulated robot drives for two minutes through a building that the model has never seen."


def describe_laser(recordings: Sequence[Recording], settings: Mapping[str, Any]) -> dict[str, Any]:
    """The arc, in degrees, that the lasers of all training recordings cover."""
    chunks = [next(recording.chunks(LASER)) for recording in recordings]
    starts, ends = zip(*(np.median(_arcs(chunk), axis=1) for chunk in chunks), strict=True)
    if min(ends) - max(starts) < math.radians(20):
        raise FeelerError("The lasers in the training recordings have under 20 degrees of view in common.")
    return {
        "kind": "2D laser",
        "arc_degrees": [round(math.degrees(edge), 2) for edge in (max(starts), min(ends))],
        LATE_VIEWS: True,
    }


def _arcs(scans: Scans) -> Array:
    return np.array([scans.angles[scans.offsets[:-1]], scans.angles[scans.offsets[1:] - 1]], float)


@kernel
def _show_surfaces(offsets: Array, angles: Array, ranges: Array) -> Array:
    """Whether, in each scan, enough returns lie beside the one before. In noise, hardly any do."""
    shown = np.zeros(len(offsets) - 1, np.bool_)
    for scan in range(len(shown)):
        returns, beside, last = 0, 0, -1
        for beam in range(offsets[scan], offsets[scan + 1]):
            if math.isfinite(ranges[beam]):
                if last >= 0:
                    allowed = 0.05 + 3 * ranges[beam] * min(0.1, angles[beam] - angles[last])
                    beside += abs(ranges[beam] - ranges[last]) < allowed
                returns, last = returns + 1, beam
        shown[scan] = beside >= max(_FEWEST_RETURNS, _LEAST_ON_SURFACES * returns)
    return shown


class LaserObserver:
    """Shows a subclass only the arc that the model was trained on, if the setup names one."""

    names: list[str]

    def __init__(self, setup: Setup, history: bool) -> None:
        start, end = map(math.radians, setup.sensor.get("arc_degrees", (math.nan, math.nan)))
        self.start, self.width = start, end - start
        if self.width <= 0 or self.width > 2 * math.pi or abs(start) > 2 * math.pi:
            raise ValueError("its sensor's arc is not part of a circle")
        self._history, self._has_warned = history, False

    def observe(self, chunk: Scans) -> Observations:
        clear = np.ones(len(chunk), bool)
        if not math.isnan(self.width):
            chunk, clear = self._cropped(chunk)
        features, surroundings, objects = self.describe(chunk)
        restarts, steps = chunk.restarts | (not self._history), np.full(len(chunk), _STEP_AT_REST)
        if surroundings:
            restarts, steps = restarts | surroundings.views.fresh, steps + surroundings.views.moved
        clear &= _show_surfaces(chunk.offsets, chunk.angles, chunk.ranges)
        objects = objects and [
            found if is_clear else [] for found, is_clear in zip(objects, clear, strict=True)
        ]
        return Observations(
            chunk.frames, chunk.times, restarts, steps, clear, features.astype(np.float32), objects
        )

    def catch_up(self) -> None:
        """Without a map, nothing is put off."""

    def describe(self, scans: Scans) -> tuple[Array, Surroundings | None, list[list[Landmark]] | None]:
        """Features (n, d), the surroundings if they were surveyed, and the objects if any were looked for."""
        raise NotImplementedError

    def _cropped(self, scans: Scans) -> tuple[Scans, Array]:
        """The scans with beams outside the arc blanked, and whether each covers enough of it."""
        slack = math.radians(0.05)
        inside = (scans.angles - (self.start - slack)) % (2 * math.pi) <= self.width + 2 * slack
        first, last = _arcs(scans)
        share = np.add.reduceat(inside, scans.offsets[:-1], dtype=int) / np.diff(scans.offsets)
        covering = share * (last - first) >= _LEAST_COVER * self.width
        if not (self._has_warned or covering.all()):
            self._has_warned, scan = True, covering.argmin()
            arcs = np.degrees([self.start, self.start + self.width, first[scan], last[scan]])
            warn(
                "The model was trained on scans from {:.0f} to {:.0f} degrees. Scans that miss much of that, "
                "such as one from {:.0f} to {:.0f}, are unknown.".format(*arcs)
            )
        return scans.with_ranges(np.where(inside, scans.ranges, np.float32(np.nan))), covering


class MapObserver(LaserObserver):
    """One that needs the local map and its network."""

    def __init__(self, setup: Setup, history: bool) -> None:
        super().__init__(setup, history)
        self.surveyor = Surveyor(setup, history)

    def catch_up(self) -> None:
        self.surveyor.catch_up()
