"""A recording: clean scans, read a chunk at a time."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from feeler.base import progress
from feeler.base.errors import FeelerError
from feeler.formats.log import NO_ODOMETRY, Journal, Log, Options, find_stream
from feeler.sensors.laser import LaserInput
from feeler.sensors.scans import Scans

CHUNK_SCANS = 256


class Recording:
    """One laser's scans from one or more files. Get one from `read`.

    Attributes:
        name: What messages call it.
        paths: Every file that it reads.
        laser: The name of the stream that the scans come from.
        frames: How many scans have been read, empty ones too.
        time_source: Where their times came from: "stamps", "receive time", "rate" or "frame order".
    """

    def __init__(self, name: str, log: Log, options: Options, journal: Journal) -> None:
        self.name = name
        self.paths: tuple[Path, ...] = log.paths
        self._log, self._options, self._journal = log, options, journal
        self.laser = self._choose_laser()
        if options.odometry not in (None, NO_ODOMETRY):
            self._choose("odometry topic", options.odometry, [*log.odometries(), NO_ODOMETRY])
        self.frames = 0
        self.time_source = "stamps"

    def __repr__(self) -> str:
        return f"<Recording of {self.laser} in {self.name}>"

    @property
    def timed(self) -> bool:
        """Whether the times read so far are seconds, and not merely frame numbers."""
        return self.time_source != "frame order"

    def chunks(self, localised: bool = False) -> Iterator[Scans]:
        """The scans from the start, at least one at a time and at most `CHUNK_SCANS`.

        Args:
            localised: Give poses in TF's `map` frame if the log has one and `odometry` names no other source.
        """
        options = replace(self._options, localised=localised and self._options.odometry is None)
        activity = f"Reading {self.name}"
        laser = LaserInput(options.max_range, options.mount, options.rate, self._note)
        scans = self._log.scans(self.laser, options, self._journal)
        if options.odometry == NO_ODOMETRY:
            scans = (scan._replace(pose=None) for scan in scans)
        any_beams, expected = False, 0
        while laser.frames == expected:
            expected += CHUNK_SCANS
            chunk = laser.clean(islice(scans, CHUNK_SCANS))
            self.frames, self.time_source = laser.frames, laser.clock.source
            progress.report(activity, min(self._journal.share_read, 0.999))
            if len(chunk):
                any_beams = True
                yield chunk
        progress.report(activity, 1.0)
        if not any_beams:
            cause = f"all {laser.frames:,} are empty or damaged" if laser.frames else "there are none in it"
            raise FeelerError(f"{self.name} has no scans to read: {cause}.")

    def _note(self, message: str) -> None:
        self._journal.note(f"{self.name}: {message}")

    def _choose_laser(self) -> str:
        lasers = self._log.lasers()
        if not lasers:
            held = ", ".join(f"{stream.name} ({stream.type})" for stream in self._log.streams(self._journal))
            raise FeelerError(f"{self.name} has no laser scans. It holds {held or 'no messages at all'}.")
        if self._options.topic is not None:
            return self._choose("scan topic", self._options.topic, lasers)
        if default := self._log.default_laser():
            return default
        raise FeelerError(f"{self.name} has several scan topics: {', '.join(lasers)}. Pick one with --topic.")

    def _choose(self, kind: str, name: str, choices: list[str]) -> str:
        if chosen := find_stream(name, choices):
            return chosen
        raise FeelerError(f"{self.name} has no {kind} {name!r}. Choose from: {', '.join(choices)}.")
