"""Labelled recordings, turned into rows of features."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from feeler.base import workers
from feeler.base.arrays import Array
from feeler.base.errors import FeelerError, choose, warn
from feeler.formats.reading import read
from feeler.formats.recording import Recording
from feeler.formats.sensor import Sensor
from feeler.learning.labels.reading import LabelledRecording, clean_label, read_labels
from feeler.tasks.observations import Observations
from feeler.tasks.task import Observer

Labels = str | os.PathLike[str] | Sequence[tuple[Recording, str | Sequence[str | None]]]
"""A label file; or recordings, each with one label or with a label (or None) for every frame."""


class Source(NamedTuple):
    """A recording, its spans as rows of a label file, and how to find each observation's span (or -1)."""

    recording: Recording
    spans: list[Mapping[str, str]]
    span_of: Callable[[Observations], Array]


def sources(labels: Labels, read_options: Mapping[str, Any]) -> list[Source]:
    if isinstance(labels, str | os.PathLike):
        return [_from_file(labelled, read_options) for labelled in read_labels(Path(labels))]
    pairs = list(labels)
    if not pairs or not all(
        isinstance(pair, tuple | list) and len(pair) == 2 and isinstance(pair[0], Recording) for pair in pairs
    ):
        raise FeelerError("labels must be a label file, or a list of (recording, label) pairs.")
    check_already_open(read_options)
    spellings: dict[str, str] = {}
    return [_from_pair(*pair, f"recording {number}", spellings) for number, pair in enumerate(pairs, 1)]


def check_already_open(read_options: Mapping[str, Any]) -> None:
    if ignored := [name for name, value in read_options.items() if value is not None]:
        raise FeelerError(f"The recordings are already open, so {ignored[0]} would have no effect here.")


def unlabelled_source(given: Recording | str | os.PathLike[str], read_options: Mapping[str, Any]) -> Source:
    recording = given if isinstance(given, Recording) else read(given, **read_options)
    return Source(recording, [], lambda seen: np.full(len(seen.frames), -1))


def _from_file(labelled: LabelledRecording, read_options: Mapping[str, Any]) -> Source:
    recording = read(*labelled.sources, **read_options)
    spans: list[Mapping[str, str]] = [span.columns for span in labelled.spans]
    return Source(recording, spans, lambda seen: labelled.span_of(seen.frames, seen.times, recording.timed))


def _from_pair(recording: Recording, given: Any, name: str, spellings: dict[str, str]) -> Source:
    is_whole = np.ndim(given) == 0
    # None and NaN are how arrays and data frames say that a frame has no label.
    cells = [
        "" if cell is None or cell != cell else str(cell).strip() for cell in ([given] if is_whole else given)
    ]
    labels = {cell: clean_label(cell, spellings) for cell in dict.fromkeys(cells) if cell}
    if not labels:
        raise FeelerError(f"There is no label for {name}.")
    indices = {cell: index for index, cell in enumerate(labels)}
    spans = np.array([indices.get(cell, -1) for cell in cells])

    def span_of(seen: Observations) -> Array:
        if is_whole:
            return np.zeros(len(seen.frames), int)
        if len(spans) != recording.frames:
            raise FeelerError(f"There are {recording.frames:,} frames but {len(spans):,} labels for {name}.")
        return spans[seen.frames]

    return Source(
        recording, [{"label": label, "group": name, "path": name} for label in labels.values()], span_of
    )


def _observe(
    sensor: Sensor, new_observer: Callable[[], Observer], recording: Recording
) -> tuple[Observations, int, str]:
    return (
        Observations.join(map(new_observer().observe, recording.chunks(sensor))),
        recording.frames,
        recording.time_source,
    )


