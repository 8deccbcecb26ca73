"""A 2D laser with the faults of real ones: noise, dropouts, mixed pixels, glass and a nodding beam."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from feeler.base.arrays import Array, kernel
from feeler.simulators.buildings.building import Building

NOTHING = -3
"""The owner of a beam that hit nothing, or that is a false return."""


@dataclass(frozen=True)
class Laser:
    field_of_view: float = 270.0  # degrees
    resolution: float = 0.5  # degrees between beams
    reach: float = 20.0  # m
    noise: float = 0.01  # m, standard deviation
    dropouts: float = 0.01  # share of beams lost
    mixed_pixels: float = 0.2  # chance that a beam at an edge lands between foreground and background
    nodding: float = 0.0  # share of the furniture that the beam sometimes passes over

    @staticmethod
    def random(rng: Generator) -> "Laser":
        return Laser(
            field_of_view=rng.choice([rng.uniform(90, 180), 180, 240, 270, 360], p=[0.14, 0.38, 0.08, 0.16, 0.24]),
            resolution=rng.choice([0.25, 0.36, 0.5, 0.75, 1.0, 2.0], p=[0.06, 0.1, 0.32, 0.1, 0.38, 0.04]),
            reach=rng.choice([rng.uniform(3.5, 6), rng.uniform(6, 12), 25], p=[0.22, 0.18, 0.6]),
            noise=rng.uniform(0.003, 0.022),
            dropouts=rng.choice([0, rng.uniform(0, 0.2), rng.uniform(0.2, 0.8)], p=[0.6, 0.27, 0.13]),
            mixed_pixels=rng.choice([0, rng.uniform(0, 0.7)]),
            nodding=rng.choice([0, 0.1, 0.3]),
        )

    def angles(self) -> Array:
        count = round(self.field_of_view / self.resolution)
        return np.radians((np.arange(count) - count // 2) * self.resolution).astype(np.float32)

    def measure(self, building: Building, poses: Array, legs: Array, rng: Generator) -> tuple[Array, Array]:
        """Ranges (scans, beams) from poses (scans, 3), and the owner of what each beam hit."""
        angles = self.angles().astype(float)
        ranges = np.full((len(poses), len(angles)), self.reach, float)
        owners = np.full(ranges.shape, NOTHING)
        pieces = len(building.footprints)
        # Furniture that ends at about the beam's height comes and goes as the robot pitches.
        height = np.where(rng.random(pieces) < self.nodding, rng.random(pieces), np.inf)
        segment_heights, disc_heights = (
            np.r_[height, np.inf][owner.astype(int)] for owner in (building.segments[:, 4], building.discs[:, 3])
        )
        pitch = 0.5 + 0.5 * np.sin(np.cumsum(rng.normal(0, 0.5, len(poses))) * (np.ptp(poses[:, 0]) > 0))
        for scan, pose in enumerate(poses):
            segments = building.segments[segment_heights > pitch[scan]] if self.nodding else building.segments
            discs = np.concatenate([building.discs[disc_heights > pitch[scan]], legs[scan]])
            luck = rng.random(len(angles))
            _cast(segments, discs, pose, angles, luck, self.reach, ranges[scan], owners[scan])

        behind = np.roll(ranges, rng.choice([-1, 1]), axis=1)
        mixed = (behind - ranges > 0.15) & (behind - ranges < 1.6) & (rng.random(ranges.shape) < self.mixed_pixels)
        ranges += mixed * rng.random(ranges.shape) * (behind - ranges)
        ranges += rng.normal(0, self.noise, ranges.shape) * (1 + ranges / 12)
        # Real dropouts come singly and in runs.
        run = int(rng.choice([1, 1, 4, 10]))
        lost = rng.random((len(poses), len(angles) // run + 1)).repeat(run, axis=1)[:, : len(angles)]
        owners[lost < self.dropouts] = NOTHING
        ranges[(owners == NOTHING) | (ranges < 0.05)] = np.inf
        stray = rng.random(ranges.shape) < rng.choice([0, 0.002])
        ranges[stray] = rng.uniform(0.3, self.reach, stray.sum())
        owners[stray | np.isinf(ranges)] = NOTHING
        return ranges.astype(np.float32), owners


@kernel
def _beams_within(angles: Array, start: float, width: float, lap: int) -> tuple[int, int]:
    """The beams between a bearing and `width` radians further, on one side or the other of the seam."""
    start = (start - angles[0]) % (2 * math.pi) - lap * 2 * math.pi
    step = (angles[-1] - angles[0]) / (len(angles) - 1)
    return max(0, math.ceil(start / step)), min(len(angles), math.floor((start + width) / step) + 1)


@kernel
def _cast(
    segments: Array, discs: Array, pose: Array, angles: Array, luck: Array, reach: float, ranges: Array, owners: Array
) -> None:
    """Shorten `ranges` to the nearest shape. Each shape visits only the beams that point at it."""
    cos, sin = np.cos(angles + pose[2]), np.sin(angles + pose[2])
    for segment in segments:
        ax, ay, bx, by = segment[0] - pose[0], segment[1] - pose[1], segment[2] - pose[0], segment[3] - pose[1]
        if min(ax * ax + ay * ay, bx * bx + by * by) > (reach + 1) ** 2:
            continue
        cross = ax * by - ay * bx
        start = (math.atan2(ay, ax) if cross > 0 else math.atan2(by, bx)) - pose[2]
        width = math.atan2(abs(cross), ax * bx + ay * by)
        for lap in range(2):
            for beam in range(*_beams_within(angles, start, width, lap)):
                distance = cross / (cos[beam] * (by - ay) - sin[beam] * (bx - ax))
                if 0 < distance < ranges[beam] and luck[beam] >= segment[5]:
                    ranges[beam] = distance
                    owners[beam] = NOTHING if luck[beam] < -segment[5] else segment[4]
    for disc in discs:
        x, y = disc[0] - pose[0], disc[1] - pose[1]
        centre = math.sqrt(x * x + y * y)
        # A beam is about a centimetre wide, which is how it finds thin legs.
        radius = disc[2] + 0.002 * centre
        if disc[2] == 0 or not radius < centre < reach:
            continue
        half = math.asin(radius / centre)
        for lap in range(2):
            for beam in range(*_beams_within(angles, math.atan2(y, x) - half - pose[2], 2 * half, lap)):
                along = cos[beam] * x + sin[beam] * y
                distance = along - math.sqrt(max(0.0, radius**2 - centre**2 + along**2))
                if distance < ranges[beam]:
                    ranges[beam], owners[beam] = distance, disc[3]
