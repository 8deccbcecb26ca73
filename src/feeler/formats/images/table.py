"""Tables with a row for each range image and a column for each zone."""

import math
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import files, tables, units
from feeler.formats.images.columns import Columns
from feeler.formats.images.header import find_zones, values_of
from feeler.formats.images.log import ImageLog
from feeler.formats.log import Journal
from feeler.sensors.images.raw_image import RawImage

# ST's multizone sensors call these valid. Sensors that never send them say 0 for valid.
_GOOD_STATUSES = 5, 6, 9, 10


class TableLog(ImageLog):
    def images(self, stream: str, journal: Journal) -> Iterator[RawImage]:
        for path, shares in files.with_shares(self.paths):
            table, columns = files.found_again(path, find_zones)
            passages = table.passages(path, journal, shares)
            blocks = (_block(path, table, columns, passage, journal) for passage in passages)
            yield from _images(path, table, columns, filter(len, blocks))


def _block(
    path: Path, table: tables.Table, columns: Columns, passage: tuple[int, str], journal: Journal
) -> Array:
    """A row for each line: 1 if it is sound and else NaN, its time, and its zones, statuses and flags."""
    wanted, width = [*columns.zones, *columns.statuses, *columns.flags], len(table.columns)
    if (plain := table.plain_rows(passage[1], width)) is not None:
        times = np.full(len(plain), math.nan) if columns.time is None else plain[:, columns.time]
        return np.column_stack([np.ones(len(plain)), times, plain[:, wanted]])
    rows = []
    for line, cells in table.rows(path, [passage]):
        # A row of units or remarks is no image, and must not shift the frames that labels count.
        if any(map(str.isdigit, "".join(cells))) or values_of(cells) is not None:
            try:
                rows.append(_row(cells, width, columns.time, wanted))
            except (ValueError, IndexError) as error:
                files.note_bad_line(journal, path, line, error)
                rows.append(np.full(2 + len(wanted), math.nan))
    return np.array(rows)


def _row(cells: list[str], width: int, time: int | None, wanted: list[int]) -> Array:
    values = values_of([cells[at] for at in wanted])
    if values is None or len(tables.without_blank_end(cells)) > width:
        raise ValueError
    return np.r_[1, math.nan if time is None else units.moment(cells[time]), values]


def _images(path: Path, table: tables.Table, columns: Columns, blocks: Iterator[Array]) -> Iterator[RawImage]:
    if (first := next(blocks, None)) is None:
        return
    zones = len(columns.zones)
    cuts = np.cumsum([1, 1, zones, len(columns.statuses)])
    _, times, ranges, statuses, _ = np.split(first[first[:, 0] == 1], cuts, axis=1)
    if columns.layout.scale and len(ranges):
        try:
            units.of_ranges(table.columns[columns.zones[0]], ranges)
        except FeelerError as error:
            raise FeelerError(f"{path}: {error}") from None
    good = _GOOD_STATUSES if np.isin(statuses, (5, 9)).sum() >= (statuses == 0).sum() else (0,)
    seconds = _seconds_per_unit("" if columns.time is None else table.columns[columns.time], times[:, 0])
    for block in chain([first], blocks):
        sound, times, ranges, statuses, flags = np.split(block, cuts, axis=1)
        if columns.statuses:
            ranges[~np.isin(statuses, good)] = math.nan
        if columns.flags:
            ranges[~(flags > 0)] = math.nan
        for is_sound, time, values in zip(sound[:, 0] == 1, times[:, 0].tolist(), ranges, strict=True):
            yield RawImage(values if is_sound else None, columns.layout, time * seconds)


def _seconds_per_unit(name: str, times: Array) -> float:
    start, then = [*times[:2].tolist(), math.nan, math.nan][:2]
    return (units.named(name, units.TIMES) or units.of_times(start, then - start)).factor
