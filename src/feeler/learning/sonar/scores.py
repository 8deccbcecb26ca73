"""How well reported objects match true ones."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.learning.scores import ClassScore, Scores, Verdicts, score
from feeler.learning.sonar.labels import Placed
from feeler.sensors.answer import Landmark
from feeler.tasks.sonar.observer import OBJECTS

CLASSES = (*OBJECTS, "nothing")
NOTHING = len(OBJECTS)
_METRES, _SHARE_OF_RANGE = 0.1, 0.07


class Outcome(NamedTuple):
    """One sweep's true and reported objects."""

    group: str
    truths: Sequence[Placed]
    reports: Sequence[Landmark]
    is_unknown: bool = False
    path: str = ""
    frame: int = 0

    def matched(self) -> tuple[Array, Array, Array]:
        """The reports' points and labels, and the truth that each is right about or -1."""
        points = np.array([(own.x, own.y) for own in self.reports]).reshape(-1, 2)
        labels = np.array([OBJECTS.index(own.label) for own in self.reports], int)
        return points, labels, match(points, self.truths, labels)


def match(points: Array, truths: Sequence[Placed], labels: Array | None = None) -> Array:
    """For each of `points` (n, 2), the truth that it stands for or -1: closest pairs first, each only once.

    A point may be 0.1 m and 7% of the range away. With `labels` (n,), the labels must agree too.
    """
    rows = np.array(truths, float).reshape(-1, 4)
    misses = np.linalg.norm(points[:, None] - rows[:, 1:3], axis=2)
    misses /= _METRES + _SHARE_OF_RANGE * np.hypot(rows[:, 1], rows[:, 2])
    pairs = np.argwhere((misses <= 1) & (True if labels is None else labels[:, None] == rows[:, 0]))
    matches = np.full(len(points), -1)
    for point, truth in pairs[np.argsort(misses[tuple(pairs.T)], kind="stable")].tolist():
        if matches[point] < 0 and truth not in matches:
            matches[point] = truth
    return matches


def _answers(outcome: Outcome, false: Array) -> dict[int, Landmark]:
    """The report at each truth, if need be one with the wrong label. Adds to the counts of `false` ones."""
    points, labels, matches = outcome.matched()
    false += np.bincount(labels[matches < 0], minlength=len(OBJECTS))
    wrong = [own for own, truth in zip(outcome.reports, matches, strict=True) if truth < 0]
    mistaken = zip(match(points[matches < 0], outcome.truths).tolist(), wrong, strict=True)
    return dict([*mistaken, *zip(matches.tolist(), outcome.reports, strict=True)])


def score_located(outcomes: Iterable[Outcome], method: str, held_out: str) -> Scores:
    """Of the sure objects. A report that matches an unsure one counts neither way."""
    rows, false = [], np.zeros(len(OBJECTS), int)
    for outcome in outcomes:
        found = _answers(outcome, false)
        for index, truth in enumerate(outcome.truths):
            said = (OBJECTS.index(own.label), own.probability) if (own := found.get(index)) else (NOTHING, 1)
            rows += [(outcome.group, truth.label, *said, outcome.is_unknown)] * bool(truth.sure)
    if not rows:
        raise FeelerError("Every label is unsure, so there is nothing to score.")
    groups, labels, answers, chances, unknown = (np.array(column) for column in zip(*rows, strict=True))
    (names, codes), shares = np.unique(groups, return_inverse=True), np.eye(len(CLASSES))[answers]
    scores = score(
        Verdicts(shares, shares, unknown), labels, CLASSES, codes, names.tolist(), method, held_out
    )
    return _with_precision(scores, false, chances[answers != NOTHING])


def _with_precision(scores: Scores, false: Array, chances: Array) -> Scores:
    """A false report has no true object, so it is in no row of the confusion table."""
    classes = {}
    for name, wrong in zip(OBJECTS, false.tolist(), strict=True):
        own, hits = scores.classes[name], scores.confusion[name][name]
        precision = hits / (hits + wrong) if hits + wrong else None
        f1 = 2 * hits / (own.count + hits + wrong) if own.count + wrong else None
        classes[name] = ClassScore(own.count, own.recall, precision, f1, None)
    return replace(
        scores,
        classes=classes,
        confusion={name: scores.confusion[name] for name in OBJECTS},
        confidence=float(chances.mean()) if len(chances) else 0.0,
        unit="objects",
    )
