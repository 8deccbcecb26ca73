"""Simulated flights as ordinary CSV logs with a label file."""

from pathlib import Path

import numpy as np

from feeler.base import progress
from feeler.simulators.files import as_csv, write_log
from feeler.simulators.labels import write_labels
from feeler.simulators.quadcopter.flight import fly_all_conditions
from feeler.simulators.quadcopter.imu import CHANNELS, RATE

_UNITS = ["rad/s"] * 3 + ["m/s^2"] * 3 + ["rad"] * 2
_HEADER = "time (s)", *(f"{name} ({unit})" for name, unit in zip(CHANNELS, _UNITS, strict=True))


def write_logs(folder: Path, count: int, seed: int) -> Path:
    """Write a flight of about 100 s by each of `count` drones, and return their label file."""
    rows = []
    for index in progress.track("Simulating flights", range(count), count):
        samples, legs = fly_all_conditions(np.random.default_rng([seed, index]))
        name, table = f"{index + 1:02}-flight.csv", np.c_[np.arange(len(samples)) / RATE, samples]
        write_log(folder / name, as_csv(_HEADER, table, ["%.2f"] + ["%.5f"] * len(CHANNELS)))
        rows += [(name, leg.label, leg.start / RATE, leg.end / RATE, leg.distractor) for leg in legs]
    return write_labels(folder, [("path", "label", "start", "end", "distractor"), *rows])
