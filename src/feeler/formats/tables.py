"""Tables as people save them: any separator, decimal commas, titles, blank rows and padding."""

import csv
import io
import math
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import files
from feeler.formats.cells import split_cells
from feeler.formats.log import Journal
from feeler.formats.numbers import parse_numbers
from feeler.sensors.arguments import column_name

# Commas come late because they may be decimal marks, and spaces last because they may be padding.
_SEPARATORS = ("\t", ";", "|", ",", " ")
_SAMPLE_ROWS, _MOST_BREAKS_IN_A_ROW = 50, 50
_GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_WITH_BOTH_MARKS = re.compile(r"-?[1-9]\d{0,2}(?:(,)\d{3}(?:,\d{3})*\.|(\.)\d{3}(?:\.\d{3})*,)\d+")
_WORD = re.compile(r"[^\W\d_eE]")

IsHeader = Callable[[list[str]], bool]
"""Says whether these column names, as `column_name` spells them, head the kind of table that is wanted."""

Row = tuple[int, list[str]]
"""A line number, from 1, and the cells on that line."""


@dataclass(frozen=True)
class Table:
    """How a table is laid out. Get one from `find_table` or `find_numbers`.

    Attributes:
        columns: The header's names in lower case, without padding; empty strings if there is no header.
        lines_before: How many lines come before the data.
    """

    separator: str
    columns: tuple[str, ...]
    lines_before: int

    def passages(
        self, path: Path, journal: Journal | None = None, shares: files.Shares = (0, 1)
    ) -> Iterator[tuple[int, str]]:
        """`files.passages`, from the first line of data."""
        for first, text in files.passages(path, journal, shares):
            if first <= self.lines_before:
                lines = text.split("\n")[self.lines_before + 1 - first :]
                first, text = self.lines_before + 1, "\n".join(lines)
            if text:
                yield first, text

    def rows(self, path: Path, passages: Iterable[tuple[int, str]]) -> Iterator[Row]:
        """The rows in consecutive passages. Cells keep their padding, and rows may differ in length."""
        passages = iter(passages)
        first, text = next(passages, (1, ""))
        texts = chain([text], (text for _, text in passages))
        try:
            for line, cells in _split(chain.from_iterable(map(io.StringIO, texts)), self.separator):
                if not self._is_header(cells):
                    yield first + line - 1, cells
        except csv.Error as error:
            raise FeelerError(f"{path} can't be read as a table: {error}.") from error

    def plain_rows(self, text: str, width: int) -> Array | None:
        """The quick way through a passage: (n, width), or None unless each of its cells is a number."""
        # Lines too short for that would take far more memory as rows than as text.
        if len(text) < width * files.count_lines(text):
            return None
        cells = split_cells(text, self.separator, width)
        return cells.values if cells.are_plain else None

    def plain_numbers(self, text: str) -> Array | None:
        """The quick way through a part of a line: all its cells, or None unless each is a number."""
        cells = text.count(self.separator) + 1
        try:
            values = parse_numbers(text.replace(self.separator, " ").replace(",", "."))
        except ValueError:
            return None
        return values if len(values) == cells else None

    def _is_header(self, cells: list[str]) -> bool:
        """Files that were joined end to end repeat their header."""
        if cells[0][-1:].isdigit() or cells[0].strip(" \ufeff#")[:1].lower() != self.columns[0][:1]:
            return False
        return _names(cells) == self.columns


def find_table(head: bytes, is_header: IsHeader) -> Table | None:
    """The table in a file that starts with `head`, if one of its first rows is the header wanted."""
    for separator in _separators_in(head):
        for line, names in _possible_headers(head, separator):
            if is_header(list(names)):
                return Table(separator, names, line)
    return None


