"""Tables with a row for each bearing, and a column for each bin that is named by its range."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import files, tables, units
from feeler.formats.log import Journal
from feeler.formats.options import Options
from feeler.formats.sonar import rows
from feeler.formats.sonar.log import SonarFiles
from feeler.sensors.sonar.pings import Pings, checked_ranges

_ANGLE_WORDS = {"angle", "bearing", "azimuth", "theta"}
_TIME_WORDS = {"time", "timestamp", "stamp", "t"}
_RANGE = re.compile(r"(\d*[.,]?\d+(?:e[-+]?\d+)?)_?[(\[]?([cm]?m)?[)\]]?")
_ANGLES = *units.ANGLES, units.Unit("gradians", math.pi / 200, "grad(ians?)?|gon")
_FEWEST_BINS, _MOST_LEADING = 8, 4


def _leading(names: Sequence[str]) -> Sequence[str]:
    """The columns before the first bin."""
    return names[: next((column for column, name in enumerate(names) if _RANGE.fullmatch(name)), len(names))]


def _column(names: Sequence[str], known: set[str]) -> int | None:
    return next((column for column, name in enumerate(names) if known & {*units.words(name)}), None)


def _is_header(names: list[str]) -> bool:
    leading = _leading(names)
    has_bins = len(leading) <= min(_MOST_LEADING, len(names) - _FEWEST_BINS)
    return has_bins and _column(leading, _ANGLE_WORDS) is not None


def _find(head: bytes) -> tables.Table | None:
    return tables.find_table(head, _is_header)


def recognises(head: bytes) -> bool:
    return _find(head) is not None


class SweepTableLog(SonarFiles):
    def pings(self, path: Path, options: Options, journal: Journal, shares: files.Shares) -> Iterator[Pings]:
        table = files.found_again(path, _find)
        leading = _leading(table.columns)
        angle, time = _column(leading, _ANGLE_WORDS) or 0, _column(leading, _TIME_WORDS)
        if len(leading) - 1 not in (angle, time):
            _pass_over(path, leading[-1], journal)
        ranges, unit = _ranges(path, table.columns[len(leading) :]), units.named(leading[angle], _ANGLES)
        clock = None if time is None else units.named(leading[time], units.TIMES)

        def parse(cells: list[str]) -> Array:
            start = [units.moment(cells[i]) if i in (angle, time) else 0 for i in range(len(leading))]
            return np.r_[start, tables.numbers(cells[len(leading) :])]

        for block in rows.blocks(path, table, len(table.columns), journal, shares, parse):
            if not len(block := block[np.isfinite(block[:, angle])]):
                continue
            _refuse_thousands(path, block[:, len(leading) :])
            stamps = np.full(len(block), math.nan) if time is None else block[:, time]
            unit = unit or _unit_of(block[:, angle])
            clock = clock or units.of_times(stamps[0], _ping_period(stamps))
            journal.units = f"{unit.symbol}, m"
            yield Pings(
                block[:, len(leading) :], block[:, angle] * unit.factor, ranges, stamps * clock.factor
            )


def _pass_over(path: Path, name: str, journal: Journal) -> None:
    """The column just before the bins may be the first of them, misnamed."""
    if any(map(str.isdigit, name)):
        raise _misnamed(path, name)
    journal.note(f"{path}: ignoring the column {name!r}, which is not named by a range.")


def _misnamed(path: Path, name: str) -> FeelerError:
    return FeelerError(f"{path}: a bin's column must be named by its range in metres, not {name!r}.")


def _refuse_thousands(path: Path, amplitudes: Array) -> None:
    """Among whole counts that stop short of 1000, a value like 1.234 is a thousand times too small."""
    odd = amplitudes[amplitudes > np.floor(amplitudes)]
    if 0 < len(odd) < amplitudes.size / 5 and 1 < odd.min() < odd.max() < 66 < np.nanmax(amplitudes) < 1000:
        raise FeelerError(f"{path} has counts like {odd[0]:.3f}. Remove any separators between thousands.")


def _ping_period(stamps: Array) -> float:
    """A mean, as a sweep's pings may share one stamp, but without the clock's jumps."""
    steps = np.diff(stamps)
    if not (steps > 0).any():
        return 0.0
    return float(steps[(steps >= 0) & (steps <= 100 * np.median(steps[steps > 0]))].mean())


def _unit_of(angles: Array) -> units.Unit:
    """The first rows may span little, but no head steps by a third of a radian."""
    steps = np.abs(np.diff(angles))
    return units.DEGREES if steps.any() and np.median(steps[steps > 0]) > 0.35 else units.of_angles(angles)


def _ranges(path: Path, names: Sequence[str]) -> Array:
    ranges = []
    for name in names:
        if not (found := _RANGE.fullmatch(name)):
            raise _misnamed(path, name)
        unit = (found[2] and units.named(found[2], units.LENGTHS)) or units.METRES
        ranges.append(tables.number(found[1]) * unit.factor)
    if ranges[0] in (0, 1) and ranges == [ranges[0] + index for index in range(len(ranges))]:
        raise FeelerError(f"{path}: the bins' columns are numbered. Name each by its range in metres.")
    try:
        return checked_ranges(ranges)
    except FeelerError as error:
        raise FeelerError(f"{path}, header: {error}") from None
