"""Merging the walls and corners of many sweeps. Points and directions are complex: x + iy in the world."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from feeler.sensors.answer import Landmark

_PARALLEL = math.cos(math.radians(12))
_WIDEST_GAP = 1.5
"""Metres of a wall's line that no sweep saw, and that are still taken for wall."""


@dataclass(frozen=True)
class Fused:
    """A wall or a corner.

    Attributes:
        weight: One over the variance of `point`.
        nearest: Metres to the nearest place that it was seen from.
        doubt: The probability that every sighting was false.
        normal: A wall's unit vector into itself; 0 for a corner.
        ends: Of the stretch of a wall that is known.
    """

    point: complex
    weight: float
    nearest: float
    doubt: float
    normal: complex = 0
    ends: tuple[complex, ...] = ()
    sightings: int = 1

    def local(self, point: complex) -> complex:
        """For a wall: how far behind it a point is, and as the imaginary part how far along."""
        return (point - self.point) / self.normal

    def reaching(self, *points: complex) -> "Fused":
        along = [self.local(point).imag for point in points]
        ends = tuple(self.point + 1j * self.normal * end for end in (min(along), max(along)))
        return replace(self, ends=ends)

    def is_same(self, other: "Fused") -> bool:
        slack = _slack(max(self.nearest, other.nearest))
        if not (self.normal and other.normal):
            return self.normal == other.normal and abs(self.point - other.point) < 1.5 * slack
        start, end = sorted(self.local(point).imag for point in self.ends)
        first, last = sorted(self.local(point).imag for point in other.ends)
        is_parallel, off = (self.normal / other.normal).real > _PARALLEL, self.local(other.point)
        is_in_line = abs(off.real) < 0.08 + 0.01 * other.nearest + 0.02 * abs(off.imag)
        return is_parallel and is_in_line and max(first - end, start - last) < _WIDEST_GAP

    def joined(self, other: "Fused") -> "Fused":
        weight = self.weight + other.weight
        normal = self.normal * self.weight + other.normal * other.weight
        both = Fused(
            (self.point * self.weight + other.point * other.weight) / weight,
            weight,
            min(self.nearest, other.nearest),
            self.doubt * other.doubt,
            normal and normal / abs(normal),
            sightings=self.sightings + other.sightings,
        )
        return both.reaching(*self.ends, *other.ends) if normal else both


def _slack(distance: float) -> float:
    """Metres by which a sighting may be off, mostly through its bearing."""
    return 0.08 + 0.05 * distance


def sightings_of(objects: Sequence[Landmark], pose: Sequence[float]) -> list[Fused]:
    """One sweep's objects. A wall whose ends weren't seen reaches to the corners on its line."""
    origin, turn, found = complex(*pose[:2]), cmath.exp(1j * pose[2]), []
    corners = [complex(own.x, own.y) for own in objects if own.label == "corner"]
    for own in objects:
        point = complex(own.x, own.y)
        seen = Fused(origin + turn * point, _slack(abs(point)) ** -2, abs(point), 1 - own.probability)
        if own.label == "wall":
            ends = [complex(*end) for end in own.ends or ()]
            normal = (ends[1] - ends[0]) / 1j if ends else point
            if not (normal := normal and normal / abs(normal)):
                continue
            in_line = [end for end in corners if abs(((end - point) / normal).real) < _slack(abs(end)) / 2]
            ends = ends or [point, *in_line]
            seen = replace(seen, normal=turn * normal).reaching(*(origin + turn * end for end in ends))
        found.append(seen)
    return found


def absorb(known: list[Fused], seen: Fused) -> None:
    """Add a sighting, which may show that several known walls are one."""
    same = [own for own in known if own.is_same(seen)]
    for own in same if seen.normal else sorted(same, key=lambda own: abs(own.point - seen.point))[:1]:
        known.remove(own)
        seen = seen.joined(own)
    known.append(seen)
