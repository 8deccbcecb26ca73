"""Ping Viewer's sensor logs: after a header, records of a time and one message of the Ping protocol."""

import re
import struct
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import files
from feeler.formats.log import Journal
from feeler.formats.options import Options
from feeler.formats.sonar.log import SonarFiles
from feeler.formats.sonar.ping360 import bearings
from feeler.sensors.sonar.pings import FEWEST_BINS, MOST_BINS, Pings, checked_ranges

_TITLE = "PingViewer sensor log file".encode("utf-16-be")
_VERSION = 1
_SOUND_IN_WATER = 1500.0
_TICK_SECONDS = 25e-9
# Records are found by their time, not by following lengths, so that damage costs only the record it hits.
_RECORD = re.compile(
    rb"\0\0\0[\x10-\x20]((?:\0\d){2,3}(?:\0:\0\d\0\d){2}(?:\0\.(?:\0\d){1,6})?)(\0\0..)", re.S
)
_LONGEST_RECORD = 70_000
_ECHOES = {2300: struct.Struct("<10xH2xH4xH"), 2301: struct.Struct("<10xH2xH10xH")}
"""By message: its angle, sample period and number of intensities, which follow."""


def recognises(head: bytes) -> bool:
    return head[4:].startswith(_TITLE)


class PingViewerLog(SonarFiles):
    is_narrow = times_bins = True

    def pings(self, path: Path, options: Options, journal: Journal, shares: files.Shares) -> Iterator[Pings]:
        if (version := int.from_bytes(files.head(path)[4 + len(_TITLE) :][:4], "big")) != _VERSION:
            raise FeelerError(f"{path} is a Ping Viewer log of version {version}; feeler reads {_VERSION}.")
        speed, journal.units = options.sound_speed or _SOUND_IN_WATER, "gradians, clockwise"
        for seconds, message in _records(path, journal, shares):
            if not message.startswith(b"BR") or not (layout := _ECHOES.get(_kind(message))):
                continue
            angle, period, bins = layout.unpack(message[: layout.size].ljust(layout.size, b"\0"))
            # Bytes may be missing from the middle, which would put every later echo too near.
            if len(message) < layout.size + bins:
                journal.note(f"{path} has pings that are cut short: skipping them.")
            elif FEWEST_BINS <= bins <= MOST_BINS and period:
                amplitudes = np.frombuffer(message, np.uint8, bins, layout.size)[None]
                ranges = _ranges(period * _TICK_SECONDS * speed / 2, bins)
                yield Pings(amplitudes, bearings(np.array([angle])), ranges, np.array([seconds]))


def _kind(message: bytes) -> int:
    return int.from_bytes(message[4:6], "little")


@lru_cache(4)
def _ranges(step: float, bins: int) -> Array:
    return checked_ranges((np.arange(bins) + 0.5) * step)


def _records(path: Path, journal: Journal, shares: files.Shares) -> Iterator[tuple[float, bytes]]:
    rest = b""
    try:
        for block in files.blocks(path, files.telling(journal, shares)):
            rest += block
            whole = list(_RECORD.finditer(rest))
            yield from map(_record, whole, [found.start() for found in whole[1:]])
            rest = rest[whole[-1].start() :] if whole else rest
            if len(rest) > _LONGEST_RECORD:
                journal.note(f"{path} has a damaged stretch: skipping it.")
                rest = rest[-_LONGEST_RECORD // 2 :]
    except files.DamageError as damage:
        journal.note(f"{damage} Read it up to there.")
    if last := _RECORD.search(rest):
        yield _record(last, len(rest))


def _record(found: re.Match[bytes], limit: int) -> tuple[float, bytes]:
    hours, minutes, seconds = map(float, found[1].decode("utf-16-be").split(":"))
    end = min(found.end() + int.from_bytes(found[2], "big"), limit)
    return 3600 * hours + 60 * minutes + seconds, found.string[found.end() : end]
