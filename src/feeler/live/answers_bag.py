"""A recording's answers as the node would have published them."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any

from feeler.base.output import replacing
from feeler.formats.laser.log import ScanOptions
from feeler.formats.log import unheard
from feeler.formats.recording import Recording
from feeler.formats.ros.containers import bag_formats
from feeler.formats.ros.topics import Bag
from feeler.live.ros.mcap_log import McapLog
from feeler.live.ros.messages import MARKERS, TEXTS, Source, depth_of, headers
from feeler.live.ros.needs import DECODERS
from feeler.recognizer.recognizer import Recognizer
from feeler.sensors.answer import Answer

SIGNATURE = "feeler answers"
"""It stands at the start of such a file, and tells it from a recording."""
_FRAMES = {"laser": "laser", "sonar": "sonar", "images": "range_array", "signals": "base_link"}


def write_answers(
    answers: Iterable[Answer], recognizer: Recognizer, recording: Recording, path: Path
) -> None:
    """Those of a bag have its headers and times, so that the two can be played together."""
    with replacing(path) as scratch, scratch.open("wb") as file, closing(McapLog(file, SIGNATURE)) as log:
        for answer, received, source in _with_sources(iter(answers), recognizer, recording):
            for output in (*TEXTS, MARKERS):
                log.write(f"/feeler/{output.name}", output.type, received, output.make(answer, source))


def _with_sources(
    answers: Iterator[Answer], recognizer: Recognizer, recording: Recording
) -> Iterator[tuple[Answer, int, Source]]:
    # Which stream the frames count is known only once reading has begun.
    answers = chain(list(islice(answers, 1)), answers)
    sensor, depth = recognizer.model.task.sensor, depth_of(recognizer.model)
    name, log = recording.open(sensor)
    opener: Any = {own.name: own.open for own in bag_formats(Bag)}.get(name)  # type: ignore[arg-type]
    if opener is None:
        for answer in answers:
            stamp = round(answer.time * 1e9)
            yield answer, stamp, Source(stamp, _FRAMES[sensor.name], depth=depth)
        return
    topic, is_mirrored = _leading(recognizer, recording)
    messages = _headers(opener(log.paths), topic)
    frame, received, header = next(messages)
    for answer in answers:
        # After dropped samples, several windows may end in one message.
        while frame < answer.frame:
            frame, received, header = next(messages)
        yield answer, received, Source(*header, is_mirrored, depth)


def _leading(recognizer: Recognizer, recording: Recording) -> tuple[str, bool]:
    """The topic whose messages are the frames, and whether it is a laser that is upside down."""
    sensor = recognizer.model.task.sensor
    feed: Any = recording.feed(sensor)
    if sensor.name == "signals":
        return next(own.name for own in feed.cleaners if recognizer.channels[0] in own.channels), False
    if sensor.name == "images":
        return feed.stream, False
    log: Any = recording.open(sensor)[1]
    scans = log.scans(feed.laser, ScanOptions(**vars(recording.options)), unheard())
    mount = recording.options.mount or next(scan.mount for scan in scans if len(scan.ranges))
    return feed.laser, bool(mount and mount.upside_down)


def _headers(bag: Bag, topic: str) -> Iterator[tuple[int, int, tuple[int, str]]]:
    """Each message's frame number, its receive time, and its header or else the last sound one."""
    first, header = 0, (0, "")
    for _, messages, fields in bag.batches(topic, DECODERS[bag.types[topic]], unheard()):
        sound = dict(zip(fields.message.tolist(), headers(fields), strict=True))
        for row, received in enumerate(messages.received.tolist()):
            yield first + row, received, (header := sound.get(row, header))
        first += len(messages.received)
