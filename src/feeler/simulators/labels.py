"""The label file of simulated logs."""

import csv
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from feeler.base.output import replacing

LABEL_FILE = "labels.csv"
Label = TypeVar("Label")


def spans_of(labels: Iterable[Label]) -> Iterator[tuple[Label, int, int]]:
    """Each run of frames with one label: that, its first frame, and the frame after its last."""
    end = 0
    for label, frames in itertools.groupby(labels):
        start, end = end, end + len(list(frames))
        yield label, start, end


def write_labels(folder: Path, rows: Iterable[Sequence[object]]) -> Path:
    """The first of `rows` is the header."""
    with replacing(folder / LABEL_FILE) as scratch, scratch.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    return folder / LABEL_FILE
