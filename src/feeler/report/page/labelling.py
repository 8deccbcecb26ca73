"""`label_page`: a page on which spans are marked, and saved as a label file."""

import hashlib
import os
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from feeler.base.errors import FeelerError, warn
from feeler.formats.recording import Recording
from feeler.learning.labels.reading import clean_label
from feeler.recognizer.recognizer import Recognizer, load
from feeler.report.page.earlier import Earlier, just_before
from feeler.report.page.naming import path_cell
from feeler.report.page.page import Page, as_json
from feeler.report.page.purpose import download_name, likely_tasks, train_command
from feeler.report.page.viewing import Viewing
from feeler.sensors.answer import UNKNOWN
from feeler.tasks.catalog import TASKS
from feeler.tasks.sonar.observer import OBJECTS
from feeler.tasks.task import Task

Start = Recognizer | str | os.PathLike[str] | None


def label_page(
    recording: Recording,
    *,
    task: str | None = None,
    classes: str | Sequence[str] = (),
    start_from: Start = None,
) -> Page:
    """A page for marking spans, or a sonar's objects. It downloads a label file for `train`.

    Args:
        task: What the labels are for. It picks the sensor, if the log has several.
        classes: Names, or one text with commas. More can be added on the page.
        start_from: A task, a model file or a recognizer, whose answers are the first spans; or earlier
            labels, whose rows for other recordings are saved again with the new ones.
    """
    if not (isinstance(recording, Recording) and recording.files):
        raise FeelerError("label_page takes what feeler.read returns for files, which a label file can name.")
    path, recognizer = path_cell(recording.files), _model(start_from)
    chosen, *others = likely_tasks(recording, task, recognizer)
    viewing, earlier = Viewing(recording, recognizer, sensor=chosen.sensor), None
    if isinstance(start_from, str | os.PathLike) and not recognizer:
        earlier = Earlier(start_from, recording, chosen.locates)
        viewing.on_frames = earlier.note_times
    names = _classes(
        chosen, classes, recognizer.classes if recognizer else earlier.classes if earlier else ()
    )
    if chosen.locates:
        marks = earlier.objects() if earlier else _found(viewing)
    else:
        marks = earlier.spans(viewing.finish()) if earlier else _answered(viewing)
    # Work in progress is found again by a page that was made from the same things.
    made_from = as_json([path, chosen.sensor.name, viewing.finish(), marks])
    return viewing.page(
        _warn_of_others(recording, chosen, others),
        path=path,
        classes=names,
        marks=marks,
        locates=chosen.locates,
        others=earlier.others if earlier else [],
        key=hashlib.sha256(made_from.encode()).hexdigest()[:20],
        file=download_name(recording),
        command=train_command(chosen, recording),
    )


def _model(start: Start) -> Recognizer | None:
    if start is None or isinstance(start, Recognizer):
        return start
    is_model = start in TASKS or Path(start).suffix == ".feeler" or zipfile.is_zipfile(start)
    return load(start) if is_model else None


def _warn_of_others(recording: Recording, task: Task, others: Sequence[Task]) -> list[str]:
    notes = [
        f"These labels are for {task.name}. {recording.name} also holds {other.sensor.holds}, whose times "
        f"start elsewhere: to label those, give --task {other.name}."
        for other in others
    ]
    for note in notes:
        warn(note)
    return notes


def _classes(task: Task, given: str | Sequence[str], known: Sequence[str]) -> list[str]:
    named = list(filter(str.strip, given.split(",") if isinstance(given, str) else map(str, given)))
    if task.locates:
        if {name.strip().lower() for name in named} - set(OBJECTS):
            raise FeelerError(f"The classes of {task.name} are always {' and '.join(OBJECTS)}.")
        return list(OBJECTS)
    spellings: dict[str, str] = {}
    return list(dict.fromkeys(clean_label(name, spellings) for name in (*known, *named)))


def _found(viewing: Viewing) -> list[dict[str, Any]]:
    """The objects of a model's answers."""
    return [
        {"label": own.label, "x": round(own.x, 3), "y": round(own.y, 3), "frame": answer.frame, "columns": {}}
        for answer in viewing.answers
        for own in answer.objects
    ]


def _answered(viewing: Viewing) -> list[dict[str, Any]]:
    """The stretches of a model's answers, but for those that are unknown."""
    end, timeline, timed = viewing.finish(), viewing.timeline, viewing.recording.timed
    bounds = [*(just_before(time) if timed else frame for frame, time, _ in timeline.changes), end]
    return [
        {"start": start, "end": stop, "label": timeline.labels[label], "columns": {}}
        for start, stop, (_, _, label) in zip(bounds, bounds[1:], timeline.changes, strict=False)
        if start < stop and timeline.labels[label] != UNKNOWN
    ]
