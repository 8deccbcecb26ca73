"""Comparing compiled C with Python, on the same input."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.firmware.program import Program
from feeler.recognizer.recognizer import Recognizer

TOLERANCE = 1e-5


def pythons_answers(program: Program, frames: Iterable[Array], folder: Path, smoothing: bool = True) -> Array:
    """(n, 1 + classes) as harness.c gives them. The frames are also saved in `folder`, for it to read."""
    stream, classes = Recognizer(program.model).stream(smoothing), program.model.classes
    indices = {label: index for index, label in enumerate(classes)}
    count, parts = 0, [np.empty((0, 1 + len(classes)))]
    with (folder / "frames.bin").open("wb") as file:
        for block in filter(len, map(np.ascontiguousarray, frames)):
            file.write(block.tobytes())
            if answers := stream.push(program.as_chunk(block, count)):
                parts.append(
                    np.array([[indices.get(a.label, -1), *a.probabilities.values()] for a in answers])
                )
            count += len(block)
    return np.concatenate(parts)


def c_answers(folder: Path, expected: Array) -> Array:
    found = np.fromfile(folder / "answers.bin", np.float32)
    if found.size != expected.size:
        raise FeelerError(f"The C gave {found.size // expected.shape[1]} answers and Python {len(expected)}.")
    return found.reshape(expected.shape)


def compare(found: Array, expected: Array) -> float:
    """The largest difference in a probability.

    Refuses any other label, and a difference past the tolerance.
    """
    if not len(expected):
        raise FeelerError("The log to check on is too short for a single answer.")
    differences = np.abs(found - expected).max(axis=1)
    if len(wrong := np.flatnonzero(~(differences <= TOLERANCE))):
        raise FeelerError(
            f"The C and Python differ in {len(wrong):,} of {len(expected):,} answers, so nothing was "
            f"written. In answer {wrong[0]}, label and probabilities are "
            f"{found[wrong[0]].round(6).tolist()} against {expected[wrong[0]].round(6).tolist()}."
        )
    return float(differences.max())
