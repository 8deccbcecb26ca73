"""What a user would write in place of each task. Each imports only what it needs, as their script would.

As a command, it takes a pickle of one of the `*_file` functions with its model, and a log.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
import numpy_features
from numpy.lib.stride_tricks import sliding_window_view

NOISE = 0.0005


def onnx_session(onnx):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(onnx, options)


def sweep_classifier(knn):
    """Smooth, take maxima, find each one's ghosts, and classify the paper's four features."""
    from scipy import ndimage, signal

    def run(amplitudes, angles, ranges):
        smooth = ndimage.gaussian_filter(amplitudes, (3, 1), mode=("wrap", "nearest"))
        least = 2 * np.median(smooth[::4, ::4])
        is_peak = (smooth == ndimage.maximum_filter(smooth, (15, 5), mode=("wrap", "nearest"))) & (
            smooth > least
        )
        peaks = np.argwhere(is_peak)
        features = []
        for row, column in peaks[np.argsort(-smooth[is_peak])[:20]]:
            ghosts, _ = signal.find_peaks(smooth[row, :column], least)
            ghosts = ghosts[np.argsort(-smooth[row, ghosts])[:2]]
            near, betas = ranges[ghosts], np.degrees(np.arccos(ranges[ghosts] / ranges[column]))
            expected = 4800 * np.exp(-0.3 * near - 4 * (betas / 55) ** 2) / (2 * near + 1e-3)
            errors = [*np.minimum(np.abs(1 - smooth[row, ghosts] / expected), 1), 1, 1][:2]
            strength = np.log(2 * smooth[row, column] * (ranges[column] + 1e-3) / 8000) + 0.3 * ranges[column]
            features.append([strength / np.log(0.6) / 2, *errors, 1 - betas.sum() / 90])
        return knn.predict_proba(features)

    return run


def image_classifier(background, onnx):
    """The model's own classifier as ONNX, fed with a few cheap features that stand in for its own.

    They are heights, size, centroid and a radial profile. NumPy takes far longer over all of feeler's.
    """
    session, (rows, columns) = onnx_session(onnx), np.indices(background.shape, np.float32).reshape(2, -1)
    row = np.zeros(session.get_inputs()[0].shape, np.float32)

    def answer(image):
        heights = (background - image).ravel() / NOISE
        ranked = np.sort(heights)
        cover = np.clip(heights / ranked[-1] - 0.15, 1e-6, 0.35)
        mass = cover.sum()
        radii = np.hypot(rows - cover @ rows / mass, columns - cover @ columns / mass)
        rings = radii.astype(int)
        row[0, :16], row[0, 16:18] = ranked[::4], (mass, cover @ radii / mass)
        row[0, 18:23] = (np.bincount(rings, heights, 5) / (np.bincount(rings, minlength=5) + 0.01))[:5]
        return session.run(None, {"row": row})[0].argmax()

    return answer


def vibration(window):
    return numpy_features.vibration(window[:6], window[6:8], window[8:], 0.02)


def table(path):
    import pandas as pd

    return pd.read_csv(path)


def windows(path, length):
    return sliding_window_view(table(path).to_numpy()[:, 1:], length, axis=0)[::10]


def bag_file(path):
    from rosbags.highlevel import AnyReader

    with AnyReader([path]) as reader:
        for connection, _, raw in reader.messages():
            reader.deserialize(raw, connection.msgtype)


def terrain_file(trees, path):
    return trees.predict([*map(vibration, windows(path, 170))])


def wall_file(network, path):
    parts = np.array_split(windows(path, 100), 10)
    return [network.predict_proba(numpy_features.wobble(part)) for part in parts]


def sonar_file(knn, ranges, path):
    run = sweep_classifier(knn)
    return [run(own[:, 1:], None, ranges) for own in table(path).to_numpy(np.float32).reshape(-1, 200, 257)]


def shape_file(background, onnx, path):
    images = table(path).to_numpy(np.float32).reshape(-1, 8, 8) / 1000
    return [*map(image_classifier(background, onnx), images)]


if __name__ == "__main__":
    pickle.loads(Path(sys.argv[1]).read_bytes())(Path(sys.argv[2]))
