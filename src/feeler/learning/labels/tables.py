"""feeler's own label files: tables with the columns `path` and `label`."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path

from feeler.base.errors import FeelerError
from feeler.formats import files, tables
from feeler.learning.labels.rows import Row

MAX_LINES = 1_000_000
BOUNDS = {"seconds": ("start", "end"), "frames": ("start_frame", "end_frame")}


def find_label_table(head: bytes) -> tables.Table | None:
    return tables.find_table(head, lambda names: "path" in names and "label" in names)


def file_rows(path: Path, table: tables.Table) -> Iterator[Row]:
    names = table.columns
    _check_names(path, names)
    if any(first + text.count("\n") - 1 > MAX_LINES for first, text in files.passages(path)):
        raise FeelerError(f"{path} has more than {MAX_LINES:,} lines, which is the limit.")
    row, labels = None, list[str]()
    for line, cells in table.rows(path, table.passages(path)):
        if any(cell.lstrip().startswith('"') and cell.count('"') % 2 for cell in cells):
            raise FeelerError(f"{path}, line {line}: a quote is never closed.")
        if len(cells) < len(names) or "".join(cells[len(names) :]).strip():
            raise FeelerError(f"{path}, line {line}: {len(cells)} cells under a header of {len(names)}.")
        row = Row(path, line, {name: cell.strip() for name, cell in zip(names, cells, strict=False) if name})
        labels.append(row.columns["label"].casefold())
        yield row._replace(columns=dict(row.columns))
    if row is None:
        raise FeelerError(f"{path} has a header but no labels.")
    _check_last_row(row, set(labels[:-1]), table.separator)


def matching(folder: Path, cell: str) -> tuple[Path, ...]:
    """What a path or a glob names, from a folder. Empty if nothing."""
    for spelling in (cell, cell.replace("\\", "/")):
        if os.path.exists(folder / spelling):  # noqa: PTH110 (Path's raises on overlong names)
            return (folder / spelling,)
        if matches := glob.glob(spelling, root_dir=folder, recursive=True):  # noqa: PTH207 (may be absolute)
            return tuple(sorted((folder / match for match in matches), key=files.natural_order))
    return ()


def _check_names(path: Path, names: tuple[str, ...]) -> None:
    if repeated := [name for index, name in enumerate(names) if name and name in names[:index]]:
        raise FeelerError(f"{path} has two columns named {repeated[0]}.")
    starts, ends = zip(*BOUNDS.values(), strict=True)
    for bounds, lookalikes in ((starts, "start"), (ends, ("end_", "end(", "stop"))):
        for name in names if set(bounds).isdisjoint(names) else ():
            if name.startswith(lookalikes):
                raise FeelerError(
                    f"{path} has a column {name}: name spans start, end or start_frame, end_frame."
                )


def _check_last_row(row: Row, others: set[str], separator: str) -> None:
    """Refuse a file that stops before a span's end, or within a label that its other rows spell out."""
    label, columns = row.columns["label"], row.columns
    ending = ""
    if label.casefold() not in others and any(own.startswith(label.casefold()) for own in others):
        ending, what = label, repr(label)
    elif any(columns.get(start) and columns.get(end) == "" for start, end in BOUNDS.values()):
        ending, what = separator, "the row"
    if ending:
        *_, end = files.blocks(row.origin)
        if end.endswith(ending.encode()):
            raise FeelerError(f"{row.origin}, line {row.line}: {what} looks cut short. If not, end the line.")
