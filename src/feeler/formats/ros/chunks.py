"""Bag files made of chunks, each compressed on its own: ROS 1 bags and MCAP."""

import bz2
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from feeler.base.arrays import Array, subkernel
from feeler.base.errors import FeelerError
from feeler.formats import files
from feeler.formats.log import Journal
from feeler.formats.ros.bag import BagFile, Messages

MAX_CHUNK_BYTES, MAX_CHUNK_RECORDS = 256 << 20, 2_000_000
# Each topic walks the file by itself, at nearly the same pace as the others.
_CHUNKS_KEPT = 3
# The columns of a table of records.
TOPIC, TIME, START, END = range(4)


@dataclass
class Chunk:
    """Where a chunk lies in its file, and how many messages it has of each topic's number."""

    position: int
    counts: dict[int, int] = field(default_factory=dict)


class Content(NamedTuple):
    """A chunk's unpacked bytes, an (n, 4) int64 table of the records in them, and whether that is all."""

    data: bytes
    records: Array
    is_whole: bool


class ChunkedFile(BagFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._size = self._plain.stat().st_size
        self._chunks: list[Chunk] = []
        self._kept: dict[int, Content] = {}

    @abstractmethod
    def _read_chunk(self, file: IO[bytes], chunk: Chunk) -> Content: ...

    @abstractmethod
    def _meet_damage(self, chunk: Chunk, journal: Journal) -> None:
        """Refuse the file or tell the user, on reaching a chunk that isn't whole."""

    def count(self, number: int) -> int:
        return sum(chunk.counts.get(number, 0) for chunk in self._chunks)

    def messages(self, numbers: list[int], journal: Journal) -> Iterator[Messages]:
        with files.opened(self._plain) as file:
            for index, chunk in enumerate(self._chunks):
                if not any(chunk.counts.get(number) for number in numbers):
                    continue
                data, records, is_whole = self._content(file, chunk)
                topics = records[:, TOPIC]
                rows = records[topics == numbers[0] if len(numbers) == 1 else np.isin(topics, numbers)]
                _, received, starts, ends = rows.T.copy()
                places = starts + index * MAX_CHUNK_BYTES
                yield Messages(data, starts, ends, received, places, index / len(self._chunks))
                if not is_whole:
                    self._meet_damage(chunk, journal)
                    return

    def _content(self, file: IO[bytes], chunk: Chunk) -> Content:
        if chunk.position not in self._kept:
            if len(self._kept) == _CHUNKS_KEPT:
                del self._kept[next(iter(self._kept))]
            # A damaged index may point anywhere; at the file's end there is no chunk to be found.
            file.seek(min(chunk.position, self._size))
            self._kept[chunk.position] = self._read_chunk(file, chunk)
        return self._kept[chunk.position]


def read_within_limit(file: IO[bytes], size: int) -> bytes:
    if size > MAX_CHUNK_BYTES:
        raise ValueError
    return file.read(size)


def decompress(path: Path, compression: str, packed: bytes, size: int) -> bytes:
    """At most `size` bytes: fewer if `packed` is cut short, and none if it is corrupt."""
    if size > MAX_CHUNK_BYTES:
        raise FeelerError(
            f"{path} has a chunk of {size >> 20:,} MB; the limit is {MAX_CHUNK_BYTES >> 20} MB."
        )
    if compression in ("", "none"):
        return packed
    if compression == "zstd":
        return unzstd(packed, size)
    try:
        if compression == "bz2":
            return bz2.BZ2Decompressor().decompress(packed, size)
        if compression == "lz4":
            import lz4.frame  # type: ignore[import-untyped]

            return lz4.frame.LZ4FrameDecompressor().decompress(packed, size)
    except (OSError, RuntimeError):
        return b""
    raise FeelerError(f"{path} is compressed with {compression[:20]!r}, which feeler can't read.")


def unzstd(packed: bytes, limit: int) -> bytes:
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True).read(limit)
    except zstandard.ZstdError:
        return b""


def tabulate(path: Path, data: bytes, walk: Callable[[Array, Array], tuple[int, int]]) -> Content:
    """List the records in `data` with a kernel that fills a table and returns their count and their end."""
    octets = np.frombuffer(data, dtype=np.uint8)
    records = np.empty((len(data) // 128, 4), dtype=np.int64)
    count, end = walk(octets, records)
    if count > MAX_CHUNK_RECORDS:
        raise FeelerError(f"{path} has a chunk of {count:,} records; the limit is {MAX_CHUNK_RECORDS:,}.")
    if count > len(records):
        records = np.empty((count, 4), dtype=np.int64)
        walk(octets, records)
    return Content(data, records[:count], end == len(data))


@subkernel
def uint32(data: Array, at: int) -> int:
    """Little-endian, at any alignment."""
    return int(data[at] + data[at + 1] * 0x100 + data[at + 2] * 0x10000 + data[at + 3] * 0x1000000)
