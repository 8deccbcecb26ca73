"""Labels from a `label` column in the data itself."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import files, tables
from feeler.formats.log import unheard
from feeler.formats.options import Options
from feeler.formats.signals.openings import ALIKE, Opening
from feeler.formats.signals.sensor import TABLE
from feeler.formats.signals.table import TableLog
from feeler.learning.labels.rows import Row, format_of

_COLUMNS = "label", "terrain", "class", "surface"
_BLANKS = "", "nan"
_ANY_RATE = Options(rate=1.0)


class TableRows:
    """Where the rows of one table lie in the recording that `sources` make."""

    def __init__(self, path: Path, sources: Sequence[Path]) -> None:
        sensor, format_ = format_of(path) or ("", "")
        if format_ != TABLE.name and sensor != "images":
            raise FeelerError(f"{path} is no table with a row for each sample or image. Use a label file.")
        self._path, self._log = path, TableLog(sources) if format_ == TABLE.name else None
        own = self._log.tables.items() if self._log else ()
        self._stream = next((name for name, stream in own if stream.parts[0][0] == path), "")

    def cells(self, column: str) -> Iterator[str]:
        if self._log:
            for _, _, texts in self._log.tables[self._stream].blocks(unheard(), column):
                yield from texts
        elif table := _find_table(self._path):
            at = table.columns.index(column)
            for _, cells in table.rows(self._path, table.passages(self._path, unheard())):
                yield cells[at].strip().strip('"') if at < len(cells) else ""

    @cached_property
    def stamps(self) -> Array:
        """(rows,) Seconds on the table's own clock, never falling; NaN without one. Empty for images."""
        blocks = self._log.samples(self._stream, _ANY_RATE, unheard()) if self._log else ()
        return np.fmax.accumulate(np.concatenate([np.empty(0), *(block.stamps for block in blocks)]))

    def bounds(self, start: int, end: int) -> dict[str, str]:
        """Of rows from `start` up to `end`: in frames, which count the fastest stream, or else in seconds."""
        if self._origin is None:
            return {"start_frame": str(start), "end_frame": str(end)}
        first, last = (
            self.stamps[row] - self._origin if row < len(self.stamps) else math.inf for row in (start, end)
        )
        return {"start": f"{first:.6f}", "end": f"{max(last, first + 1e-6):.6f}"}

    @cached_property
    def _origin(self) -> float | None:
        """The recording's start, if another stream is faster than this table's."""
        if not self._log or len(self._log.tables) == 1:
            return None
        openings = {
            name: Opening(name, self._log.samples(name, _ANY_RATE, unheard())) for name in self._log.tables
        }
        own, others = openings[self._stream], [each for each in openings.values() if not each.is_empty]
        if (
            own.is_empty
            or not own.is_timed
            or all(each.rate * ALIKE < own.rate for each in others if each is not own)
        ):
            return None
        return min(each.stamp for each in others if each.is_timed)


def has_label_column(path: Path) -> bool:
    return path.is_file() and _find_table(path) is not None and format_of(path) is not None


def column_rows(path: Path, sources: tuple[Path, ...], name: str) -> Iterator[Row]:
    """A span for each run of rows with one label. Rows with a blank one are left unlabelled."""
    rows, table, start = TableRows(path, sources), _find_table(path), 0
    column = next(name for name in _COLUMNS if table and name in table.columns)
    for label, run in groupby(rows.cells(column)):
        end = start + sum(1 for _ in run)
        if table and label.lower() not in _BLANKS:
            columns = {"path": name, "label": label, **rows.bounds(start, end)}
            yield Row(path, table.lines_before + start + 1, columns, sources)
        start = end


def _find_table(path: Path) -> tables.Table | None:
    return tables.find_table(
        files.head(path), lambda names: bool(set(_COLUMNS) & set(names)) and "path" not in names
    )
