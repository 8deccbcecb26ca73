"""Every task through the library, the command and a live stream, on three sizes, beside its peer.

Logs are timed by CPU time on one core, and live pushes by the clock.
Needs: pip install minisom onnx opencv-python-headless pandas skl2onnx tsflex
"""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
import time
import warnings
from collections import deque
from functools import partial
from pathlib import Path

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

import numpy as np
import peers
from common import print_table
from workloads import WORKLOADS

import feeler


def run(recognizer, log):
    deque(recognizer.run(feeler.read(log)), maxlen=0)


def python(*arguments):
    """CPU seconds and peak megabytes, start-up included."""
    # A fresh interpreter does the waiting, because a child's peak memory starts at its parent's.
    waiter = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    line = [sys.executable, "-c", waiter, sys.executable, *map(str, arguments)]
    seconds, kilobytes = map(float, subprocess.check_output(line).split())
    return seconds, kilobytes / 1000


def command(*arguments):
    return python("-m", "feeler", *arguments)


def seconds_for(way, *arguments, clock=time.process_time):
    start = clock()
    way(*arguments)
    return clock() - start


def beside(ours, theirs, digits):
    return f"{ours:,.{digits}f}", f"{theirs:,.{digits}f}", f"{theirs / ours:.2g}"


def from_files(workloads, folder):
    """The best of several turns, taken in alternation."""
    for task, work in workloads.items():
        ways, script = (partial(run, feeler.load(work.model)), work.peer), folder / "peer.pickle"
        script.write_bytes(pickle.dumps(work.peer))
        for count, turns in (work.small, 5), (work.large, 5), (10 * work.large, 2):
            # The command is timed on the last log, which has exactly that many answers.
            logs = {own: work.write(own) for own in range(count + turns - 1, count - 1, -1)}
            library = np.min([[seconds_for(way, log) / own for way in ways] for own, log in logs.items()], 0)
            commands = [
                (command("run", work.model, logs[count]), python(peers.__file__, script, logs[count]))
                for _ in range(2)
            ]
            seconds, megabytes = np.min(commands, axis=0).T
            memory = (f"{own:.0f}" for own in megabytes)
            yield f"`{task}`", f"{count:,}", *beside(*library * 1e6, 1), *beside(*seconds, 1), *memory


def live(workloads):
    for task, work in workloads.items():
        stream, delays, theirs = feeler.load(work.model).stream(), [], []
        for first in range(0, len(work.pushes), 100):
            pushes = work.pushes[first : first + 100]
            # As in a loop that never calls catch_up, so that all the work is counted.
            delays += [seconds_for(stream.push, *own, clock=time.perf_counter) for own in pushes]
            for own in pushes if work.live_peer else ():
                theirs.append(seconds_for(work.live_peer, *own, clock=time.perf_counter))
        median, slowest = np.percentile(delays[20:], [50, 99]) * 1e6
        figures = beside(median, np.median(theirs) * 1e6, 0) if theirs else (f"{median:,.0f}", "", "")
        yield f"`{task}`", work.peer_name, *figures, f"{slowest:,.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(WORKLOADS))
    parser.add_argument("--huge", action="store_true", help="also run place on a 2 GB bag")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        workloads = {task: WORKLOADS[task](task, Path(scratch)) for task in arguments.tasks}
        header = "Library, us", "Peer", "Ratio", "Command, s", "Peer", "Ratio", "MB", "Peer"
        print_table(("Task", "Answers", *header), from_files(workloads, Path(scratch)))
        header = "Task", "Its peer", "Live: median, us", "Peer", "Ratio", "Our 99th percentile, us"
        print_table(header, live(workloads))
        if arguments.huge:
            bag = WORKLOADS["place"]("place", Path(scratch)).write(460_000)
            print(
                "\nA bag of {:.1f} GB: {:.0f} s, {:.0f} MB".format(
                    bag.stat().st_size / 1e9, *command("run", "place", bag)
                )
            )
    print(f"\nfeeler --help: {command('--help')[0]:.2f} s")


if __name__ == "__main__":
    main()
