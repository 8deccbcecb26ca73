"""What a task is made of: observers that turn sensor data into features, and methods that learn from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple, Protocol

from feeler.base.arrays import Array
from feeler.formats.recording import Recording
from feeler.formats.sensor import Sensor
from feeler.models.classifier import Classifier, Stored
from feeler.models.novelty import Novelty, fit_novelty
from feeler.tasks.observations import Observations

FREE, DISTURBED = "free", "disturbed"
"""The classes of a detector, which is a method whose own class is the second."""

DescribeSensor = Callable[[Sequence[Recording], Mapping[str, Any]], dict[str, Any]]
"""From the labelled recordings and the user's settings, to `Setup.sensor`."""


@dataclass(frozen=True)
class Setup:
    """What an observer needs besides data, and a model file keeps.

    Attributes:
        sensor: What is assumed of the sensor, as JSON data.
        networks: ONNX networks by name.
        parts: Anything else that was learnt, by name. The observer checks them.
    """

    sensor: Mapping[str, Any] = field(default_factory=dict)
    networks: Mapping[str, bytes] = field(default_factory=dict)
    parts: Mapping[str, Stored] = field(default_factory=dict)


class Observer(Protocol):
    """Causal and stateful, so one serves one recording. Refuses a wrong setup with ValueError.

    One that puts work off until its next chunk has a `catch_up()`, which does that work sooner.
    """

    names: list[str]
    """Of the features."""

    def observe(self, chunk: Any) -> Observations: ...


class Examples(NamedTuple):
    """What a method learns from: n rows.

    Attributes:
        labels: (n,) Indices into `classes`. Each occurs, except that of the method's own class.
        folds: (n,) Rows that belong together, such as those of one run, share a fold.
        inputs: (n, ...) What the features were made from, if the observer keeps that.
        settings: Those that the user gave, by name.
    """

    features: Array
    labels: Array
    classes: tuple[str, ...]
    folds: Array
    inputs: Array | None
    observer: Any
    settings: Mapping[str, Any]
    seed: int


class Fitted(NamedTuple):
    """A classifier, and what tells input that is unlike its examples.

    Attributes:
        smoothing: The model's smoothing and loyalty, in place of the method's.
    """

    classifier: Classifier
    novelty: Novelty | None
    smoothing: tuple[float, float] | None = None


def plainly(fit: Callable[[Array, Array, int], Classifier]) -> Callable[[Examples], Fitted]:
    """A method's `fit`, from one that needs only features, labels and a seed."""

    def fit_examples(examples: Examples) -> Fitted:
        features, seed = examples.features, examples.seed
        return Fitted(fit(features, examples.labels, seed), fit_novelty(features, examples.folds, seed))

    return fit_examples


@dataclass(frozen=True)
class Method:
    """One way to learn a task from labels.

    Attributes:
        features: Its observer's name. Saved models depend on it, so its arithmetic is fixed once released.
        smoothing: The length, in the observer's steps, over which answers are averaged.
        networks_of: The task whose bundled networks its observer needs. A trained model keeps a copy.
        own_class: A class that its models have even if no label names it.
        loyalty: How many times more probable another class must be for a smoothed answer to change to it.
        has_size: Whether it heeds the setting "size". Others are made smaller by being given fewer examples.
        describe_sensor: In place of the task's.
    """

    features: str
    fit: Callable[[Examples], Fitted]
    smoothing: float
    networks_of: str | None = None
    own_class: str | None = None
    loyalty: float = 1.0
    has_size: bool = False
    describe_sensor: DescribeSensor | None = None


@dataclass(frozen=True)
class Task:
    """A question that feeler answers, and the ways to answer it.

    Attributes:
        observers: By name. Each is made from a setup, and whether earlier input may be remembered.
        methods: Those that users can train, the default first.
        simulate: Given a folder, a count and a seed, writes logs there and returns their label file.
        scene: What one simulated log shows, as a sentence.
        bundled: The files of its ready models by method, the default first.
        settings: The names of the options that `train` takes for it, besides those of `read`.
        locates: Whether its label files give objects with positions, in place of spans.
    """

    name: str
    sensor: Sensor
    observers: Mapping[str, Callable[[Setup, bool], Observer]]
    methods: Mapping[str, Method]
    describe_sensor: DescribeSensor
    simulate: Callable[[Path, int, int], Path]
    scene: str
    bundled: Mapping[str, Path] = field(default_factory=dict)
    settings: tuple[str, ...] = ()
    locates: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process has its own."""
        return resolve_name, (f"feeler.tasks.{self.name}.task:{self.name.upper()}",)