@lru_cache(maxsize=2)
def find_numbers(head: bytes) -> Table | None:
    """The table of numbers in a file that starts with `head`, with whatever names stand right above it."""
    for separator in _separators_in(head):
        sample = _sample(head, separator)
        widths = [_count_numbers(cells) for _, cells in sample]
        width, rows = Counter(widths).most_common(1)[0] if widths else (0, 0)
        if width > 1 and 2 * rows > len(sample):
            first = widths.index(width)
            lines = [line for line, _ in sample]
            # A title stands apart from the numbers, and a header doesn't.
            is_close = (
                0 < first < len(lines) - 1
                and lines[first + 1] - lines[first] >= lines[first] - lines[first - 1]
            )
            names = _names(sample[first - 1][1]) if is_close else ()
            is_header = len(names) == width and not _count_numbers([names[-1]])
            return Table(separator, names if is_header else ("",) * width, lines[first] - 1)
    return None


def number(cell: str) -> float:
    """A cell's value, with a point or a comma as its decimal mark; NaN if blank. Raises ValueError."""
    cell = cell.strip().replace("\u2212", "-")
    if "," in cell and (grouped := _WITH_BOTH_MARKS.fullmatch(cell)):
        cell = cell.replace(grouped[1] or grouped[2], "")
    return float(cell.replace(",", ".")) if cell else math.nan


def numbers(cells: Sequence[str]) -> Array:
    """`number` for many cells at once."""
    try:
        if len(values := parse_numbers(" ".join(cells).replace(",", "."))) == len(cells):
            return values
    except ValueError:
        pass
    return np.array([number(cell) for cell in cells])


def may_be_grouped(cell: str) -> bool:
    """Whether a cell's mark may separate thousands, as in 1,250."""
    return _GROUPED.fullmatch(cell.strip()) is not None


def _separators_in(head: bytes) -> list[str]:
    return [separator for separator in _SEPARATORS if separator.encode() in head]


def _split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.strip() for line in lines)
    reader = csv.reader(
        _with_quotes_closed(iter(lines), separator), delimiter=separator, skipinitialspace=True
    )
    for cells in reader:
        if cells and (cells[0].strip() or "".join(cells).strip()):
            yield reader.line_num, cells


def _with_quotes_closed(lines: Iterator[str], separator: str) -> Iterator[str]:
    """A quoted cell may hold line breaks. A quote that is never closed would swallow the rows after it, so
    its line's quotes are kept as plain characters."""
    ahead = deque[str]()
    while (line := ahead.popleft() if ahead else next(lines, None)) is not None:
        if '"' not in line or line.count('"') % 2 == 0:
            yield line
            continue
        ahead.extend(islice(lines, _MOST_BREAKS_IN_A_ROW - len(ahead)))
        trial = csv.reader([line, *ahead], delimiter=separator, skipinitialspace=True, strict=True)
        try:
            next(trial)
        except csv.Error:
            yield separator.join(
                f'"{cell}"' for cell in line.rstrip("\n").replace('"', '""').split(separator)
            )
        else:
            yield from [line, *(ahead.popleft() for _ in range(trial.line_num - 1))]


# Every format of every sensor asks about the same head in turn.
@lru_cache(maxsize=len(_SEPARATORS))
def _possible_headers(head: bytes, separator: str) -> list[tuple[int, tuple[str, ...]]]:
    return [(line, _names(cells)) for line, cells in _sample(head, separator) if _WORD.search("".join(cells))]


@lru_cache(maxsize=len(_SEPARATORS))
def _sample(head: bytes, separator: str) -> list[Row]:
    lines = io.TextIOWrapper(io.BytesIO(head), "utf-8-sig", "replace")
    try:
        return list(islice(_split(lines, separator), _SAMPLE_ROWS))
    except csv.Error:
        return []


def _names(cells: list[str]) -> tuple[str, ...]:
    return tuple(column_name(cell) for cell in without_blank_end(cells))


def _count_numbers(cells: list[str]) -> int:
    """How many cells a row has, or 0 if one of them is not a number."""
    cells = without_blank_end(cells)
    try:
        return len([*map(float, cells)])
    except ValueError:
        pass
    try:
        return len([*map(number, cells)])
    except ValueError:
        return 0


def without_blank_end(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]
