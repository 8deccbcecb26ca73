"""`train`."""

import os
from collections.abc import Sequence
from typing import Any

from feeler.base.errors import choose
from feeler.formats.recording import Recording
from feeler.learning.dataset import Labels, sources, unlabelled_source
from feeler.learning.study import Study
from feeler.recognizer.recognizer import Recognizer
from feeler.tasks.catalog import TASKS

Unlabelled = Sequence[Recording | str | os.PathLike[str]]


def train(
    task: str,
    labels: Labels,
    *,
    method: str | None = None,
    seed: int = 0,
    self_training: bool = False,
    unlabelled: Unlabelled = (),
    **read_options: Any,
) -> Recognizer:
    """Learn the user's own classes.

    Args:
        labels: A label file, or a list of (recording, label) or (recording, one label a frame).
        method: By default the task's best.
        self_training: Also learn from frames without a label, where the model is sure of them.
        unlabelled: More recordings for that. Naming any turns self-training on.
        read_options: As for `read`.
    """
    return Recognizer(prepare(task, labels, method, seed, self_training, unlabelled, **read_options).fit())


def prepare(
    task: str,
    labels: Labels,
    method: str | None,
    seed: int,
    self_training: bool,
    unlabelled: Unlabelled,
    **read_options: Any,
) -> Study:
    """Compute the features, for a caller that wants both a model and its score."""
    chosen = choose("task", task, TASKS)
    extra = [unlabelled] if isinstance(unlabelled, str | os.PathLike | Recording) else unlabelled
    given = sources(labels, read_options) + [unlabelled_source(path, read_options) for path in extra]
    return Study(chosen, method, given, seed, self_training or bool(extra), history=True)
