"""From labelled sweeps to a classifier of echoes, and from that to a model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.learning.sonar.labels import Placed
from feeler.learning.sonar.scores import CLASSES, NOTHING, match
from feeler.models.classifier import Classifier
from feeler.models.linear import Linear
from feeler.recognizer.model import Model
from feeler.sensors.sonar.sweeps import Sweep
from feeler.tasks.sonar.echoes import clipping, wide_echoes
from feeler.tasks.sonar.observer import PART, VIEWS
from feeler.tasks.task import Examples, Setup, Task


class Lesson(NamedTuple):
    """One sweep's candidates: their points (n, 2), features and labels, which index `CLASSES`."""

    points: Array
    features: Array
    labels: Array


def lesson(view: str, sweep: Sweep, truths: Sequence[Placed]) -> Lesson:
    """It has no candidates unless the sweep shows a wide beam's echoes."""
    if not (echoes := wide_echoes(sweep, None, clipping(sweep)[0])):
        return Lesson(np.empty((0, 2)), np.empty((0, VIEWS[view].width), np.float32), np.empty(0, int))
    points, features = VIEWS[view].describe(echoes)
    return Lesson(
        points, features, np.array([*(own.label for own in truths), NOTHING])[match(points, truths)]
    )


def fit_located(task: Task, method: str, lessons: Sequence[Lesson], seed: int) -> Classifier:
    chosen = task.methods[method]
    classes = CLASSES[: VIEWS[chosen.features].classes]
    _, features, labels = map(np.concatenate, zip(*lessons, strict=True))
    if missing := [name for label, name in enumerate(classes) if not (labels == label).any()]:
        raise FeelerError(
            f"No echo to learn from is a {missing[0]}. Training needs a wide beam's sweeps of several rooms, "
            "with x and y in metres ahead of the sonar and to its left."
        )
    rows = labels < len(classes)
    folds = np.zeros(rows.sum(), int)
    return chosen.fit(Examples(features[rows], labels[rows], classes, folds, None, None, {}, seed)).classifier


def located_model(task: Task, method: str, reflectors: Classifier) -> Model:
    """A sweep is `walled` with the probability that any of its objects is real, and otherwise `open`."""
    verdict = Linear(np.array([[1, 0]], np.float32), np.zeros(2, np.float32))
    chosen, setup = task.methods[method], Setup(parts={PART: reflectors})
    return Model(task, method, ("walled", "open"), chosen.features, setup, verdict, None, chosen.smoothing)
