"""How fast logs that this script writes are read: python benchmarks/reading.py [laser|signals] [--count N].

Times are CPU time on one core, the best of a few runs, in microseconds a scan or an IMU sample. "decode" goes
from the file to raw arrays and poses, as rosbags does; "read" also cleans them.
"""

import argparse
import math
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
from peers import bag_file
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from feeler.formats.laser.log import ScanOptions
from feeler.formats.laser.sensor import LASER
from feeler.formats.log import Journal
from feeler.formats.options import Options
from feeler.formats.reading import read
from feeler.formats.signals.sensor import SIGNALS
from feeler.sensors.laser.input import LaserInput
from feeler.sensors.signals.signals import ACCEL, GRAVITY, GYRO

BAGS = ("ROS 1", ".bag"), ("db3", ""), ("MCAP", "")
SCAN_NANOSECONDS = 25_000_000
START = 1_700_000_000 * 10**9


def scans_of_a_room(count: int, beams: int, view: float) -> tuple[np.ndarray, np.ndarray]:
    """Ranges in whole centimetres from a robot that turns on the spot, and their bearings."""
    angles = np.linspace(-view / 2, view / 2, beams)
    turned = angles + 0.01 * np.arange(count)[:, None]
    ranges = 1 / np.maximum(np.abs(np.cos(turned)) / 4, np.abs(np.sin(turned)) / 2.5)
    return (ranges + np.random.default_rng(0).normal(0, 0.01, ranges.shape)).round(2), angles


def makers(store) -> tuple[Callable, Callable]:
    """Of any message by its name, and of a header."""

    @cache
    def kind_of(name):
        return next(kind for key, kind in store.types.items() if key.endswith(f"/{name}"))

    def make(name, *fields):
        return kind_of(name)(*fields)

    def header(moment, frame):
        sequence = [0] if "seq" in store.types["std_msgs/msg/Header"].__annotations__ else []
        return make("Header", *sequence, make("Time", *divmod(moment, 10**9)), frame)

    return make, header


def imu_samples(count: int) -> np.ndarray:
    return np.random.default_rng(0).normal([0, 0, 0, 0, 0, GRAVITY], [0.1] * 3 + [0.5] * 3, (count, 6))


def signal_messages(store, count: int) -> Iterator[tuple[str, int, object]]:
    """An IMU at 100 Hz, with four joints and odometry at 20 Hz."""
    make, header = makers(store)
    tilted, unknown, names = make("Quaternion", 0.1, 0, 0, 1), np.zeros(36), ["fl", "fr", "rl", "rr"]
    pose = make("PoseWithCovariance", make("Pose", make("Point", 0, 0, 0), tilted), unknown)
    for index, row in enumerate(imu_samples(count)):
        now, turn, push = START + index * 10**7, make("Vector3", *row[:3]), make("Vector3", *row[3:])
        yield (
            "/imu",
            now,
            make("Imu", header(now, "imu"), tilted, unknown[:9], turn, unknown[:9], push, unknown[:9]),
        )
        if index % 5 == 0:
            yield "/joint_states", now, make("JointState", header(now, ""), names, *[row[:4]] * 3)
            twist = make("TwistWithCovariance", make("Twist", push, turn), unknown)
            yield "/odom", now, make("Odometry", header(now, "odom"), "base_link", pose, twist)


def scan_messages(store, count: int, with_motion: bool) -> Iterator[tuple[str, int, object]]:
    """1081-beam scans at 40 Hz, with odometry and TF at 80 Hz if asked for."""
    make, header = makers(store)
    ranges, angles = scans_of_a_room(count, 1081, math.radians(270))
    zero, level, unknown = make("Vector3", 0, 0, 0), make("Quaternion", 0, 0, 0, 1), np.zeros(36)
    twist = make("TwistWithCovariance", make("Twist", zero, zero), unknown)
    for index, row in enumerate(ranges.astype(np.float32)):
        now = START + index * SCAN_NANOSECONDS
        for moment in (now - SCAN_NANOSECONDS // 2, now) if with_motion else ():
            pose = make("PoseWithCovariance", make("Pose", make("Point", index / 99, 0, 0), level), unknown)
            yield "/odom", moment, make("Odometry", header(moment, "odom"), "base_link", pose, twist)
            edges = [
                make("TransformStamped", header(moment, parent), child, make("Transform", zero, level))
                for parent, child in (("odom", "base_link"), ("base_link", "laser"))
            ]
            yield "/tf", moment, make("TFMessage", edges)
        geometry = angles[0], angles[-1], angles[1] - angles[0], 0, 0, 0.02, 30
        yield "/scan", now, make("LaserScan", header(now, "laser"), *geometry, row, row[:0])


def write_bag(path: Path, kind: str, messages: Callable) -> None:
    store = get_typestore(Stores.ROS1_NOETIC if kind == "ROS 1" else Stores.ROS2_JAZZY)
    if kind == "ROS 1":
        store.register(
            get_types_from_msg("geometry_msgs/TransformStamped[] transforms", "tf2_msgs/msg/TFMessage")
        )
        writer, serialise = rosbag1.Writer(path), store.serialize_ros1
    else:
        plugin = rosbag2.StoragePlugin.MCAP if kind == "MCAP" else rosbag2.StoragePlugin.SQLITE3
        writer, serialise = rosbag2.Writer(path, version=9, storage_plugin=plugin), store.serialize_cdr
    connections = {}
    with writer:
        for topic, moment, message in messages(store):
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, message.__msgtype__, typestore=store)
            writer.write(connections[topic], moment, serialise(message, message.__msgtype__))


