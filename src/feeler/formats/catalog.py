"""The formats that feeler reads, and finding out which one some files are in."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from feeler.base.errors import FeelerError
from feeler.formats import carmen, files, lund, pairs, rostopic
from feeler.formats.log import Log
from feeler.formats.ros import db3, mcap, ros1
from feeler.formats.ros.laser import BagLog


class Format(NamedTuple):
    name: str
    recognises: Callable[[bytes], bool]
    open: Callable[[Sequence[Path]], Log]


# The first that recognises the start of a file's unpacked content reads it.
FORMATS = (
    Format("ROS 1 bag", ros1.recognises, partial(BagLog, ros1.Ros1File)),
    Format("ROS 2 db3", db3.recognises, partial(BagLog, db3.Db3File)),
    Format("MCAP", mcap.recognises, partial(BagLog, mcap.McapFile)),
    Format("CARMEN log", carmen.recognises, carmen.CarmenLog),
    Format("Lund log", lund.recognises, lund.LundLog),
    Format("rostopic CSV", rostopic.recognises, rostopic.RostopicLog),
    Format("angle and range CSV", pairs.recognises, pairs.PairsLog),
)

# Files that lie beside a ROS 2 bag's own, and that a glob picks up with them.
_COMPANIONS = ("metadata.yaml", ".db3-wal", ".db3-shm", ".db3-journal")


def open_log(sources: Sequence[Path], note: Callable[[str], None]) -> tuple[Format, Log]:
    """The one recording that these files and folders make."""
    wanted = [path for path in sources if not (path.name.endswith(_COMPANIONS) and path.is_file())]
    found: dict[Path, tuple[Path, Format]] = {}
    for source in wanted or [sources[0].parent]:
        for path, format_ in _in_folder(source, note) if source.is_dir() else [(source, _format_of(source))]:
            found.setdefault(path.resolve(), (path, format_))
    (first, format_), *others = found.values()
    for path, other in others:
        if other != format_:
            raise FeelerError(
                f"{first} ({format_.name}) and {path} ({other.name}) can't make one recording: "
                "their formats differ."
            )
    return format_, format_.open([path for path, _ in found.values()])


def _format_of(path: Path) -> Format:
    head = files.head(path)
    for format_ in FORMATS:
        if format_.recognises(head):
            return format_
    if not head.strip():
        raise FeelerError(f"{path} is empty.")
    names = ", ".join(format_.name for format_ in FORMATS)
    raise FeelerError(f"{path} holds no laser scans in a format that feeler reads ({names}).")


def _in_folder(folder: Path, note: Callable[[str], None]) -> list[tuple[Path, Format]]:
    try:
        paths = [path for path in folder.iterdir() if path.is_file() and not path.name.startswith(".")]
    except OSError as error:
        raise FeelerError(f"Can't read {folder}: {error.strerror}.") from error
    found, refused = [], []
    for path in sorted(paths, key=files.natural_order):
        try:
            found.append((path, _format_of(path)))
        except FeelerError as error:
            refused.append((path, error))
    if not found:
        raise FeelerError(f"The folder {folder} has no laser log directly in it.")
    # Notes and label files are passed over in silence, but not what looks like a part of the recording.
    suffixes = {path.suffix for path, _ in found} - {".csv", ".txt", ""}
    for path, reason in refused:
        if path.suffix in suffixes:
            note(f"{reason} Going on without it.")
    return found
