"""LaserScan, Odometry and TF messages as plain values, a batch at a time."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from feeler.formats.ros.layouts import COUNTED, STRING, Fields, Layout
from feeler.sensors.laser.raw_scan import fan

HEADER = "Header header"
_LIMITS = (
    "angle_min",
    "angle_max",
    "angle_increment",
    "time_increment",
    "scan_time",
    "range_min",
    "range_max",
)


class Decoder(NamedTuple):
    """`decode` gives what the fields hold. For `Bag.arrivals`, that is a list with an item for each row.

    With `is_frame`, messages are what is being read, and not an aid to it: each keeps its place in the count
    even if it is unsound, and a topic that can't be decoded is refused instead of being passed over.
    """

    types: tuple[str, ...]
    layout: Layout
    decode: Callable[[Fields], Any]
    is_frame: bool = True


@lru_cache(maxsize=1024)
def frame_name(spelling: bytes) -> str:
    """A frame's name, without CDR's closing NUL or the leading slash of old ROS 1."""
    return spelling.rstrip(b"\0").lstrip(b"/").decode(errors="replace")


def _scans(fields: Fields) -> list[Any]:
    """(frame, ranges, angles, stamp in seconds, range_min, range_max)"""
    first, last, step, _, _, low, high = fields.values(2, "<f4", len(_LIMITS)).T.tolist()
    ranges = fields.arrays(3, "<f4")
    angles = map(scan_angles, first, last, step, map(len, ranges))
    stamps = fields.stamps().tolist()
    return list(zip(map(frame_name, fields.strings(1)), ranges, angles, stamps, low, high, strict=True))


@lru_cache(maxsize=32)
def scan_angles(angle_min: float, angle_max: float, angle_increment: float, beams: int) -> Any:
    """A LaserScan's bearings. Drivers often get angle_max wrong, so it counts only if there is no step."""
    if beams > 1 and (angle_increment == 0 or math.isnan(angle_increment)):
        angle_increment = (angle_max - angle_min) / (beams - 1)
    return fan(angle_min, angle_increment, beams)


def _placements(fields: Fields) -> list[Any]:
    """(parent frame, child frame, (x, y, z, qx, qy, qz, qw)), which Odometry and TF both start with."""
    parents, children = map(frame_name, fields.strings(1)), map(frame_name, fields.strings(2))
    return list(zip(parents, children, zip(*fields.values(3, "<f8", 7).T.tolist(), strict=True), strict=True))


LASER_SCAN = Decoder(
    ("sensor_msgs/LaserScan",),
    Layout(
        (HEADER, *(f"float32 {name}" for name in _LIMITS), "float32[] ranges", "float32[] intensities"),
        ((4, len(_LIMITS)), (4, COUNTED), (4, COUNTED)),
    ),
    _scans,
)
ODOMETRY = Decoder(
    ("nav_msgs/Odometry",),
    Layout(
        (HEADER, "string child_frame_id", "PoseWithCovariance pose", "TwistWithCovariance twist"),
        (STRING, (8, 7), (8, 36 + 6 + 36)),
    ),
    _placements,
    is_frame=False,
)
TF = Decoder(
    ("tf2_msgs/TFMessage", "tf/tfMessage"),
    Layout(("TransformStamped[] transforms",), (STRING, (8, 7)), is_list=True),
    _placements,
    is_frame=False,
)
