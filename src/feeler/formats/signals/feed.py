"""A log's signals, cleaned and merged a chunk at a time."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.formats.log import Journal, unheard
from feeler.formats.options import Options
from feeler.formats.sensor import Feed
from feeler.formats.signals import planning, segments
from feeler.formats.signals.log import RawSamples, SignalLog
from feeler.formats.signals.merging import merge
from feeler.formats.signals.openings import Opening
from feeler.sensors.signals.choices import Choices
from feeler.sensors.signals.input import SignalInput
from feeler.sensors.signals.signals import Samples, Signals
from feeler.sensors.signals.stamps import NO_STAMPS
from feeler.sensors.signals.stream import StreamCleaner, sample_clock


class SignalFeed(Feed):
    """`frames` and `time_source` are those of the fastest stream. `cleaners` are of all, fastest first."""

    def __init__(self, name: str, log: SignalLog, options: Options, journal: Journal) -> None:
        super().__init__(name, log, options, journal)
        self._log, self._choices = log, Choices(options.channels, options.units, options.axes)
        own, topic = log.own_streams(), options.topic or ""
        named = [topic] if topic in own else [name.strip() for name in topic.split(",") if name.strip()]
        self._topics = list(dict.fromkeys(self.choose("signal topic", name, own) for name in named))
        self.cleaners: list[StreamCleaner] = []

    def chunks(self, is_checked: bool = True) -> Iterator[Signals]:
        """The streams of a chunk, and the channels on offer, come fastest first.

        Unless `is_checked`, units and axes are taken on trust.
        """
        input_ = SignalInput(self._choices, self.note, self._log.knows_units or not is_checked)
        plans = planning.plan_streams(self.name, self._open(), input_)
        openings = list(plans)
        rates, starts = self._rates(openings), planning.start_times(openings, input_)
        self.cleaners = list(map(input_.add, (own.name for own in plans), plans.values(), rates, starts))
        fastest, offered = self.cleaners[0], tuple(input_.owners)
        units = {channel: unit for plan in plans.values() for channel, unit in plan.open_units().items()}
        streams: list[Iterator[Samples]] = []
        for own, cleaner in zip(openings, self.cleaners, strict=True):
            blocks = _cleaned(own.blocks, own, cleaner)
            if cleaner is fastest or rates[0]:
                streams.append(samples for samples, _ in blocks)
            else:
                streams.append(segments.in_step(blocks, self._jumps(openings[0], starts[0])))
        if not all(math.isfinite(own.received) for own in openings):
            streams = [(samples._replace(arrived=samples.times) for samples in own) for own in streams]
        for chunk in merge(streams):
            if chunk[0].stream == fastest.name:
                self.frames, self.time_source = (
                    chunk[0].first_frame + len(chunk[0].times),
                    fastest.clock.source,
                )
            yield Signals(chunk, offered, units)

    def _open(self) -> list[Opening]:
        names = self._topics or self._log.default_streams()
        openings = [Opening(name, self._log.samples(name, self.options, self.journal)) for name in names]
        if not (openings := [own for own in openings if not own.is_empty]):
            raise FeelerError(f"{self.name} has no samples to read.")
        return openings

    def _rates(self, openings: list[Opening]) -> list[float | None]:
        """For each stream, the rate that times it, if any does."""
        if rate := self.options.rate:
            counted = planning.timed_by_rate(
                openings, rate, lambda: self._log.streams(self.journal), self.note
            )
            return [rate if own in counted else None for own in openings]
        for own in openings:
            if not own.is_timed:
                cause = "times that don't advance" if own.has_stamps else "no time column"
                place = self.name if len(openings) == 1 else own.name
                raise FeelerError(f"{place} has {cause}. Give --rate, in samples a second.")
        return [None] * len(openings)

    def _jumps(self, fastest: Opening, start: float) -> Iterator[tuple[float, float]]:
        """By a pass of its own, since it has to look ahead."""
        clock = sample_clock(None, unheard().note, start)
        cleaner = StreamCleaner(fastest.name, self.cleaners[0].plan, clock, None)
        blocks = self._log.samples(fastest.name, self.options, unheard())
        yield from segments.jumps(_cleaned(blocks, fastest, cleaner))


def _cleaned(
    blocks: Iterable[RawSamples], opening: Opening, cleaner: StreamCleaner
) -> Iterator[tuple[Samples, Array]]:
    """With their stamps."""
    for block in blocks:
        # Copies, so that the kernels meet one type of array and are compiled once.
        raw, stamps = np.array(block.values, np.float64, order="C"), np.array(block.stamps, np.float64)
        received = np.array(block.received, np.float64) if math.isfinite(opening.received) else NO_STAMPS
        yield (
            cleaner.timed(cleaner.convert(raw, cleaner.positions, cleaner.factors), stamps, received),
            stamps,
        )
