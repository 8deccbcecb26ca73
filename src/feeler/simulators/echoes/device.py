"""A wide-beam sonar in air: the envelope of every echo, added with its phase, and noise."""

import math
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.sensors.sonar.air import USUAL_ABSORPTION
from feeler.sensors.sonar.sweeps import Sweep
from feeler.simulators.echoes.paths import trace
from feeler.simulators.echoes.rooms import Rng, Room

_TOP = 4095


class Device(NamedTuple):
    """By default like the paper's: 200 bearings, 256 bins, 16 cycles at 40 kHz, and 12 bits.

    Attributes:
        gain: A0 of the amplitude model, in counts times metres.
        noise: Counts, in each of the signal's two components.
        beam, vertical_beam: Degrees. An echo from this far off the axis falls to exp(-4).
        side_lobes, side_reach: The least response, there and back, up to this many degrees off the axis.
        pulse, ramp, tail: Metres of range: an echo's length, its rise, and the decay length after it.
        delay: Metres by which an echo's middle lies beyond its reflector.
        ringing: Counts of the transducer's own ringing at range 0.
        sector: Degrees that it turns.
    """

    gain: float = 8000.0
    noise: float = 8.0
    beam: float = 55.0
    vertical_beam: float = 55.0
    side_lobes: float = 0.005
    side_reach: float = 120.0
    absorption: float = USUAL_ABSORPTION
    pulse: float = 0.069
    ramp: float = 0.02
    tail: float = 0.01
    delay: float = 0.0
    ringing: float = 0.0
    bearings: int = 200
    bins: int = 256
    reach: float = 4.2
    sector: float = 360.0


def any_device(rng: Rng) -> Device:
    """One of the many that a bundled model should serve."""

    def between(low: float, high: float) -> float:
        return low * (high / low) ** rng.random()

    beam = rng.triangular(25, 55, 90)
    return Device(
        gain=(gain := between(3000, 24_000)),
        noise=gain / between(300, 2500),
        beam=beam,
        vertical_beam=beam * between(0.6, 1.8),
        side_lobes=between(0.001, 0.03),
        side_reach=between(80, 300),
        absorption=rng.uniform(0.11, 0.19),
        pulse=between(0.04, 0.11),
        ramp=between(0.008, 0.04),
        tail=between(0.002, 0.035),
        delay=rng.normal(0.005, 0.012),
        ringing=gain * rng.choice([0, 1.0]),
        bearings=rng.choice([60, 100, 200, 200, 200]),
        reach=rng.uniform(3.8, 5),
        sector=between(60, 300) if rng.random() < 0.35 else 360.0,
    )


def listen(room: Room, device: Device, rng: Rng) -> Sweep:
    count = round(device.bearings * device.sector / 360)
    angles = (np.arange(count) - count // 2 * (count < device.bearings)) * math.tau / device.bearings
    ranges = np.arange(device.bins) * device.reach / device.bins
    distances, strengths = _echoes(room, device, np.exp(1j * angles)[:, None])
    shapes = _pulse(device, ranges - device.delay - distances[:, None])
    phases = rng.uniform(0, math.tau, len(distances))
    parts = [
        (strengths * part(phases)) @ shapes
        + device.noise * rng.standard_normal((count, device.bins), np.float32)
        for part in (np.cos, np.sin)
    ]
    envelope = np.hypot(parts[0] + device.ringing * np.exp(-ranges / 0.035), parts[1])
    return Sweep(np.minimum(envelope, _TOP).round().astype(np.float32), angles, 0.0, float(ranges[1]))


def _echoes(room: Room, device: Device, headings: Array) -> tuple[Array, Array]:
    """Each echo's range (n,), and its amplitude at each heading (bearings, n)."""
    flat = [(room.reflection[paths.walls].prod(axis=1), *paths[1:]) for paths in trace(room, device.reach)]
    # The path of no length becomes the floor's and the ceiling's own echoes.
    flat.append((np.ones(1), np.zeros(1), np.ones(1), np.ones(1)))
    loss, lengths, leaving, arriving = map(np.concatenate, zip(*flat, strict=True))
    drops = 2 * np.array([0, room.below, room.above, room.below + room.above])
    totals = np.hypot(lengths[:, None], drops)
    path, kind = np.nonzero((totals > 0) & (totals < 2 * device.reach))
    total = totals[path, kind]
    elevation = np.arcsin(drops[kind] / total) * device.beam / device.vertical_beam
    level = np.cos(np.minimum(elevation, math.pi / 2))
    strengths = device.gain * loss[path] * room.floor ** np.array([0, 1, 1, 2])[kind]
    strengths = strengths * np.exp(-device.absorption * total) / total
    for directions in leaving, arriving:
        off_axis = np.degrees(np.arccos(np.clip(level * (directions[path] / headings).real, -1, 1)))
        strengths = strengths * np.sqrt(_response(device, off_axis))
    return total / 2, strengths


def _response(device: Device, off_axis: Array) -> Array:
    """There and back, at degrees off the axis."""
    sides = device.side_lobes / (1 + (off_axis / device.side_reach) ** 12)
    return np.maximum(np.exp(-4 * (off_axis / device.beam) ** 2), sides)


def _pulse(device: Device, offsets: Array) -> Array:
    rise, fall = (np.clip((device.pulse / 2 + sign * offsets) / device.ramp + 0.5, 0, 1) for sign in (1, -1))
    past = np.maximum(offsets - (device.pulse - device.ramp) / 2, 0)
    return rise * np.maximum(fall, np.exp(-np.minimum(past / device.tail, 30)))
