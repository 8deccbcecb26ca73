"""A bag's Image topics that hold ranges."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from feeler.base.errors import FeelerError
from feeler.formats.images.log import ImageLog
from feeler.formats.log import Journal, Stream, unheard
from feeler.formats.ros.bag import BagFile
from feeler.formats.ros.layouts import COUNTED, STRING, Fields
from feeler.formats.ros.layouts import Layout as MessageLayout
from feeler.formats.ros.messages import HEADER, Decoder
from feeler.formats.ros.topics import Bag
from feeler.sensors.images.raw_image import MAX_ZONES, MIN_ZONES, Layout, RawImage

# REP 118 has integers in millimetres and floats in metres. Floats are judged by their size all the same,
# since drivers of multizone sensors often put millimetres in them.
_ENCODINGS = {b"16UC1": ("u2", 1e-3), b"32FC1": ("f4", None)}


def _images(fields: Fields) -> list[Any]:
    shapes, steps = fields.values(2, "<u4", 2).tolist(), fields.values(5, "<u4", 1)[:, 0].tolist()
    orders = ["<>"[flag > 0] for flag in fields.values(4, "u1", 1)[:, 0].tolist()]
    stamps = fields.stamps().tolist()
    return list(map(_image, shapes, fields.strings(3), orders, steps, fields.strings(6), stamps))


def _image(shape: list[int], encoding: bytes, order: str, step: int, data: bytes, stamp: float) -> RawImage:
    """Damaged if it is of another kind or size. Rows may be padded, to `step` bytes."""
    (rows, columns), (kind, scale) = shape, _ENCODINGS.get(encoding.rstrip(b"\0"), ("", None))
    if not kind or not MIN_ZONES <= rows * columns <= MAX_ZONES:
        return RawImage(None)
    dtype = np.dtype(order + kind)
    # Hand-written publishers often get the step wrong, but never the length of the data.
    step = step if step * rows == len(data) else len(data) // rows
    if step < columns * dtype.itemsize:
        return RawImage(None, Layout((rows, columns)))
    values = np.ndarray((rows, columns), dtype, data, strides=(step, dtype.itemsize)).ravel()
    return RawImage(values, Layout((rows, columns), None, scale), stamp)


_FIELDS = "uint32 height", "uint32 width", "string encoding", "uint8 is_bigendian", "uint32 step"
IMAGE = Decoder(
    ("sensor_msgs/Image",),
    MessageLayout((HEADER, *_FIELDS, "uint8[] data"), ((4, 2), STRING, (1, 1), (4, 1), (1, COUNTED))),
    _images,
)


class BagLog(ImageLog):
    def __init__(self, open_file: Callable[[Path], BagFile], paths: Sequence[Path]) -> None:
        self._bag = Bag(open_file, paths)
        super().__init__([file.path for file in self._bag.files])

    def own_streams(self) -> list[str]:
        return self._range_topics

    def streams(self, journal: Journal) -> list[Stream]:
        self._bag.note_damage(journal)
        return self._bag.streams()

    def images(self, stream: str, journal: Journal) -> Iterator[RawImage]:
        self._bag.note_damage(journal)
        for _, nanoseconds, _, _, _, image in self._bag.arrivals(stream, IMAGE, journal):
            if image is None or image.values is None:
                journal.note(f"Skipping messages on {stream} that are no sound range image.", stream)
            yield image._replace(received=nanoseconds / 1e9) if image else RawImage(None)

    @cached_property
    def _range_topics(self) -> list[str]:
        """A camera's pictures have the same type, so each topic's first message decides."""
        return [name for name in self._bag.topics_for(IMAGE) if self._starts_with_ranges(name)]

    def _starts_with_ranges(self, name: str) -> bool:
        images = (image for *_, image in self._bag.arrivals(name, IMAGE, unheard()) if image)
        try:
            return next(images, RawImage(None)).layout.grid is not None
        except FeelerError:
            return False
