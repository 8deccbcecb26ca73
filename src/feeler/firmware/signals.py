"""A model of signals as C: a push for each stream."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from feeler.base.arrays import Array
from feeler.base.routine import single
from feeler.features.signals.stirring import is_idle
from feeler.features.signals.windows import COUNTS, keep_finite, remember, unroll
from feeler.firmware.program import Program
from feeler.firmware.terms import INT, quoted
from feeler.recognizer.model import Model
from feeler.sensors.signals.signals import GRAVITY, Samples, Signals
from feeler.tasks.signals.aligning import Aligner
from feeler.tasks.signals.cutting import stride_for
from feeler.tasks.signals.layout import Layout
from feeler.tasks.signals.observer import WindowObserver
from feeler.tasks.signals.rates import stride_between, usual_rate

_UNITS = {"gyro": "rad/s", "accel": "m/s^2", "speed": "m/s", "turn_rate": "rad/s"} | dict.fromkeys(
    ("roll", "pitch", "angle"), "rad"
)
_AXES = "Axes are x forward, y left and z up, so accel.z is +9.81 at rest. NAN marks a missing value."


class SignalProgram(Program):
    observer: WindowObserver

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.layout: Layout = self.observer.layout
        self.width = len(self.layout.channels)
        rates = [
            self.layout.rate if stride_between(own, self.layout.rate) else own for own in self.layout.rates
        ]
        fastest, *self._slower = (list(own) for _, own in groupby(range(self.width), rates.__getitem__))
        self.declarations += [f"#define $_RATE_HZ {self.layout.rate!r}\n#define $_CHANNELS {len(fastest)}"]
        self._define_push(fastest)
        for number, channels in enumerate(self._slower, 2):
            self.define(
                f"Take the newest sample of a slower stream, at about {rates[channels[0]]:g} Hz. If none "
                f"has come for {self.layout.patience(channels[0]):.3g} s,\nthe answer is "
                f"unknown.\n{self._listed(channels)}",
                f"void $_push_{number}($_state *state, const float sample[{len(channels)}])",
                [self._storing(channels), f"state->life_{number} = {self._life(channels)};"],
            )

    def feeding(self) -> str:
        slower = "".join(f"$_push_{n}(&state, frame + {own[0]}), " for n, own in enumerate(self._slower, 2))
        return f"({slower}$_push(&state, frame))"

    def frames_of(self, chunks: Iterable[Signals]) -> Iterator[Array]:
        stride, count = 0, 0
        for samples in filter(None, map(Aligner(self.layout).align, chunks)):
            stride = stride or (
                stride_for(usual_rate(samples.times), self.layout) if len(samples.times) > 1 else 1
            )
            yield samples.values[-count % stride :: stride]
            count += len(samples.times)

    def made_up_frames(self, rng: np.random.Generator) -> Array:
        """Shaking of many strengths, with some rest and some broken values."""
        spells = 40
        sizes = 10 ** rng.uniform(-3.5, 0.5, (spells, 1, 1)) * rng.uniform(0.3, 3, (spells, 1, self.width))
        frames = (
            sizes * rng.normal(size=(spells, self.layout.length + self.layout.hop % 1000, self.width))
        ).reshape(-1, self.width)
        frames += GRAVITY * (np.array(self.layout.channels) == "accel.z")
        frames.flat[rng.integers(frames.size, size=3)] = np.nan, np.inf, -1e30
        return frames.astype(np.float32)

    def as_chunk(self, frames: Array, first: int) -> Signals:
        times, restarts = (first + np.arange(len(frames))) / self.layout.rate, np.zeros(len(frames), bool)
        return Signals((Samples("", tuple(self.layout.channels), frames, first, times, restarts, times),))

    def _define_push(self, fastest: list[int]) -> None:
        layout, features = self.layout, self.field("features", len(self.observer.names))
        size, sizes = self.width * layout.length, (self.width, layout.length)
        ring, counts, window = (
            self.field("ring", size),
            self.field("counts", COUNTS, INT),
            self.field("window", size),
        )
        newest, body = self.field("newest", self.width), [self._storing(fastest)]
        for number, channels in enumerate(self._slower, 2):
            life = self.field(f"life_{number}", kind=INT).text
            body += [f"if ({life} > 0) {life}--;", f"else state->newest[{channels[0]}] = NAN;"]
        body += [
            f"if (!{self.call(remember, newest, ring, counts, *sizes, layout.hop)}) return 0;",
            f"{INT} is_seen = {self.call(unroll, ring, counts, *sizes, window)};",
            self.run(self.observer.routine, window, size, features),
            f"is_seen &= {self.call(keep_finite, features, len(self.observer.names))};",
            f"is_seen &= !{self.call(is_idle, window, *self.observer.idling)};",
            *self.judging(features, "is_seen", single(layout.hop / layout.rate)),
            "return 1;",
        ]
        self.define(
            "Take the next sample, $_RATE_HZ times a second. Returns 1 when there is a new answer: first "
            f"after\n{layout.length} samples, and then every {layout.hop}.\n{self._listed(fastest)}\n{_AXES}",
            "int $_push($_state *state, const float sample[$_CHANNELS])",
            body,
        )

    def _life(self, channels: list[int]) -> int:
        """For how many of the fastest stream's samples one of these is used."""
        return 1 + int(self.layout.patience(channels[0]) * self.layout.rate + 0.5)

    def _storing(self, channels: list[int]) -> str:
        return f"for (int at = 0; at < {len(channels)}; at++) state->newest[{channels[0]} + at] = sample[at];"

    def _listed(self, channels: list[int]) -> str:
        names = [self.layout.channels[channel] for channel in channels]
        units = (
            next(
                (_UNITS[own] for own in name.split(".") if own in _UNITS),
                quoted(self.layout.units[name]) if name in self.layout.units else "as in training",
            )
            for name in names
        )
        return "\n".join(
            f"  sample[{at}]  {quoted(name):20} {unit}"
            for at, (name, unit) in enumerate(zip(names, units, strict=True))
        )
