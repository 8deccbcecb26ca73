"""A bag's topics over all its files, decoded and put in the order they arrived."""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from feeler.base.errors import FeelerError
from feeler.formats.files import ZSTD_MAGIC
from feeler.formats.log import Journal, Stream
from feeler.formats.ros.bag import BagFile, Messages
from feeler.formats.ros.chunks import unzstd
from feeler.formats.ros.layouts import Fields
from feeler.formats.ros.messages import Decoder
from feeler.sensors.clock import JITTER_SECONDS

USUAL_ODOMETRIES = "odometry/filtered", "odom"
MAX_MESSAGE_BYTES = 1 << 20
_MESSAGES_AT_ONCE, _MESSAGES_UNPACKED_AT_ONCE = 8192, 64

Arrival = tuple[int, int, int, int, str, Any]
"""(lap of the recorder's clock, nanoseconds on it, file, place in the file, topic, decoded message)

Arrivals of different topics sort into the order they came in, even if a script wrote the bag topic by topic.
"""


class Bag:
    def __init__(self, open_file: Callable[[Path], BagFile], paths: Sequence[Path]) -> None:
        # A shell lists part 10 before part 2.
        self.files = sorted(map(open_file, paths), key=lambda file: file.start)
        self.types = {topic.name: topic.type for file in self.files for topic in file.topics.values()}

    def topics_for(self, decoder: Decoder) -> list[str]:
        """The topics of a decoder's type that have any message."""
        names = sorted(name for name, type_ in self.types.items() if type_ in decoder.types)
        return [name for name in names if any(file.has_messages(file.numbers(name)) for file in self.files)]

    def streams(self) -> list[Stream]:
        seconds = sum(file.end - file.start for file in self.files) / 1e9
        counts = {name: self._count(name) for name in sorted(self.types)}
        rates = {name: (count - 1) / seconds for name, count in counts.items() if count > 2 and seconds > 0}
        return [Stream(name, self.types[name], count, rates.get(name)) for name, count in counts.items()]

    def note_damage(self, journal: Journal) -> None:
        for file in self.files:
            if file.damage:
                journal.note(file.damage)

    def arrivals(self, name: str, decoder: Decoder, journal: Journal) -> Iterator[Arrival]:
        """One topic's messages. A frame that can't be decoded is None; other such messages are left out."""
        lap, previous = 0, 0
        for index, messages, fields in self.batches(name, decoder, journal):
            steps = messages.received - np.concatenate(([previous], messages.received[:-1]))
            laps = lap + (steps < -JITTER_SECONDS * 1e9).cumsum()
            lap, previous = laps[-1], messages.received[-1]
            try:
                decoded, rows = decoder.decode(fields), fields.message
            except FeelerError as error:
                raise FeelerError(f"{self.files[index].path}, {name}: {error}") from None
            if decoder.is_frame and fields.unsound:
                by_row, rows = dict(zip(rows.tolist(), decoded, strict=True)), np.arange(len(laps))
                decoded = [by_row.get(row) for row in range(len(laps))]
            columns = (column[rows].tolist() for column in (laps, messages.received, messages.places))
            lap_of, received, places = columns
            yield from zip(lap_of, received, repeat(index), places, repeat(name), decoded, strict=False)

    def batches(
        self, name: str, decoder: Decoder, journal: Journal
    ) -> Iterator[tuple[int, Messages, Fields]]:
        """One topic's messages, many at a time, with the index of their file and their fields."""
        for index, file in enumerate(self.files):
            for messages, fields in self._batches(file, name, decoder, journal):
                if decoder.is_frame:
                    journal.share_read = (index + messages.share_read) / len(self.files)
                yield index, messages, fields

    def _batches(
        self, file: BagFile, name: str, decoder: Decoder, journal: Journal
    ) -> Iterator[tuple[Messages, Fields]]:
        topics = {
            n: topic for n, topic in file.topics.items() if topic.name == name and topic.type in decoder.types
        }
        try:
            for topic in topics.values():
                decoder.layout.check(topic)
        except FeelerError as error:
            if decoder.is_frame:
                raise FeelerError(f"{file.path}: {error}") from None
            journal.note(f"{file.path}: {error} Going on without it.", name)
            return
        for packed in file.messages(list(topics), journal) if topics else ():
            for messages in _unpacked(packed, topic.encoding):
                if (messages.ends - messages.starts).max() > MAX_MESSAGE_BYTES:
                    limit = f"{MAX_MESSAGE_BYTES >> 20} MB"
                    raise FeelerError(f"{file.path} has a message of over {limit} on {name}, the limit.")
                fields = Fields(messages, decoder.layout, topic.encoding)
                if fields.unsound:
                    journal.note(
                        f"{file.path}: skipping messages on {name} that are no sound {topic.type}.", name
                    )
                yield messages, fields

    def _count(self, name: str) -> int:
        return sum(file.count(number) for file in self.files for number in file.numbers(name))


def _unpacked(messages: Messages, encoding: str) -> Iterator[Messages]:
    """The same messages in batches that aren't empty, without ROS 2's compression of each message."""
    if encoding != "cdr" or not (
        len(messages.starts) and messages.data.startswith(ZSTD_MAGIC, messages.starts[0])
    ):
        yield from messages.parts(_MESSAGES_AT_ONCE)
        return
    for data, starts, ends, received, places, share_read in messages.parts(_MESSAGES_UNPACKED_AT_ONCE):
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        blobs = [unzstd(data[start:end], MAX_MESSAGE_BYTES + 1) for start, end in spans]
        yield Messages.of(blobs, received, places, share_read)
