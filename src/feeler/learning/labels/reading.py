"""Labels: which spans of which recordings are what."""

import math
import os
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError, warn
from feeler.formats import tables
from feeler.learning.labels.sources import label_rows
from feeler.learning.labels.tables import BOUNDS, matching
from feeler.sensors.answer import UNKNOWN


@dataclass(frozen=True)
class Span:
    """One row of a label file.

    Attributes:
        columns: Every cell of the row by its column's name in lower case, `group` included.
        unit: "seconds" or "frames".
        start, end: Half-open, in that unit. `end` is inf if the span runs to the recording's end.
        line: In the label file, from 1.
    """

    label: str
    columns: dict[str, str]
    unit: str
    start: float
    end: float
    line: int


@dataclass(frozen=True)
class LabelledRecording:
    """A recording's files, to hand to `read`, and its spans in the label file's order."""

    name: str
    sources: tuple[Path, ...]
    spans: list[Span]

    def span_of(self, frames: Array, times: Array, timed: bool = True) -> Array:
        """(n,) The index of the span that covers each of the recording's answers, or -1.

        Args:
            frames, times: (n,) Of all the answers, not of a chunk.
            timed: `Recording.timed`.
        """
        frames, times = np.asarray(frames), np.asarray(times)
        if self._unit == "seconds" and not timed:
            raise FeelerError(
                f"{self.name} has no usable stamps, so its labels can't be in seconds. "
                "Use start_frame and end_frame, or give --rate."
            )
        positions = times if self._unit == "seconds" else frames
        starts, reaches, owners = self._reach
        before = np.searchsorted(starts, positions, side="right") - 1
        found = np.where((before >= 0) & (positions < reaches[before]), owners[before], -1)
        if len(found) and found.max() < 0:
            labelled = f"{self._unit} {starts[0]:.12g} to {reaches[-1]:.12g}"
            raise FeelerError(
                f"The labels of {self.name} overlap none of its data: they span {labelled}, "
                f"and the data {positions.min():.12g} to {positions.max():.12g}."
            )
        if len(found) and (late := [span.line for span in self.spans if span.start > positions.max()]):
            warn(
                f"{self.name} ends at {self._unit} {positions.max():.12g}, before {len(late)} of its spans "
                f"begin. The first is on line {late[0]} of the label file."
            )
        return found

    @cached_property
    def _unit(self) -> str:
        return "seconds" if any(span.unit == "seconds" for span in self.spans) else "frames"

    @cached_property
    def _reach(self) -> tuple[Array, Array, Array]:
        """Rising starts; the farthest end of the spans that have begun by each; and whose end that is."""
        starts, ends = np.array([(span.start, span.end) for span in self.spans]).T
        order = np.argsort(starts, kind="stable")
        reaches = np.maximum.accumulate(ends[order])
        return starts[order], reaches, order[np.searchsorted(reaches, reaches)]


def read_labels(path: str | os.PathLike[str], spans_may_overlap: bool = False) -> list[LabelledRecording]:
    """The recordings that have labels, in the order of their first rows.

    Args:
        path: A label file; a folder with a folder for each class; data with a `label` column; an Audacity
            label track; a Label Studio export; or a folder or a glob of the last three.
        spans_may_overlap: Whether rows mark objects, of which a frame can have several.
    """
    by_cell: dict[tuple[str, tuple[Path, ...]], LabelledRecording] = {}
    by_files: dict[frozenset[Path], LabelledRecording] = {}
    origins: dict[int, Path] = {}
    read_label = lru_cache(partial(clean_label, spellings={}))
    for origin, line, columns, given in label_rows(Path(path)):
        try:
            if (key := (columns["path"], given)) not in by_cell:
                sources = given or _sources(origin.parent, columns["path"])
                same_files = frozenset(source.resolve() for source in sources)
                by_cell[key] = by_files.setdefault(same_files, LabelledRecording(key[0], sources, []))
            recording = by_cell[key]
            origins[id(recording)] = origin
            columns["label"] = read_label(columns["label"])
            columns["path"] = recording.name
            recording.spans.append(Span(columns["label"], columns, *_bounds(columns), line))
        except FeelerError as error:
            raise FeelerError(f"{origin}{f', line {line}' * bool(line)}: {error}") from None
    for recording in by_files.values():
        if not spans_may_overlap:
            _check_spans_agree(origins[id(recording)], recording.spans)
        # In a spreadsheet, people name a group once and leave the cells below it blank.
        named = [span.columns["group"] for span in recording.spans if span.columns.get("group")]
        group = named[0] if named else recording.name
        for span in recording.spans:
            group = span.columns["group"] = span.columns.get("group") or group
    return list(by_files.values())


def _sources(folder: Path, cell: str) -> tuple[Path, ...]:
    if not cell:
        raise FeelerError("the path is blank.")
    if not (sources := matching(folder, cell)):
        raise FeelerError(f"there is no file {folder / cell[:300]}.")
    return sources


def clean_label(cell: str, spellings: dict[str, str]) -> str:
    """A label as it was first spelled."""
    # An apostrophe keeps a spreadsheet from running a label as a formula, and is no part of it.
    label = re.sub("^'(?=[-=+@])", "", unicodedata.normalize("NFC", " ".join(cell.split())))
    key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
    if not key:
        raise FeelerError("the label is blank.")
    if re.search("[\x00-\x1f\ud800-\udfff\ufffd]", label):
        raise FeelerError(f"the label {label[:40]!r} is not plain UTF-8 text. Save the file as UTF-8.")
    if key == UNKNOWN:
        raise FeelerError(f"{UNKNOWN!r} is feeler's own answer when it can't tell. Rename or remove it.")
    return spellings.setdefault(key, label.rstrip("."))


def _bounds(columns: dict[str, str]) -> tuple[str, float, float]:
    given = [unit for unit, names in BOUNDS.items() if any(columns.get(name) for name in names)]
    if not given:
        return "frames", 0, math.inf
    if len(given) > 1:
        raise FeelerError("give either start and end, or start_frame and end_frame, not both.")
    first, last = BOUNDS[given[0]]
    start = _bound(first, columns[first]) if columns.get(first) else 0.0
    end = _bound(last, columns[last]) if columns.get(last) else math.inf
    if start >= end:
        raise FeelerError(f"the span starts at {start:.12g} and ends at {end:.12g}, so it holds nothing.")
    return given[0], start, end


def _bound(name: str, cell: str) -> float:
    in_frames = name.endswith("frame")
    try:
        value = tables.number(cell)
    except ValueError:
        value = math.nan
    if not value >= 0 or (in_frames and (value % 1 > 0 or tables.may_be_grouped(cell))):
        wanted = "a whole number of frames, without separators" if in_frames else "a number of seconds"
        raise FeelerError(f"{name} must be {wanted}, from 0 up; got {cell[:40]!r}.")
    return value


def _check_spans_agree(path: Path, spans: list[Span]) -> None:
    lines_by_unit = {span.unit: span.line for span in spans if (span.start, span.end) != (0, math.inf)}
    if len(lines_by_unit) > 1:
        first, second = sorted(lines_by_unit.values())
        raise FeelerError(
            f"{path}, lines {first} and {second}: one recording has spans in seconds and frames."
        )
    farthest, *others = sorted(spans, key=lambda span: span.start)
    for span in others:
        if span.start < farthest.end and span.label != farthest.label:
            raise FeelerError(
                f"{path}, line {span.line}: overlaps line {farthest.line}, whose label differs."
            )
        if span.end > farthest.end:
            farthest = span
