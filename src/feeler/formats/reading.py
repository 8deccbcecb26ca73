"""`read`: from paths or arrays to a recording."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError, warn
from feeler.formats.arrays import ArrayLog
from feeler.formats.catalog import open_log
from feeler.formats.log import NO_ODOMETRY, Journal, Log, Options
from feeler.formats.recording import Recording
from feeler.sensors.arguments import positive
from feeler.sensors.mount import MountOption, parse_mount

Source = str | os.PathLike[str] | Array


def read(
    *sources: Source,
    topic: str | None = None,
    odometry: str | Literal[False] | None = None,
    mount: MountOption = None,
    rate: float | None = None,
    max_range: float | None = None,
    angles: Any = None,
    poses: Any = None,
    times: Any = None,
) -> Recording:
    """Open a recording. Its scans are read only as they are asked for.

    Args:
        sources: Files or folders that make one recording, or one array of ranges in metres with shape
            (scans, beams) or (beams,).
        topic: The scan topic, where there are several.
        odometry: The topic to take poses from, or "none" or False to ignore them.
        mount: The sensor's (x m, y m, yaw degrees[, roll degrees]) on the robot, or "x,y,yaw[,roll]", in
            place of TF. A roll of 180 is upside down.
        rate: Scans a second, in place of any stamps.
        max_range: Metres. Readings at or past it are no return.
        angles: For an array: bearings in rad, (beams,) or (scans, beams).
        poses: For an array: the robot's x, y (m) and heading (rad), (scans, 3).
        times: For an array: seconds or datetime64, (scans,).
    """
    options = check_options(topic, odometry, mount, rate, max_range)
    journal = Journal(warn)
    name, _, log = open_sources(sources, journal.note, angles, poses, times)
    return Recording(name, log, options, journal)


def check_options(
    topic: object = None, odometry: object = None, mount: Any = None, rate: Any = None, max_range: Any = None
) -> Options:
    if odometry is False or (isinstance(odometry, str) and odometry.lower() == NO_ODOMETRY):
        odometry = NO_ODOMETRY
    if not (topic is None or isinstance(topic, str)):
        raise FeelerError(f"topic must be a topic's name; got {topic!r}.")
    if not (odometry is None or isinstance(odometry, str)):
        raise FeelerError(f"odometry must be a topic's name or {NO_ODOMETRY!r}; got {odometry!r}.")
    return Options(
        topic, odometry, parse_mount(mount), positive("rate", rate), positive("max_range", max_range)
    )


class Opened(NamedTuple):
    name: str
    format: str
    log: Log


def open_sources(
    sources: Sequence[Any],
    note: Callable[[str], None],
    angles: Any = None,
    poses: Any = None,
    times: Any = None,
) -> Opened:
    if not sources:
        raise FeelerError("Name a file or folder to read, or give an array of ranges.")
    if not all(isinstance(source, str | os.PathLike) for source in sources):
        if len(sources) > 1:
            raise FeelerError("Give either paths or one array of ranges; angles, poses and times go by name.")
        return Opened("the array", "NumPy array", ArrayLog(sources[0], angles, poses, times))
    for name, value in (("angles", angles), ("poses", poses), ("times", times)):
        if value is not None:
            raise FeelerError(f"{name} goes with an array of ranges, not with a file.")
    if "" in sources:
        raise FeelerError("The path to read is empty.")
    paths = [Path(source) for source in sources]
    try:
        format_, log = open_log(paths, note)
    except OSError as error:
        raise FeelerError(f"Can't read {error.filename or paths[0]}: {error.strerror}.") from error
    return Opened(str(paths[0]) + (f" and {len(paths) - 1} more" if paths[1:] else ""), format_.name, log)
