"""One run of a model on a live sensor, whatever the source."""

import gc
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from feeler.base.errors import FeelerError
from feeler.formats.log import Journal
from feeler.formats.options import Options
from feeler.formats.sensor import Sensor
from feeler.live.warming import rehearse
from feeler.recognizer.recognizer import Recognizer
from feeler.sensors.answer import Answer

PATIENCE_SECONDS = 2.0
"""After this long without any input, the user is told what is being waited for."""


@dataclass
class Session:
    """What the user asked for.

    Attributes:
        say: Takes news for the user.
        record: Where to save the input.
        stop: Once set, a source hands on what has arrived, and ends.
    """

    recognizer: Recognizer
    options: Options
    say: Callable[[str], None]
    stop: threading.Event
    record: Path | None = None
    smoothing: bool = True
    history: bool = True

    def __post_init__(self) -> None:
        self.sensor: Sensor = self.recognizer.model.task.sensor
        self.sensor.check_applies(self.options)
        self.journal = Journal(lambda message: self.say(f"Warning: {message}"))

    @property
    def window(self) -> int:
        """How many samples of signals the first answer needs; 0 for other sensors."""
        return self.recognizer.model.setup.sensor.get("length", 0)

    def warm_up(self) -> None:
        rehearse(self.recognizer, self.smoothing, self.history)
        # A full collection over all that Numba has loaded would hold an answer up by a tenth of a second.
        gc.collect()
        gc.freeze()

    def answers(self, chunks: Iterable[Any]) -> Iterator[Answer]:
        stream, count = self.recognizer.stream(self.smoothing, self.history), 0
        try:
            for chunk in chunks:
                count += len(answers := stream.push(chunk))
                yield from answers
                stream.catch_up()
            yield from stream.close()
            if not count:
                raise FeelerError(f"The input ended before its first whole {self.sensor.frame}.")
        except FeelerError:
            # To be stopped before there was anything to answer is no mistake.
            if count or not self.stop.is_set():
                raise


def check_record(path: Path | None, is_ros: bool) -> None:
    if path and (path.exists() or path.is_symlink()):
        raise FeelerError(f"{path} exists already. Choose another name for the recording.")
    if path and is_ros and path.suffix.lower() != ".mcap":
        raise FeelerError(f"ROS messages are recorded as MCAP: end {path} in .mcap.")
    if path and not is_ros and path.suffix.lower() in (".mcap", ".bag", ".db3", ".gz", ".bz2", ".zst"):
        raise FeelerError(f"Lines are recorded as plain text: end {path} in .csv, .log or .dat.")


@contextmanager
def growing(path: Path) -> Iterator[IO[bytes]]:
    """A recording is written in place, so that a crash or a power loss leaves all but its last second."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("xb")
    except OSError as error:
        raise FeelerError(f"Can't write {path}: {error.strerror}.") from error
    try:
        with file:
            yield file
    finally:
        if not path.stat().st_size:
            path.unlink()
