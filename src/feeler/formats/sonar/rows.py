"""The rows of a table that has one for each ping."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.formats import files, tables
from feeler.formats.log import Journal


def blocks(
    path: Path,
    table: tables.Table,
    width: int,
    journal: Journal,
    shares: files.Shares,
    parse: Callable[[list[str]], Array] = tables.numbers,
) -> Iterator[Array]:
    """(n, width) arrays, NaN for a blank cell. A row of another width is skipped, with a note."""
    for first, text in table.passages(path, journal, shares):
        if (plain := table.plain_rows(text, width)) is not None:
            yield plain
            continue
        rows = []
        for line, row in table.rows(path, [(first, text)]):
            try:
                if len(row) < width or "".join(row[width:]).strip():
                    raise ValueError
                rows.append(parse(row[:width]))
            except ValueError as error:
                files.note_bad_line(journal, path, line, error)
        if rows:
            yield np.array(rows)
