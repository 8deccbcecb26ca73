"""ROS 2 bags stored in SQLite."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np

from feeler.base.errors import FeelerError
from feeler.formats.log import Journal
from feeler.formats.ros.bag import BagFile, Messages, Topic, type_name

_BATCH_ROWS, _BATCH_BYTES = 256, 8 << 20
_TYPES = "typeof(timestamp) = 'integer' AND typeof(data) = 'blob'"


def recognises(head: bytes) -> bool:
    return head.startswith(b"SQLite format 3\x00")


class Db3File(BagFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        # After a power loss the newest messages are in a side file, and SQLite takes them in by writing.
        side = path.with_name(path.name + "-wal")
        self._has_side_file = side.is_file() and side.stat().st_size > 0
        if self._has_side_file:
            self._unpack()
            shutil.copyfile(side, f"{self._plain}-wal")
        try:
            with self._connected() as database:
                self._read_topics(database)
        except (sqlite3.Error, ValueError, TypeError, AttributeError) as error:
            raise FeelerError(f"{path} is an SQLite file, but not a sound ROS 2 bag ({error}).") from error

    def _read_topics(self, database: sqlite3.Connection) -> None:
        definitions = {}
        # Bags from before Iron have none.
        with suppress(sqlite3.OperationalError):
            query = (
                "SELECT topic_type, encoded_message_definition FROM message_definitions WHERE encoding = ?"
            )
            definitions = dict(database.execute(query, ["ros2msg"]))
        for number, name, type_, encoding in database.execute(
            "SELECT id, name, type, serialization_format FROM topics"
        ):
            self.topics[int(number)] = Topic(
                str(name), type_name(type_), encoding, definitions.get(type_, "")
            )
        self._last_id = 0
        query = "SELECT id, timestamp + 0 FROM messages ORDER BY id {} LIMIT 1"
        # A file that is cut short has lost its last rows, which the reading of its messages tells of.
        with suppress(sqlite3.DatabaseError, TypeError):
            self.start = self.end = int(database.execute(query.format("ASC")).fetchone()[1])
            self._last_id, self.end = map(int, database.execute(query.format("DESC")).fetchone())

    def has_messages(self, numbers: list[int]) -> bool:
        # Counting would take a pass through the whole file.
        query = "SELECT 1 FROM messages WHERE topic_id = ? LIMIT 1"
        with self._connected() as database, suppress(sqlite3.DatabaseError):
            return any(database.execute(query, [number]).fetchone() for number in numbers)
        return True

    def count(self, number: int) -> int:
        return self._counts.get(number, 0)

    @cached_property
    def _counts(self) -> dict[int, int]:
        counts: dict[int, int] = {}
        with self._connected() as database, suppress(sqlite3.DatabaseError):
            for (number,) in database.execute("SELECT topic_id FROM messages"):
                counts[number] = counts.get(number, 0) + 1
        return counts

    def messages(self, numbers: list[int], journal: Journal) -> Iterator[Messages]:
        wanted = ", ".join(map(str, numbers))
        query = (
            f"SELECT id, timestamp, data FROM messages WHERE topic_id IN ({wanted}) AND {_TYPES} ORDER BY id"
        )
        latest, is_damaged = self.start, False
        with self._connected() as database:
            # Made lazily, so that damage in the first row is caught like any other.
            remaining = chain.from_iterable(map(database.execute, [query]))
            while not is_damaged:
                rows: list[tuple[int, int, bytes]] = []
                try:
                    # A camera's pictures are looked at too, and hundreds of those would fill the memory.
                    rows.extend(islice(remaining, 1))
                    fitting = _BATCH_BYTES // (len(rows[0][2]) + 1) if rows else 0
                    rows.extend(islice(remaining, min(fitting, _BATCH_ROWS - 1)))
                except sqlite3.DatabaseError:
                    is_damaged = True
                if rows:
                    latest = rows[-1][1]
                    yield self._batch(rows)
                elif not is_damaged:
                    return
        seconds = (latest - self.start) / 1e9
        journal.note(f"{self.path} is cut short or damaged: read its first {seconds:.1f} s.", str(self.path))

    def _batch(self, rows: list[tuple[int, int, bytes]]) -> Messages:
        places, received, blobs = zip(*rows, strict=True)
        share_read = places[0] / self._last_id if self._last_id else 0.0
        return Messages.of(blobs, np.array(received, np.int64), np.array(places, np.int64), share_read)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        # Even read-only, SQLite makes side files unless it is told that the file can't change.
        address = self._plain.resolve().as_uri() + ("" if self._has_side_file else "?immutable=1")
        with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
            # This lets it read a file that is shorter than its header says.
            database.execute("PRAGMA writable_schema = ON")
            yield database
