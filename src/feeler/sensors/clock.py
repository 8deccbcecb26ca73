"""Turning whatever stamps a stream has into seconds from its start."""

import math
from collections.abc import Callable

import numpy as np

from feeler.base.arrays import Array, lean

# A step back of less than this is jitter. A step forward of less than an hour is a gap in the data.
JITTER_SECONDS = 1.0
LONGEST_GAP_SECONDS = 3600.0
# A Crazyflie counts milliseconds in 24 bits.
WRAP_SECONDS = 2**24 / 1000
_MOST_UNSTAMPED = 1000

# A clock's state has a row for each source of stamps, with its jumps taken out, and a row for the outcome.
_STAMPS, _RECEIPTS, _CLOCK = range(3)
_ELAPSED, _ORIGIN, _PREVIOUS, _PERIOD, _STEPS, _STALLS, _STALLS_IN_A_ROW, _USELESS = range(8)
_TIME, _START, _RATE, _SOURCE, _HAD_STAMPS, _UNSTAMPED, _WRAPPED, _LAST_STAMP = range(8)
_SOURCES = "stamps", "receive time", "frame order"


def seconds_per_unit(first: float, period: float, longest: float = 10.0) -> float:
    """For s, ms, us or ns: by the first time if it is a date since 2001, else by the `period`.

    That is taken to be under `longest` seconds.
    """
    factors = 1.0, 1e-3, 1e-6, 1e-9
    dated = (factor for factor in factors if 1e9 <= first * factor < 4e9)
    return next(dated, None) or next((factor for factor in factors if not period * factor >= longest), 1.0)


class Clock:
    """Times by the stamps while they are of use, then by receive time, then by frame order.

    In frame order a scan's time is its frame number. A source that has proved useless is not taken up again.

    Args:
        start: The time of the first frame.
        frames: What notes call them.
    """

    def __init__(
        self, rate: float | None, note: Callable[[str], None], start: float = 0.0, frames: str = "scans"
    ) -> None:
        self._note, self._frames, self._source = note, frames, 0
        self._state = np.zeros((3, 8))
        self._state[:_CLOCK, [_ELAPSED, _PREVIOUS]] = start, math.nan
        self._state[_CLOCK, [_TIME, _START, _RATE]] = -1.0, start, rate or 0.0
        self.source = "rate" if rate else "stamps"

    def tick(self, frame: int, stamp: float, received: float) -> tuple[float, bool]:
        """Seconds from the start, never decreasing, and whether the clock jumped into a new segment."""
        time, jumped, source = _tick(self._state, int(frame), float(stamp), float(received))
        if source != self._source:
            self._fall_back(source)
        return time, jumped

    def ticks(self, first_frame: int, count: int, stamps: Array, received: Array) -> tuple[Array, Array]:
        """`tick` for consecutive frames, of which frame 0 begins a segment too.

        Args:
            stamps, received: (count,) float64, or empty. A damaged frame has NaN in both, and takes no time.
        """
        times, jumps = np.empty(count), np.empty(count, np.bool_)
        if (source := _ticks(self._state, first_frame, stamps, received, times, jumps)) != self._source:
            self._fall_back(source)
        return times, jumps

    def _fall_back(self, source: int) -> None:
        if self.source == "stamps" and self._state[_CLOCK, _HAD_STAMPS]:
            consequence = (
                "using the log's receive times."
                if source == _RECEIPTS
                else f"times count {self._frames}, not seconds. Give --rate to get seconds."
            )
            self._note(f"The {self._frames}' stamps don't advance: {consequence}")
        self._source, self.source = source, _SOURCES[source]


@lean
def _ticks(state: Array, first_frame: int, stamps: Array, received: Array, times: Array, jumps: Array) -> int:
    for row in range(len(times)):
        stamp = stamps[row] if len(stamps) else math.nan
        receipt = received[row] if len(received) else math.nan
        is_unstamped = math.isnan(stamp) and math.isnan(receipt) and not state[_CLOCK, _RATE]
        state[_CLOCK, _UNSTAMPED] = state[_CLOCK, _UNSTAMPED] + 1 if is_unstamped else 0.0
        if is_unstamped and state[_CLOCK, _UNSTAMPED] < _MOST_UNSTAMPED:
            times[row], jumps[row] = max(state[_CLOCK, _TIME], state[_CLOCK, _START]), False
            continue
        times[row], jumps[row], _ = _tick(state, first_frame + row, stamp, receipt)
    if first_frame == 0 and len(jumps):
        jumps[0] = True
    return int(state[_CLOCK, _SOURCE])


@lean
def _tick(state: Array, frame: int, stamp: float, received: float) -> tuple[float, bool, int]:
    if state[_CLOCK, _RATE]:
        return state[_CLOCK, _START] + frame / state[_CLOCK, _RATE], False, 0
    if 0 <= stamp < 60 and WRAP_SECONDS - 60 < state[_CLOCK, _LAST_STAMP] < WRAP_SECONDS:
        state[_CLOCK, _WRAPPED] += WRAP_SECONDS
    state[_CLOCK, _LAST_STAMP] = stamp
    stamp += state[_CLOCK, _WRAPPED]
    if not math.isnan(stamp):
        state[_CLOCK, _HAD_STAMPS] = 1.0
    source = int(state[_CLOCK, _SOURCE])
    jumped, elapsed = False, 0.0
    for line in range(_CLOCK):
        has_jumped = _advance(state, line, received if line else stamp)
        if source == line and state[line, _USELESS]:
            source += 1
        # Until the stamps have moved once, nothing says that they ever will.
        if line == _STAMPS or source or state[_STAMPS, _STEPS] <= state[_STAMPS, _STALLS]:
            jumped, elapsed = has_jumped, state[line, _ELAPSED]
    if source == _CLOCK:
        time, jumped = max(float(frame), math.floor(state[_CLOCK, _TIME]) + 1.0), False
    else:
        # Epoch seconds in float64 are good to a quarter of a microsecond; finer digits are noise.
        time = max(state[_CLOCK, _TIME], np.rint(elapsed * 1e6) / 1e6)
    state[_CLOCK, _TIME], state[_CLOCK, _SOURCE] = time, source
    return time, jumped, source


@lean
def _advance(state: Array, line: int, stamp: float) -> bool:
    """Take one source's next stamp, and say whether it jumped."""
    step, jumped = stamp - state[line, _PREVIOUS], False
    if not math.isfinite(stamp) or step == 0:
        state[line, _STEPS] += 1
        state[line, _STALLS] += 1
        state[line, _STALLS_IN_A_ROW] += 1
        # A good clock repeats a stamp now and then, but hardly one of whole seconds.
        is_telling = state[line, _STALLS] >= 3 or not stamp - np.floor(stamp) > 0
        is_mostly_stalled = is_telling and 2 * state[line, _STALLS] > state[line, _STEPS]
        if is_mostly_stalled or state[line, _STALLS_IN_A_ROW] >= 50:
            state[line, _USELESS] = 1.0
        return False
    if math.isnan(step):
        state[line, _ORIGIN] = stamp - state[line, _ELAPSED]
    else:
        state[line, _STEPS] += 1
        if not -JITTER_SECONDS < step < LONGEST_GAP_SECONDS:
            state[line, _ORIGIN], jumped = stamp - state[line, _ELAPSED] - state[line, _PERIOD], True
        elif step > 0:
            state[line, _PERIOD] = step
    state[line, _STALLS_IN_A_ROW], state[line, _PREVIOUS] = 0.0, stamp
    state[line, _ELAPSED] = max(state[line, _ELAPSED], stamp - state[line, _ORIGIN])
    return jumped
