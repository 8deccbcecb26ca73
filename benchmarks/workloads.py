"""For each task: a generated log of any length, live pushes, and a peer's way through the log."""

from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import lightgbm
import numpy as np
import numpy_features
import pandas as pd
import peers
import reading
import shape_speed
import signal_speed
import sonar_speed
from signal_speed import ACCEL, GYRO, WHEELS
from sklearn.neural_network import MLPClassifier

import feeler
from feeler.simulators.buildings.building import generate
from feeler.simulators.buildings.drive import drive
from feeler.simulators.buildings.laser import Laser
from feeler.simulators.echoes import device, rooms


class Workload(NamedTuple):
    """A task at work.

    Attributes:
        write: From a number of answers to a log. No two begin alike, so nothing is remembered of the last.
        pushes: The arguments of 1,000 live pushes.
        peer, live_peer: From a log, and from one push, to the peer's answers.
    """

    model: str | Path
    small: int
    large: int
    write: Callable[[int], Path]
    pushes: list
    peer_name: str
    peer: Callable[[Path], object]
    live_peer: Callable | None


def laser(task, folder):
    rng = np.random.default_rng(5)
    trip = drive(generate(rng, "offices"), Laser(resolution=270 / 1081), rng, 1000, step=0.0125, period=0.025)

    def write(count):
        if not (path := folder / f"{count}.bag").exists():
            reading.write_bag(path, "ROS 1", partial(reading.scan_messages, count=count, with_motion=False))
        return path

    pushes = list(zip(trip.ranges, [trip.angles] * 1000, trip.times, trip.odometry, strict=True))
    return Workload(task, 100, 2000, write, pushes, "rosbags, only decoding", peers.bag_file, None)


def repeated(path, header, lines, count):
    with path.open("w") as file:
        file.write(header + "\n")
        file.writelines(islice(cycle(lines), count, 2 * count))
    return path


def as_lines(values, digits):
    return [",".join(f"{value:.{digits}g}" for value in row) + "\n" for row in values.tolist()]


def signals(task, folder):
    channels = GYRO + (ACCEL + WHEELS) * (task == "terrain")
    (recognizer := signal_speed.trained(task, channels)).save(model := folder / f"{task}.feeler")
    table = pd.DataFrame(signal_speed.signals(channels, 1, 10_000))
    lines = as_lines(table.to_numpy(), 6)

    def write(count):
        timed = (f"{index / 100:.2f},{line}" for index, line in enumerate(islice(cycle(lines), count, None)))
        with (path := folder / f"{task}-{count}.csv").open("w") as file:
            file.writelines(["time," + ",".join(channels) + "\n", *islice(timed, 10 * count)])
        return path

    pushes = [(hop,) for hop in table[list(recognizer.channels)].to_numpy().reshape(1000, 10, -1)]
    return Workload(model, 200, 10_000, write, pushes, *signal_peers(task, table.to_numpy().T))


def signal_peers(task, values):
    """Live, the peer is spared the upkeep of its window."""
    if task == "terrain":
        trees = lightgbm.LGBMClassifier(verbose=-1, n_jobs=1).fit(*signal_speed.examples(3000, 148)).booster_
        window = values[:, :170].copy()
        from_file = partial(peers.terrain_file, trees)
        return "pandas, NumPy, LightGBM", from_file, lambda _: trees.predict(peers.vibration(window)[None])
    network, window = (
        MLPClassifier(48, max_iter=5).fit(*signal_speed.examples(3000, 108)),
        values[:, :100].copy(),
    )
    onnx = signal_speed.in_onnxruntime(network, 108)
    return (
        "pandas, NumPy, scikit-learn; live onnxruntime",
        partial(peers.wall_file, network),
        lambda _: onnx(numpy_features.wobble(window)[None].astype(np.float32)),
    )


def sonar(task, folder):
    rng, knn = np.random.default_rng(3), sonar_speed.fitted_knn()
    sweeps = [device.listen(rooms.generate(rng, "box", True), device.Device(), rng) for _ in range(10)]
    ranges = sweeps[0].first + sweeps[0].step * np.arange(256)
    lines = as_lines(
        np.vstack([np.c_[np.degrees(own.angles) % 360, own.amplitudes.round()] for own in sweeps]), 5
    )
    header = "angle_deg," + ",".join(f"{distance:.4f}" for distance in ranges)

    def write(count):
        return repeated(folder / f"sonar-{count}.csv", header, lines, 200 * count)

    pushes = [(own.amplitudes, own.angles, ranges) for own in 100 * sweeps]
    theirs = partial(peers.sonar_file, knn, ranges), peers.sweep_classifier(knn)
    return Workload(task, 2, 100, write, pushes, "pandas, SciPy, scikit-learn", *theirs)


def shape(task, folder):
    rng, places = np.random.default_rng(0), np.indices((8, 8)).T

    def images(width, height, count):
        is_covered = np.linalg.norm(places - rng.uniform(3, 5, (count, 1, 1, 2)), axis=-1) < width
        return (0.5 - height * is_covered + rng.normal(0, 0.002, (count, 8, 8))).round(3)

    kinds = {"cup": (1.2, 0.1), "plate": (2.5, 0.03), "pot": (2.5, 0.12)}
    pairs = [(feeler.read(images(*size, 30)), name) for name, size in kinds.items() for _ in range(2)]
    recognizer, shown = feeler.train(task, pairs, background=images(0, 0, 20)), images(2.5, 0.12, 1000)
    recognizer.save(model := folder / "shape.feeler")
    scene = np.full((8, 8), 0.5), shape_speed.as_onnx(recognizer.model)
    header, lines = ",".join(f"d{zone}_mm" for zone in range(64)), as_lines(1000 * shown.reshape(-1, 64), 4)

    def write(count):
        return repeated(folder / f"shape-{count}.csv", header, lines, count)

    theirs = partial(peers.shape_file, *scene), peers.image_classifier(*scene)
    return Workload(
        model, 200, 10_000, write, [(own,) for own in shown], "pandas, NumPy, onnxruntime", *theirs
    )


WORKLOADS = {
    "place": laser,
    "landmarks": laser,
    "sonar": sonar,
    "terrain": signals,
    "wall": signals,
    "shape": shape,
}
