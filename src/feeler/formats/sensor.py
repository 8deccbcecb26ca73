"""What each kind of sensor brings to reading: its formats, and its way from them to clean chunks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from feeler.base.errors import FeelerError
from feeler.base.registry import Registry
from feeler.formats.log import Journal, Log, find_stream
from feeler.formats.options import Options


class Format(NamedTuple):
    """`recognises` sees the start of a file's unpacked content."""

    name: str
    recognises: Callable[[bytes], bool]
    open: Callable[[Sequence[Path]], Log]


class Feed(ABC):
    """One sensor's data in a log. Making one refuses options that don't fit the log.

    Attributes:
        frames: How many scans, samples, sweeps or images have been read, skipped ones too.
        time_source: "stamps", "receive time", "rate" or "frame order".
    """

    def __init__(self, name: str, log: Log, options: Options, journal: Journal) -> None:
        self.name, self.options, self.journal = name, options, journal
        self.frames, self.time_source = 0, "stamps"

    @abstractmethod
    def chunks(self) -> Iterator[Any]:
        """Clean chunks from the start, of bounded size and never empty. Refuses a log with none."""

    def note(self, message: str) -> None:
        self.journal.note(f"{self.name}: {message}")

    def choose(self, kind: str, name: str, choices: Sequence[str]) -> str:
        if chosen := find_stream(name, choices):
            return chosen
        raise FeelerError(f"{self.name} has no {kind} {name!r}. Choose from: {', '.join(choices)}.")


class Input(Protocol):
    """Cleans a live sensor's data as a feed cleans a log's. Both methods give a chunk, or None."""

    def push(self, *data: Any, **named: Any) -> Any: ...

    def close(self) -> Any: ...


class Summary(Protocol):
    """A dataclass of what `inspect` found in one stream."""

    @property
    def name(self) -> str: ...

    @property
    def count(self) -> int: ...

    @property
    def rate(self) -> float | None: ...

    def facts(self) -> list[tuple[str, str]]:
        """For a person to read: what, and how it is."""


@dataclass(frozen=True)
class Sensor:
    """A kind of sensor.

    Attributes:
        holds: What messages call its data, such as "laser scans".
        frame: What they call the thing that gets an answer, such as "scan".
        options: Those of `read` that apply to it.
        chunk: The type of its chunks, which have a length.
        formats: The first that recognises a file reads it.
        from_arrays: A log of what the caller holds in memory.
        live: Takes the options, and the model's `Setup.sensor`.
        summarise: Given a name, a log, the options and a list to add notes to, reads every stream through.
    """

    name: str
    holds: str
    frame: str
    options: tuple[str, ...]
    chunk: type
    formats: tuple[Format, ...]
    from_arrays: Callable[[Sequence[Any], Options], Log]
    feed: Callable[[str, Any, Options, Journal], Feed]
    live: Callable[[Options, Any], Input]
    summarise: Callable[[str, Any, Options, list[str]], Sequence[Summary]]

    def check_applies(self, options: Options, preface: str = "") -> None:
        if foreign := [name for name in options.given() if name not in self.options]:
            raise FeelerError(f"{preface}{foreign[0]} has no effect on {self.holds}. Leave it out.")


# Any table of numbers could be signals, so they come last.
SENSORS: Registry[Sensor] = Registry(
    {
        "laser": "feeler.formats.laser.sensor:LASER",
        "sonar": "feeler.formats.sonar.sensor:SONAR",
        "images": "feeler.formats.images.sensor:IMAGES",
        "signals": "feeler.formats.signals.sensor:SIGNALS",
    }
)
