"""The features of the default method."""

from itertools import pairwise

import numpy as np

from feeler.base.arrays import Array
from feeler.base.routine import Routine, single
from feeler.features.signals.spectra import size_for, transform_tables
from feeler.features.signals.vibration import COURSE, DRIVE, SHAKING, vibration
from feeler.sensors.signals.signals import ACCEL, GYRO
from feeler.tasks.signals.layout import Layout, shakes
from feeler.tasks.signals.observer import WindowObserver

_BANDS = 14
_SPEED_DOUBT, _SPEED_HEADROOM = 0.3, 1.3


class Vibration(WindowObserver):
    def describe(self, layout: Layout) -> tuple[list[str], Routine]:
        channels, size = layout.channels, size_for(layout.length)
        shaking = [name for name, rate in zip(channels, layout.rates, strict=True) if shakes(name, rate)]
        coursing = [name for name in channels if name not in (*GYRO, *ACCEL) or name not in shaking]
        wheels = [name for name in channels if name.endswith(".velocity")]
        speeds = wheels or [name for name in channels if name == "speed"]
        efforts = [name for name in channels if name.endswith(".effort")]
        # Bands widen with frequency, since the low ones tell most.
        edges = np.unique(
            (1 + (size // 2 - 1) * np.linspace(0, 1, _BANDS + 1) ** 1.6).round().astype(np.int32)
        )
        bands = [f"log power {low:.3g}-{high:.3g} Hz" for low, high in pairwise(edges * layout.rate / size)]
        names = [f"{name} {measure}" for name in shaking for measure in (*SHAKING, *bands)]
        names += [f"{name} {measure}" for name in coursing for measure in COURSE]
        names += DRIVE if speeds or efforts else ()

        kinds = shaking, coursing, speeds, efforts
        members = np.array([channels.index(name) for kind in kinds for name in kind], np.int32)
        yaw = channels.index("gyro.z") if "gyro.z" in channels else -1
        crawl = single(2 * max([5e-4, *(layout.floors.get(name, 0) for name in speeds)]))
        constants = len(channels), len(names), *map(len, kinds), members, yaw, crawl, len(bands), edges
        scratch = (np.empty(size, np.float32),)
        return names, Routine(vibration, len(names), (*constants, *transform_tables(layout.length)), scratch)

    @property
    def nuisances(self) -> Array:
        """The same ground, at a speed that was never driven: everything shakes in proportion."""
        amplitudes = "log spread", "jolt", "log speed"
        powers = [2 * ("log power" in name) + name.endswith(amplitudes) for name in self.names]
        return _SPEED_DOUBT * np.array([powers])

    @property
    def headroom(self) -> Array:
        """Far above the speeds that it has met, a model is sure of itself and wrong."""
        return np.array([np.log(_SPEED_HEADROOM) if name == "log speed" else np.inf for name in self.names])
