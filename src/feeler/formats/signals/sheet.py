"""One file that is a table of signals: its rows as numbers."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import files, tables, units
from feeler.formats.arriving import Arriving
from feeler.formats.cells import Cells, split_cells
from feeler.formats.log import Journal
from feeler.sensors.signals.dialects import PLAIN
from feeler.sensors.signals.units import suitable

_MOST_STRAYS = 5
_REMARK = re.compile(r'\s*(# |//|"?(totals?|sum|mean|average)\b)', re.I)
_MISSING = re.compile(r"#?n/?a|null|none|-+|\?")
# Day and month may be in either order, and the time of day serves without them.
_LOCAL_DAY = re.compile(r"^\d\d?[-./]\d\d?[-./]\d{2,4},? +")


class Rows(NamedTuple):
    """`values` is (n, columns), NaN where a cell is no number. `texts` are those of one column, if asked."""

    values: Array
    texts: list[str]


class Sheet(NamedTuple):
    """`columns` have the units from a row under the header in them. `is_text` is for each of them."""

    table: tables.Table
    columns: tuple[str, ...]
    is_text: tuple[bool, ...]

    def rows(
        self, path: Path, journal: Journal, shares: files.Shares = (0, 1), text_column: int | None = None
    ) -> Iterator[Rows]:
        """Blank lines, comments and repeated headers are no rows. A damaged line is a row of NaN."""
        width, is_text = len(self.columns), np.array(self.is_text)
        may_be_text = is_text | [bool(name and PLAIN.meaning(name).aside) for name in self.columns]
        for first, text in self.table.passages(path, journal, shares):
            for offset, piece in _pieces(text, width):
                cells = split_cells(piece, self.table.separator, width, text_column)
                cells.values[np.isinf(cells.values)] = math.nan
                kept = self._mend(cells, may_be_text, piece, path, first + offset, journal)
                texts = [] if text_column is None else np.array(cells.texts(), object)[kept].tolist()
                cells.values[:, is_text] = math.nan
                if kept.any():
                    yield Rows(cells.values if kept.all() else cells.values[kept], texts)

    def _mend(
        self, cells: Cells, is_text: Array, text: str, path: Path, first: int, journal: Journal
    ) -> Array:
        """(n,) Which lines are rows."""
        kept, width, strays = cells.counts > 0, len(self.columns), []
        if cells.are_plain:
            return kept
        is_stray = cells.is_word & ~is_text
        is_footer = cells.is_word[:, 0] & (np.arange(len(kept)) >= len(kept) - 5)
        odd = np.flatnonzero(kept & (is_stray.any(axis=1) | is_footer | (cells.counts != width))).tolist()
        lines = text.split("\n") if odd else []
        for row in odd:
            found = next(self.table.rows(path, [(1, lines[row])]), (0, []))[1]
            is_remark = cells.counts[row] != width and np.isnan(cells.values[row]).all()
            if not found or is_remark or _REMARK.match(lines[row]):
                kept[row] = False
            elif cells.counts[row] != width:
                cells.values[row], cells.spans[row] = math.nan, 0
                files.note_bad_line(journal, path, first + row, ValueError())
            elif words := _unreadable(found, is_stray[row]):
                strays.append(f"{path}, line {first + row}: {words[0][:20]!r} is no number")
        # A live passage is a few lines, and one burst of noise may spoil them all.
        if len(strays) > max(_MOST_STRAYS, len(kept) / 20) and not isinstance(path, Arriving):
            raise FeelerError(f"{strays[0]}, and many cells after it are none either. Write them as -12.5.")
        if strays:
            journal.note(f"{strays[0]}, and counts as missing.", str(path))
        return kept


def names_a_signal(names: list[str]) -> bool:
    known = sum(bool(suitable(PLAIN.meaning(name).channel)) or "gyroadc[" in name for name in names[:99])
    return len(names) > 1 and known > 0 and are_apart(names)


def are_apart(names: list[str]) -> bool:
    """Split at the wrong separator, they would hold the right one."""
    return not any(re.search("[,;\t|]", name) for name in names)


def seconds(cells: list[str], path: Path, is_needed: bool) -> Array:
    """Of dates or times of day; NaN for others, unless none is a time and they are needed."""
    values, reason = np.full(len(cells), math.nan), ""
    for row, cell in enumerate(cells):
        try:
            values[row] = units.moment(_LOCAL_DAY.sub("", cell))
        except ValueError as error:
            reason = (
                str(error) if isinstance(error, FeelerError) else "its times are neither numbers nor dates."
            )
    if reason and is_needed and np.isnan(values).all() and not isinstance(path, Arriving):
        raise FeelerError(f"{path}: {reason} Give --rate to do without them.")
    return values


def _unreadable(cells: list[str], is_word: Array) -> list[str]:
    odd = (cell.strip() for cell, is_odd in zip(cells, is_word.tolist(), strict=False) if is_odd)
    return [cell for cell in odd if not _MISSING.fullmatch(cell.lower())]


def _pieces(text: str, width: int) -> Iterator[tuple[int, str]]:
    """The text and the offset of its first line; in parts if its lines are so many as to fill memory."""
    most = (1 << 20) // width
    if files.count_lines(text) <= most:
        yield 0, text
        return
    lines = text[:-1].split("\n")
    for first in range(0, len(lines), most):
        yield first, "\n".join(lines[first : first + most]) + "\n"
