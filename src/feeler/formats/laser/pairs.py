"""Tables with a row for each beam: an angle, a range, and perhaps a time and a scan's number."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import files, tables, units
from feeler.formats.laser.log import LaserLog, ScanOptions
from feeler.formats.laser.sweeps import ANGLE, RANGE, SCAN, TIME, split_scans
from feeler.formats.log import Journal, unheard
from feeler.sensors.laser.raw_scan import RawScan
from feeler.sensors.signals.names import meaning

_WORDS = {
    ANGLE: {"angle", "angles", "theta", "bearing", "azimuth", "deg", "degree", "degrees", "rad", "radians"},
    RANGE: {"range", "ranges", "distance", "distances", "dist", "r", "rho", "radius"},
    TIME: {"time", "timestamp", "stamp", "t", "datetime", "date", "seconds", "millis"},
    SCAN: {"scan", "sweep", "frame", "revolution", "rev", "seq"},
}
_NOT_VALUES = {"min", "max", "increment", "step", "index"}
# Enough for a few scans, to judge units and the order of beams by.
_SAMPLE_ROWS, _SAMPLE_SCANS = 8192, 3


def _roles(names: Sequence[str]) -> dict[int, int]:
    """The column that plays each role."""
    roles: dict[int, int] = {}
    for column, name in enumerate(names):
        words = set(units.words(name))
        matches = [role for role, known in _WORDS.items() if words & known]
        if matches and len(words) <= 3 and (matches[0] == SCAN or not words & _NOT_VALUES):
            roles.setdefault(matches[0], column)
    return roles


def _is_header(names: list[str]) -> bool:
    """A rover's table may have an angle and a distance too, but a laser's has no gyro or wheels."""
    if len(names) >= 20 or not {ANGLE, RANGE} <= _roles(names).keys():
        return False
    return not any(meaning(name).channel.endswith((".x", ".velocity", ".effort")) for name in names)


def _find(head: bytes) -> tuple[tables.Table, dict[int, int]] | None:
    if table := tables.find_table(head, _is_header):
        return table, _roles(table.columns)
    table = tables.find_numbers(head)
    if table and table.columns == ("", ""):
        return table, {ANGLE: 0, RANGE: 1}
    return None


def recognises(head: bytes) -> bool:
    return _find(head) is not None


class PairsLog(LaserLog):
    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__(paths)
        # A file that only looks like angles and ranges is refused on opening, as any other would be.
        next(self._scans(paths[0], unheard(), (0, 1)), None)

    def own_streams(self) -> list[str]:
        return ["scans"]

    def scans(self, laser: str, options: ScanOptions, journal: Journal) -> Iterator[RawScan]:
        for path, shares in files.with_shares(self.paths):
            yield from self._scans(path, journal, shares)

    def _scans(self, path: Path, journal: Journal, shares: files.Shares) -> Iterator[RawScan]:
        table, roles = files.found_again(path, _find)
        names = {role: table.columns[column] for role, column in roles.items()}
        blocks = _blocks(path, table, roles, journal, shares)
        first = np.empty((0, len(_WORDS)))
        while not _is_enough(first) and (block := next(blocks, None)) is not None:
            first = np.concatenate((first, block))
        if not len(first):
            return
        angle = units.named(names[ANGLE], units.ANGLES) or units.of_angles(first[:, ANGLE])
        if not names[ANGLE] and not _looks_like_scans(first[:, ANGLE] * angle.factor, first[:, RANGE]):
            raise FeelerError(f"{path} holds no laser scans: its two columns are not angles and ranges.")
        try:
            length = units.of_ranges(names[RANGE], first[:, RANGE])
        except FeelerError as error:
            raise FeelerError(f"{path}: {error}") from None
        journal.units = f"{angle.symbol}, {length.symbol}"
        factors = np.array([angle.factor, length.factor, 1, 1])
        scans = split_scans(first * factors, (block * factors for block in blocks))
        early = list(islice(scans, 2))
        start, period = early[0][0, TIME], early[-1][0, TIME] - early[0][0, TIME]
        time = units.named(names.get(TIME, ""), units.TIMES) or units.of_times(start, period)
        angles = np.empty(0)
        for rows in chain(early, scans):
            angles = angles if np.array_equal(angles, rows[:, ANGLE]) else rows[:, ANGLE].copy()
            yield RawScan(rows[:, RANGE], angles, float(rows[0, TIME]) * time.factor)


def _is_enough(beams: Array) -> bool:
    """A live sensor may have few beams, and take minutes over thousands."""
    if not 1 < len(beams) < _SAMPLE_ROWS:
        return len(beams) > 1
    steps = np.abs(np.diff(beams[:, ANGLE]))
    returns = (steps > np.ptp(beams[:, ANGLE]) / 2) & (steps > 10 * np.median(steps))
    return bool(returns.sum() >= _SAMPLE_SCANS and np.median(steps) > 0)


def _blocks(
    path: Path, table: tables.Table, roles: dict[int, int], journal: Journal, shares: files.Shares
) -> Iterator[Array]:
    """(n, 4) arrays with a column for each role, NaN where the table has none."""
    for first, text in table.passages(path, journal, shares):
        if (plain := table.plain_rows(text, len(table.columns))) is not None:
            values = plain[:, list(roles.values())]
        else:
            rows = _sound_rows(path, table.rows(path, [(first, text)]), roles, journal)
            values = np.array(list(rows)).reshape(-1, len(roles))
        block = np.full((len(values), len(_WORDS)), math.nan)
        block[:, list(roles)] = values
        yield block if (has_angle := np.isfinite(block[:, ANGLE])).all() else block[has_angle]


def _sound_rows(
    path: Path, rows: Iterator[tables.Row], roles: dict[int, int], journal: Journal
) -> Iterator[list[float]]:
    for line, cells in rows:
        try:
            yield [_value(role, cells[column]) for role, column in roles.items()]
        except (ValueError, IndexError) as error:
            files.note_bad_line(journal, path, line, error)


def _value(role: int, cell: str) -> float:
    return units.moment(cell) if role == TIME else tables.number(cell)


def _looks_like_scans(angles: Array, ranges: Array) -> bool:
    """Whether the rad sweep a fan in small steps, and no range is negative but a code for no return."""
    if len(np.unique(ranges[ranges < 0])) > 2:
        return False
    steps = np.diff(angles)
    steps = steps[np.abs(steps) < 0.2]
    is_steady = max((steps > 0).sum(), (steps < 0).sum()) > 0.7 * (len(angles) - 1)
    return bool(is_steady and np.ptp(angles) > 0.5 and np.abs(angles).max() < 1.25 * math.tau)
