"""The text logs of Lund's CURE tools: scans.dat, with odom.dat beside it or its lines among the scans."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from feeler.base.arrays import Array
from feeler.formats import files
from feeler.formats.laser.log import STALE_SECONDS, LaserLog, ScanOptions
from feeler.formats.log import Journal, Stream
from feeler.formats.numbers import parse_numbers
from feeler.formats.options import NO_ODOMETRY
from feeler.sensors.laser.mount import Pose
from feeler.sensors.laser.raw_scan import EMPTY_SCAN, RawScan, fan

_COUNT, _SECONDS, _MICROSECONDS, _STEP, _FIRST_RANGE = 2, 3, 4, 11, 15
_X, _Y, _HEADING, _ODOMETRY_FIELDS = 8, 9, 11, 14
_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*\d+[ \t]+\d+[ \t]+(\d{1,9})[ \t]+\d+[ \t]+\d{1,6}[ \t].*", re.M)


def recognises(head: bytes) -> bool:
    return (b" " in head or b"\t" in head) and _holds(head) is not None


def _holds(head: bytes) -> str | None:
    """Whether a file that starts so holds "scans" or "odometry"."""
    kinds = (_kind(len(line[0].split()), int(line[1])) for line in _LINE.finditer(head.replace(b"\r", b"\n")))
    # The first line may have lost its start.
    first = next(kinds, None) or next(kinds, None)
    return "scans" if first == "odometry" and "scans" in kinds else first


def _kind(fields: int, count: float) -> str | None:
    if fields == _FIRST_RANGE + count:
        return "scans"
    return "odometry" if fields == _ODOMETRY_FIELDS and count == 0 else None


class LundLog(LaserLog):
    def __init__(self, paths: Sequence[Path]) -> None:
        self._scan_files = [path for path in paths if _holds(files.head(path)) == "scans"]
        beside = map(_beside, self._scan_files)
        self._odometry_files = [path for path in paths if path not in self._scan_files] or [
            path for path in beside if path.is_file() and _holds(files.head(path)) == "odometry"
        ]
        super().__init__(self._scan_files + self._odometry_files)

    def own_streams(self) -> list[str]:
        return ["scans"] if self._scan_files else []

    def streams(self, journal: Journal) -> list[Stream]:
        streams = super().streams(journal)
        if stamps := [stamp for stamp, _ in _poses(self._odometry_files, journal)]:
            seconds = stamps[-1] - stamps[0]
            streams.append(
                Stream("odom", "poses", len(stamps), (len(stamps) - 1) / seconds if seconds else None)
            )
        return streams

    def scans(self, laser: str, options: ScanOptions, journal: Journal) -> Iterator[RawScan]:
        for path, shares in files.with_shares(self._scan_files):
            own = [other for other in self._odometry_files if other == _beside(path)] or self._odometry_files
            poses = _poses([] if options.odometry == NO_ODOMETRY else own, journal)
            never: tuple[float, Pose | None] = (math.inf, None)
            newest, coming = never, next(poses, never)
            for scan in _scans(path, journal, shares):
                # The two files don't say in which order their lines arrived, so their stamps have to.
                while coming is not never and coming[0] <= scan.stamp:
                    newest, coming = coming, next(poses, never)
                    journal.odometry = own[0].name
                yield scan._replace(pose=newest[1]) if abs(scan.stamp - newest[0]) < STALE_SECONDS else scan


def _beside(scans: Path) -> Path:
    return scans.with_name(scans.name.replace("scans", "odom"))


def _scans(path: Path, journal: Journal, shares: files.Shares) -> Iterator[RawScan]:
    stamp, pose = math.inf, None
    for number, line in _records(files.lines(path, journal, shares)):
        try:
            values = parse_numbers(line)
            if _kind(len(values), values[_COUNT]) == "odometry":
                (stamp, pose), journal.odometry = _pose(line), path.name
                continue
            scan = _scan(values)
            yield scan._replace(pose=pose) if abs(scan.stamp - stamp) < STALE_SECONDS else scan
        except (ValueError, IndexError, OverflowError) as error:
            files.note_bad_line(journal, path, number, error)
            yield EMPTY_SCAN


def _poses(paths: list[Path], journal: Journal) -> Iterator[tuple[float, Pose]]:
    # With a journal of its own, the odometry doesn't move the share read.
    aside = Journal(journal.note)
    for path in paths:
        for number, line in _records(files.lines(path, aside)):
            try:
                yield _pose(line)
            except (ValueError, OverflowError) as error:
                files.note_bad_line(journal, path, number, error)


def _records(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The lines without blank ones, titles and comments."""
    return ((number, line) for number, line in lines if line.lstrip()[:1].isdigit())


def _scan(values: Array) -> RawScan:
    header, ranges = values[:_FIRST_RANGE].tolist(), values[_FIRST_RANGE:]
    if len(ranges) != header[_COUNT]:
        raise ValueError
    angles = fan(-header[_STEP] * (len(ranges) - 1) / 2, header[_STEP], len(ranges))
    return RawScan(ranges, angles, header[_SECONDS] + header[_MICROSECONDS] / 1e6)


def _pose(line: str) -> tuple[float, Pose]:
    fields = line.split()
    if len(fields) != _ODOMETRY_FIELDS:
        raise ValueError
    stamp = int(fields[_SECONDS]) + int(fields[_MICROSECONDS]) / 1e6
    return stamp, (float(fields[_X]), float(fields[_Y]), float(fields[_HEADING]))
