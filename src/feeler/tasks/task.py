"""What a task is made of: observers that turn sensor data into features, and methods that learn from them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from feeler.base.arrays import Array
from feeler.models.classifier import Classifier
from feeler.sensors.answer import Landmark


@dataclass(frozen=True)
class Observations:
    """One row for each answer that has become due.

    Attributes:
        restarts: True where nothing earlier should be carried on by smoothing.
        steps: How far the world may have changed since the row before, in the observer's own unit.
        clear: False where the input shows too little to judge.
        features: (n, d) float32, all finite.
    """

    frames: Array
    times: Array
    restarts: Array
    steps: Array
    clear: Array
    features: Array
    objects: list[list[Landmark]] | None = None

    @staticmethod
    def join(parts: Iterable["Observations"]) -> "Observations":
        """All the rows of `parts`, without their objects."""
        rows = [(p.frames, p.times, p.restarts, p.steps, p.clear, p.features) for p in parts]
        frames, times, restarts, steps, clear, features = map(np.concatenate, zip(*rows, strict=True))
        return Observations(frames, times, restarts, steps, clear, features)


@dataclass(frozen=True)
class Setup:
    """What an observer needs besides data, and a model file keeps.

    Attributes:
        sensor: What is assumed of the sensor, as JSON data.
        networks: ONNX networks by name.
    """

    sensor: Mapping[str, Any] = field(default_factory=dict)
    networks: Mapping[str, bytes] = field(default_factory=dict)


class Observer(Protocol):
    """Causal and stateful, so one serves one recording. Refuses a wrong setup with ValueError."""

    names: list[str]
    """Of the features."""

    def observe(self, chunk: Any) -> Observations: ...


@dataclass(frozen=True)
class Method:
    """One way to learn a task from labels.

    Attributes:
        features: Its observer's name. Saved models depend on it, so its arithmetic is fixed once released.
        fit: Takes features, labels counted from 0, and a seed.
        networks_of: The task whose bundled networks its observer needs. A trained model keeps a copy.
        smoothing: The length, in the observer's steps, over which answers are averaged.
    """

    features: str
    fit: Callable[[Array, Array, int], Classifier]
    smoothing: float
    networks_of: str | None = None


@dataclass(frozen=True)
class Task:
    """A question that feeler answers, and the ways to answer it.

    Attributes:
        observers: By name. Each is made from a setup, and whether earlier input may be remembered.
        methods: Those that users can train, the default first.
        describe_sensor: From the first chunk of each training recording, to `Setup.sensor`.
        simulate: Given a folder, a count and a seed, writes logs there and returns their label file.
    """

    name: str
    observers: Mapping[str, Callable[[Setup, bool], Observer]]
    methods: Mapping[str, Method]
    bundled: Path
    describe_sensor: Callable[[Sequence[Any]], dict[str, Any]]
    simulate: Callable[[Path, int, int], Path]
