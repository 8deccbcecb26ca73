"""Finding the fields of many serialised messages at once, with every length checked."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.base.errors import FeelerError
from feeler.formats.ros.bag import Messages, Topic
from feeler.formats.ros.chunks import uint32

# A field is (bytes an item, how many items); COUNTED means that the message says how many.
COUNTED = -1
STRING = (1, COUNTED)
# A list of strings, which is found as the bytes that it fills.
STRINGS = (0, COUNTED)
_FIELD = re.compile(r"^[ \t]*(?:\w+/)*([\w\[\]]+[ \t]+\w+)[ \t]*(?:$|#|[ \t][^=\s])", re.M)


@dataclass(frozen=True, eq=False)
class Layout:
    """A type of message that starts with a header, or is a list of such.

    Attributes:
        definition: The lines of its .msg file, without packages, comments and constants.
        fields: What follows the header's stamp and frame_id, flattened.
    """

    definition: tuple[str, ...]
    fields: tuple[tuple[int, int], ...]
    is_list: bool = False

    def check(self, topic: Topic) -> None:
        """Refuse a topic whose messages are not laid out like this."""
        if topic.encoding not in ("ros1", "cdr"):
            raise FeelerError(f"{topic.name} is encoded as {topic.encoding!r}; feeler reads ros1 and cdr.")
        own_lines = topic.definition.replace("\r", "").split("\n====")[0]
        found = tuple(" ".join(field.split()) for field in _FIELD.findall(own_lines))
        if found and found != self.definition:
            raise FeelerError(
                f"{topic.name} is a {topic.type} that differs from ROS's own: {', '.join(found)}."
            )


class Fields:
    """The fields of a batch of messages: a row for each sound message, or for each item in them.

    Field 0 is the header's stamp, 1 its frame_id, and the layout's own follow.

    Attributes:
        message: (rows,) The message that each row comes from.
        unsound: How many messages didn't fit the layout.
    """

    def __init__(self, messages: Messages, layout: Layout, encoding: str) -> None:
        self._data, self._octets = messages.data, np.frombuffer(messages.data, dtype=np.uint8)
        self.is_cdr, steps = encoding == "cdr", _steps(layout, encoding)
        most = len(messages.ends)
        if layout.is_list:
            smallest_item = 16 + sum(size * max(count, 0) for size, count in layout.fields)
            most = int((messages.ends - messages.starts).sum()) // smallest_item
        table = np.empty((most + 1, len(steps) + 1, 2), dtype=np.int64)
        rows, self.unsound = _locate(
            self._octets, messages.starts, messages.ends, steps, self.is_cdr, layout.is_list, table
        )
        self.message = table[:rows, 0, 0]
        # ROS 1 puts a sequence number before the stamp.
        self._spans = table[:rows, 1 if self.is_cdr else 2 :]

    def values(self, field: int, dtype: str, count: int, rows: Array | slice = slice(None)) -> Array:
        """(rows, count) The first values of a field, which has at least that many in each of `rows`."""
        size = np.dtype(dtype).itemsize * count
        from_any_byte = np.ndarray(
            (max(len(self._data) - size + 1, 0), size), np.uint8, self._data, 0, (1, 1)
        )
        return from_any_byte[self._spans[rows, field, 0]].view(dtype)

    def stamps(self) -> Array:
        """(rows,) Seconds."""
        seconds, nanoseconds = self.values(0, "<u4", 2).T
        return seconds + nanoseconds / 1e9

    def counts(self, field: int) -> Array:
        return self._spans[:, field, 1]

    def strings(self, field: int) -> list[bytes]:
        data, (starts, counts) = self._data, self._spans[:, field].T.tolist()
        return [data[start : start + count] for start, count in zip(starts, counts, strict=True)]

    def arrays(self, field: int, dtype: str) -> list[Array]:
        """Views into the batch's bytes, which they keep alive."""
        data, item, (starts, counts) = self._data, np.dtype(dtype), self._spans[:, field].T.tolist()
        return list(map(np.frombuffer, repeat(data), repeat(item), counts, starts))


@lru_cache
def _steps(layout: Layout, encoding: str) -> Array:
    header = [(4, 2), STRING] if encoding == "cdr" else [(4, 1), (4, 2), STRING]
    return np.array([*header, *layout.fields], dtype=np.int64)


@kernel
def _locate(
    data: Array, starts: Array, ends: Array, steps: Array, is_cdr: bool, is_list: bool, table: Array
) -> tuple[int, int]:
    """Fill table[row, 1 + step] with (offset, count); return the rows and the unsound messages."""
    rows = unsound = 0
    for message in range(len(starts)):
        at, end, first_row, items = starts[message], ends[message], rows, 1
        if is_cdr:
            # Four bytes name the encoding, and 0x0001 is plain little-endian CDR.
            at = at + 4 if at + 4 <= end and uint32(data, at) & 0xFFFF == 0x0100 else end + 1
        origin = at
        if is_list:
            items = uint32(data, at) if at + 4 <= end else 0
            at += 4
        while items > 0 and at <= end:
            table[rows, 0, 0] = message
            for step in range(len(steps)):
                size, count = steps[step, 0], steps[step, 1]
                if count == COUNTED:
                    at += (origin - at) & 3 if is_cdr else 0
                    count = uint32(data, at) if at + 4 <= end else 0
                    at += 4
                if not size:
                    first = at
                    while count > 0 and at <= end:
                        at += (origin - at) & 3 if is_cdr else 0
                        at += 4 + (uint32(data, at) if at + 4 <= end else 0)
                        count -= 1
                    at, size, count = first, 1, at - first
                if is_cdr and count:
                    at += (origin - at) & (size - 1)
                table[rows, step + 1, 0], table[rows, step + 1, 1] = at, count
                at += size * count
            rows, items = rows + 1, items - 1
        # Some middlewares pad the end.
        if at > end or end - at > (7 if is_cdr else 0):
            rows, unsound = first_row, unsound + 1
    return rows, unsound
