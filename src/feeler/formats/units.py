"""The units of a table's columns: from their names if they say, else from their first values."""

import math
import re
from collections.abc import Sequence
from datetime import datetime, timezone
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import tables
from feeler.sensors.clock import seconds_per_unit


class Unit(NamedTuple):
    """`factor` turns a value into rad, m or s. `spellings` matches the words that a header may use."""

    symbol: str
    factor: float
    spellings: str


RAD, DEGREES = ANGLES = Unit("rad", 1.0, "rad(ians?)?"), Unit("degrees", math.pi / 180, "deg(rees?)?|°")
METRES, _, MILLIMETRES = LENGTHS = (
    Unit("m", 1.0, "m|met(er|re)s?"),
    Unit("cm", 1e-2, "cm|centimet(er|re)s?"),
    Unit("mm", 1e-3, "mm|millimet(er|re)s?"),
)
TIMES = (
    Unit("s", 1.0, "s|secs?|seconds?"),
    Unit("ms", 1e-3, "ms|millis(econds?)?"),
    Unit("us", 1e-6, "[uµμ]s|usec|micros(econds?)?"),
    Unit("ns", 1e-9, "ns|nsec|nanos(econds?)?"),
)


def words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|°", name)


def named(name: str, units: Sequence[Unit]) -> Unit | None:
    return next((unit for unit in units for word in words(name) if re.fullmatch(unit.spellings, word)), None)


def of_angles(angles: Array) -> Unit:
    """No laser's bearings span more than two turns in radians, or less than that in degrees."""
    return DEGREES if np.ptp(angles) > 2 * math.tau or np.abs(angles).max() > 3 * math.pi else RAD


def of_ranges(name: str, ranges: Array) -> Unit:
    """Indoors, a typical range is under 30 m and over 500 mm. In between it may well be centimetres."""
    if unit := named(name, LENGTHS):
        if unit is MILLIMETRES and ((ranges > 1) & (ranges < 20) & (ranges != ranges.round())).mean() > 0.1:
            raise FeelerError(f"{name} has values like 1.234. Remove any separators between thousands.")
        return unit
    returns = ranges[np.isfinite(ranges) & (ranges > 0)]
    nearer, typical, farther = np.percentile(returns, [10, 50, 90]) if len(returns) else (0, 0, 0)
    if typical < 30 or nearer < 10:
        return METRES
    if typical > 500 and farther > 1500:
        return MILLIMETRES
    raise FeelerError(
        f"ranges around {typical:g} could be cm or mm. Say which in a header, such as angle_deg,range_mm."
    )


def of_times(first: float, period: float) -> Unit:
    # A spreadsheet counts the days since 1900.
    if 36_000 < first < 73_000 and 0 < period < 1e-3:
        return Unit("days", 86_400.0, "")
    return next(unit for unit in TIMES if unit.factor == seconds_per_unit(first, period))


def moment(cell: str) -> float:
    """A number, or the seconds of an ISO date or a time of day. Raises ValueError."""
    if ":" not in cell:
        return tables.number(cell)
    found = re.fullmatch(
        r"\s*(?:(\d{4}.\d\d.\d\d).)?(\d\d?:\d\d:\d\d)([.,]\d+)?\s*(Z|[+-]\d\d:\d\d)?\s*", cell
    )
    if not found:
        raise FeelerError(
            f"{cell.strip()!r} is not a time. Use a number, or a date like 2024-01-31 12:00:00.5."
        )
    day, clock, fraction, zone = found.groups("")
    text = f"{re.sub('[/.]', '-', day) or '2001-09-10'}T{clock.zfill(8)}{zone.strip('Z')}"
    whole = datetime.fromisoformat(text)
    return whole.replace(tzinfo=whole.tzinfo or timezone.utc).timestamp() + tables.number("0" + fraction)
