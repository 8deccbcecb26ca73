"""CSV and TSV files of signals. Files with the same columns are parts of one stream."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import files
from feeler.formats.log import Journal, Stream, unheard
from feeler.formats.options import Options
from feeler.formats.signals.columns import TimedColumns, named_columns
from feeler.formats.signals.headers import MAX_COLUMNS, find_sheet
from feeler.formats.signals.log import RawSamples, SignalLog
from feeler.formats.signals.rostopic import as_in_a_bag
from feeler.formats.signals.sheet import Sheet, seconds
from feeler.formats.signals.sparse import Group, find_groups
from feeler.sensors.signals.choices import Choices


def recognises(head: bytes) -> bool:
    return find_sheet(head) is not None


class TableStream(NamedTuple):
    """`parts` are its files in order, and `group` its columns in the first of them."""

    parts: list[tuple[Path, Sheet]]
    group: Group

    def blocks(
        self, journal: Journal, text_column: str | None = None, with_empty: bool = False
    ) -> Iterator[tuple[Path, Array, list[str]]]:
        """(n, columns of the group) values, and the cells of one column as text."""
        columns = self.parts[0][1].columns
        for (path, shares), (_, sheet) in zip(
            files.with_shares([path for path, _ in self.parts]), self.parts, strict=True
        ):
            order = None if sheet.columns == columns else [sheet.columns.index(name) for name in columns]
            chosen = None if text_column is None else sheet.columns.index(text_column)
            for values, texts in sheet.rows(path, journal, shares, chosen):
                values = values if order is None else values[:, order]
                if self.group.others != []:
                    rows = self.group.rows(values)
                    values = values[rows][:, self.group.columns]
                    texts = np.array(texts, object)[rows].tolist() if texts else texts
                if len(values) or with_empty:
                    yield path, values, texts


class TableLog(SignalLog):
    knows_units = False

    def own_streams(self) -> list[str]:
        return list(self.tables)

    def streams(self, journal: Journal) -> list[Stream]:
        return [
            Stream(name, "signals", sum(len(values) for _, values, _ in own.blocks(journal)))
            for name, own in self.tables.items()
        ]

    def samples(self, stream: str, options: Options, journal: Journal) -> Iterator[RawSamples]:
        return (block for block in self._blocks(stream, options, journal) if len(block.stamps))

    def turns(self, options: Options, journal: Journal) -> Iterator[dict[str, RawSamples]]:
        """The streams of one table side by side, a passage at a time, so that none waits for another."""
        for blocks in zip(*(self._blocks(name, options, journal) for name in self.tables), strict=True):
            yield {name: own for name, own in zip(self.tables, blocks, strict=True) if len(own.stamps)}

    def _blocks(self, stream: str, options: Options, journal: Journal) -> Iterator[RawSamples]:
        """One for each passage, even if none of its rows is this stream's."""
        return as_in_a_bag(self._samples(stream, options, journal), *self.tables[stream].parts[0])

    def _samples(self, stream: str, options: Options, journal: Journal) -> Iterator[RawSamples]:
        own, choices = self.tables[stream], Choices(options.channels, options.units)
        path, sheet = own.parts[0]
        columns = [sheet.columns[at] for at in own.group.columns]
        if not any(columns):
            columns = list(named_columns(choices, len(columns), str(path)))
        timed = TimedColumns(columns, choices, bool(options.rate))
        stamp = timed.clocks.stamp
        has_dates = stamp is not None and sheet.is_text[own.group.columns[stamp]] and any(sheet.columns)
        if has_dates:
            timed.hold_seconds()
        for path, values, texts in own.blocks(journal, columns[stamp or 0] if has_dates else None, True):
            if has_dates:
                values[:, stamp] = seconds(texts, path, not options.rate)
            yield timed.samples(values)

    @cached_property
    def tables(self) -> dict[str, TableStream]:
        streams: dict[str, TableStream] = {}
        for parts in _by_columns(self.paths):
            path, sheet = parts[0]
            sample, _ = next(sheet.rows(path, unheard()), (np.empty((0, len(sheet.columns))), []))
            name = str(path) if path.name in streams else path.name
            for group in find_groups(sheet.columns, sample):
                own = name if group.others is not None else f"{name}:{sheet.columns[group.own[0]]}"
                streams[own] = TableStream(parts, group)
        return streams


def sheet_of(path: Path) -> Sheet:
    sheet = files.found_again(path, find_sheet)
    if len(sheet.columns) > MAX_COLUMNS:
        raise FeelerError(f"{path} has {len(sheet.columns):,} columns; the limit is {MAX_COLUMNS:,}.")
    return sheet


def _by_columns(paths: Sequence[Path]) -> list[list[tuple[Path, Sheet]]]:
    kinds: dict[tuple[str, ...], list[tuple[Path, Sheet]]] = {}
    for path in paths:
        sheet = sheet_of(path)
        kinds.setdefault(tuple(sorted(sheet.columns)), []).append((path, sheet))
    for parts in kinds.values():
        # A shell lists part 10 before part 2.
        if len({re.sub(r"\d+", "", str(path)) for path, _ in parts}) == 1:
            parts.sort(key=lambda part: files.natural_order(part[0]))
    return list(kinds.values())
