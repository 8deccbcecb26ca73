"""Which of a table's columns are the zones of a range image, going by their names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from feeler.formats import units
from feeler.sensors.images.images import Cell, Grid, zone_centres
from feeler.sensors.images.raw_image import MIN_ZONES, Layout

_RANGES = {"dist", "distance", "distances", "range", "ranges", "depth", "zone", "tof"}
_VAGUE = {"d", "z", "r", "c", "p", "x", "y", "row", "col", "column", "cell", "px", "pixel"}
_FLAGS = {"valid", "target", "targets"}
_NOT_RANGES = {"status", "sigma", "signal", "ambient", "reflectance", "spads", "confidence", *_FLAGS}
_OF_JOINTS = {"vel", "velocity", "speed", "effort", "torque", "current", "pos", "position"}
_TIMES = {"time", "timestamp", "stamp", "t", "datetime", "seconds", "millis", "micros"}
# The less a name says, the more columns must share it. A robot may have 30 joints.
_FEWEST_VAGUE, _FEWEST_UNKNOWN = 9, 36
_PLACE = re.compile(r"x([+-]\d+\.?\d*)_y([+-]\d+\.?\d*)_([a-z]+)")

Family = dict[tuple[int, ...], int]
"""Columns whose names differ only in their numbers: the column that has each."""


class Columns(NamedTuple):
    """Column numbers. Those of zones go row by row.

    Attributes:
        statuses: The sensor's code for each zone, if the table has them.
        flags: For each zone, a number that is 0 where it has no valid target.
    """

    zones: list[int]
    layout: Layout = Layout()
    time: int | None = None
    statuses: Sequence[int] = ()
    flags: Sequence[int] = ()


def names_by_place(grid: Grid, cell: Cell) -> list[str]:
    """Column names that state the grid and the cell: each zone's centre, in the ranges' own unit."""
    x, y = (1000 * axis.ravel() for axis in zone_centres(grid, cell))
    return [f"x{forward:+g}_y{left:+g}_mm" for forward, left in zip(x, y, strict=True)]


@lru_cache(maxsize=4)
def find_columns(names: tuple[str, ...]) -> Columns | None:
    # `rostopic echo` prints an Image as bytes, which are not ranges.
    if (
        len(names) < MIN_ZONES
        or "field.encoding" in names
        or not (found := _by_place(names) or _by_number(names))
    ):
        return None
    others = sorted({*range(len(names))} - {*found.zones})
    return found._replace(time=next((at for at in others if _TIMES & set(units.words(names[at]))), None))


def _by_place(names: Sequence[str]) -> Columns | None:
    matches = {column: found for column, name in enumerate(names) if (found := _PLACE.fullmatch(name))}
    places = {(-float(found[1]), -float(found[2])): column for column, found in matches.items()}
    axes = [sorted({place[axis] for place in places}) for axis in (0, 1)]
    if len(places) < MIN_ZONES or len(places) != len(axes[0]) * len(axes[1]):
        return None
    if not (unit := units.named(next(iter(matches.values()))[3], units.LENGTHS)):
        return None
    steps = [round(float(np.diff(axis).mean()) * unit.factor, 6) for axis in axes if len(axis) > 1]
    layout = Layout((len(axes[0]), len(axes[1])), (steps[0], steps[-1]), unit.factor)
    return Columns([places[place] for place in sorted(places)], layout)


def _by_number(names: Sequence[str]) -> Columns | None:
    families = defaultdict[str, Family](dict)
    for column, name in enumerate(names):
        numbers = tuple(map(int, re.findall(r"\d{1,9}", name)))
        # A name that starts with its column is turned round, so that all go row by row.
        is_turned = len(numbers) == 2 and re.search(r"(x|c|col|column)\W?_?\d+\W?_?(y|r|row)", name)
        families[re.sub(r"\d+", "#", name)].setdefault(numbers[::-1] if is_turned else numbers, column)
    fitting = [stem for stem, family in families.items() if len(family) >= _fewest_zones(stem)]
    # A row of data has numbers too, but they are not consecutive.
    fitting = [stem for stem in fitting if units.words(stem) or _is_consecutive(families[stem])]
    if not fitting:
        return None
    stem = min(fitting, key=_fewest_zones)
    zones, unit = families[stem], units.named(stem, units.LENGTHS)

    def beside(wanted: set[str]) -> list[int]:
        alike = (own for name, own in families.items() if wanted & {*units.words(name)[-2:]})
        return next(
            ([own[zone] for zone in sorted(zones)] for own in alike if own.keys() == zones.keys()), []
        )

    statuses, flags = beside({"status"}), beside(_FLAGS | {"detected"})
    layout = Layout(_grid(zones), None, unit and unit.factor)
    return Columns([zones[zone] for zone in sorted(zones)], layout, None, statuses, flags)


def _fewest_zones(stem: str) -> float:
    words = set(units.words(stem))
    if words & _NOT_RANGES or (words & _OF_JOINTS and not words & _RANGES):
        return np.inf
    if words & _RANGES or (len(words - _VAGUE) == 1 and "d" in words and units.named(stem, units.LENGTHS)):
        return MIN_ZONES
    is_vague = all(word in _VAGUE or units.named(word, units.LENGTHS) for word in words)
    return _FEWEST_VAGUE if is_vague else _FEWEST_UNKNOWN


def _is_consecutive(family: Family) -> bool:
    return max(family)[0] - min(family)[0] == len(family) - 1


def _grid(zones: Family) -> Grid | None:
    """If each name has a row and a column."""
    axes = [sorted(set(axis)) for axis in zip(*zones, strict=False)]
    if len(axes) == 2 and len(axes[0]) > 1 < len(axes[1]) and list(product(*axes)) == sorted(zones):
        return len(axes[0]), len(axes[1])
    return None
