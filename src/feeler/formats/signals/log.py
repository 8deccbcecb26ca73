"""What every format of signals offers."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from feeler.base.arrays import Array
from feeler.formats.log import Journal, Log
from feeler.formats.options import Options


class RawSamples(NamedTuple):
    """n > 0 consecutive samples of one stream, before cleaning.

    Attributes:
        columns: Their names. A format that knows its units and axes converts them, and uses the names in
            `sensors.signals.signals`.
        values: (n, columns)
        stamps: (n,) Seconds by the sensor's clock; NaN without one.
        received: (n,) Seconds by the recorder's clock, if there was one.
    """

    columns: tuple[str, ...]
    values: Array
    stamps: Array
    received: Array | None = None


class SignalLog(Log):
    """`knows_units` is False if units and axes are up to whoever wrote the log, and so need checking."""

    knows_units = True

    def default_streams(self) -> list[str]:
        """The streams to read unless told otherwise."""
        return self.own_streams()

    @abstractmethod
    def samples(self, stream: str, options: Options, journal: Journal) -> Iterator[RawSamples]:
        """One of `own_streams` from its start, in blocks of bounded size."""
