"""`Recognizer` and `load`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from feeler.base.errors import FeelerError, choose
from feeler.formats.options import check_options
from feeler.formats.recording import Recording
from feeler.recognizer.model import Model
from feeler.recognizer.model_file import read_model, write_model
from feeler.recognizer.stream import Stream
from feeler.sensors.answer import Answer
from feeler.tasks.catalog import TASKS


class Recognizer:
    """A model, ready to answer. It keeps no state, so one can serve many recordings and streams."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.task, self.method, self.classes = model.task.name, model.method, model.classes

    def __repr__(self) -> str:
        return f"<Recognizer for {self.task} by {self.method}: {', '.join(self.classes)}>"

    @property
    def channels(self) -> tuple[str, ...]:
        """The signals that it needs, in the order in which a stream takes an array's columns."""
        return tuple(self.model.setup.sensor.get("channels", ()))

    def run(self, recording: Recording, smoothing: bool = True, history: bool = True) -> Iterator[Answer]:
        """One answer for every scan with beams, sweep, image or hop, computed as they are asked for.

        Args:
            smoothing: Average probabilities over the last moments.
            history: Build a local map. Without it, every scan is judged alone.
        """
        if not isinstance(recording, Recording):
            raise FeelerError(f"run takes what feeler.read returns, not a {type(recording).__name__}.")
        recording.feed(self.model.task.sensor)
        return self._answers(recording, self.stream(smoothing, history))

    def stream(self, smoothing: bool = True, history: bool = True, **read_options: Any) -> Stream:
        """A stream to push live data into. The options are those of `run` and `read`."""
        arguments = self.model, smoothing, history, check_options(**read_options)
        if self.model.task.sensor.name == "images":
            from feeler.recognizer.image_stream import ImageStream

            return ImageStream(*arguments)
        return Stream(*arguments)

    def explain(self) -> str | None:
        """The model's rules as text, if it is a small tree."""
        return self.model.classifier.explain(self.model.observer().names, list(self.classes))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_model(self.model, Path(path))

    def _answers(self, recording: Recording, stream: Stream) -> Iterator[Answer]:
        has_answered, sensor = False, self.model.setup.sensor
        for chunk in recording.chunks(self.model.task.sensor):
            if answers := stream.answers(chunk):
                has_answered = True
                yield from answers
        yield from stream.close()
        if self.channels and not has_answered:
            seconds = sensor["length"] / sensor["rate"]
            raise FeelerError(
                f"{recording.name} is shorter than the model's window of {seconds:.3g} s, between gaps."
            )


def load(name: str | os.PathLike[str], method: str | None = None) -> Recognizer:
    """A task's bundled model, by default its best; or the model in a file."""
    if isinstance(name, str) and name in TASKS:
        bundled = TASKS[name].bundled
        if not bundled:
            raise FeelerError(
                f"A {name} model depends on your robot, so none is bundled. Train one first: "
                f"feeler train {name} LABELS -o my.feeler"
            )
        path = bundled.get(method or "", next(iter(bundled.values())))
    elif not (path := Path(name)).exists():
        raise FeelerError(
            f"{os.fspath(name)!r} is neither a model file nor a task. The tasks: {', '.join(TASKS)}."
        )
    recognizer = Recognizer(read_model(path))
    if method not in (None, recognizer.method):
        choose(
            f"{recognizer.task} method",
            method,
            {**recognizer.model.task.bundled, **recognizer.model.task.methods},
        )
        raise FeelerError(
            f"This model's method is {recognizer.method}. For another, train one first: "
            f"feeler train {recognizer.task} LABELS --method {method} -o my.feeler"
        )
    return recognizer
