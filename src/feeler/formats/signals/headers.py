"""Telling a table of signals by its start."""

from collections import Counter
from functools import lru_cache

import numpy as np

from feeler.formats import tables
from feeler.formats.cells import Cells, split_cells
from feeler.formats.signals.sheet import Sheet, are_apart, names_a_signal
from feeler.sensors.arguments import column_name
from feeler.sensors.signals.dialects import PLAIN
from feeler.sensors.signals.names import words
from feeler.sensors.signals.stamps import time_columns
from feeler.sensors.signals.units import find_unit, suitable

MAX_COLUMNS = 1024
_HEADER_BYTES = 1 << 14
# With this many numbered columns, or none named, a table is a range image or a sonar's echoes.
_FEWEST_ZONES = 16


@lru_cache(maxsize=8)
def find_sheet(head: bytes) -> Sheet | None:
    """Of a file that starts with `head`, unless it is another kind of table."""
    start = head[:_HEADER_BYTES] if head.count(b"\n", 0, _HEADER_BYTES) > 12 else head
    if b"\0" in start[:100]:
        return None
    table = tables.find_table(start, names_a_signal) or tables.find_numbers(start)
    table = table or tables.find_table(start, _has_time_or_labels)
    if table is None or _is_another_kind(table.columns):
        return None
    if (width := len(table.columns)) > MAX_COLUMNS:
        # It is known for what it is, so that opening it can name the limit.
        return Sheet(table, table.columns, ()) if names_a_signal(list(table.columns)) else None
    lines = start.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    body = lines[:-1][table.lines_before : table.lines_before + 200]
    cells = split_cells("\n".join(body) + "\n", table.separator, width)
    is_text = cells.is_word.sum(axis=0) > (cells.values == cells.values).sum(axis=0)
    is_sound = (cells.counts == width) & ~np.isnan(cells.values).all(axis=1)
    if 2 * is_sound.sum() < np.count_nonzero(cells.counts):
        return None
    is_text &= [not suitable(PLAIN.meaning(name).channel) for name in table.columns]
    return _with_unit_row(Sheet(table, table.columns, tuple(is_text.tolist())), body, cells)


def _has_time_or_labels(names: list[str]) -> bool:
    return (
        len(names) > 1
        and are_apart(names)
        and ("label" in names or time_columns(names, None).stamp is not None)
    )


def _is_another_kind(names: tuple[str, ...]) -> bool:
    if {"path", "label"} <= set(names) or names[:3] == ("frame", "time", "label"):
        return True
    if names_a_signal(list(names)):
        return False
    stems = Counter("".join(word for word in words(name) if not word.isdigit()) for name in names)
    return max(stems.values()) >= _FEWEST_ZONES or (len(names) < 3 and not any(names))


def _with_unit_row(sheet: Sheet, body: list[str], cells: Cells) -> Sheet:
    first = int(np.argmax(cells.counts > 0))
    if not (
        body and 2 * cells.is_word[first].sum() > len(sheet.columns) and np.isnan(cells.values[first]).all()
    ):
        return sheet
    spellings = [cell.strip(' "()[]') for cell in body[first].split(sheet.table.separator)]
    if len(spellings) < len(sheet.columns):
        return sheet
    columns = tuple(
        column_name(f"{name} ({unit})") if find_unit(unit) else name
        for name, unit in zip(sheet.columns, spellings, strict=False)
    )
    table = tables.Table(sheet.table.separator, sheet.table.columns, sheet.table.lines_before + first + 1)
    return Sheet(table, columns, sheet.is_text)
