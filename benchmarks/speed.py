"""Laser tasks from file to answer, through each interface, in CPU time on one core."""

import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from functools import partial
from pathlib import Path

import numpy as np
import reading
from common import print_table, setup
from sklearn.ensemble import ExtraTreesClassifier

import feeler
from feeler.features.lines import find_lines
from feeler.features.poses import cartesian
from feeler.models.trees import from_scikit_learn
from feeler.simulators.buildings.building import generate
from feeler.simulators.buildings.drive import drive
from feeler.simulators.buildings.laser import Laser

TASKS = "place", "landmarks"


def run(task, log):
    deque(feeler.load(task).run(feeler.read(log)), maxlen=0)


def command(*arguments):
    """CPU seconds and peak megabytes, start-up included."""
    # A fresh interpreter does the waiting, because a child's peak memory starts at its parent's.
    waiter = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    line = [sys.executable, "-c", waiter, sys.executable, "-m", "feeler", *map(str, arguments)]
    seconds, kilobytes = map(float, subprocess.check_output(line).split())
    return seconds, kilobytes / 1000


def throughput(logs):
    for name, log in logs.items():
        count = sum(map(len, feeler.read(log).chunks()))
        for task in TASKS:
            microseconds = reading.best(partial(run, task, log), count, runs=2)
            seconds, megabytes = command("run", task, log)
            yield (
                name,
                f"{count:,}",
                f"`{task}`",
                f"{1e6 / microseconds:,.0f}",
                f"{seconds:.1f}",
                f"{megabytes:.0f}",
            )


def live(task, trip):
    """Milliseconds from pushing a scan to having its answer."""
    stream, delays = feeler.load(task).stream(), []
    for ranges, seconds, pose in zip(trip.ranges, trip.times, trip.odometry, strict=True):
        start = time.thread_time()
        stream.push(ranges, trip.angles, seconds, pose)
        delays.append(time.thread_time() - start)
    return f"`{task}`", *(f"{delay:.2f}" for delay in np.percentile(delays[1:], [50, 99]) * 1000)


def against_peers(bag, count):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(5000, 80)).astype(np.float32)
    forest = ExtraTreesClassifier(150, min_samples_leaf=2).fit(rows, rows[:, :3].argmax(axis=1))
    packed = from_scikit_learn(forest)
    for name, part in ("one row", rows[:1]), ("a chunk of 256", rows[:256]):
        theirs, ours = (
            reading.best(partial(f, part), len(part)) for f in (forest.predict_proba, packed.predict)
        )
        print(f"150 trees, {name}: {ours:.1f} us a row, {theirs / ours:.1f} times as fast as scikit-learn")
    theirs, ours = (
        reading.best(partial(f, bag), count, 2) for f in (reading.with_rosbags, partial(run, "place"))
    )
    print(f"Bag to place labels: {ours:.0f} us a scan, {ours / theirs:.0f} times rosbags' time to decode it")


def main():
    data, _ = setup(__doc__, "place")
    rng = np.random.default_rng(5)
    trip = drive(generate(rng, "offices"), Laser(resolution=270 / 1081), rng, 2000, step=0.0125, period=0.025)
    with tempfile.TemporaryDirectory() as scratch:
        bags = {count: Path(scratch, f"{count}.bag") for count in (2000, 20_000)}
        for count, bag in bags.items():
            reading.write_bag(bag, "ROS 1", count, with_motion=False)
        real = {"Intel, a scan every 0.5 m": "intel.log.gz", "Freiburg, 5 Hz": "freiburg-079.log.gz"}
        logs = {name: data / "buildings" / file for name, file in real.items() if data.is_dir()}
        logs |= {f"Generated bag {number}, 1081 beams": bag for number, bag in enumerate(bags.values(), 1)}
        print_table(
            ["Log", "Scans", "Task", "Library, scans/s", "Command, s", "Command, MB"], throughput(logs)
        )
        print_table(
            ["Live, 1081 beams at 40 Hz", "Median, ms", "99th percentile, ms"], (live(t, trip) for t in TASKS)
        )
        print()
        against_peers(bags[2000], 2000)
    points = [cartesian(trip.angles, ranges)[np.isfinite(ranges)].astype(float) for ranges in trip.ranges]
    lines = reading.best(lambda: [find_lines(scan, np.inf, 0.25) for scan in points], len(points))
    print(f"Lines in 1081 beams: {lines:.0f} us\nfeeler --help: {command('--help')[0]:.2f} s")


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    main()
