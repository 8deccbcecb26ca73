"""Choosing a model's channels, rate and windows from the recordings that it is to learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from feeler.base import workers
from feeler.base.arrays import Array
from feeler.base.errors import FeelerError, warn
from feeler.formats.recording import Recording
from feeler.formats.signals.sensor import SIGNALS
from feeler.sensors.arguments import positive
from feeler.sensors.signals.signals import ACCEL, GYRO
from feeler.tasks.signals.layout import FEWEST_SAMPLES, MOST_CHANNELS, MOST_SAMPLES, Layout, is_speed
from feeler.tasks.signals.rates import stride_between, usual_rate

_SAMPLES_FOR_RATE, _SLOWEST_TURN = 500, 0.02
_IMU = *GYRO, *ACCEL


@dataclass(frozen=True)
class Needs:
    """What a task asks of signals. It serves as the task's `describe_sensor`.

    Attributes:
        window, hop: Seconds, unless the user says otherwise.
        slowest_imu: Hz.
        floors: For the vehicle to count as idle, by IMU channel. Wheel speeds, if any, are used instead.
        required: Channels without which it can't work.
        optional: The other channels that it uses; by default all.
    """

    window: float
    hop: float
    slowest_imu: float
    floors: Mapping[str, float]
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] | None = None

    def __call__(self, recordings: Sequence[Recording], settings: Mapping[str, Any]) -> dict[str, Any]:
        surveys = workers.results(workers.spread("Surveying", _survey, recordings))
        channels = self._shared_channels(recordings, surveys)
        measured = {name: np.array([own[name].rate for own in surveys]) for name in channels}
        self._check_imu(recordings, measured)
        rates = {name: _slowest(own) for name, own in measured.items()}
        fastest = max(rates.values())
        paces = {name: fastest if stride_between(own, fastest) else own for name, own in rates.items()}
        channels.sort(key=lambda name: (-paces[name], name not in _IMU))
        rate = rates[channels[0]]
        for recording, own in zip(recordings, measured[channels[0]], strict=True):
            if not stride_between(own, rate):
                raise FeelerError(
                    f"{recording.name} has {channels[0]} at {own:.3g} Hz, and another recording at "
                    f"{rate:g} Hz. One model needs one rate, or whole multiples of it."
                )
        units = {name: unit for own in surveys[::-1] for name in channels if (unit := own[name].unit)}
        sizes, floors = self._samples(settings, rate), self._floors(channels, surveys)
        return {
            "kind": "signals",
            **asdict(Layout(channels, [rates[name] for name in channels], rate, *sizes, floors, units)),
        }

    def _shared_channels(
        self, recordings: Sequence[Recording], surveys: Sequence[Mapping[str, Any]]
    ) -> list[str]:
        # Sorted, so that the order of files and columns makes no difference to the model.
        every = sorted({name for own in surveys for name in own}, key=lambda name: (name not in GYRO, name))
        every = [name for name in every if self.optional is None or name in self.required + self.optional]
        shared = [name for name in every if all(name in own for own in surveys)]
        for recording, own in zip(recordings, surveys, strict=True):
            if lacking := [name for name in self.required if name not in own]:
                raise FeelerError(
                    f"{recording.name} has no {', '.join(lacking)}, only {', '.join(own)}. "
                    f"Say which column is which, as in --channels {lacking[0]}=COLUMN."
                )
        if shared != every:
            recording, own = min(zip(recordings, surveys, strict=True), key=lambda pair: len(pair[1]))
            lacks = f"{recording.name} has no {', '.join(name for name in every if name not in own)}"
            if not shared:
                raise FeelerError(f"The recordings have no channel in common: {lacks}.")
            warn(f"{lacks}, so the model uses only {', '.join(shared)}.")
        if len(shared) > MOST_CHANNELS:
            raise FeelerError(
                f"There are over {MOST_CHANNELS} channels, the limit. Pick some with --channels."
            )
        return shared

    def _check_imu(self, recordings: Sequence[Recording], measured: Mapping[str, Array]) -> None:
        for name in set(_IMU) & set(measured):
            if (slowest := measured[name].min()) < 0.95 * self.slowest_imu:
                raise FeelerError(
                    f"The IMU in {recordings[int(measured[name].argmin())].name} runs at {slowest:.3g} Hz, "
                    f"which is too slow to feel vibration. It needs {self.slowest_imu:g} Hz or more."
                )

    def _samples(self, settings: Mapping[str, Any], rate: float) -> tuple[int, int]:
        """In a window, and in a hop."""
        window = positive("window", settings.get("window")) or max(self.window, FEWEST_SAMPLES / rate)
        hop = positive("hop", settings.get("hop")) or self.hop
        if not FEWEST_SAMPLES <= round(window * rate) <= MOST_SAMPLES or hop * rate > 2**29:
            raise FeelerError(
                f"At {rate:g} Hz, window must be from {FEWEST_SAMPLES / rate:.3g} to "
                f"{MOST_SAMPLES / rate:.3g} seconds, and hop under {2**29 / rate:.3g}; "
                f"got {window:g} and {hop:g}."
            )
        return round(window * rate), max(1, round(hop * rate))

    def _floors(self, channels: list[str], surveys: Sequence[Mapping[str, "_Channel"]]) -> dict[str, float]:
        """Wheel speeds come in any unit, so theirs is a fiftieth of a usual top speed."""
        wheels = [name for name in channels if name.endswith(".velocity")] or [*filter(is_speed, channels)]
        tops = {name: np.quantile([own[name].top for own in surveys], 0.75) for name in wheels}
        speeds = {name: float(f"{top / 50:.3g}") for name, top in tops.items() if top > 1e-9}
        # After straight drives alone, odometry's noise would pass for a turn.
        speeds |= {"turn_rate": _SLOWEST_TURN} if "turn_rate" in wheels else {}
        return speeds or {name: floor for name, floor in self.floors.items() if name in channels}


class _Channel(NamedTuple):
    """In one recording: Hz at the start, the unit if that is stated, and about the highest of a speed."""

    rate: float
    unit: str | None
    top: float


def _survey(recording: Recording) -> dict[str, _Channel]:
    """The channels that have any value. Only a recording with speeds is read to its end."""
    times: dict[str, Array] = {}
    tops: dict[str, float] = {}
    for chunk in recording.chunks(SIGNALS):
        for samples in chunk.streams:
            for name, values in zip(samples.channels, np.abs(samples.values.T), strict=True):
                if len(known := times.get(name, samples.times[:0])) < _SAMPLES_FOR_RATE:
                    times[name] = np.r_[known, samples.times]
                if len(values := values[np.isfinite(values)]):
                    tops[name] = max(tops.get(name, 0), np.quantile(values, 0.95) if is_speed(name) else 0)
        if set(tops) >= set(chunk.offered) and not any(map(is_speed, tops)):
            break
    rates = {name: usual_rate(times[name]) for name in tops if len(times[name]) > 1}
    if not any(rates.values()):
        raise FeelerError(f"{recording.name} has too few samples to learn from.")
    return {name: _Channel(rate, chunk.units.get(name), tops[name]) for name, rate in rates.items() if rate}


def _slowest(rates: Array) -> float:
    """The middle one of the rates that are about as slow as the slowest, to three digits."""
    return float(f"{np.median(rates[rates < 1.2 * rates.min()]):.3g}")
