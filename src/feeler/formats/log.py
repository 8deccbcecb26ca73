"""What every format offers, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from feeler.sensors.mount import Mount
from feeler.sensors.raw_scan import RawScan

# A pose older than this, in seconds, no longer says where a scan was taken.
STALE_SECONDS = 2.0
NO_ODOMETRY = "none"


@dataclass(frozen=True)
class Options:
    """The options of `read`, checked. `localised` asks for poses in the map's frame, if the log has one."""

    topic: str | None = None
    odometry: str | None = None
    mount: Mount | None = None
    rate: float | None = None
    max_range: float | None = None
    localised: bool = False


@dataclass(frozen=True)
class Stream:
    """A topic, a kind of line or a table. `rate` is in Hz. None means that the log doesn't say."""

    name: str
    type: str
    count: int | None = None
    rate: float | None = None


class Journal:
    """What a reader finds out on its way through a log.

    Attributes:
        share_read: From 0 to 1.
        units: Of the file's angles and ranges.
        odometry, mount: Where poses and the sensor's mount came from, if anywhere.
    """

    def __init__(self, say: Callable[[str], None]) -> None:
        self.share_read = 0.0
        self.units = "rad, m"
        self.odometry: str | None = None
        self.mount: str | None = None
        self._say = say
        self._said: set[str] = set()

    def note(self, message: str, kind: str | None = None) -> None:
        """Tell the user, once for each message, or for each `kind` of message."""
        if (kind or message) not in self._said:
            self._said.add(kind or message)
            self._say(message)


class Log(ABC):
    """The files of one recording, in one format."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = tuple(paths)

    @abstractmethod
    def lasers(self) -> list[str]:
        """The names of the streams that hold scans."""

    @abstractmethod
    def scans(self, laser: str, options: Options, journal: Journal) -> Iterator[RawScan]:
        """Every scan of one stream in the order it arrived, with the newest pose that had by then."""

    def streams(self, journal: Journal) -> list[Stream]:
        """Everything in the log. This may take a pass through it."""
        return [Stream(name, "laser scans") for name in self.lasers()]

    def odometries(self) -> list[str]:
        """The names of the streams that the `odometry` option can choose."""
        return []

    def default_laser(self) -> str | None:
        """The stream to read unless told otherwise, or None if the user has to choose."""
        first, *others = self.lasers()
        return None if others else first


def find_stream(name: str, choices: Sequence[str]) -> str | None:
    """The choice that `name` means, with or without its leading slash."""
    if name in choices:
        return name
    return next((choice for choice in choices if choice.lstrip("/") == name.lstrip("/")), None)
