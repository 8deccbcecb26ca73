"""Clean sweeps of a rotary sonar."""

from dataclasses import dataclass
from typing import NamedTuple

from feeler.base.arrays import Array


class Sweep(NamedTuple):
    """One turn, or one pass over a sector.

    Attributes:
        amplitudes: (pings, bins) float32, all finite, in the device's own counts.
        angles: (pings,) float64. Bearings in rad, counter-clockwise from ahead, in the order of pinging.
        first, step: Metres to the first bin, and between bins.
        frame: Position in the recording.
        time: Seconds from the recording's start to the sweep's.
        is_narrow: True if the device is known to have a narrow beam. Otherwise the echoes must tell.
        absorption: Np/m, if the air's temperature or humidity was given.
    """

    amplitudes: Array
    angles: Array
    first: float
    step: float
    frame: int = 0
    time: float = 0.0
    is_narrow: bool = False
    absorption: float | None = None

    @property
    def reach(self) -> float:
        """Metres to the last bin."""
        return self.first + self.step * (self.amplitudes.shape[1] - 1)


@dataclass(frozen=True)
class Sweeps:
    """A chunk of consecutive sweeps, each with a geometry of its own."""

    sweeps: tuple[Sweep, ...]

    def __len__(self) -> int:
        return len(self.sweeps)
