"""What the three containers of ROS messages have in common."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats import files
from feeler.formats.log import Journal
from feeler.formats.plain_copy import PlainCopy


class Topic(NamedTuple):
    """`type` is as in sensor_msgs/LaserScan, `encoding` "ros1" or "cdr", and `definition` .msg text or ""."""

    name: str
    type: str
    encoding: str
    definition: str


class Messages(NamedTuple):
    """n messages of one topic, in the order they were written.

    Attributes:
        starts, ends: (n,) int64. Where each lies in `data`.
        received: (n,) int64. Nanoseconds by the recorder's clock.
        places: (n,) int64. Rises through the file, over all topics.
        share_read: Of the file, from 0 to 1.
    """

    data: bytes
    starts: Array
    ends: Array
    received: Array
    places: Array
    share_read: float

    @staticmethod
    def of(blobs: Sequence[bytes], received: Array, places: Array, share_read: float) -> "Messages":
        bounds = np.array([0, *accumulate(map(len, blobs))], np.int64)
        return Messages(b"".join(blobs), bounds[:-1], bounds[1:], received, places, share_read)

    def parts(self, most: int) -> Iterator["Messages"]:
        """Of 1 to `most` messages each."""
        data, *columns, share_read = self
        for first in range(0, len(self.starts), most):
            starts, ends, received, places = (column[first : first + most] for column in columns)
            yield Messages(data, starts, ends, received, places, share_read)


class BagFile(ABC):
    """One file of a bag.

    Attributes:
        topics: By the file's own numbers. Several may have one name.
        start, end: Nanoseconds of the first and last message.
        damage: A note for the user, if the file is known to be readable only in part.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.topics: dict[int, Topic] = {}
        self.start = self.end = 0
        self.damage: str | None = None
        # Where the content can be read at any offset.
        self._plain = path
        if files.is_packed(path):
            self._unpack()

    def numbers(self, name: str) -> list[int]:
        return [number for number, topic in self.topics.items() if topic.name == name]

    def has_messages(self, numbers: list[int]) -> bool:
        return any(map(self.count, numbers))

    @abstractmethod
    def count(self, number: int) -> int:
        """How many messages the topic with this number has."""

    @abstractmethod
    def messages(self, numbers: list[int], journal: Journal) -> Iterator[Messages]:
        """The messages of the topics with these numbers."""

    def _unpack(self) -> None:
        self._copy = PlainCopy(self.path)
        self._plain, self.damage = self._copy.path, self._copy.damage


def type_name(spelling: str) -> str:
    return spelling.replace("/msg/", "/")


@contextmanager
def malformed_as(message: str) -> Iterator[None]:
    """Turn what goes wrong in picking bytes apart into one error."""
    try:
        yield
    except FeelerError:
        raise
    except (struct.error, LookupError, ValueError, OverflowError, OSError) as error:
        raise files.DamageError(message) from error
