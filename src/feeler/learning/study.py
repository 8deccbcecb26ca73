"""One method on one set of labelled recordings: the features are computed once, for any number of fits."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError, choose, warn
from feeler.learning.dataset import Dataset, Source, classes_of
from feeler.learning.detecting import as_free_or_disturbed, free_label
from feeler.learning.splits import split
from feeler.recognizer.model import Model
from feeler.recognizer.recognizer import load
from feeler.tasks.task import DISTURBED, Examples, Fitted, Method, Setup, Task

_CONFIDENT, _SELF_TRAINING_ROUNDS = 0.85, 2


class Study:
    """A method with its data, ready to be fitted to any part of that.

    Attributes:
        labels: (n,) The index in `classes` of each row of `data`, or -1.
        split: What is held out by default.
        size: Of its models, as a share of their usual size.
    """

    size = 1.0
    _whole: Model | None = None

    def __init__(
        self,
        task: Task,
        method: str | None,
        given: Sequence[Source],
        seed: int,
        self_training: bool,
        history: bool,
        settings: Mapping[str, Any],
    ) -> None:
        self.task, self.seed, self.self_training, self._settings = task, seed, self_training, settings
        self.name, self._method = _chosen(task, method, classes_of(given), settings)
        own_class, lender = self._method.own_class, self._method.networks_of
        describe = self._method.describe_sensor or task.describe_sensor
        sensor = describe([source.recording for source in given if source.spans], settings)
        if own_class == DISTURBED:
            sensor["free_label"] = free_label(given)
            given = as_free_or_disturbed(given, sensor["free_label"])
        self._setup = Setup(sensor, load(lender).model.setup.networks if lender else {})
        self._new_observer = partial(task.observers[self._method.features], self._setup, history)
        self.data = Dataset.observe(given, task.sensor, self._new_observer)
        self.classes, self.labels = self.data.column("label")
        self._check_usable(classes_of(given))
        self.split = split(self.data, None)
        if own_class and own_class not in self.classes:
            self.classes.append(own_class)

    def fit(self) -> Model:
        """The model of all the labels."""
        self._whole = self._whole or self.fit_on(self.labels)
        return self._whole

    def resized(self, size: float) -> "Study":
        other = copy(self)
        other.size, other._whole = size, None
        return other

    def fit_on(self, labels: Array) -> Model:
        """A model of the rows whose label (n,) is not -1."""
        method, usable = self._method, self.data.seen.usable
        rows = (labels >= 0) & usable
        if method.own_class == DISTURBED:
            rows &= labels != self.classes.index(DISTURBED)
        if self.size < 1 and not method.has_size:
            rows = _thinned(rows, labels, self.size)
        present, own_labels = np.unique(labels[rows], return_inverse=True)
        if not len(present):
            raise FeelerError(
                "There is too little labelled data to hold any out. Label at least 10 s a class."
            )
        classes = tuple(
            dict.fromkeys(filter(None, [*(self.classes[label] for label in present), method.own_class]))
        )
        # Sums split over threads round differently, and small products are no faster for it.
        with threadpool_limits(1, "blas"):
            fitted = self._learn(np.flatnonzero(rows), own_labels, classes, np.flatnonzero(~rows & usable))
        return Model(
            self.task,
            self.name,
            classes,
            method.features,
            self._setup,
            *fitted[:2],
            *(fitted.smoothing or (method.smoothing, method.loyalty)),
        )

    def _learn(self, rows: Array, labels: Array, classes: tuple[str, ...], unlabelled: Array) -> Fitted:
        """Self-training adopts the unlabelled rows that the classifier is sure of, and fits again."""
        seen = self.data.seen

        def fit(rows: Array, labels: Array) -> Fitted:
            inputs, folds = None if seen.inputs is None else seen.inputs[rows], self.split.folds[rows]
            context = self._new_observer(), {**self._settings, "size": self.size}, self.seed
            return self._method.fit(Examples(seen.features[rows], labels, classes, folds, inputs, *context))

        fitted = fit(rows, labels)
        for _ in range(_SELF_TRAINING_ROUNDS * self.self_training):
            probabilities = fitted.classifier.predict(seen.features[unlabelled])
            sure = probabilities.max(axis=1) >= _CONFIDENT
            more = fit(np.r_[rows, unlabelled[sure]], np.r_[labels, probabilities[sure].argmax(axis=1)])
            fitted = fitted._replace(classifier=more.classifier)
        return fitted

    def _check_usable(self, named: Sequence[str]) -> None:
        seen, frame = self.data.seen, self.task.sensor.frame
        usable = (self.labels >= 0) & seen.usable
        if missing := set(named) - {self.classes[label] for label in np.unique(self.labels[usable])}:
            needs = (
                f": one must hold a whole window of {seen.reach.seconds:.1f} s, in motion"
                if seen.reach
                else ""
            )
            raise FeelerError(
                f"No usable data is labelled {', '.join(sorted(missing))}. Check the spans{needs}."
            )
        if left_out := (self.labels >= 0).sum() - usable.sum():
            warn(
                f"{left_out:,} labelled {frame}s show too little to learn from, and are left out of training."
            )


def _thinned(rows: Array, labels: Array, share: float) -> Array:
    """Forests and neighbours grow with their examples. Every class keeps at least ten, evenly spread."""
    kept = np.zeros_like(rows)
    for label in np.unique(labels[rows]):
        own = np.flatnonzero(rows & (labels == label))
        kept[own[np.linspace(0, len(own) - 1, max(10, int(share * len(own)))).astype(int)]] = True
    return kept


def _chosen(
    task: Task, name: str | None, labels: Sequence[str], settings: Mapping[str, Any]
) -> tuple[str, Method]:
    """By default the task's first method, or its detector if there is only one class."""
    if not task.methods:
        raise FeelerError(f"{task.name} needs no training: use it as it comes, with feeler run {task.name}.")
    detectors = [own for own, method in task.methods.items() if method.own_class == DISTURBED]
    wants_detector = len(labels) < 2 or "false_alarms" in settings
    name = name or (detectors[0] if detectors and wants_detector else next(iter(task.methods)))
    method = choose(f"{task.name} method", name, task.methods)
    if len({*labels, method.own_class} - {None}) < 2:
        raise FeelerError(f"Training needs at least two classes, and every label is {labels[0]!r}.")
    if "false_alarms" in settings and name not in detectors:
        raise FeelerError(f"false_alarms is for the method detector, and has no effect on {name}.")
    return name, method
