"""What a shape model assumes of its sensor, and of the empty scene before it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.features.silhouettes.heights import fill_heights
from feeler.features.silhouettes.sighting import NOISE
from feeler.formats.images.options import parse_cell, parse_grid
from feeler.models.classifier import require
from feeler.sensors.images.images import Cell, Grid, Images, spelled

# That of the common 8 x 8 time-of-flight sensors.
_FIELD_OF_VIEW = math.radians(45)


@dataclass(frozen=True)
class Scene:
    """A model's `Setup.sensor`.

    Attributes:
        cell: None for a cone of square zones, 45 degrees across.
        background: Metres for each zone, row by row. Negative where the zone looks into the open.
        noise: The standard deviation of a range, in metres.
        least: The least height of an object, in multiples of the noise.
        pitch: Zones from one ring of a radial profile to the next.
        reach: Rows and columns that a patch extends from its middle. None unless the grid is coarse.
    """

    grid: Grid
    cell: Cell | None
    background: list[float]
    noise: float
    least: float = 5.0
    pitch: float = 1.0
    reach: Grid | None = None

    @staticmethod
    def stated_in(sensor: Mapping[str, Any]) -> "Scene":
        """Raises ValueError, TypeError or KeyError on anything that a kernel couldn't work with."""
        grid, cell = (
            parse_grid(sensor["grid"]),
            None if sensor["cell"] is None else parse_cell(sensor["cell"]),
        )
        background, reach = [float(value) for value in sensor["background"]], sensor["reach"]
        noise, least, pitch = (float(sensor[name]) for name in ("noise", "least", "pitch"))
        require(len(background) == math.prod(grid), "its background does not fit its grid")
        require(all(1e-4 < abs(value) < 100 for value in background), "its background is not in metres")
        require(1e-7 < noise < 10 and 4 <= least < 1e6 and 1 <= pitch < 1e4, "its sensor is not plausible")
        if reach is not None:
            reach = int(reach[0]), int(reach[1])
            require(0 <= reach[0] <= grid[0] and 0 <= reach[1] <= grid[1], "its patch does not fit its grid")
        return Scene(grid, cell, background, noise, least, pitch, reach)

    @cached_property
    def ranges(self) -> Array:
        return np.array(self.background, np.float32)

    @cached_property
    def gauge(self) -> Array:
        """As the kernels in `features.silhouettes.sighting` take it."""
        distance = float(np.median(np.abs(self.ranges)))
        cell = self.cell or (2 * math.tan(_FIELD_OF_VIEW / 2) * distance / max(self.grid),) * 2
        unit, taper = self.pitch * math.sqrt(cell[0] * cell[1]), 0 if self.cell else 1 / distance
        return np.array([self.noise, self.least, cell[0] / unit, cell[1] / unit, *cell, taper], np.float32)

    def heights(self, images: Array) -> Array:
        """(n, rows, columns) in multiples of the noise, from such an array of ranges."""
        heights = np.empty(images.shape, np.float32)
        for image, own in zip(images, heights, strict=True):
            fill_heights(image.ravel(), *self.grid, self.ranges, self.gauge[NOISE], own.ravel())
        return heights

    def images(self, heights: Array) -> Array:
        """The ranges that have these heights."""
        ranges = np.abs(self.ranges).reshape(self.grid) - heights * self.noise
        return np.maximum(ranges, 1e-4).astype(np.float32)

    def check_fits(self, images: Images) -> None:
        if (grid := images.ranges.shape[1:]) != self.grid:
            raise FeelerError(f"The model is for images of {spelled(self.grid)} zones, not {spelled(grid)}.")
        cell = images.cell
        if cell and self.cell and cell != self.cell and not np.allclose(cell, self.cell, rtol=0.01):
            raise FeelerError(f"The model is for cells of {spelled(self.cell)} m, not {spelled(cell)} m.")
