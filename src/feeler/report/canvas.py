"""A raster over the floor that grows wherever it is painted."""

import numpy as np

from feeler.base.arrays import Array

PIXEL = 0.1
MOST_PIXELS = 9_000_000
_SPARE = 100


class TooLargeError(Exception):
    pass


class Canvas:
    """`values` (columns, rows, layers) float32; pixel [0, 0] is pixel `corner` of the world."""

    def __init__(self, layers: int) -> None:
        self.values = np.zeros((0, 0, layers), np.float32)
        self.corner = np.zeros(2, int)

    def window(self, low: Array, size: int) -> Array:
        """A writable square of `size` pixels from world pixel `low`."""
        if not self.values.size:
            self.corner = low
        before, after = self.corner - low, low + size - self.corner - self.values.shape[:2]
        if max(*before, *after) > 0:
            before, after = (np.where(lack > 0, lack + _SPARE, 0) for lack in (before, after))
            if np.prod(before + after + self.values.shape[:2], dtype=float) > MOST_PIXELS:
                raise TooLargeError
            self.values = np.pad(self.values, [*zip(before, after, strict=True), (0, 0)])
            self.corner = self.corner - before
        column, row = low - self.corner
        return self.values[column : column + size, row : row + size]

    def trim(self) -> None:
        painted = np.argwhere(self.values.any(axis=2))
        (x0, y0), (x1, y1) = painted.min(axis=0), painted.max(axis=0) + 1
        self.values, self.corner = self.values[x0:x1, y0:y1], self.corner + painted.min(axis=0)
