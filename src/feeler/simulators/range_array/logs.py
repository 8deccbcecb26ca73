"""Simulated showings of the blocks, as ordinary logs with a label file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from feeler.formats.images.columns import names_by_place
from feeler.sensors.images.images import EMPTY
from feeler.simulators.files import as_csv, write_log
from feeler.simulators.labels import write_labels
from feeler.simulators.range_array.blocks import Placement, listed_poses
from feeler.simulators.range_array.scanner import Scanner

FRAMES_A_POSE = 5
_BACKGROUND_FRAMES = 20


def write_logs(folder: Path, count: int, seed: int) -> Path:
    """Each log shows the 26 poses about a base position of its own, and the bare table before each block."""
    rng, scanner, rows = np.random.default_rng(seed), Scanner(), []
    _write_images(folder / "background.csv", scanner, [None] * _BACKGROUND_FRAMES, rng)
    for number in range(count):
        name, scenes = f"blocks-{number}.csv", list[Placement | None]()
        for placement in listed_poses(*scanner.base_position(rng)):
            for scene in (None, placement) if placement.pose == "base" else (placement,):
                label, pose = (scene.block, scene.pose) if scene else (EMPTY, "none")
                rows.append((name, label, len(scenes), len(scenes) + FRAMES_A_POSE, pose))
                scenes += [scene] * FRAMES_A_POSE
        _write_images(folder / name, scanner, scenes, rng)
    return write_labels(folder, [("path", "label", "start_frame", "end_frame", "pose"), *rows])


def _write_images(
    path: Path, scanner: Scanner, scenes: Sequence[Placement | None], rng: np.random.Generator
) -> None:
    millimetres = 1000 * scanner.read(scenes, rng).reshape(len(scenes), -1)
    write_log(path, as_csv(names_by_place(scanner.grid, scanner.cell), millimetres, "%.1f"))
