"""CPU time for one sweep in memory, beside a SciPy peak finder with scikit-learn's KNN."""

import time

import numpy as np
from common import print_table
from peers import sweep_classifier
from sklearn.neighbors import KNeighborsClassifier

import feeler
from feeler.simulators.echoes import basin, device, rooms

ROUNDS, CALLS = 15, 10


def fitted_knn():
    patterns = feeler.load("sonar", "knn").model.setup.parts["reflectors"]
    return KNeighborsClassifier(10).fit(patterns.examples, patterns.labels)


def milliseconds(contestants, sweep):
    """The best of several interleaved rounds."""
    data = sweep.amplitudes, sweep.angles, sweep.first + sweep.step * np.arange(sweep.amplitudes.shape[1])
    best = [np.inf] * len(contestants)
    for _ in range(ROUNDS):
        for index, run in enumerate(contestants):
            start = time.process_time()
            for _ in range(CALLS):
                run(*data)
            best[index] = min(best[index], (time.process_time() - start) * 1000 / CALLS)
    return best


def main():
    rng, body = np.random.default_rng(3), []
    room, pool = rooms.generate(rng, "pillar", True), basin.Basin((4, 1.5, 2, 1.5), 0.3, things=2)
    cases = {
        "200 x 256, in air": (device.listen(room, device.Device(), rng), ("room", "knn")),
        "400 x 1200, in air": (device.listen(room, device.Device(bearings=400, bins=1200), rng), ("room",)),
        "400 x 1200, narrow beam": (basin.ping(pool, rng), ("room",)),
    }
    for name, (sweep, methods) in cases.items():
        streams = [feeler.load("sonar", method).stream().push for method in methods]
        *own, theirs = milliseconds([*streams, sweep_classifier(fitted_knn())], sweep)
        body += [
            (name, m, f"{ms:.2f}", f"{theirs:.2f}", f"{theirs / ms:.1f}x")
            for m, ms in zip(methods, own, strict=True)
        ]
    print_table(("Sweep", "Method", "feeler, ms", "SciPy and scikit-learn, ms", "Ratio"), body)


if __name__ == "__main__":
    main()
