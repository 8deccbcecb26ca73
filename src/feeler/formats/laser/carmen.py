"""CARMEN logs: a message a line, each ending in its stamp, a host name and the logger's time."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from feeler.base.arrays import Array
from feeler.formats import files
from feeler.formats.laser.log import LaserLog, ScanOptions
from feeler.formats.log import Journal, Stream, unheard
from feeler.formats.numbers import parse_numbers
from feeler.sensors.laser.raw_scan import EMPTY_SCAN, RawScan, fan

_MESSAGE = re.compile(
    rb"^(\xef\xbb\xbf)?[ \t]*((FLASER|ROBOTLASER1|ODOM)[ \t]+[-\d]|PARAM[ \t]+\w+[ \t])", re.M
)
_KIND = re.compile(r"\s*([A-Z][A-Z0-9_-]*)\s")
# The poses, two speeds and two safety distances. Later versions add remissions before and a turn axis after.
_ROBOTLASER_TAILS = (10, 11)


def recognises(head: bytes) -> bool:
    # The plain search is many times quicker at passing over a table.
    is_likely = b"LASER" in head or b"ODOM" in head or b"PARAM" in head
    return is_likely and _MESSAGE.search(head.replace(b"\r", b"\n")) is not None


def _flaser(values: Array) -> tuple[RawScan, Array]:
    """count, ranges, the laser's pose, the robot's pose."""
    beams = int(values[0])
    if beams < 0 or len(values) != beams + 7:
        raise ValueError
    # 181 beams reach from side to side; 180 are the same with the last one left off.
    step = math.pi / max(beams - beams % 2, 1)
    return RawScan(values[1 : beams + 1], fan(-math.pi / 2, step, beams)), values[-6:]


def _robotlaser(values: Array) -> tuple[RawScan, Array]:
    """type, first angle, field of view, step, reach, accuracy, mode, count, ranges, remissions, poses."""
    _, first, view, step, reach, _, _, count = values[:8].tolist()
    beams = int(count)
    tail = values[8 + beams :]
    if len(tail) != min(_ROBOTLASER_TAILS):
        tail = tail[1 + int(tail[0]) :]
    if beams < 0 or len(tail) not in _ROBOTLASER_TAILS:
        raise ValueError
    # The step is printed with few digits, an error that adds up over the beams.
    if beams > 1 and abs(view / (beams - 1) - step) < 1e-6:
        step = view / (beams - 1)
    return RawScan(values[8 : 8 + beams], fan(first, step, beams), range_max=reach), tail[:6]


# Loggers write the same scan as both kinds. The first says more, so it is preferred.
_PARSERS: dict[str, Callable[[Array], tuple[RawScan, Array]]] = {
    "ROBOTLASER1": _robotlaser,
    "FLASER": _flaser,
}


class CarmenLog(LaserLog):
    def own_streams(self) -> list[str]:
        first_kinds = set(islice((kind for kind in self._kinds() if kind in _PARSERS), 8))
        return [kind for kind in _PARSERS if kind in first_kinds]

    def default_laser(self) -> str:
        return self.own_streams()[0]

    def streams(self, journal: Journal) -> list[Stream]:
        counts = Counter(self._kinds())
        return [Stream(kind, "laser scans" if kind in _PARSERS else "lines", n) for kind, n in counts.items()]

    def scans(self, laser: str, options: ScanOptions, journal: Journal) -> Iterator[RawScan]:
        journal.odometry = journal.mount = f"the poses in the {laser} lines"
        # The laser's pose has the mount in it already, so a mount from the user goes with the robot's.
        pose_fields = slice(3, 6) if options.mount else slice(0, 3)
        for path, shares in files.with_shares(self.paths):
            for number, line in files.lines(path, journal, shares):
                if not line.lstrip().startswith(laser):
                    continue
                try:
                    yield _scan(line.lstrip()[len(laser) :], _PARSERS[laser], pose_fields)
                except (ValueError, IndexError, OverflowError) as error:
                    files.note_bad_line(journal, path, number, error)
                    yield EMPTY_SCAN

    def _kinds(self) -> Iterator[str]:
        for path in self.paths:
            yield from (match[1] for _, line in files.lines(path, unheard()) if (match := _KIND.match(line)))


def _scan(fields: str, parser: Callable[[Array], tuple[RawScan, Array]], pose_fields: slice) -> RawScan:
    numbers, stamp, _, received = fields.rsplit(None, 3)
    scan, poses = parser(parse_numbers(numbers))
    pose = tuple(poses[pose_fields].tolist())
    return RawScan(scan.ranges, scan.angles, float(stamp), float(received), 0.0, scan.range_max, pose)
