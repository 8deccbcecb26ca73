"""A narrow-beam sonar under water, with speckle, ring-down, rings and mirror images."""

import math
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.sensors.sonar.sweeps import Sweep
from feeler.simulators.echoes.rooms import Rng

_TOP, _GRADIAN = 255, math.pi / 200


class Basin(NamedTuple):
    """A rectangle around a sonar at the origin.

    Attributes:
        sides: Metres to the walls ahead, left, behind and right.
        turned: Rad from the sonar's forward axis to the first wall's normal.
        murk: The water's own echo, as a share of a wall's.
        things: How many small objects stand in it.
        gain: Counts for a wall's echo. Above 255 it saturates.
    """

    sides: tuple[float, float, float, float]
    turned: float = 0.0
    reach: float = 7.0
    sector: float = 360.0
    murk: float = 0.1
    things: int = 0
    gain: float = 200.0
    bins: int = 1200

    def normals(self) -> Array:
        return np.exp(1j * (self.turned + np.arange(4) * math.pi / 2))


def any_basin(rng: Rng, murk: float) -> Basin:
    length = 1.5 * 12 ** rng.random()
    width, sector = length * rng.uniform(0.35, 0.9), rng.choice([90, 180, 360])
    ahead = length * (rng.uniform(0.3, 0.7) if sector == 360 else rng.uniform(0.85, 0.95))
    left = width * rng.uniform(0.3, 0.7)
    sides = ahead, left, length - ahead, width - left
    reach = math.hypot(max(sides[::2]), max(sides[1::2])) * rng.uniform(1.1, 1.8)
    turned = rng.uniform(0, math.tau) if sector == 360 else rng.uniform(-0.1, 0.1)
    return Basin(sides, turned, reach, sector, murk, int(rng.integers(4)), rng.uniform(120, 500))


def ping(basin: Basin, rng: Rng) -> Sweep:
    """One sweep in steps of a gradian."""
    from scipy.ndimage import gaussian_filter

    count = min(400, round(basin.sector / 0.9) + 1)
    angles, step = (np.arange(count) - count // 2) * _GRADIAN, basin.reach / basin.bins
    ranges, size = np.arange(1, basin.bins + 1) * step, max(basin.sides)
    walls, nearest = _walls(basin, angles, ranges, rng)
    power = walls + _things(basin, angles, ranges, nearest, rng)
    # Side lobes hear the surface and the bottom from every bearing, and each wall from many.
    for depth in size * rng.uniform(0.1, 0.6, 2):
        power += rng.uniform(0, 0.6) * _echo(ranges - depth, 0.015 * size)
    for side, normal in zip(basin.sides, basin.normals(), strict=True):
        off_axis = np.angle(np.exp(1j * angles) / normal)[:, None]
        power += rng.uniform(0, 0.3) * np.exp(-((off_axis / 0.6) ** 2)) * _echo(ranges - side, 0.01 * size)
    patches = gaussian_filter(rng.standard_normal(power.shape, np.float32), (4, 15))
    ring_down = 20 * np.exp(-ranges / (0.015 * basin.reach))
    power += basin.murk**2 * np.exp(0.8 * patches / patches.std()) + ring_down
    grains = [gaussian_filter(rng.standard_normal(power.shape, np.float32), (0.6, 1.5)) for _ in "iq"]
    speckle = np.hypot(*grains) / (1.25 * grains[0].std())
    counts = basin.gain * (np.sqrt(gaussian_filter(power, (1, 1))) * speckle) ** 0.7
    return Sweep(np.minimum(counts, _TOP).round().astype(np.float32), angles, step, step)


def _echo(beyond: Array, tail: float | Array) -> Array:
    return (beyond >= 0) * np.exp(-np.abs(beyond) / tail)


def _walls(basin: Basin, angles: Array, ranges: Array, rng: Rng) -> tuple[Array, Array]:
    """The power of each ray's first three bounces, and the range of its first."""
    rays = np.exp(1j * (angles - basin.turned))
    sides, hits, slants = np.array(basin.sides), [], []
    for part, ahead, behind in (rays.real, *sides[::2]), (rays.imag, *sides[1::2]):
        slant = np.abs(part)[:, None] + 1e-9
        hits.append((np.where(part > 0, ahead, behind)[:, None] + np.arange(3) * (ahead + behind)) / slant)
        slants.append(slant.repeat(3, axis=1))
    order = np.argsort(np.hstack(hits), axis=1)[:, :3]
    distances, facing = (np.take_along_axis(np.hstack(both), order, axis=1) for both in (hits, slants))
    power, kept, size = np.zeros((len(angles), len(ranges))), rng.uniform(0.2, 0.7), sides.max()
    for bounce in range(3):
        distance, slant = distances[:, bounce, None], facing[:, bounce, None]
        strength = kept**bounce * (0.3 + 0.7 * slant + 3 * slant**200) / (0.5 + distance / size)
        beyond = ranges - distance
        power += strength * (_echo(beyond, 0.02 * size / (slant + 0.2)) + 0.04 * _echo(beyond, size / 2))
    return power, distances[:, 0]


def _things(basin: Basin, angles: Array, ranges: Array, walls: Array, rng: Rng) -> Array:
    power, size = np.zeros((len(angles), len(ranges))), max(basin.sides)
    for row in rng.integers(len(angles), size=basin.things):
        distance, half = walls[row] * rng.uniform(0.4, 0.85), math.radians(rng.uniform(1, 5))
        covered = np.abs(angles - angles[row]) < half
        power[covered] += rng.uniform(0.5, 2) * _echo(ranges - distance, size * rng.uniform(0.01, 0.04))
    return power
