"""Telling a table of range images by its first rows, with or without a header."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.formats import tables
from feeler.formats.images.columns import Columns, find_columns
from feeler.formats.sensor import SENSORS
from feeler.formats.signals.sheet import names_a_signal

_FEWEST_UNNAMED, _FEWEST_BESIDE_SIGNALS = 9, 16
_SAMPLE_LINES = 200
_NO_VALUE = {"", "na", "n/a", "#n/a", "null", "none", "-"}


def recognises(head: bytes) -> bool:
    """Scans and sweeps may be rows of numbers too, but their formats are surer of themselves."""
    others = (format_ for name in ("laser", "sonar") for format_ in SENSORS[name].formats)
    if b"\0" in head[:4096] or find_zones(head) is None:
        return False
    return not any(format_.recognises(head) for format_ in others)


def find_zones(head: bytes) -> tuple[tables.Table, Columns] | None:
    table = tables.find_table(head, _names_zones)
    if table and (columns := find_columns(table.columns)):
        # A few range finders beside an IMU are signals.
        is_signals = len(columns.zones) < _FEWEST_BESIDE_SIGNALS and names_a_signal(list(table.columns))
        return None if is_signals else (table, columns)
    table = tables.find_numbers(head)
    is_unnamed = table and not any(table.columns) and len(table.columns) >= _FEWEST_UNNAMED
    return _unnamed(table, head) if table and is_unnamed else None


def _names_zones(names: list[str]) -> bool:
    return any(map(str.islower, names)) and bool(find_columns(tuple(names)))


def values_of(cells: list[str]) -> Array | None:
    """None unless all are numbers or ways to say that there is none."""
    try:
        return tables.numbers(["nan" if cell.strip().lower() in _NO_VALUE else cell for cell in cells])
    except ValueError:
        return None


def _unnamed(table: tables.Table, head: bytes) -> tuple[tables.Table, Columns] | None:
    """Ranges are never negative, but for a code for no target. A first column that rises may be a clock."""
    width, lines = len(table.columns), head.decode("utf-8-sig", errors="replace").splitlines()
    rows = table.rows(Path(), [(1, "\n".join(lines[:_SAMPLE_LINES]))])
    full = {line: cells[:width] for line, cells in rows if len(cells) >= width}
    sample = np.array([own for cells in full.values() if (own := values_of(cells)) is not None])
    if not len(sample) or len(np.unique(sample[sample < 0])) > 1 + sample.size / 200:
        return None
    # A first image with a word among its numbers is no title.
    first = next((line for line, cells in full.items() if _is_mostly_numbers(cells)), table.lines_before + 1)
    table = replace(table, lines_before=min(first - 1, table.lines_before))
    has_index = math.isnan(sample[0, 0])
    # pandas numbers the columns that have no names.
    if (np.diff(names := sample[0, int(has_index) :]) == 1).all() and names[0] in (0, 1):
        return replace(table, lines_before=table.lines_before + 1), Columns(list(range(has_index, width)))
    steps = np.diff(sample[:, 0])
    if not _is_square(width) and (steps > 0).all() and (len(steps) > 5 or _is_square(width - 1)):
        return table, Columns(list(range(1, width)), time=None if (steps == 1).all() else 0)
    return table, Columns(list(range(width)))


def _is_mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(bool(cell.strip()) and values_of([cell]) is not None for cell in cells) > len(cells)


def _is_square(number: int) -> bool:
    return math.isqrt(number) ** 2 == number
