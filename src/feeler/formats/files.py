"""Opening files, packed or not, and reading their lines within limits."""

import bz2
import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar, cast

import numpy as np

from feeler.base.errors import FeelerError
from feeler.formats.arriving import Arriving
from feeler.formats.log import Journal

MAX_LINE_CHARACTERS, MAX_BLANK_LINES = 4_000_000, 2_000_000
# Real logs shrink up to some 50 times. A small one may be mostly an empty map, so it gets an allowance.
MAX_PACKING, _UNPACKED_ALLOWANCE = 500, 64 << 20
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_BLOCK_BYTES = _HEAD_BYTES = 1 << 18

T = TypeVar("T")
Shares = tuple[float, float]
"""The shares of a recording at which one of its files starts and ends."""


class DamageError(FeelerError):
    """A file can't be read past some point. What came before is sound."""


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        # Formats are told by their start and then read again, which a pipe doesn't allow.
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise FeelerError(f"Can't read {path}: it is a pipe or a device, not a file.")
        file = path.open("rb")
    except OSError as error:
        raise FeelerError(f"Can't read {path}: {error.strerror}.") from error
    with file:
        yield file


@contextmanager
def unpacked(file: IO[bytes]) -> Iterator[io.BufferedIOBase]:
    """The content of a plain, gzip, bzip2 or zstd file."""
    magic = file.read(4)
    file.seek(0)
    failures: tuple[type[Exception], ...] = (OSError, EOFError, zlib.error)
    content: object = file
    if magic.startswith(b"\x1f\x8b"):
        content = gzip.GzipFile(fileobj=file)
    elif re.fullmatch(rb"BZh[1-9]", magic):
        content = bz2.BZ2File(file)
    elif magic == ZSTD_MAGIC:
        import zstandard

        content = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True, closefd=False)
        failures += (zstandard.ZstdError,)
    try:
        yield cast(io.BufferedIOBase, content)
    except failures as error:
        raise DamageError(f"{file.name} is cut short or damaged ({error}).") from error


def is_packed(path: Path) -> bool:
    with opened(path) as file, unpacked(file) as content:
        return not isinstance(content, io.BufferedReader)


def blocks(path: Path, reached: Callable[[float], None] = lambda _: None) -> Iterator[bytes]:
    """A file's content, up to any damage. `reached` hears what share of the file has been read."""
    if isinstance(path, Arriving):
        yield from path.blocks()
        return
    with opened(path) as file, unpacked(file) as content:
        size, total = max(path.stat().st_size, 1), 0
        for block in _gathered(content):
            if (total := total + len(block)) > max(MAX_PACKING * size, _UNPACKED_ALLOWANCE):
                raise FeelerError(
                    f"{path} unpacks to over {MAX_PACKING} times its size, the limit. "
                    "If it is sound, unpack it first."
                )
            reached(file.tell() / size)
            yield block


def _gathered(content: io.BufferedIOBase) -> Iterator[bytes]:
    """Unpackers give a few kB at a time, and a plain `read` would lose those that came before damage."""
    pieces, size = list[bytes](), 0
    try:
        while piece := content.read1(_BLOCK_BYTES - size):
            pieces.append(piece)
            if (size := size + len(piece)) == _BLOCK_BYTES:
                block, pieces, size = b"".join(pieces), [], 0
                yield block
    except Exception:
        yield from [b"".join(pieces)] * bool(pieces)
        raise
    yield from [b"".join(pieces)] * bool(pieces)


def head(path: Path) -> bytes:
    """The start of a file's content: enough to tell its format."""
    if isinstance(path, Arriving):
        return path.head
    start = bytearray()
    try:
        for block in blocks(path):
            start += block
            if len(start) >= _HEAD_BYTES:
                break
    except DamageError:
        if not start:
            raise
    return bytes(start)


def found_again(path: Path, find: Callable[[bytes], T | None]) -> T:
    """What `find` makes of the start of a file that it has recognised before."""
    if found := find(head(path)):
        return found
    raise FeelerError(f"{path} has changed since it was opened.")


def telling(journal: Journal | None, shares: Shares) -> Callable[[float], None]:
    """For `blocks`: moves the journal's share read from one of `shares` to the other."""

    def reached(share: float) -> None:
        if journal:
            journal.share_read = shares[0] + share * (shares[1] - shares[0])

    return reached


def passages(
    path: Path, journal: Journal | None = None, shares: Shares = (0, 1)
) -> Iterator[tuple[int, str]]:
    """A text file in runs of whole lines that end in "\\n", each with the number of its first line.

    With a `journal`, damage ends the file with a note, and the share read runs from one of `shares` to the
    other.
    """
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")("replace"), True)
    number, rest, blanks = 1, "", 0
    try:
        for block in blocks(path, telling(journal, shares)):
            whole, newline, rest = (rest + decoder.decode(block)).rpartition("\n")
            if len(rest) > MAX_LINE_CHARACTERS:
                raise FeelerError(f"{path} has a line of over {MAX_LINE_CHARACTERS:,} characters, the limit.")
            if not newline:
                continue
            count = count_lines(whole) + 1
            blanks = blanks + count if whole.isspace() else 0
            if blanks > MAX_BLANK_LINES:
                raise FeelerError(f"{path} has over {MAX_BLANK_LINES:,} blank lines in a row, the limit.")
            yield number, whole + newline
            number += count
    except DamageError as damage:
        if journal is None:
            raise
        journal.note(f"{damage} Read its first {number - 1:,} lines.")
    else:
        if rest := (rest + decoder.decode(b"", True)).rstrip("\n"):
            yield number, rest + "\n"


def count_lines(text: str) -> int:
    """How many line ends it has. `str.count` takes five times as long."""
    return int(np.count_nonzero(np.frombuffer(text.encode(), np.uint8) == ord("\n")))


def lines(path: Path, journal: Journal | None = None, shares: Shares = (0, 1)) -> Iterator[tuple[int, str]]:
    """`passages`, a numbered line at a time, without line ends."""
    for first, text in passages(path, journal, shares):
        yield from enumerate(text[:-1].split("\n"), first)


def with_shares(paths: Sequence[Path]) -> Iterator[tuple[Path, Shares]]:
    for index, path in enumerate(paths):
        yield path, (index / len(paths), (index + 1) / len(paths))


def natural_order(path: Path) -> list[tuple[int, str]]:
    """A key that sorts run_2 before run_10."""
    return [(int(digits or -1), text) for digits, text in re.findall(r"(\d*)(\D*)", str(path))]


def note_bad_line(journal: Journal, path: Path, number: int, error: Exception) -> None:
    """Tell of the first line of a file that can't be read. In a file, a limit that it passed is refused."""
    if isinstance(error, FeelerError) and not isinstance(path, Arriving):
        raise FeelerError(f"{path}, line {number}: {error}") from error
    journal.note(f"{path}, line {number} is cut short or damaged: skipping it and any like it.", str(path))
