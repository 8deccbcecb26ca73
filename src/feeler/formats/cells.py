"""A passage of a table as numbers, whatever else is among them: blanks, words, quotes and broken rows."""

import math
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array, lean
from feeler.base.routine import unsigned
from feeler.formats.files import count_lines
from feeler.formats.numbers import POINT, read_number

_NEWLINE, _SPACE, _QUOTE, _COMMA = b'\n ",'


class Cells(NamedTuple):
    """A row for each of n lines.

    Attributes:
        values: (n, width) NaN where a cell is blank, missing or not a number.
        is_word: (n, width) Whether it is there but not a number.
        counts: (n,) How many cells the line has, without blank ones past `width`; 0 if all are blank.
        spans: (n, 2) Where in `data` the cell of one chosen column lies.
    """

    data: bytes
    values: Array
    is_word: Array
    counts: Array
    spans: Array

    @property
    def are_plain(self) -> bool:
        """Whether every line has `width` cells, and none is a word."""
        return bool((self.counts == self.values.shape[1]).all()) and not self.is_word.any()

    def texts(self) -> list[str]:
        """The cells of the chosen column."""
        data = self.data
        return [data[start:end].decode(errors="replace") for start, end in self.spans.tolist()]


def split_cells(text: str, separator: str, width: int, chosen: int | None = None) -> Cells:
    """`text` is whole lines that end in "\\n". A decimal mark is a point or a comma."""
    data, lines = text.replace("\u2212", "-").replace("\xa0", " ").encode(), count_lines(text)
    values, is_word = np.full((lines, width), math.nan), np.zeros((lines, width), np.bool_)
    cells = Cells(data, values, is_word, np.zeros(lines, np.int64), np.zeros((lines, 2), np.int64))
    _split(np.frombuffer(data, np.uint8), ord(separator), -1 if chosen is None else chosen, *cells[1:])
    return cells


@lean
def _split(
    text: Array, separator: int, chosen: int, values: Array, is_word: Array, counts: Array, spans: Array
) -> None:
    at, width, plain_mark = 0, values.shape[1], POINT if separator == _COMMA else _COMMA
    for row in range(len(values)):
        column = filled = 0
        while True:
            while text[unsigned(at)] == _SPACE:
                at += 1
            start = at
            value, at = read_number(text, start, len(text), plain_mark)
            end = read = at
            if text[unsigned(at)] != separator and text[unsigned(at)] != _NEWLINE:
                start, end, at = _bounds(text, start, separator)
                value, read = read_number(text, start, end, _COMMA)
            if start < end:
                filled = column + 1
                if column < width:
                    values[row, column] = value if read == end else math.nan
                    is_word[row, column] = read != end
                if column == chosen:
                    spans[row, 0], spans[row, 1] = start, end
            column, at = column + 1, at + 1
            if text[unsigned(at - 1)] == _NEWLINE:
                break
        counts[row] = max(filled, min(column, width)) if filled else 0


@lean
def _bounds(text: Array, start: int, separator: int) -> tuple[int, int, int]:
    """Where a cell starts and ends without its padding and quotes, and where the next separator is."""
    at, is_quoted = start, False
    while text[at] != _NEWLINE and (is_quoted or text[at] != separator):
        is_quoted = is_quoted != (text[at] == _QUOTE)
        at += 1
    end = at
    while start < end and (text[start] <= _SPACE or text[start] == _QUOTE):
        start += 1
    while start < end and (text[end - 1] <= _SPACE or text[end - 1] == _QUOTE):
        end -= 1
    return start, end, at
