"""Trees, window features and live answers, side by side with their peers, on generated signals.

Needs: pip install pandas skl2onnx tsflex
"""

import os
import time
import warnings

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

import lightgbm
import numpy as np
import numpy_features
import pandas as pd
import peers
from common import print_table
from scipy.signal import lfilter
from skl2onnx import to_onnx
from sklearn.ensemble import RandomForestClassifier
from tsflex.features import FeatureCollection, FeatureDescriptor, FuncWrapper

import feeler
from feeler.models.trees import from_scikit_learn

GYRO, ACCEL = ["gyro.x", "gyro.y", "gyro.z"], ["accel.x", "accel.y", "accel.z"]
WHEELS = ["left.effort", "right.effort", "left.velocity", "right.velocity"]
RNG = np.random.default_rng(0)


def race(name, peer, theirs, ours, each):
    """The best of seven turns each, taken in alternation, in microseconds of CPU time for one of `each`."""
    best = [np.inf, np.inf]
    for _ in range(7):
        for side, function in enumerate((theirs, ours)):
            start = time.process_time()
            function()
            best[side] = min(best[side], (time.process_time() - start) / each * 1e6)
    return name, peer, f"{best[0]:,.1f}", f"{best[1]:,.1f}", f"{best[0] / best[1]:.1f}"


def signals(channels, kind, count):
    noise = lfilter([0.1], [1, -0.3 * kind], RNG.normal(size=(len(channels), count)))
    return {
        name: own + 9.8 * (name == "accel.z") + (name in WHEELS)
        for name, own in zip(channels, noise, strict=True)
    }


def trained(task, channels, **options):
    pairs = [(feeler.read(signals(channels, kind % 3, 1500), rate=100), "abc"[kind % 3]) for kind in range(6)]
    return feeler.train(task, pairs, **options)


def examples(count, width, classes=5):
    """Classes that overlap, so that trees grow as deep as on real features."""
    labels = RNG.integers(classes, size=count)
    rows = RNG.normal(size=(count, width)) + RNG.normal(0, 3 / width**0.5, (classes, width))[labels]
    return rows.astype(np.float32), labels


def in_onnxruntime(model, width):
    graph = to_onnx(model, np.zeros((1, width), np.float32), options={"zipmap": False})
    session = peers.onnx_session(graph.SerializeToString())
    return lambda rows: session.run(["probabilities"], {"X": rows})[0]


def trees():
    rows, labels = examples(13_000, 40)
    forest = RandomForestClassifier(100, random_state=0).fit(rows[:3000], labels[:3000])
    ours, onnx, rows = from_scikit_learn(forest).predict, in_onnxruntime(forest, 40), rows[3000:]
    assert np.abs(ours(rows) - forest.predict_proba(rows)).max() < 1e-6
    singles = list(rows[:500, None])
    yield race(
        "100 trees, one row",
        "onnxruntime",
        lambda: [*map(onnx, singles)],
        lambda: [*map(ours, singles)],
        each=500,
    )
    yield race(
        "100 trees, a row in a batch",
        "scikit-learn",
        lambda: forest.predict_proba(rows),
        lambda: ours(rows),
        each=len(rows),
    )


def windows():
    def statistics(*axes):
        values = np.stack(axes)
        centred = values - (mean := values.mean(axis=-1, keepdims=True))
        resultant = np.sqrt((values**2).sum(axis=0)).mean(axis=-1)
        return *mean[..., 0], *np.sqrt((centred**2).mean(axis=-1)), *np.abs(centred).mean(axis=-1), resultant

    def bands(*axes):
        return tuple(numpy_features.wobble(np.stack(axes, axis=1)).T)

    for name, method, hop, function, outputs in (
        ("Statistics of a window, hop 1", "knn", 1, statistics, 10),
        ("Spectra of a window, hop 10", "blend", 10, bands, 108),
    ):
        data = signals(GYRO, 1, 20_000 * hop)
        wrapped = FuncWrapper(function, [str(output) for output in range(outputs)], vectorized=True)
        theirs, frame = (
            FeatureCollection(FeatureDescriptor(wrapped, tuple(GYRO), 100, hop)),
            pd.DataFrame(data),
        )
        model, chunks = (
            trained("wall", GYRO, method=method, hop=hop / 100).model,
            list(feeler.read(data, rate=100).chunks()),
        )
        yield race(
            name,
            "tsflex, vectorised",
            lambda theirs=theirs, frame=frame: theirs.calculate(frame, n_jobs=0),
            lambda model=model, chunks=chunks: [*map(model.observer().observe, chunks)],
            each=20_000,
        )


def live(recognizer):
    """Pushes one hop of samples, which gives one answer."""
    stream = recognizer.stream()
    hops = np.column_stack([*signals(recognizer.channels, 1, 2000).values()]).reshape(200, 10, -1)
    return lambda: [stream.push(hop) for hop in hops]


def terrain():
    window = np.array([*signals(GYRO + ACCEL + WHEELS, 1, 170).values()])
    model = lightgbm.LGBMClassifier(verbose=-1, n_jobs=1).fit(*examples(3000, 148))
    ours = live(trained("terrain", GYRO + ACCEL + WHEELS))

    def theirs():
        for _ in range(200):
            model.predict_proba(peers.vibration(window)[None])

    yield race("A live `terrain` answer", "NumPy, LightGBM's LGBMClassifier", theirs, ours, 200)


def wall():
    window, ours = pd.DataFrame(signals([*GYRO, "roll", "pitch"], 1, 100)), live(trained("wall", GYRO))
    forest = RandomForestClassifier(100).fit(*examples(3000, 18))

    def papers():
        mean = window.mean()
        roll, pitch = mean["roll"], mean["pitch"]
        angles = np.arctan(np.sin(pitch) / np.sin(roll)), np.arctan2(np.cos(pitch), np.cos(roll))
        resultant = np.sqrt((window[GYRO] ** 2).sum(axis=1)).mean()
        forest.predict_proba([[*mean, *window.std(), *(window - mean).abs().mean(), resultant, *angles]])

    yield race(
        "A live `wall` answer", "pandas, scikit-learn", lambda: [papers() for _ in range(200)], ours, each=200
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    results = (row for part in (trees, windows, terrain, wall) for row in part())
    print_table(("Work", "Peer", "Peer, us", "feeler, us", "Ratio"), results)
