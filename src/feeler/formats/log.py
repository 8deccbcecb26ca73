"""What every format offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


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


def unheard() -> Journal:
    """For a look ahead. Faults are told when the data is read in earnest."""
    return Journal(lambda _: None)


class Log(ABC):
    """The files of one recording, as one sensor's format reads them."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = tuple(paths)

    @abstractmethod
    def own_streams(self) -> list[str]:
        """The names of the streams that hold that sensor's data."""

    @abstractmethod
    def streams(self, journal: Journal) -> list[Stream]:
        """Everything in the log. This may take a pass through it."""


def find_stream(name: str, choices: Sequence[str]) -> str | None:
    """The choice that `name` means, with or without its leading slash."""
    if name in choices:
        return name
    return next((choice for choice in choices if choice.lstrip("/") == name.lstrip("/")), None)
