"""From aligned samples, with their jitter, drops and gaps, to windows of evenly spaced ones."""

import math
from collections.abc import Iterator

import numpy as np

from feeler.base.arrays import Array, lean
from feeler.base.errors import FeelerError, warn
from feeler.features.signals.windows import COUNTS, remember, unroll
from feeler.sensors.signals.signals import Samples
from feeler.tasks.observations import Reach
from feeler.tasks.signals.layout import Layout
from feeler.tasks.signals.rates import stride_between, usual_rate

_VALUES_AT_ONCE = 1 << 17
# The places in `pace`. Lateness counts periods, and `EARLY` is the most that a stamp has lately been early.
# `STRETCH` is by how much steps have lately been longer than a period.
_TIME, _LATENESS, _EARLY, _OWED, _MISSING, _PHASE, _FRESH, _STRETCH, _PACE = range(9)
# The columns of `marks`, which has a row for each window.
FRAME, TIME, RESTARTS, SOUND, _MARKS = range(5)
_MOST_STRETCH = 0.27


class Cutter:
    """`batch` is the most windows that it gives at once, and `reach` is known once it has given any."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._stride, self._early = layout, 0, list[Samples]()
        self._has_warned = False
        channels = len(layout.channels)
        size = channels * layout.length
        self.batch, self.reach = max(1, _VALUES_AT_ONCE // size), Reach(0, 0)
        self._windows, self._marks = np.empty((self.batch, size), np.float32), np.empty((self.batch, _MARKS))
        self._ring, self._counts = np.zeros(size, np.float32), np.zeros(COUNTS, np.int32)
        self._pair, self._pace = np.zeros((2, channels), np.float32), np.full(_PACE, np.nan)

    def cut(self, samples: Samples) -> Iterator[tuple[Array, Array]]:
        """Batches of windows (k, channels x length) and their marks (k, 4). Each batch replaces the last."""
        layout = self._layout
        for part in (samples,) if self._stride else self._once_rate_is_known(samples):
            done = 0
            while done < len(part.times):
                done, count, was_off_pace = _cut(
                    part.values, part.times, part.restarts, part.first_frame, done,
                    layout.rate, self._stride, layout.length, layout.hop,
                    self._pace, self._pair, self._ring, self._counts, self._windows, self._marks,
                )  # fmt: skip
                if was_off_pace and not self._has_warned:
                    self._has_warned = True
                    warn(
                        f"{layout.channels[0]} doesn't keep to {layout.rate * self._stride:g} Hz throughout. "
                        "Where it drops many samples or changes its rate, answers are unknown."
                    )
                if count:
                    yield self._windows[:count], self._marks[:count]

    def _once_rate_is_known(self, samples: Samples) -> list[Samples]:
        """Keep samples back until there are enough for a window, and measure their rate on that many."""
        layout = self._layout
        self._early.append(samples._replace(values=samples.values.copy()))
        if samples.first_frame + len(samples.times) - self._early[0].first_frame < layout.length:
            return []
        rate = usual_rate(np.concatenate([part.times for part in self._early])[: layout.length])
        parts, self._early = self._early, []
        self._stride = stride_for(rate, layout)
        self.reach = Reach((layout.length - 1) / layout.rate, (layout.length - 1) * self._stride)
        return parts


def stride_for(rate: float, layout: Layout) -> int:
    """One sample in this many is used of a fastest stream at `rate`. Refuses a rate that doesn't fit."""
    if not (stride := stride_between(rate, layout.rate)):
        raise FeelerError(
            f"{layout.channels[0]} comes at {rate:.3g} Hz, but the model needs {layout.rate:g} Hz or a "
            "whole multiple of that. Log at that rate, or give --rate if the stamps are wrong."
        )
    return stride


@lean
def _cut(
    values: Array, times: Array, restarts: Array, first_frame: int, row: int,
    rate: float, stride: int, length: int, hop: int,
    pace: Array, pair: Array, ring: Array, counts: Array, windows: Array, marks: Array,
) -> tuple[int, int, bool]:  # fmt: skip
    """Go on from `row` until the samples end or `windows` is full.

    Returns the next row, how many windows were cut, and whether the rate spoilt any.
    """
    count, channels, previous, sample = 0, values.shape[1], pair[0], pair[1]
    was_off_pace = False
    while row < len(values) and count < len(windows):
        if not pace[_OWED] > 0:
            _keep_pace(times[row], restarts[row], rate * stride, length * stride, pace, counts)
        # Dropped samples are put back on the line between their neighbours.
        pace[_OWED] -= 1
        back = pace[_OWED] / (pace[_MISSING] + 1)
        for channel in range(channels):
            value = values[row, channel]
            sample[channel] = value + back * (previous[channel] - value) if back else value
            if not back:
                previous[channel] = value
        if pace[_PHASE] == 0 and remember(sample, ring, counts, channels, length, hop):
            marks[count, SOUND] = unroll(ring, counts, channels, length, windows[count])
            if abs(pace[_STRETCH]) > _MOST_STRETCH:
                marks[count, SOUND], was_off_pace = 0, True
            marks[count, FRAME], marks[count, TIME] = first_frame + row, times[row]
            marks[count, RESTARTS], pace[_FRESH] = pace[_FRESH], 0
            count += 1
        pace[_PHASE] = pace[_PHASE] + 1 if pace[_PHASE] + 1 < stride else 0
        row += not back
    return row, count, was_off_pace


@lean
def _keep_pace(time: float, restarts: bool, rate: float, length: int, pace: Array, counts: Array) -> None:
    """Work out how many samples were dropped before this one, or begin anew after a gap."""
    periods, missing = (time - pace[_TIME]) * rate, 0
    if restarts or not periods <= max(length / 4, 4):
        pace[:], counts[:] = 0, 0
        pace[_FRESH] = 1
    else:
        # A drop only ever makes stamps late. Jitter makes them early too, which tells how much to allow for.
        pace[_LATENESS] = 0.98 * pace[_LATENESS] + periods - 1
        pace[_STRETCH] += (periods - 1 - pace[_STRETCH]) / length
        pace[_EARLY] = max(0.999 * pace[_EARLY], -pace[_LATENESS])
        if pace[_LATENESS] > 0.75 + 2 * pace[_EARLY]:
            missing = math.floor(pace[_LATENESS] + 0.5)
            pace[_LATENESS] -= missing
    pace[_TIME], pace[_MISSING], pace[_OWED] = time, missing, missing + 1
