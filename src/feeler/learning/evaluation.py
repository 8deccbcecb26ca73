"""`evaluate`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from feeler.base import workers
from feeler.base.errors import FeelerError, choose, warn
from feeler.learning.budget import within_flash
from feeler.learning.dataset import Dataset, Labels, Source, classes_of, sources
from feeler.learning.details import details_of
from feeler.learning.detecting import as_free_or_disturbed
from feeler.learning.importance import Importance
from feeler.learning.scores import Scores, score
from feeler.learning.study import Study
from feeler.learning.training import divide_options
from feeler.learning.validation import cross_validate, verdicts_of
from feeler.recognizer.model import Model
from feeler.recognizer.recognizer import Recognizer, load
from feeler.tasks.catalog import TASKS
from feeler.tasks.task import Task


@workers.spreadable
def evaluate(
    subject: str | os.PathLike[str] | Recognizer,
    labels: Labels,
    *,
    by: str | None = None,
    method: str | None = None,
    seed: int = 0,
    self_training: bool = False,
    history: bool = True,
    placebo: bool = False,
    split: str | None = None,
    max_flash: int | str | None = None,
    details: bool = False,
    **options: Any,
) -> Scores:
    """Score a model, or cross-validate a task.

    A task's bundled model is scored as it is, if it knows all the labels and no method is asked for.

    Args:
        subject: A task, a model file or a recognizer.
        labels: As for `train`.
        by: The label file's column whose values are held out in turn and listed; by default `group`.
        self_training: Let each fold's model learn from all other frames, held-out ones too, unlabelled.
        history: False judges every scan alone.
        placebo: Also score labels that are shuffled among groups, three times.
        split: "shuffled" also scores the leaky split of single rows that papers often use.
        max_flash: Score a model that is shrunk to fit, as `train` would.
        details: Also find what `score_page` shows: calibration, features that matter, worst stretches.
        options: As for `train`.
    """
    if split is not None:
        choose("split", split, {"shuffled": None})
    task = TASKS.get(subject) if isinstance(subject, str) else None

    def validate(task: Task, given: Sequence[Source], settings: Mapping[str, Any]) -> Scores:
        study = Study(task, method, given, seed, self_training, history, settings)
        study = study if max_flash is None else within_flash(study, max_flash)
        return cross_validate(study, by, placebo, split is not None, details)

    if task and not task.bundled:
        settings, read_options = divide_options(task, options)
        return validate(task, sources(labels, read_options), settings)
    recognizer = subject if isinstance(subject, Recognizer) else load(subject)
    model = recognizer.model
    settings, read_options = divide_options(model.task, options)
    if model.task.locates:
        from feeler.learning.sonar.study import evaluate_located

        if placebo or split:
            raise FeelerError(f"{model.task.name} finds objects, so there are no labels of spans to shuffle.")
        if max_flash is not None:
            raise FeelerError(
                f"max_flash is for a model that is to be exported, which {model.task.name} can't be."
            )
        return evaluate_located(task or recognizer, method, labels, by, read_options, details)
    if method == recognizer.method and not (task and method in task.methods):
        method = None
    given = sources(labels, read_options)
    wants_training = any((method, self_training, settings, placebo, split, max_flash))
    if "free_label" in model.setup.sensor:
        given = as_free_or_disturbed(given, model.setup.sensor["free_label"])
    foreign = {label.casefold() for label in classes_of(given)} - {c.casefold() for c in recognizer.classes}
    mismatch = f"{', '.join(recognizer.classes)}, but not {', '.join(sorted(foreign))}"
    if task and (wants_training or (foreign and task.methods)):
        if not wants_training and len(foreign) < len(classes_of(given)):
            warn(f"The bundled model knows {mismatch}, so a model of your labels is cross-validated instead.")
        return validate(task, given, settings)
    if wants_training:
        raise FeelerError(
            "A model is scored as it is. For options that change training, name a task instead."
        )
    if foreign:
        raise FeelerError(f"The model knows {mismatch}.")
    held_out = (
        "Everything was held out: the bundled model was trained on other, generated buildings."
        if task
        else "This score is honest only if the model was not trained on these recordings."
    )
    return _score_model(model, given, by, history, held_out, details)


def _score_model(
    model: Model, given: Sequence[Source], by: str | None, history: bool, held_out: str, details: bool
) -> Scores:
    data = Dataset.observe(given, model.task.sensor, lambda: model.observer(history))
    (names, codes), (group_names, groups) = data.column("label"), data.column(by or "group")
    known = [label.casefold() for label in model.classes]
    rows = codes >= 0
    labels = np.array([*(known.index(name.casefold()) for name in names), -1])[codes]
    verdicts = verdicts_of(model, data.seen)
    held_out += data.left_out
    scores = score(
        verdicts.rows(rows), labels[rows], model.classes, groups[rows], group_names, model.method, held_out
    )
    found = (
        details_of(data, verdicts.probabilities, labels, model.classes, groups, group_names)
        if details
        else None
    )
    # A network's "features" are already its verdict.
    if found and model.method in model.task.methods:
        features = data.seen.features[rows & data.seen.usable]
        importance = Importance(model.observer().names, features, seed=0)
        importance.add(model.classifier, features, labels[rows & data.seen.usable])
        found = found.weighed(importance)
    return replace(scores, unit=f"{model.task.sensor.frame}s", details=found)
