"""The Ping360's CSV: a header of two fields, then a row for each angle with its intensities."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import files, tables
from feeler.formats.log import Journal
from feeler.formats.options import Options
from feeler.formats.sonar import rows
from feeler.formats.sonar.log import SonarFiles
from feeler.sensors.sonar.pings import Pings, ranges_up_to

_FEWEST_BINS = 8


def bearings(gradians: Array) -> Array:
    """The device counts clockwise, and 200 is ahead."""
    return (200 - gradians) * (math.pi / 200)


def _find(head: bytes) -> tables.Table | None:
    return tables.find_table(
        head, lambda names: len(names) == 2 and "angle" in names[0] and "intensit" in names[1]
    )


def recognises(head: bytes) -> bool:
    return _find(head) is not None


class Ping360Log(SonarFiles):
    is_narrow = needs_max_range = True

    def pings(self, path: Path, options: Options, journal: Journal, shares: files.Shares) -> Iterator[Pings]:
        table = files.found_again(path, _find)
        first = islice(table.rows(path, table.passages(path, journal, shares)), 9)
        widths = Counter(len(tables.without_blank_end(cells)) for _, cells in first)
        width = max(widths, key=lambda width: (widths[width], width), default=0)
        if width <= _FEWEST_BINS:
            raise FeelerError(f"{path} has no rows of an angle and its intensities, one for each bin.")
        ranges, journal.units = ranges_up_to(options.max_range or 1.0, width - 1), "gradians, clockwise"
        for block in rows.blocks(path, table, width, journal, shares):
            block = block[np.isfinite(block[:, 0])]
            yield Pings(block[:, 1:], bearings(block[:, 0]), ranges, np.full(len(block), math.nan))
