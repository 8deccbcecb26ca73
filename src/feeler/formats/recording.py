"""A recording: files or arrays, from which a sensor's clean data is read a chunk at a time."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from feeler.base import progress
from feeler.base.errors import FeelerError, warn
from feeler.formats.log import Journal, Log
from feeler.formats.opening import OtherSensorError, open_log
from feeler.formats.options import Options
from feeler.formats.sensor import SENSORS, Feed, Sensor

_ARRAY_OPTIONS = ("angles", "ranges", "times")


class Recording:
    """What was recorded in one go, by one sensor or several. Get one from `read`.

    Attributes:
        name: What messages call it.
        files: The files and folders as they were named; none for arrays.
        paths: Every file that it reads.
        sensor: The one that was read last, or else the first that it holds.
    """

    def __init__(
        self, sources: Sequence[Any], options: Options, journal: Journal, may_be_empty: bool = False
    ) -> None:
        self._sources, self.options, self.journal = sources, options, journal
        self.files = _as_paths(sources, options)
        more = f" and {len(sources) - 1} more" if sources[1:] else ""
        self.name = f"{self.files[0]}{more}" if self.files else "the array"
        self.paths: tuple[Path, ...] = ()
        self._logs: dict[str, tuple[str, Log]] = {}
        self._feeds: dict[str, Feed] = {}
        self._absent: set[str] = set()
        self.sensor = next(self.sensors(), None) or self._without_data(may_be_empty)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens it anew, and may have another working folder."""
        sources = [path.absolute() for path in self.files] or self._sources
        return Recording, (sources, self.options, Journal(warn)), {"name": self.name}

    def __repr__(self) -> str:
        return f"<Recording of {self.sensor.holds} in {self.name}>"

    @property
    def frames(self) -> int:
        """How many scans, samples, sweeps or images have been read, skipped ones too."""
        return self.feed(self.sensor).frames

    @property
    def time_source(self) -> str:
        """Where their times came from: "stamps", "receive time", "rate" or "frame order"."""
        return self.feed(self.sensor).time_source

    @property
    def timed(self) -> bool:
        """Whether the times read so far are seconds, and not merely frame numbers."""
        return self.time_source != "frame order"

    def chunks(self, sensor: Sensor | None = None, **how: Any) -> Iterator[Any]:
        """A sensor's clean data from the start. `how` goes to its feed."""
        sensor = sensor or self.sensor
        feed, activity = self.feed(sensor), f"Reading {self.name}"
        self.sensor = sensor
        for chunk in _quietly(feed.chunks(**how)):
            progress.report(activity, min(self.journal.share_read, 0.999))
            yield chunk
        progress.report(activity, 1.0)

    def again(self, journal: Journal) -> "Recording":
        """The same data and options, for a pass whose notes go elsewhere."""
        return Recording(self._sources, self.options, journal, may_be_empty=True)

    def feed(self, sensor: Sensor) -> Feed:
        if sensor.name not in self._feeds:
            format_, log = self.open(sensor)
            if not log.own_streams():
                raise FeelerError(f"{self.name} has no {sensor.holds}. It holds {self._contents(log)}.")
            sensor.check_applies(self.options, f"{self.name} is read as {format_}, and ")
            self._feeds[sensor.name] = sensor.feed(self.name, log, self.options, self.journal)
        return self._feeds[sensor.name]

    def open(self, sensor: Sensor) -> tuple[str, Log]:
        """The name of the format, and the log as one sensor's formats read it."""
        if sensor.name not in self._logs:
            if self.files:
                with np.errstate(all="ignore"):
                    self._logs[sensor.name] = open_log(self.files, sensor, self.journal.note)
            elif (own := self._sensor_of_arrays()) is not sensor and "signals" in (own.name, sensor.name):
                raise FeelerError(f"The array was read as {own.holds}, not {sensor.holds}. See feeler.read.")
            else:
                self._logs[sensor.name] = "NumPy array", sensor.from_arrays(self._sources, self.options)
            self.paths = tuple(dict.fromkeys(self.paths + self._logs[sensor.name][1].paths))
        return self._logs[sensor.name]

    def sensors(self) -> Iterator[Sensor]:
        """Those that it holds data of. The first format to recognise its files decides what they are."""
        if not self.files:
            yield self._sensor_of_arrays()
            return
        first = None
        for sensor in SENSORS.values():
            if sensor.name in self._absent or (
                first and first not in (format_.name for format_ in sensor.formats)
            ):
                continue
            try:
                format_, log = self.open(sensor)
            except OtherSensorError:
                self._absent.add(sensor.name)
                continue
            first = first or format_
            if format_ == first and log.own_streams():
                yield sensor

    def _sensor_of_arrays(self) -> Sensor:
        options, first = self.options, self._sources[0]
        if options.channels is not None or hasattr(first, "keys"):
            return SENSORS["signals"]
        if options.ranges is not None:
            return SENSORS["sonar"]
        is_images = options.angles is None and (options.grid is not None or getattr(first, "ndim", 0) == 3)
        return SENSORS["images" if is_images else "laser"]

    def _without_data(self, is_allowed: bool) -> Sensor:
        if is_allowed and self._logs:
            return SENSORS[next(iter(self._logs))]
        *others, last = (sensor.holds for sensor in SENSORS.values())
        wanted = f"{', '.join(others)} or {last}"
        for _, log in self._logs.values():
            raise FeelerError(f"{self.name} has no {wanted}. It holds {self._contents(log)}.")
        place = f"The folder {self.name} has" if self.files[0].is_dir() else f"{self.name} holds"
        raise FeelerError(f"{place} no {wanted} in a format that feeler reads.")

    def _contents(self, log: Log) -> str:
        held = ", ".join(f"{stream.name} ({stream.type})" for stream in log.streams(self.journal))
        return held or "no messages at all"


def _quietly(chunks: Iterator[Any]) -> Iterator[Any]:
    """Damaged bytes can be any number. Those become missing values, and need no comment from NumPy."""
    while True:
        with np.errstate(all="ignore"):
            chunk = next(chunks, None)
        if chunk is None:
            return
        yield chunk


def _as_paths(sources: Sequence[Any], options: Options) -> list[Path]:
    """Empty if the sources are arrays."""
    if not sources:
        raise FeelerError("Name a file or folder to read, or give an array.")
    paths = [source for source in sources if isinstance(source, str | os.PathLike)]
    if not paths:
        return []
    if len(paths) < len(sources):
        raise FeelerError("Give either paths or arrays; angles, poses and times go by name.")
    if misplaced := [name for name in _ARRAY_OPTIONS if name in options.given()]:
        raise FeelerError(f"{misplaced[0]} goes with an array, not with a file.")
    if "" in paths:
        raise FeelerError("The path to read is empty.")
    return [Path(path) for path in paths]
