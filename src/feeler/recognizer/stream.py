"""The one path from scans to answers, for a log's large chunks and a live sensor's single scans."""

from typing import Any

from feeler.base.errors import FeelerError
from feeler.recognizer.judge import Smoother, judge
from feeler.recognizer.model import Model
from feeler.sensors.answer import UNKNOWN, Answer
from feeler.sensors.laser import LaserInput
from feeler.sensors.scans import Scans


class Stream:
    """Answers for one sensor as its data arrives. Get one from `Recognizer.stream`."""

    def __init__(self, model: Model, smoothing: bool, history: bool, laser: LaserInput) -> None:
        self._model, self._laser = model, laser
        self._observer, self._smoother = model.observer(history), Smoother(model) if smoothing else None
        self._is_closed = False

    def push(self, ranges: Any, angles: Any = None, time: Any = None, pose: Any = None) -> list[Answer]:
        """Take one scan, or a chunk from `Recording.chunks`, and return the answers that became due.

        Args:
            ranges, angles: (beams,) Metres, and radians counter-clockwise from the sensor's forward axis.
            time: On any clock: a datetime64, or s, ms, us or ns.
            pose: The robot's x, y (m) and heading (rad) by odometry.
        """
        if self._is_closed:
            raise FeelerError("This stream is closed. Get a new one from recognizer.stream().")
        scans = ranges if isinstance(ranges, Scans) else self._laser.push(ranges, angles, time, pose)
        if not len(scans):
            return []
        seen = self._observer.observe(scans)
        probabilities, unknown = judge(self._model, seen)
        if self._smoother:
            probabilities = self._smoother.smooth(probabilities, seen)
        classes = self._model.classes
        labels = (*classes, UNKNOWN)
        best = probabilities.argmax(axis=1)
        best[unknown] = len(classes)
        objects = seen.objects or [[] for _ in best]
        rows = zip(
            seen.frames.tolist(), seen.times.tolist(), best, probabilities.tolist(), objects, strict=True
        )
        return [
            Answer(frame, seconds, labels[label], dict(zip(classes, shares, strict=True)), found)
            for frame, seconds, label, shares, found in rows
        ]

    def close(self) -> list[Answer]:
        """End the stream, and return what was still due. A scan is answered at once, so that is nothing."""
        self._is_closed = True
        return []
