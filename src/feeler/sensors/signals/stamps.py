"""Finding a stream's time among its columns, and the unit that it is in."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.sensors import arguments
from feeler.sensors.clock import seconds_per_unit
from feeler.sensors.signals.choices import Choices
from feeler.sensors.signals.names import TIME, meaning, stated_unit, words
from feeler.sensors.signals.signals import ACCEL, GYRO
from feeler.sensors.signals.units import find_unit

NO_STAMPS = np.empty(0)
_UNIT = "(s|[munµμ]s|(milli|micro|nano|[mun])?sec(ond)?s?|millis|micros|nanos)"
# The best first, as they are spelled without punctuation.
_CLOCKS = (
    f".*headerstamp{_UNIT}?",
    f"(t|time|timestamp|stamp){_UNIT}?",
    f"timestampstart|(elapsed|sample|sensor|device|sim|boot|unix|epoch)(time|timestamp){_UNIT}?",
    f"(time)?elapsed{_UNIT}?|{_UNIT}(elapsed)?",
    f"(?!d|delta|loop|cycle).*(time|stamp).*|datetime|(clock|epoch|utc){_UNIT}?",
    "date",
)


class TimeColumns(NamedTuple):
    """Positions among the columns: of the stamp, of nanoseconds to add to it, and of the receive time."""

    stamp: int | None = None
    nanoseconds: int | None = None
    received: int | None = None


def time_columns(columns: Sequence[str], chosen: str | None) -> TimeColumns:
    if chosen in columns:
        return TimeColumns(columns.index(chosen))
    plain = ["".join(words(column)) for column in columns]
    found = (at for clock in _CLOCKS for at, name in enumerate(plain) if re.fullmatch(clock, name))
    # A lone s is too short to be sure of, and nanoseconds beside seconds are only a fraction.
    clocks = [at for at in dict.fromkeys(found) if plain[at] != "s"]
    for at in clocks:
        stem = re.sub("secs?$", "", plain[at])
        fractions = [own for own, name in enumerate(plain) if re.fullmatch(f"{stem}n(ano)?secs?", name)]
        if not re.search("n(ano)?secs?$", plain[at]) or at == clocks[-1]:
            recorder = [own for own in clocks if "header" in plain[at] and "header" not in plain[own]]
            return TimeColumns(at, next(iter(fractions), None), next(iter(recorder), None))
    return TimeColumns()


def given_unit(column: str, choices: Choices) -> float | None:
    """Seconds per unit, if the `units` option or the column's name says."""
    last = (words(column) or [""])[-1]
    named = stated_unit(column) or find_unit(re.sub("^.*(time(stamp)?|stamp)", "", last))
    if (unit := choices.unit_for(column, TIME)) and unit.quantity not in ("", TIME):
        raise FeelerError(f"The time can't be in {unit.symbol}. Choose from: s, ms, us, ns.")
    unit = unit or (named if named and named.quantity == TIME else None)
    return unit.factor if unit else None


def guess_unit(first: float, period: float, columns: Sequence[str]) -> float:
    """Seconds per unit, from a stream's first time and its usual step."""
    if 36_000 < first < 73_000 and period < 1e-5:
        # A spreadsheet counts the days since 1900.
        return 86_400.0
    longest = 0.25 if any(meaning(column).channel in GYRO + ACCEL for column in columns) else 1.0
    factor = seconds_per_unit(first, period, longest)
    # Microseconds since boot look like a date in seconds for most of the first hour.
    return seconds_per_unit(0.0, period, longest) if period * factor >= 10 else factor


def first_and_period(stamps: Array) -> tuple[float, float]:
    """The first stamp and the usual step forward; NaN if there is none."""
    known = stamps[np.isfinite(stamps)]
    steps = np.diff(known)
    steps = np.sort(steps[steps > 0])
    first = float(known[0]) if len(known) else math.nan
    return first, float(steps[len(steps) // 2]) if len(steps) else math.nan


def as_numbers(times: Any, name: str = "time") -> tuple[Array, float | None]:
    """A caller's times as float64, and 1.0 if they were dates or durations and so are now seconds."""
    array = times if hasattr(times, "filled") else np.asarray(times)
    if array.size and hasattr(array.flat[0], "timestamp"):
        # NumPy's dates have no time zone.
        return np.vectorize(lambda own: own.timestamp() if own == own else math.nan, [float])(array), 1.0
    if array.dtype.kind in "OUS":
        try:
            array = array.astype("datetime64[ns]")
        except (ValueError, TypeError):
            raise FeelerError(f"{name} must be numbers or dates.") from None
    if array.dtype.kind in "Mm":
        return np.array(arguments.GivenTimes()(array), float), 1.0
    return arguments.numbers(name, array).astype(float), None
