"""Simulated sweeps as ordinary CSV files with a label file."""

import itertools
from pathlib import Path

import numpy as np

from feeler.base import progress
from feeler.sensors.sonar.sweeps import Sweep
from feeler.simulators.echoes.device import Device, listen
from feeler.simulators.echoes.paths import truths
from feeler.simulators.echoes.rooms import KINDS, generate
from feeler.simulators.files import as_csv, write_log
from feeler.simulators.labels import write_labels


def write_logs(folder: Path, count: int, seed: int) -> Path:
    """Write a sweep in each of `count` rooms, and return their label file.

    The kinds of room take turns, first all of one material and then all mixed.
    """
    rows: list[tuple[str, ...]] = [("path", "label", "x", "y", "certainty", "room", "materials")]
    turns, device = itertools.cycle(itertools.product(("uniform", "mixed"), KINDS)), Device()
    for index in progress.track("Simulating rooms", range(count), count):
        rng, (materials, kind) = np.random.default_rng([seed, index]), next(turns)
        room, name = generate(rng, kind, materials == "mixed", longest=4.8), f"{index + 1:02}-{kind}.csv.gz"
        write_log(folder / name, _table(listen(room, device, rng)), gzip_level=1)
        rows += [
            (name, label, f"{x:.3f}", f"{y:.3f}", "sure" if sure else "unsure", kind, materials)
            for label, x, y, sure in truths(room, device.reach)
        ]
    return write_labels(folder, rows)


def _table(sweep: Sweep) -> str:
    ranges = sweep.first + sweep.step * np.arange(sweep.amplitudes.shape[1])
    header = "angle_deg", *(f"{metres:.4f}" for metres in ranges)
    return as_csv(header, np.c_[np.degrees(sweep.angles), sweep.amplitudes], "%g")
