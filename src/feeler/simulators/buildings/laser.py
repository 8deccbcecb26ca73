"""A 2D laser with the faults of real ones: noise, dropouts, mixed pixels and a plane that isn't level."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from feeler.base.arrays import Array
from feeler.simulators.buildings.building import Building
from feeler.simulators.buildings.casting import NOTHING, Fan, cast_on_discs, cast_on_segments

_UPRIGHT = -np.inf, np.inf, 0.0


@dataclass(frozen=True)
class Laser:
    field_of_view: float = 270.0  # degrees
    resolution: float = 0.5  # degrees between beams
    reach: float = 20.0  # m
    noise: float = 0.01  # m, standard deviation
    dropouts: float = 0.01  # share of beams lost
    mixed_pixels: float = 0.2  # chance that a beam at an edge lands between foreground and background
    roundness: float = 0.7  # a wide beam makes thin round things look flatter than 1
    tilt: float = 0.0  # degrees. Furniture that ends near the laser's height then comes and goes

    @staticmethod
    def random(rng: Generator) -> "Laser":
        fields_of_view = [rng.uniform(90, 180), 180, 240, 270, 360]
        return Laser(
            field_of_view=rng.choice(fields_of_view, p=[0.14, 0.38, 0.08, 0.16, 0.24]),
            resolution=rng.choice([0.25, 0.36, 0.5, 0.75, 1.0, 2.0], p=[0.06, 0.1, 0.32, 0.1, 0.38, 0.04]),
            reach=rng.choice([rng.uniform(3.5, 6), rng.uniform(6, 12), 25], p=[0.22, 0.18, 0.6]),
            noise=rng.uniform(0.003, 0.022),
            dropouts=rng.choice([0, rng.uniform(0, 0.2), rng.uniform(0.2, 0.8)], p=[0.6, 0.27, 0.13]),
            mixed_pixels=rng.choice([0, rng.uniform(0, 0.7)]),
            roundness=rng.uniform(0.15, 1.0),
            tilt=rng.choice([0, rng.uniform(0.3, 5)]),
        )

    def angles(self) -> Array:
        count = round(self.field_of_view / self.resolution)
        return np.radians((np.arange(count) - count // 2) * self.resolution).astype(np.float32)

    def measure(self, building: Building, poses: Array, legs: Array, rng: Generator) -> tuple[Array, Array]:
        """Ranges (scans, beams) from poses (scans, 3), and the owner of what each beam hit."""
        ranges, owners = self._cast(building, poses, legs, rng)
        jumps = np.roll(ranges, rng.choice([-1, 1]), axis=1) - ranges
        mixed = (jumps > 0.15) & (jumps < 1.6) & (rng.random(ranges.shape) < self.mixed_pixels)
        ranges += mixed * rng.random(ranges.shape) * jumps
        ranges += rng.normal(0, self.noise, ranges.shape) * (1 + ranges / 12)
        # Real dropouts come singly and in runs.
        run, beams = int(rng.choice([1, 1, 4, 10])), ranges.shape[1]
        luck = rng.random((len(poses), beams // run + 1)).repeat(run, axis=1)[:, :beams]
        owners[luck < self.dropouts] = NOTHING
        ranges[(owners == NOTHING) | (ranges < 0.05)] = np.inf
        stray = rng.random(ranges.shape) < rng.choice([0, 0.002])
        ranges[stray] = rng.uniform(0.3, self.reach, stray.sum())
        owners[stray | np.isinf(ranges)] = NOTHING
        return ranges.astype(np.float32), owners

    def _cast(self, building: Building, poses: Array, legs: Array, rng: Generator) -> tuple[Array, Array]:
        angles = self.angles().astype(float)
        ranges = np.full((len(poses), len(angles)), self.reach, float)
        owners = np.full(ranges.shape, NOTHING)
        share = rng.uniform(0.1, 0.9) if self.tilt else 0.0
        by_piece = _heights(len(building.footprints), share, rng)

        def heights(shape_owners: Array) -> Array:
            """Half of the furniture's shapes end where their piece does, and half where they like."""
            whole = np.vstack([by_piece, _UPRIGHT])[np.maximum(shape_owners.astype(int), -1)]
            apart = (shape_owners >= 0) & (shape_owners % 2 == 0)
            return np.where(apart[:, None], _heights(len(whole), share, rng), whole)

        segment_heights, disc_heights = heights(building.segments[:, 4]), heights(building.discs[:, 3])
        leg_heights, highest = heights(legs[0, :, 3]), rng.uniform(0, 2 * np.pi)
        rocking = 0.15 * (np.ptp(poses[:, 0]) > 0)
        for scan, (x, y, heading) in enumerate(poses):
            nodding = rng.normal(0, rocking) * np.cos(angles)
            slopes = np.radians(self.tilt) * (np.cos(angles - highest) + nodding)
            fan = Fan(x, y, angles + heading, slopes, rng.random(len(angles)), ranges[scan], owners[scan])
            cast_on_segments(fan, building.segments, segment_heights)
            cast_on_discs(fan, building.discs, disc_heights, self.roundness)
            cast_on_discs(fan, legs[scan], leg_heights, self.roundness)
        return ranges, owners


def _heights(count: int, share: float, rng: Generator) -> Array:
    """(count, 3) Bottom, top and lean. A `share` lean, and begin or end near the sensor's height."""
    edge, is_top = rng.normal(0, 0.07, count), rng.random(count) < 0.5
    bottom, top = np.where(is_top, -np.inf, edge), np.where(is_top, edge, np.inf)
    bounds = np.column_stack([bottom, top, rng.normal(0, 0.8, count)])
    return np.where(rng.random((count, 1)) < share, bounds, _UPRIGHT)
