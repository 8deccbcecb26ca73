"""Making the bundled sonar models from nothing but a seed: `python -m feeler.learning.sonar.bundling DIR`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from feeler.base import progress
from feeler.learning.sonar.labels import Placed
from feeler.learning.sonar.lessons import Lesson, fit_located, lesson, located_model
from feeler.models.classifier import Classifier
from feeler.recognizer.model_file import write_model
from feeler.sensors.sonar.sweeps import Sweep
from feeler.simulators.echoes.device import any_device, listen
from feeler.simulators.echoes.paths import truths
from feeler.simulators.echoes.rooms import generate
from feeler.tasks.sonar.methods import by_amplitude, printed_evidence
from feeler.tasks.sonar.observer import OBJECTS
from feeler.tasks.sonar.task import SONAR

_KINDS = "box", "L", "pillar", "slanted", "L", "pillar", "equidistant-corner"
_PATTERNS = 1500
"""Of each class. The paper has 300, but they need serve only one sensor."""
# Keeps these rooms apart from those of `feeler simulate`, whatever its seed.
_STREAM = 7919


def make_models(folder: Path, rooms: int = 7000, seed: int = 0) -> list[Path]:
    """Write a model of each method into `folder`. Each of the `rooms` is heard by another device."""
    varied = [lesson("whole-room", *pair) for pair in _sweeps(rooms, seed)]
    patterns = _patterns([lesson("ghosts", *pair) for pair in _sweeps(min(rooms, _PATTERNS), seed)])
    classifiers: dict[str, Classifier] = {
        "room": fit_located(SONAR, "room", varied, seed),
        "amplitude": by_amplitude(patterns.features.shape[1]),
        "knn": fit_located(SONAR, "knn", [patterns], seed),
        "denoeux": printed_evidence(),
        "qda": fit_located(SONAR, "qda", [patterns], seed),
    }
    for method, classifier in classifiers.items():
        write_model(located_model(SONAR, method, classifier), folder / f"{method}.feeler")
    return [folder / f"{method}.feeler" for method in classifiers]


def _sweeps(count: int, seed: int) -> Iterator[tuple[Sweep, list[Placed]]]:
    for index in progress.track("Simulating rooms", range(count), count):
        rng = np.random.default_rng([seed, index, _STREAM])
        room, device = generate(rng, _KINDS[index % len(_KINDS)], mixed=rng.random() < 0.7), any_device(rng)
        # Carpet sends nothing back, so the floor's echoes mustn't be needed.
        room = room._replace(floor=room.floor * (rng.random() > 0.15))
        placed = [Placed(OBJECTS.index(own.label), *own[1:]) for own in truths(room, device.reach)]
        yield listen(room, device, rng), placed


def _patterns(lessons: list[Lesson]) -> Lesson:
    points, features, labels = map(np.concatenate, zip(*lessons, strict=True))
    rows = np.concatenate([np.flatnonzero(labels == label)[:_PATTERNS] for label in range(len(OBJECTS))])
    return Lesson(points[rows], features[rows], labels[rows])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python -m feeler.learning.sonar.bundling DIR")
    make_models(Path(sys.argv[1]))
