"""Training and scoring for a task whose labels are objects with positions."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np

from feeler.base import workers
from feeler.base.arrays import Array
from feeler.base.errors import FeelerError, choose, warn
from feeler.learning.scores import Scores
from feeler.learning.sonar.details import located_details, weigh
from feeler.learning.sonar.labels import Labelled, Placed, located_sources
from feeler.learning.sonar.lessons import Lesson, fit_located, lesson, located_model
from feeler.learning.sonar.scores import Outcome, score_located
from feeler.learning.splits import FOLDS, MOST_FOLDS, held_out_whole
from feeler.models.classifier import Classifier
from feeler.recognizer.model import Model
from feeler.recognizer.recognizer import Recognizer, load
from feeler.sensors.answer import Landmark
from feeler.sensors.sonar.sweeps import Sweep, Sweeps
from feeler.tasks.sonar.observer import PART, objects_at
from feeler.tasks.task import Observer, Task

T = TypeVar("T")


Look = Callable[[Sweep, list[Placed]], T]
Looked = tuple[T, list[Placed], Mapping[str, str]]
"""What was made of a sweep that has labels, its objects, and the columns of its first row."""


def _look_at_all(task: Task, sources: Sequence[Labelled], look: Look[T]) -> list[Looked[T]]:
    outcomes = workers.spread("Reading sweeps", partial(_look_at, task, look), sources)
    return [own for recording in workers.results(outcomes) for own in recording]


def _look_at(task: Task, look: Look[T], source: Labelled) -> list[Looked[T]]:
    recording, by_frame, found = source.recording, defaultdict(list), list[Looked[T]]()
    for frame, placed, columns in source.rows:
        by_frame[frame].append((placed, columns))
    for sweep in (sweep for chunk in recording.chunks(task.sensor) for sweep in chunk.sweeps):
        if own := by_frame.get(sweep.frame, []) + by_frame.get(None, []):
            truths = [placed for placed, _ in own]
            found.append((look(sweep, truths), truths, {**own[0][1], "frame": str(sweep.frame)}))
    if (last := max(frame or 0 for frame in [0, *by_frame])) >= recording.frames:
        raise FeelerError(f"{recording.name} has labels for frame {last}, but {recording.frames} sweeps.")
    return found


def _group(columns: Mapping[str, str], by: str | None) -> str:
    name = (by or "group").strip().lower()
    value = choose("column", name, columns)
    return value if value == columns["path"] else value.casefold()


def _where(columns: Mapping[str, str]) -> tuple[str, int]:
    return columns["path"], int(columns["frame"])


class LocatedStudy:
    """One method on one set of labelled sweeps: the features are computed once, for any number of fits."""

    def __init__(
        self,
        task: Task,
        method: str | None,
        labels: Any,
        seed: int,
        read_options: Mapping[str, Any],
    ) -> None:
        self._task, self._method, self._seed = task, method or next(iter(task.methods)), seed
        view = choose(f"{task.name} method", self._method, task.methods).features
        self._sweeps = _look_at_all(task, located_sources(labels, read_options), partial(lesson, view))
        if not self._sweeps:
            raise FeelerError("No sweep has any labelled objects.")
        if 0 < (blank := sum(not len(own.points) for own, _, _ in self._sweeps)) < len(self._sweeps):
            warn(f"{blank:,} labelled sweeps show no echoes of a wide beam, and teach nothing.")

    def fit(self) -> Model:
        """The model of all the labels."""
        return located_model(self._task, self._method, self._fit(np.ones(len(self._sweeps), bool)))

    def cross_validate(self, by: str | None, details: bool = False) -> Scores:
        groups = [_group(columns, by) for _, _, columns in self._sweeps]
        names, codes = np.unique(groups, return_inverse=True)
        if len(names) < 2:
            raise FeelerError(
                f"Nothing can be held out: every sweep has the same {by or 'group'}, {groups[0]!r}."
            )
        folds, outcomes = codes if len(names) <= MOST_FOLDS else codes % FOLDS, []
        held = [folds == fold for fold in range(folds.max() + 1)]
        classifiers = workers.results(workers.spread("Cross-validating", self._fit, [~own for own in held]))
        tests = list(zip(classifiers, map(np.flatnonzero, held), strict=True))
        for classifier, unseen in tests:
            for index in unseen:
                own, truths, columns = self._sweeps[index]
                reports = objects_at(own.points, own.features, classifier)
                outcomes.append(
                    Outcome(groups[index], truths, reports, not len(own.points), *_where(columns))
                )
        scores = score_located(outcomes, self._method, held_out_whole(by, len(names), folds))
        if not details:
            return scores
        importance = weigh(self._task.methods[self._method].features, [own[0] for own in self._sweeps], tests)
        listed = [np.unique(names[codes[unseen]]).tolist() for _, unseen in tests]
        return replace(scores, details=replace(located_details(outcomes).weighed(importance), folds=listed))

    def _fit(self, is_taught: Array) -> Classifier:
        lessons = [self._sweeps[index][0] for index in np.flatnonzero(is_taught)]
        return fit_located(self._task, self._method, lessons, self._seed)


def evaluate_located(
    subject: Task | Recognizer,
    method: str | None,
    labels: Any,
    by: str | None,
    read_options: Mapping[str, Any],
    details: bool = False,
) -> Scores:
    """Score a model as it is. Of a task, that is its bundled model of `method`."""
    if isinstance(subject, Task):
        model = load(subject.name, method).model
        held_out = "Everything was held out: the bundled model was trained on other, simulated rooms."
    elif method in (None, subject.method):
        model = subject.model
        held_out = "This score is honest only if the model was not trained on these sweeps."
    else:
        raise FeelerError("A model is scored as it is. To try another method, name the task instead.")
    judge = partial(_judge, model.observer(), model.features if details else None)
    looked = _look_at_all(model.task, located_sources(labels, read_options), judge)
    outcomes = [
        Outcome(_group(columns, by), truths, reports, is_unknown, *_where(columns))
        for (reports, is_unknown, _), truths, columns in looked
    ]
    lessons = [own for (_, _, own), _, _ in looked if own]
    scores = score_located(outcomes, model.method, held_out)
    if not details:
        return scores
    tests = [(cast(Classifier, model.setup.parts[PART]), range(len(lessons)))]
    return replace(scores, details=located_details(outcomes).weighed(weigh(model.features, lessons, tests)))


def _judge(
    observer: Observer, view: str | None, sweep: Sweep, truths: list[Placed]
) -> tuple[list[Landmark], bool, Lesson | None]:
    """The reports, whether the sweep is unknown, and with a `view` its lesson."""
    seen = observer.observe(Sweeps((sweep,)))
    return (seen.objects or [[]])[0], not seen.clear[0], lesson(view, sweep, truths) if view else None
