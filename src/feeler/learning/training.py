"""`train`."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from feeler.base import workers
from feeler.base.errors import FeelerError, choose
from feeler.formats.recording import Recording
from feeler.learning.budget import within_flash
from feeler.learning.dataset import Labels, sources, unlabelled_source
from feeler.learning.study import Study
from feeler.recognizer.recognizer import Recognizer
from feeler.tasks.catalog import TASKS
from feeler.tasks.task import Task

if TYPE_CHECKING:
    from feeler.learning.sonar.study import LocatedStudy

_SETTINGS = "window", "hop", "false_alarms", "background", "map_size", "iterations"
Unlabelled = Sequence[Recording | str | os.PathLike[str]]


@workers.spreadable
def train(
    task: str,
    labels: Labels,
    *,
    method: str | None = None,
    seed: int = 0,
    self_training: bool = False,
    unlabelled: Unlabelled = (),
    max_flash: int | str | None = None,
    **options: Any,
) -> Recognizer:
    """Learn the user's own classes.

    Args:
        labels: A label file, or a list of (recording, label) or (recording, one label a frame).
        method: By default the task's best.
        self_training: Also learn from frames without a label, where the model is sure of them.
        unlabelled: More recordings for that. Naming any turns self-training on.
        max_flash: Bytes, or text such as "64k". The model is shrunk until its exported C fits.
        options: Those of `read`, and the task's settings: `window` and `hop` in seconds for signals,
            `false_alarms` for a detector, `background` for shape. Also `jobs`, a number of local
            processes to spread the work over, or `scheduler`, the address of a Dask cluster.
    """
    study = prepare(task, labels, method, seed, self_training, unlabelled, **options)
    return Recognizer((study if max_flash is None else within_flash(study, max_flash)).fit())


def prepare(
    task: str,
    labels: Labels,
    method: str | None,
    seed: int,
    self_training: bool,
    unlabelled: Unlabelled,
    **options: Any,
) -> "Study | LocatedStudy":
    """Compute the features, for a caller that wants both a model and its score."""
    chosen = choose("task", task, TASKS)
    settings, read_options = divide_options(chosen, options)
    if chosen.locates:
        from feeler.learning.sonar.study import LocatedStudy

        if self_training or unlabelled:
            raise FeelerError(f"{task} learns from located objects, and can't self-train.")
        return LocatedStudy(chosen, method, labels, seed, read_options)
    extra = [unlabelled] if isinstance(unlabelled, str | os.PathLike | Recording) else unlabelled
    given = sources(labels, read_options) + [unlabelled_source(path, read_options) for path in extra]
    return Study(chosen, method, given, seed, self_training or bool(extra), True, settings)


def divide_options(task: Task, options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The task's settings, and the options of `read`."""
    given = {name: value for name, value in options.items() if value is not None}
    if foreign := [name for name in given if name in _SETTINGS and name not in task.settings]:
        raise FeelerError(f"{foreign[0]} has no effect on {task.name}. Leave it out.")
    settings = {name: given.pop(name) for name in task.settings if name in given}
    return settings, given
