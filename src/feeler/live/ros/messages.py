"""What feeler publishes, as nested dictionaries of the fields that differ from their defaults."""

import json
import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from feeler.formats.ros.layouts import Fields
from feeler.formats.ros.messages import frame_name
from feeler.recognizer.model import Model
from feeler.sensors.answer import UNKNOWN, Answer, Landmark

Message = dict[str, Any]

_CUBE, _CYLINDER, _LINE_LIST, _SPHERE_LIST, _TEXT = 1, 3, 5, 7, 9
_DELETE_ALL = 3
_COLOURS = {
    "wall": (0.6, 0.65, 0.7),
    "corner": (0.2, 0.45, 0.9),
    "door": (0.1, 0.8, 0.3),
    "recess": (0.95, 0.8, 0.1),
    "person": (0.95, 0.2, 0.2),
    "furniture": (0.7, 0.4, 0.85),
}
_UPRIGHT, _SPOT_METRES, _BLOCK_METRES = {"w": 1.0}, 0.2, 0.05


class Source(NamedTuple):
    """The message that an answer is about, and how its frame lies.

    Attributes:
        stamp: Nanoseconds.
        is_mirrored: For a laser that is upside down, whose objects are given as if it were upright.
        depth: For a range image, whose frame is optical: metres to the background.
        lifetime: Seconds until markers vanish by themselves; 0 for never.
    """

    stamp: int
    frame: str
    is_mirrored: bool = False
    depth: float | None = None
    lifetime: float = 0.0

    def header(self) -> Message:
        return {"stamp": _time(self.stamp), "frame_id": self.frame or "base_link"}

    def point(self, x: float, y: float, height: float | None = None) -> Message:
        if self.depth is None:
            return {"x": float(x), "y": float(-y if self.is_mirrored else y)}
        return {"x": float(-y), "y": float(-x), "z": self.depth - (height or 0.0) / 2}


def headers(fields: Fields) -> list[tuple[int, str]]:
    """Each message's stamp in ns, and its frame."""
    stamps = (fields.values(0, "<u4", 2).astype(np.int64) @ [10**9, 1]).tolist()
    return list(zip(stamps, map(frame_name, fields.strings(1)), strict=True))


def depth_of(model: Model) -> float | None:
    background = model.setup.sensor.get("background")
    return None if background is None else float(np.median(np.abs(background)))


def _time(nanoseconds: int) -> Message:
    # The seconds are an int32, and a damaged stamp may be anything.
    return {"sec": nanoseconds // 10**9 % 2**31, "nanosec": nanoseconds % 10**9}


def _markers(answer: Answer, source: Source) -> Message:
    """Most objects share a marker with their kind, since rclpy takes long to build one."""
    common = {"header": source.header(), "lifetime": _time(round(source.lifetime * 1e9))}
    letters = 0.4 if source.depth is None else source.depth / 10
    text = {"text": answer.label, "pose": _pose({"z": 1.5 * letters}), "scale": {"z": letters}}
    shapes = [{"ns": "label", "type": _TEXT, "color": _rgba((1.0, 1.0, 1.0)), **text}]
    for label in dict.fromkeys(own.label for own in answer.objects):
        kind = {"ns": label, "color": _rgba(_colour(label)), "pose": _pose({})}
        alike = [own for own in answer.objects if own.label == label]
        shapes += [{**kind, "id": at, **shape} for at, shape in enumerate(_shapes(alike, source))]
    return {"markers": [{**common, "action": _DELETE_ALL}, *({**common, **shape} for shape in shapes)]}


def _shapes(objects: list[Landmark], source: Source) -> Iterator[Message]:
    if ends := [source.point(*end) for own in objects for end in own.ends or ()]:
        yield {"type": _LINE_LIST, "points": ends, "scale": {"x": 0.06}}
    if spots := [source.point(own.x, own.y) for own in objects if not (own.ends or own.width or own.height)]:
        yield {"type": _SPHERE_LIST, "points": spots, "scale": dict.fromkeys("xyz", _SPOT_METRES)}
    for own in objects:
        if own.width or own.height:
            box = _box(own, source)
            yield {"type": _CUBE if own.height else _CYLINDER, "pose": box["center"], "scale": box["size"]}


def _box(own: Landmark, source: Source) -> Message:
    width = float(own.width or (_BLOCK_METRES if own.height else _SPOT_METRES))
    size = {"x": width, "y": width, "z": float(own.height or _BLOCK_METRES)}
    return {"center": _pose(source.point(own.x, own.y, own.height)), "size": size}


def _pose(point: Message) -> Message:
    return {"position": point, "orientation": _UPRIGHT}


def _colour(label: str) -> tuple[float, ...]:
    return _COLOURS.get(label) or list(_COLOURS.values())[zlib.crc32(label.encode()) % len(_COLOURS)]


def _rgba(colour: tuple[float, ...]) -> Message:
    return dict(zip("rgba", (*colour, 0.9), strict=True))


def _classification(answer: Answer, source: Source) -> Message:
    """The likeliest class first, and none at all for `unknown`."""
    ranked = sorted(answer.probabilities.items(), key=lambda pair: -pair[1]) * (answer.label != UNKNOWN)
    return {"header": source.header(), "results": [_hypothesis(*pair) for pair in ranked]}


def _detections(answer: Answer, source: Source) -> Message:
    header, detections = source.header(), []
    for own in answer.objects:
        box = _box(own, source)
        result = {"hypothesis": _hypothesis(own.label, own.probability), "pose": {"pose": box["center"]}}
        detections.append({"header": header, "results": [result], "bbox": box})
    return {"header": header, "detections": detections}


def _hypothesis(label: str, score: float) -> Message:
    return {"class_id": label, "score": float(score)}


class Output(NamedTuple):
    """`name` is under the node's own."""

    name: str
    type: str
    make: Callable[[Answer, Source], Message]


TEXTS = (
    Output("label", "std_msgs/String", lambda answer, _: {"data": answer.label}),
    Output("answer", "std_msgs/String", lambda answer, _: {"data": json.dumps(answer.as_dict())}),
)
MARKERS = Output("markers", "visualization_msgs/MarkerArray", _markers)
VISION = (
    Output("classification", "vision_msgs/Classification", _classification),
    Output("detections", "vision_msgs/Detection3DArray", _detections),
)