def write_texts(folder: Path, count: int) -> dict[str, Path]:
    ranges, angles = scans_of_a_room(count, 361, math.pi)
    step, seconds = math.pi / 360, 1_700_000_000
    rows = [" ".join(map(str, row)) for row in ranges.tolist()]
    names = "%time,field.header.stamp,field.angle_min,field.angle_max,field.angle_increment,field.range_min"
    header = f"{names},field.range_max," + ",".join(f"field.ranges{beam}" for beam in range(361))
    limits = f"{angles[0]},{angles[-1]},{step},0,30"
    stamps = [START + index * SCAN_NANOSECONDS for index in range(count)]
    texts = {
        "CARMEN": [f"FLASER 361 {row} {i} 0 0 {i} 0 0 {i / 40} host {i / 40}" for i, row in enumerate(rows)],
        "Lund": [f"0 0 361 {seconds + i} 0 0 0 0 0 0 0 {step:.7f} 0 0 0 {row}" for i, row in enumerate(rows)],
        "rostopic CSV": [header]
        + [f"{t},{t},{limits},{row.replace(' ', ',')}" for t, row in zip(stamps, rows, strict=True)],
        "angle and range CSV": [f"{a:.5f},{r}" for row in ranges for a, r in zip(angles, row, strict=True)],
    }
    for name, lines in texts.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return {name: folder / name for name in texts}


def decode(path: Path) -> None:
    deque(read(path).open(LASER)[1].scans("/scan", ScanOptions(), Journal(print)), maxlen=0)


def read_through(path: Path) -> None:
    deque(read(path).chunks(), maxlen=0)


def push(ranges: np.ndarray, angles: np.ndarray) -> None:
    laser = LaserInput()
    for index, row in enumerate(ranges):
        laser.push(row, angles, index / 40, (index / 99, 0.0, 0.0))


def best(work: Callable[[], None], count: int, runs: int = 4) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times) / count * 1e6


def push_signals(samples: np.ndarray, as_mappings: bool, is_timed: bool) -> Callable[[], None]:
    """Ten samples a push, to a stream that is past its first checks."""
    channels = [*GYRO, *ACCEL]
    stream, blocks = SIGNALS.live(Options(), {"channels": channels, "rate": 100}), samples.reshape(-1, 10, 6)
    pushes = [dict(zip(channels, block.T, strict=True)) if as_mappings else block for block in blocks]
    times = list(np.arange(len(samples)).reshape(-1, 10) / 100) if is_timed else [None] * len(pushes)
    return lambda: deque(map(stream.push, pushes, times), maxlen=0)


def laser(folder: Path, count: int) -> None:
    print("\n| Bag, 1081 beams | rosbags | decode | ratio | read |\n|---|---|---|---|---|")
    for kind, suffix in BAGS:
        for with_motion in (False, True):
            path = folder / f"{kind}{with_motion}{suffix}"
            write_bag(path, kind, partial(scan_messages, count=count, with_motion=with_motion))
            theirs, ours, whole = (best(partial(f, path), count) for f in (bag_file, decode, read_through))
            name = kind + (", with odometry and TF" if with_motion else "")
            print(f"| {name} | {theirs:.1f} | {ours:.1f} | {theirs / ours:.1f} | {whole:.0f} |")
    print("\n| Text, 361 beams | read |\n|---|---|")
    for name, path in write_texts(folder, count // 5).items():
        print(f"| {name} | {best(partial(read_through, path), count // 5):.0f} |")
    live = partial(push, *scans_of_a_room(count // 5, 1081, math.radians(270)))
    print(f"\nLaserInput.push, 1081 beams: {best(live, count // 5):.0f}")


def signals(folder: Path, count: int) -> None:
    count *= 4
    print("\n| IMU, joints and odometry | rosbags | read | ratio |\n|---|---|---|---|")
    for kind, suffix in BAGS:
        write_bag(path := folder / f"signals {kind}{suffix}", kind, partial(signal_messages, count=count))
        theirs, ours = (best(partial(work, path), count) for work in (bag_file, read_through))
        print(f"| {kind} | {theirs:.1f} | {ours:.2f} | {theirs / ours:.1f} |")
    table, samples = folder / "imu.csv", imu_samples(count - count % 10)
    rows = np.column_stack([np.arange(len(samples)) / 100, samples])
    np.savetxt(table, rows, "%.6f", ",", header="time,wx,wy,wz,ax,ay,az", comments="")
    theirs = best(partial(np.loadtxt, table, delimiter=",", skiprows=1), count)
    print(
        f"\nCSV, 7 columns: read {best(partial(read_through, table), count):.2f}, numpy.loadtxt {theirs:.2f}"
    )
    print("\n| A push of 10 samples, 6 channels | without times | with |\n|---|---|---|")
    for name, as_mappings in (("array", False), ("mapping", True)):
        times = (
            best(push_signals(samples, as_mappings, is_timed), count // 10) for is_timed in (False, True)
        )
        print("| {} | {:.1f} | {:.1f} |".format(name, *times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sensor", nargs="?", choices=["laser", "signals"])
    parser.add_argument("--count", type=int, default=10_000, help="scans, or a quarter of the IMU samples")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for measure in (laser, signals):
            if arguments.sensor in (None, measure.__name__):
                measure(Path(scratch), arguments.count)


if __name__ == "__main__":
    main()