def _spans_of_whole_rows(source: Source, seen: Observations) -> Array:
    """A window has its newest sample's label, as that is what its answer should be.

    It has none if it begins in unlabelled time, or in a span that may fall on another side of a split.
    """
    if not seen.reach:
        return source.span_of(seen)
    # A window whose first sample lies on the start of a span, to within rounding, is inside it.
    frames, times = seen.frames - seen.reach.frames, seen.times - seen.reach.seconds + 1e-6
    ends = np.r_[frames.clip(0), seen.frames], np.r_[times.clip(0), seen.times]
    oldest, own = np.split(source.span_of(seen._replace(frames=ends[0], times=ends[1])), 2)

    def alike(columns: Sequence[str]) -> Array:
        kinds: dict[tuple[str, ...], int] = {}
        cells = (tuple(span[name] for name in columns) for span in source.spans)
        kind = np.array([*(kinds.setdefault(row, len(kinds)) for row in cells), -1])
        return kind[own] == kind[oldest]

    every_column = [
        name for span in source.spans[:1] for name in span if not name.startswith(("start", "end"))
    ]
    sides = [name for name in every_column if name in ("group", "fold", "split")]
    return np.where(alike(every_column) | (alike(sides) & ~alike(["label"])), own, -1)


def classes_of(given: Sequence[Source]) -> tuple[str, ...]:
    return tuple(sorted({span["label"] for source in given for span in source.spans}))


@dataclass(frozen=True)
class Dataset:
    """Every observation of some recordings, labelled or not, in order.

    Attributes:
        recording: (n,) The recording of each row.
        span: (n,) Its index in `spans`, or -1.
        left_out: A sentence on labelled rows that count as unlabelled, if there are any.
    """

    seen: Observations
    recording: Array
    span: Array
    spans: list[Mapping[str, str]]
    left_out: str = ""

    @staticmethod
    def observe(given: Sequence[Source], sensor: Sensor, new_observer: Callable[[], Observer]) -> "Dataset":
        parts, indices, spans = [], [], list[Mapping[str, str]]()
        outcomes = workers.spread(
            "Reading", partial(_observe, sensor, new_observer), [own.recording for own in given]
        )
        for source, (seen, frames, time_source) in zip(given, workers.results(outcomes), strict=True):
            # Labels are checked against these, which only the process that read the recording has learnt.
            source.recording.sensor, feed = sensor, source.recording.feed(sensor)
            feed.frames, feed.time_source = frames, time_source
            parts.append(seen)
            own = _spans_of_whole_rows(source, parts[-1])
            indices.append(np.where(own < 0, -1, own + len(spans)))
            spans += source.spans
        recording = np.arange(len(parts)).repeat([len(part.frames) for part in parts])
        seen, span = Observations.join(parts), np.concatenate(indices)
        if not (span >= 0).any():
            raise FeelerError(
                f"No labelled span holds a whole {sensor.frame}. Label longer ones, or shorten --window."
            )
        left_out = ""
        # A vehicle at rest is on no class in particular, and its share would rule the score.
        if seen.idle is not None:
            resting, broken = (int((rows & (span >= 0)).sum()) for rows in (seen.idle, ~seen.clear))
            kinds = (resting, "at rest"), (broken, "with missing values")
            counts = [f"{count:,} {kind}" for count, kind in kinds if count]
            left_out = f" Windows left out, as unknown: {' and '.join(counts)}." * bool(counts)
            span[~seen.usable] = -1
            if broken:
                warn(f"{broken:,} labelled windows have missing values (NaN), and are left out.")
            if not (span >= 0).any():
                raise FeelerError(f"There is nothing to learn from or to score.{left_out}")
        return Dataset(seen, recording, span, spans, left_out)

    def column(self, name: str) -> tuple[list[str], Array]:
        """A column's distinct values, and the index of each row's value among them (-1 if unlabelled)."""
        choose("column", name := name.strip().lower(), self.spans[0])
        used = [self.spans[index][name] for index in np.unique(self.span[self.span >= 0])]
        # Two spellings of a group would put it on both sides of a split. Paths are left as they are.
        key = str if name == "path" else str.casefold
        values = sorted({key(value): value for value in reversed(used)}.values())
        codes = {key(value): code for code, value in enumerate(values)}
        return values, np.array([*(codes.get(key(span[name]), -1) for span in self.spans), -1])[self.span]
