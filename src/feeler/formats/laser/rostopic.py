"""LaserScan messages as `rostopic echo -p` prints them: a row for each scan."""

from collections.abc import Iterator
from pathlib import Path

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import files, tables
from feeler.formats.laser.log import LaserLog, ScanOptions
from feeler.formats.log import Journal
from feeler.formats.ros.messages import scan_angles
from feeler.sensors.laser.raw_scan import EMPTY_SCAN, RawScan

_GEOMETRY = ("field.angle_min", "field.angle_max", "field.angle_increment")
_LIMITS = ("field.range_min", "field.range_max")
_TIMES = ("field.header.stamp", "%time")


def _is_header(names: list[str]) -> bool:
    return all(name in names for name in (*_GEOMETRY, *_LIMITS))


def _find(head: bytes) -> tables.Table | None:
    return tables.find_table(head, _is_header)


def recognises(head: bytes) -> bool:
    return _find(head) is not None


class RostopicLog(LaserLog):
    def own_streams(self) -> list[str]:
        return ["scans"]

    def scans(self, laser: str, options: ScanOptions, journal: Journal) -> Iterator[RawScan]:
        for path, shares in files.with_shares(self.paths):
            table = files.found_again(path, _find)
            columns = _Columns(path, table)
            for first, text in table.passages(path, journal, shares):
                for number, line in enumerate(text[:-1].split("\n"), first):
                    try:
                        yield from columns.scans(line)
                    except (ValueError, IndexError, ZeroDivisionError) as error:
                        files.note_bad_line(journal, path, number, error)
                        yield EMPTY_SCAN


class _Columns:
    def __init__(self, path: Path, table: tables.Table) -> None:
        self._path, self._table, names = path, table, table.columns
        column_of = {name: column for column, name in enumerate(names)}
        self._scalars = [column_of[name] for name in (*_GEOMETRY, *_LIMITS)]
        self._times = [column_of.get(name) for name in _TIMES]
        beams = sum(name.startswith("field.ranges") for name in names)
        try:
            self._ranges = [column_of[f"field.ranges{beam}"] for beam in range(beams)]
        except KeyError as missing:
            raise FeelerError(f"{path} has no column {missing}.") from None
        self._has_intensities = "field.intensities0" in names
        # The ranges follow the limits, even if the header was made from an empty scan and names none.
        self._first = max(at or 0 for at in self._scalars + self._times) + 1
        self._is_as_printed = self._ranges == list(range(self._first, self._first + beams))

    def scans(self, line: str) -> list[RawScan]:
        """The scan on this line, or none if it is blank, a repeated header or other words."""
        *cells, rest = line.split(self._table.separator, self._first)
        is_plain = self._is_as_printed and len(cells) == self._first and '"' not in line
        if is_plain and (values := self._table.plain_numbers(rest)) is not None:
            return [self._scan(cells, values, self._first + len(values) == len(self._table.columns))]
        rows = self._table.rows(self._path, [(1, line)] if any(map(str.isdigit, line)) else [])
        return [self._scan_in_cells(cells) for _, cells in rows]

    def _scan_in_cells(self, cells: list[str]) -> RawScan:
        filled = tables.without_blank_end(cells)
        if len(self._table.columns) in (len(cells), len(filled)):
            return self._scan(cells, tables.numbers([cells[column] for column in self._ranges]), True)
        if not self._is_as_printed:
            raise ValueError
        return self._scan(cells, tables.numbers(filled[self._first :]), False)

    def _scan(self, cells: list[str], values: Array, fits_header: bool) -> RawScan:
        """`values` are the ranges, and then any intensities."""
        first, last, step, low, high = (tables.number(cells[index]) for index in self._scalars)
        stamp, received = (tables.number("" if at is None else cells[at]) / 1e9 for at in self._times)
        beams = len(self._ranges) if fits_header else self._count_beams(len(values), (last - first) / step)
        return RawScan(values[:beams], scan_angles(first, last, step, beams), stamp, received, low, high)

    def _count_beams(self, values: int, steps: float) -> int:
        """For a row that the header doesn't describe, as it was made from the first scan alone."""
        for copies in (1 + self._has_intensities,) if self._ranges else (1, 2):
            # A row that was cut short has fewer values than its own angles call for.
            if not values or (values % copies == 0 and abs(values / copies - steps - 0.5) < 2):
                return values // copies
        raise ValueError
