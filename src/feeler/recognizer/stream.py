"""The one path from sensor data to answers, for a log's large chunks and a live sensor's small ones."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any

from feeler.base.errors import FeelerError
from feeler.formats.options import Options
from feeler.recognizer.judge import Judge
from feeler.recognizer.model import Model
from feeler.sensors.answer import UNKNOWN, Answer, Landmark


class Stream:
    """Answers for one sensor as its data arrives. Get one from `Recognizer.stream`."""

    def __init__(self, model: Model, smoothing: bool, history: bool, options: Options) -> None:
        sensor = model.task.sensor
        sensor.check_applies(options)
        self._model, self._chunk, self._input = model, sensor.chunk, sensor.live(options, model.setup.sensor)
        self._observer, self._judge, self._smoothing = model.observer(history), Judge(model), smoothing
        self._is_closed = False

    def push(self, *data: Any, **named: Any) -> list[Answer]:
        """Take what the sensor delivered, or a chunk of a recording, and return the answers that became due.

        A laser: `push(ranges, angles, time, pose)`. Signals: `push({channel: samples}, time)`.
        A sonar: `push(amplitudes, angles, ranges, time)`. A range array: `push(image, time)`.
        """
        if self._is_closed:
            raise FeelerError("This stream is closed. Get a new one from recognizer.stream().")
        is_clean = data and isinstance(data[0], self._chunk)
        return list(self.answers(data[0] if is_clean else self._input.push(*data, **named)))

    def catch_up(self) -> None:
        """Do what a laser's last scan left for later. Unless this is called, the next push does it."""
        if catch_up := getattr(self._observer, "catch_up", None):
            catch_up()

    def close(self) -> list[Answer]:
        """End the stream, and return what was still due."""
        was_closed, self._is_closed = self._is_closed, True
        return [] if was_closed else list(self.answers(self._input.close()))

    def answers(self, chunk: Any) -> Iterable[Answer]:
        """Take a clean chunk. The result is false if no answer is due.

        Each is made only as it is asked for, which spares the garbage collector.
        """
        if not chunk or not len((seen := self._observer.observe(chunk)).frames):
            return []
        probabilities, kinds = self._judge.judge(seen)
        if self._smoothing:
            self._judge.smooth(probabilities, kinds, seen)
        classes, shares = self._model.classes, probabilities.T.tolist()
        labels = [
            UNKNOWN if kind else classes[best]
            for kind, best in zip(kinds.tolist(), probabilities.argmax(axis=1).tolist(), strict=True)
        ]
        columns: list[Iterable[Any]] = [seen.frames.tolist(), seen.times.tolist(), labels]
        columns.append(map(dict, map(zip, repeat(classes), zip(*shares, strict=True))))
        if seen.objects:
            columns.append(map(_named, seen.objects, labels, map(max, zip(*shares, strict=True))))
        return map(Answer, *columns)


def _named(objects: list[Landmark], label: str, probability: float) -> list[Landmark]:
    return [
        own if own.label else Landmark(label, probability, own.x, own.y, own.width, own.ends, own.height)
        for own in objects
    ]
