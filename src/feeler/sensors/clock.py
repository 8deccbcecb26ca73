"""Turning whatever stamps a stream has into seconds from its start."""

import math
from collections.abc import Callable

# A step back of less than this is jitter. A step forward of less than an hour is a gap in the data.
JITTER_SECONDS = 1.0
_LONGEST_GAP_SECONDS = 3600.0


def seconds_per_unit(first: float, period: float) -> float:
    """For s, ms, us or ns: by the first time if it is a date since 2001, else by the `period` of scans."""
    factors = 1.0, 1e-3, 1e-6, 1e-9
    dated = (factor for factor in factors if 1e9 <= first * factor < 4e9)
    return next(dated, None) or next((factor for factor in factors if not period * factor >= 10), 1.0)


class _Timeline:
    """One source of stamps, with its jumps taken out."""

    def __init__(self) -> None:
        self.usable = True
        self.jumped = False
        self.elapsed = 0.0
        self._origin = self._previous = math.nan
        self._period = 0.0
        self._steps = self._stalls = self._stalls_in_a_row = 0

    @property
    def has_moved(self) -> bool:
        return self._steps > self._stalls

    def advance(self, stamp: float) -> None:
        self.jumped = False
        step = stamp - self._previous
        if not math.isfinite(stamp) or step == 0:
            self._stall(stamp)
            return
        if math.isnan(step):
            self._origin = stamp
        elif not -JITTER_SECONDS < step < _LONGEST_GAP_SECONDS:
            self.jumped = True
            self._origin = stamp - self.elapsed - self._period
        elif step > 0:
            self._period = step
        self._steps += not math.isnan(step)
        self._stalls_in_a_row = 0
        self._previous = stamp
        self.elapsed = max(self.elapsed, stamp - self._origin)

    def _stall(self, stamp: float) -> None:
        self._steps += 1
        self._stalls += 1
        self._stalls_in_a_row += 1
        # A good clock repeats a stamp now and then, but hardly one of whole seconds.
        is_telling = self._stalls >= 3 or not stamp % 1 > 0
        if (is_telling and 2 * self._stalls > self._steps) or self._stalls_in_a_row >= 50:
            self.usable = False


class Clock:
    """Times by the stamps while they are of use, then by receive time, then by frame order.

    In frame order a scan's time is its frame number. A source that has proved useless is not taken up again.
    """

    def __init__(self, rate: float | None, note: Callable[[str], None]) -> None:
        self._rate, self._note = rate, note
        self._stamps, self._receipts = _Timeline(), _Timeline()
        self._had_stamps = False
        self._time = -1.0
        self.source = "rate" if rate else "stamps"

    def tick(self, frame: int, stamp: float, received: float) -> tuple[float, bool]:
        """Seconds from the start, never decreasing, and whether the clock jumped into a new segment."""
        if self._rate:
            return frame / self._rate, False
        self._had_stamps |= not math.isnan(stamp)
        self._stamps.advance(stamp)
        self._receipts.advance(received)
        if self._stamps.usable:
            # Until the stamps have moved once, nothing says that they ever will.
            return self._follow(self._stamps if self._stamps.has_moved else self._receipts)
        if self._receipts.usable:
            self._fall_back("receive time", "using the log's receive times.")
            return self._follow(self._receipts)
        self._fall_back("frame order", "times count scans, not seconds. Give --rate to get seconds.")
        self._time = max(float(frame), math.floor(self._time) + 1.0)
        return self._time, False

    def _follow(self, timeline: _Timeline) -> tuple[float, bool]:
        # Epoch seconds in float64 are good to a quarter of a microsecond; finer digits are noise.
        self._time = max(self._time, round(timeline.elapsed * 1e6) / 1e6)
        return self._time, timeline.jumped

    def _fall_back(self, source: str, consequence: str) -> None:
        if self.source == "stamps" and self._had_stamps:
            self._note(f"The scans' stamps don't advance: {consequence}")
        self.source = source
