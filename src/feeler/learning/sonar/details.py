"""`Details` for a task whose labels are objects with positions."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from feeler.base.arrays import Array
from feeler.features.echoes import clues
from feeler.learning.details import MOST_STRETCHES, Details, Stretch, calibration, recalls
from feeler.learning.importance import Importance
from feeler.learning.sonar.scores import CLASSES, NOTHING, Outcome
from feeler.models.classifier import Classifier
from feeler.tasks.sonar.observer import OBJECTS, VIEWS

_PAPERS_FEATURES = (
    "v1_ghosts",
    "v2_first_misfit",
    "v3_second_misfit",
    "v4_shortfall",
    "a1_loudness",
    "a2_loudness",
)


def located_details(outcomes: Sequence[Outcome]) -> Details:
    """Calibration is that of the reported objects. A stretch is a sweep's missed and false objects."""
    reports, truths, stretches = [], [], []
    for outcome in outcomes:
        matches = outcome.matched()[2].tolist()
        pairs = list(zip(outcome.reports, matches, strict=True))
        reports += [
            (own.probability, truth >= 0) for own, truth in pairs if truth < 0 or outcome.truths[truth].sure
        ]
        sure = [
            (OBJECTS[own.label], index in matches) for index, own in enumerate(outcome.truths) if own.sure
        ]
        truths += [(outcome.group, *own) for own in sure]
        mistakes = Counter((label, CLASSES[NOTHING]) for label, is_found in sure if not is_found)
        mistakes.update((CLASSES[NOTHING], own.label) for own, truth in pairs if truth < 0)
        for (label, answer), _ in mistakes.most_common(1):
            frames = outcome.frame, outcome.frame
            stretches.append(Stretch(outcome.path, frames, None, label, answer, mistakes.total()))
    stretches.sort(key=lambda own: -own.mistakes)
    return Details(
        calibration(*np.array(reports).reshape(-1, 2).T),
        recalls(*map(np.array, zip(*truths, strict=True))),
        stretches[:MOST_STRETCHES],
    )


def weigh(
    view: str,
    lessons: Sequence[tuple[Array, Array, Array]],
    tests: Sequence[tuple[Classifier, Iterable[int]]],
) -> Importance:
    """`tests` are classifiers, each with the indices of the lessons that it has not seen."""
    names = clues.NAMES if view == "whole-room" else _PAPERS_FEATURES[: VIEWS[view].width]
    importance = Importance(names, np.concatenate([features for _, features, _ in lessons]), seed=0)
    for classifier, unseen in tests:
        _, features, labels = map(np.concatenate, zip(*(lessons[index] for index in unseen), strict=True))
        rows = labels < VIEWS[view].classes
        importance.add(classifier, features[rows], labels[rows])
    return importance
