"""What every laser observer does around its own features."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError, warn
from feeler.sensors.answer import Landmark
from feeler.sensors.scans import Scans
from feeler.tasks.laser.surroundings import Surroundings
from feeler.tasks.task import Observations, Setup

_FEWEST_RETURNS = 8
_LEAST_COVER = 0.8
_STEP_AT_REST = 0.01
"""Smoothing counts metres driven, and this much for each scan, so that it also moves on at a standstill."""


def describe_laser(chunks: Sequence[Scans]) -> dict[str, Any]:
    """The arc, in degrees, that the lasers of all training recordings cover."""
    starts, ends = zip(*(np.median(_arcs(chunk), axis=1) for chunk in chunks), strict=True)
    if min(ends) - max(starts) < math.radians(20):
        raise FeelerError("The lasers in the training recordings have under 20 degrees of view in common.")
    return {"kind": "2D laser", "arc_degrees": [round(math.degrees(edge), 2) for edge in (max(starts), min(ends))]}


def _arcs(scans: Scans) -> Array:
    return np.array([scans.angles[scans.offsets[:-1]], scans.angles[scans.offsets[1:] - 1]], float)


class LaserObserver:
    """Shows a subclass only the arc that the model was trained on, if the setup names one."""

    names: list[str]

    def __init__(self, setup: Setup, history: bool) -> None:
        start, end = map(math.radians, setup.sensor.get("arc_degrees", (math.nan, math.nan)))
        self.start, self.width = start, end - start
        self._history, self._has_warned = history, False

    def observe(self, chunk: Scans) -> Observations:
        clear = np.ones(len(chunk), bool)
        if not math.isnan(self.width):
            chunk, clear = self._cropped(chunk)
        features, surroundings, objects = self.describe(chunk)
        restarts, steps = chunk.restarts | (not self._history), np.full(len(chunk), _STEP_AT_REST)
        if surroundings:
            restarts, steps = restarts | surroundings.views.fresh, steps + surroundings.moved
        clear &= chunk.returns() >= _FEWEST_RETURNS
        return Observations(chunk.frames, chunk.times, restarts, steps, clear, features.astype(np.float32), objects)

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
