"""LaserScan messages as `rostopic echo -p` prints them: a row for each scan."""

from collections.abc import Iterator
from pathlib import Path

from feeler.base.errors import FeelerError
from feeler.formats import files, tables
from feeler.formats.log import Journal, Log, Options
from feeler.formats.ros.messages import scan_angles
from feeler.sensors.raw_scan import EMPTY_SCAN, RawScan

_GEOMETRY = ("field.angle_min", "field.angle_max", "field.angle_increment")
_LIMITS = ("field.range_min", "field.range_max")
_TIMES = ("field.header.stamp", "%time")


def _is_header(names: list[str]) -> bool:
    return all(name in names for name in (*_GEOMETRY, *_LIMITS))


def recognises(head: bytes) -> bool:
    return tables.find_table(head, _is_header) is not None


class RostopicLog(Log):
    def lasers(self) -> list[str]:
        return ["scans"]

    def scans(self, laser: str, options: Options, journal: Journal) -> Iterator[RawScan]:
        for path, shares in files.with_shares(self.paths):
            table = tables.find_table(files.head(path), _is_header)
            if table is None:
                raise FeelerError(f"{path} has changed since it was opened.")
            columns = _Columns(path, table.columns)
            for line, cells in table.rows(path, journal, shares):
                try:
                    yield columns.scan(cells)
                except (ValueError, IndexError, ZeroDivisionError) as error:
                    files.note_bad_line(journal, path, line, error)
                    yield EMPTY_SCAN


class _Columns:
    def __init__(self, path: Path, names: tuple[str, ...]) -> None:
        self._scalars = [names.index(name) for name in (*_GEOMETRY, *_LIMITS)]
        self._times = [names.index(name) if name in names else None for name in _TIMES]
        self._width = len(names)
        self._beams = sum(name.startswith("field.ranges") for name in names)
        self._has_intensities = "field.intensities0" in names
        # A header made from an empty first scan has no column for the ranges, which follow the limits.
        self._first = names.index("field.ranges0") if self._beams else max(self._scalars) + 1
        if any(not name.startswith("field.ranges") for name in names[self._first :][: self._beams]):
            raise FeelerError(f"{path}: the columns field.ranges0, 1, 2 and so on must stand side by side.")

    def scan(self, cells: list[str]) -> RawScan:
        first, last, step, low, high = (tables.number(cells[index]) for index in self._scalars)
        stamp, received = (tables.number("" if at is None else cells[at]) / 1e9 for at in self._times)
        beams = self._beams if len(cells) == self._width else self._count_beams(cells, (last - first) / step)
        ranges = tables.numbers(cells[self._first : self._first + beams])
        return RawScan(ranges, scan_angles(first, last, step, beams), stamp, received, low, high)

    def _count_beams(self, cells: list[str], steps: float) -> int:
        """For a row that the header doesn't describe, as it was made from the first scan alone."""
        values = len(tables.without_blank_end(cells)) - self._first
        if values <= 0 or values == self._width - self._first:
            return self._beams if values > 0 else 0
        for copies in (1 + self._has_intensities,) if self._beams else (1, 2):
            # A row that was cut short has fewer values than its own angles call for.
            if values % copies == 0 and abs(values / copies - steps - 0.5) < 2:
                return values // copies
        raise ValueError
