"""Labels that say where objects are: the columns path, label, x and y, and perhaps certainty and frame."""

import math
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from feeler.base.errors import FeelerError, choose
from feeler.formats import tables
from feeler.formats.reading import read
from feeler.formats.recording import Recording
from feeler.learning.dataset import check_already_open
from feeler.learning.labels.reading import read_labels
from feeler.tasks.sonar.observer import OBJECTS

_CERTAINTIES = {"sure": True, "unsure": False}


class Placed(NamedTuple):
    """A true object. `label` indexes `OBJECTS`. One that isn't `sure` need not be found."""

    label: int
    x: float
    y: float
    sure: bool = True


class Labelled(NamedTuple):
    """A recording and its rows, each with its frame; None stands for every frame."""

    recording: Recording
    rows: list[tuple[int | None, Placed, Mapping[str, str]]]


def located_sources(labels: Any, read_options: Mapping[str, Any]) -> list[Labelled]:
    """From a label file, or from pairs of a recording and its objects, each (label, x, y[, frame])."""
    if isinstance(labels, str | os.PathLike):
        return [
            Labelled(
                read(*each.sources, **read_options),
                [placed_row(span.columns, f"{labels}, line {span.line}") for span in each.spans],
            )
            for each in read_labels(labels, spans_may_overlap=True)
        ]
    check_already_open(read_options)
    try:
        sources = [_from_pair(f"recording {number}", *pair) for number, pair in enumerate(labels, 1)]
    except TypeError:
        sources = []
    if not sources:
        raise FeelerError(
            "labels must be a label file, or a list of (recording, [(label, x, y), ...]) pairs."
        )
    return sources


def _from_pair(name: str, recording: Recording, objects: Any) -> Labelled:
    if not isinstance(recording, Recording) or isinstance(objects, str):
        raise TypeError
    cells = [dict(zip(("label", "x", "y", "frame"), map(str, own), strict=False)) for own in objects]
    return Labelled(recording, [placed_row({**own, "path": name, "group": name}, name) for own in cells])


def placed_row(columns: Mapping[str, str], where: str) -> tuple[int | None, Placed, Mapping[str, str]]:
    try:
        label = choose("sonar label", columns["label"].lower(), {name: i for i, name in enumerate(OBJECTS)})
        sure = choose("certainty", columns.get("certainty", "").lower() or "sure", _CERTAINTIES)
        x, y = (_number(columns, name) for name in "xy")
        frame = _number(columns, "frame") if columns.get("frame") else None
        if frame is not None and (frame < 0 or frame % 1):
            raise FeelerError(f"frame must be a whole number from 0 up; got {columns['frame']!r}.")
        if spanned := [name for name in ("start", "end", "start_frame", "end_frame") if columns.get(name)]:
            raise FeelerError(
                f"objects have no {spanned[0]}. Name each one's sweep in a column called frame."
            )
    except FeelerError as error:
        raise FeelerError(f"{where}: {error}") from None
    return None if frame is None else int(frame), Placed(label, x, y, sure), columns


def _number(columns: Mapping[str, str], name: str) -> float:
    if name not in columns:
        raise FeelerError("a sonar's labels need the columns x and y: metres ahead of it and to its left.")
    try:
        value = tables.number(columns[name])
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise FeelerError(f"{name} must be a number; got {columns[name]!r}.")
    return value
