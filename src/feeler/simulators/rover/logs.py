"""Simulated drives as ordinary CSV logs with a label file."""

from pathlib import Path

import numpy as np

from feeler.base import progress
from feeler.simulators.files import as_csv, write_log
from feeler.simulators.labels import spans_of, write_labels
from feeler.simulators.rover.scenes import random_drive
from feeler.simulators.rover.sensing import CHANNELS


def write_logs(folder: Path, count: int, seed: int) -> Path:
    """Write `count` drives, each over a bump, stairs and a slope, and return their label file."""
    rows: list[tuple[str, str, int, int, str]] = []
    for index in progress.track("Simulating the rover", range(count), count):
        trip, name = random_drive(seed, index), f"{index + 1:02}-rover.csv"
        write_log(folder / name, as_csv(("time", *CHANNELS), np.c_[trip.times, trip.readings], "%.4f"))
        for (state, ground), start, end in spans_of(zip(trip.states, trip.grounds, strict=True)):
            rows.append((name, state, start, end, ground))
    return write_labels(folder, [("path", "label", "start_frame", "end_frame", "ground"), *rows])
