"""Simulated drives as ordinary CARMEN logs with a label file."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from feeler.base import progress
from feeler.base.arrays import Array
from feeler.features.laser.clutter import CLUTTERED_FROM, clutter
from feeler.simulators.buildings import PLACES
from feeler.simulators.buildings.building import WALL, generate
from feeler.simulators.buildings.casting import NOTHING
from feeler.simulators.buildings.drive import Drive, drive
from feeler.simulators.buildings.laser import Laser
from feeler.simulators.buildings.layouts import LAYOUTS
from feeler.simulators.files import write_log
from feeler.simulators.labels import spans_of, write_labels

_SCANS = 600


def place_labels(trip: Drive) -> Array:
    return np.array(PLACES)[trip.building.places(trip.poses[:, :2])]


def clutter_labels(trip: Drive) -> Array:
    loose = 1.0 * ((trip.owners != WALL) & (trip.owners != NOTHING))
    shares = [clutter(trip.angles, *scan) for scan in zip(trip.ranges, loose, strict=True)]
    return np.where(np.array(shares) >= CLUTTERED_FROM, "cluttered", "open")


def write_logs(folder: Path, count: int, seed: int, labels_of: Callable[[Drive], Array]) -> Path:
    """Write a two-minute drive through each of `count` buildings, and return their label file."""
    rows: list[tuple[str, str, int, int]] = []
    kinds = itertools.cycle(LAYOUTS)
    for index in progress.track("Simulating buildings", range(count), count):
        rng, kind, laser = np.random.default_rng([seed, index]), next(kinds), Laser()
        trip, name = drive(generate(rng, kind), laser, rng, _SCANS), f"{index + 1:02}-{kind}.log.gz"
        write_log(folder / name, "".join(_carmen(trip, laser)), gzip_level=4)
        rows += [(name, *span) for span in spans_of(labels_of(trip))]
    return write_labels(folder, [("path", "label", "start_frame", "end_frame"), *rows])


def _carmen(trip: Drive, laser: Laser) -> Iterator[str]:
    yield "# Simulated by feeler\n"
    start, span, step = trip.angles[0], trip.angles[-1] - trip.angles[0], np.radians(laser.resolution)
    head = f"ROBOTLASER1 0 {start:.6f} {span:.6f} {step:.8f} {laser.reach:.1f} 0.01 0 {len(trip.angles)}"
    readings = " ".join(["%.3f"] * len(trip.angles))
    for time, (x, y, heading), ranges in zip(trip.times, trip.odometry, trip.ranges, strict=True):
        pose, values = f"{x:.4f} {y:.4f} {heading:.5f}", tuple(np.minimum(ranges, laser.reach).tolist())
        yield f"{head} {readings % values} 0 {pose} {pose} 0 0 0 0 0 {1000 + time:.3f} feeler {time:.3f}\n"
