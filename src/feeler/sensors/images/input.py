"""The one place where raw range images become `Images`, for logs and live streams alike."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from feeler.base.arrays import Array, lean
from feeler.base.errors import FeelerError, warn
from feeler.sensors import arguments
from feeler.sensors.clock import Clock
from feeler.sensors.images.images import Images, spelled
from feeler.sensors.images.raw_image import Layout, RawImage, grid_of

# No range array reaches this far, so such values mean no target: 65535 mm, for one.
_FARTHEST = 30.0
# ST's and other time-of-flight drivers send these millimetres for no target.
_NO_TARGET = 8190, 8191


class ImageInput:
    """Cleans one array's images in the order they arrive. Any chunking gives the same result.

    Args:
        asked: What the user says of the images. It goes before what they say themselves.
        rate: Images a second, in place of their stamps.

    Attributes:
        frames: How many images have come in, damaged ones too.
        layout: That of the newest image, as far as it is known.
    """

    def __init__(self, asked: Layout, rate: float | None, note: Callable[[str], None] = warn) -> None:
        self._asked, self._note = asked, note
        self.clock, self.frames, self.layout = Clock(rate, note, frames="images"), 0, asked
        self._is_first, self._given_times = True, arguments.GivenTimes()
        self._stated: Layout | None = None
        self._inferred_scale: float | None = None
        self._zones = 0

    def push(self, image: Any, time: Any = None) -> Images | None:
        """Clean one image: (rows, columns), or its zones row by row. `time` is on any clock."""
        values = arguments.numbers("image", image)
        if values.ndim not in (1, 2):
            raise FeelerError(f"image must have shape (rows, columns) or (zones,); got {values.shape}.")
        layout = Layout(values.shape if values.ndim == 2 else None)
        return self.clean([RawImage(values.ravel(), layout, self.stamp(time))])

    def close(self) -> None:
        """An image is handed on at once, so nothing is left."""

    def clean(self, images: Sequence[RawImage]) -> Images | None:
        """Clean the next images. Damaged ones are counted and left out."""
        ticks, rows, scales = [], [], []
        for values, layout, stamp, received in images:
            if values is None:
                self.frames += 1
                continue
            if layout != self._stated or len(values) != self._zones or not self.layout.scale:
                self._adopt(values, layout)
            rows.append(values)
            scales.append(self.layout.scale or 1.0)
            ticks.append(self.tick(stamp, received))
        if not ticks:
            return None
        frames, times, restarts = map(np.array, zip(*ticks, strict=True))
        ranges = np.empty((len(rows), *(self.layout.grid or ())), np.float32)
        _each_to_metres(np.array(rows, float), np.array(scales, float), ranges.reshape(len(rows), -1))
        return Images(frames, times, restarts, ranges, self.layout.cell)

    def stamp(self, time: Any) -> float:
        """A caller's time in seconds, or NaN for None."""
        return math.nan if time is None else arguments.number("time", self._given_times(time, "time"))

    def tick(self, stamp: float, received: float) -> tuple[int, float, bool]:
        """Count a sound image. Returns its frame, its time, and whether it begins a segment."""
        frame, is_first = self.frames, self._is_first
        time, jumped = self.clock.tick(frame, stamp, received)
        self.frames, self._is_first = frame + 1, False
        return frame, time, is_first or jumped

    def _adopt(self, values: Array, stated: Layout) -> None:
        asked = self._asked
        grid = grid_of(len(values), stated.grid, asked.grid)
        if self.layout.grid not in (None, grid):
            raise FeelerError(f"The images change from {spelled(self.layout.grid or ())} to {spelled(grid)}.")
        if not (scale := asked.scale or stated.scale):
            scale = self._inferred_scale = self._inferred_scale or self._infer_scale(values)
        self.layout = Layout(grid, asked.cell or stated.cell, scale)
        self._stated, self._zones = stated, len(values)

    def _infer_scale(self, values: Array) -> float | None:
        """From the first image with a target. Its far zones are the least likely to be covered."""
        returns = values[(values > 0) & (values < 1000 * _FARTHEST) & ~np.isin(values, _NO_TARGET)]
        if not len(returns):
            return None
        far = float(np.percentile(returns, 75))
        if far < 10 and values.dtype.kind == "f":
            return 1.0
        if far < 60:
            raise FeelerError(f"Ranges around {far:.0f} could be m, cm or mm. Say which with --units.")
        if far < 150:
            self._note(f"Ranges around {far:.0f} are taken as mm. If they are cm, give --units cm.")
        return 1e-3


@lean
def _each_to_metres(rows: Array, scales: Array, metres: Array) -> None:
    for row in range(len(rows)):
        to_metres(rows[row], scales[row], metres[row])


@lean
def to_metres(values: Array, scale: float, metres: Array) -> None:
    """NaN where a zone is invalid."""
    for zone in range(len(values)):
        value = values[zone]
        is_valid = 0 < value * scale < _FARTHEST and not _NO_TARGET[0] <= value <= _NO_TARGET[1]
        metres[zone] = value * scale if is_valid else math.nan
