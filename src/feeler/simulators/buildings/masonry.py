"""A layout's walls, and what has been cut from them or built onto them."""

from dataclasses import dataclass, field
from typing import NamedTuple

import shapely
from numpy.random import Generator

from feeler.simulators.buildings.plan import Box, Cell, Layout


class Opening(NamedTuple):
    x: float
    y: float
    width: float
    axis: int  # that the wall runs along
    label: str  # door, recess, or unsure for what is neither, such as a door ajar


class Face(NamedTuple):
    """The stretch of wall centre line that bounds `cell`; `inward` (+1 or -1) points into the cell."""

    cell: Cell
    axis: int
    start: float
    end: float
    line: float
    inward: int

    def box(self, middle: float, width: float, near: float, far: float) -> Box:
        """A box `width` long, from `near` to `far` metres into the cell."""
        sides = self.line + self.inward * near, self.line + self.inward * far
        return Box.along(self.axis, middle - width / 2, middle + width / 2, *sides)

    def point(self, along: float, depth: float) -> tuple[float, float]:
        across = self.line + self.inward * depth
        return (along, across) if self.axis == 0 else (across, along)


@dataclass
class Masonry:
    """The floor is the layout's spaces, less `solids`, plus `cuts`, less `leaves`."""

    layout: Layout
    solids: list[shapely.Geometry] = field(default_factory=list)
    cuts: list[shapely.Geometry] = field(default_factory=list)
    leaves: list[shapely.Geometry] = field(default_factory=list)
    openings: list[Opening] = field(default_factory=list)
    bays: list[Cell] = field(default_factory=list)
    keep_clear: list[Box] = field(default_factory=list)

    def floor(self) -> shapely.Geometry:
        spaces: dict[int, list[shapely.Geometry]] = {}
        for cell in self.layout.cells:
            spaces.setdefault(cell.space, []).append(shapely.box(*cell.box))
        insides = [shapely.union_all(boxes) for boxes in spaces.values()]
        floor = shapely.union_all(shapely.buffer(insides, -self.layout.wall / 2, join_style="mitre"))
        floor = floor.difference(shapely.union_all(self.solids)).union(shapely.union_all(self.cuts))
        return floor.difference(shapely.union_all(self.leaves)).simplify(0.005)

    def is_clear(self, box: Box) -> bool:
        return not any(box.overlaps(other) for other in self.keep_clear)


def faces(cell: Cell) -> list[Face]:
    box = cell.box
    return [
        Face(cell, axis, box.low(axis), box.high(axis), line, inward)
        for axis in (0, 1)
        for line, inward in ((box.low(1 - axis), 1), (box.high(1 - axis), -1))
    ]


def shared(face: Face, other: Cell) -> Face | None:
    """The part of `face` that borders `other`."""
    across = 1 - face.axis
    line = other.box.high(across) if face.inward > 0 else other.box.low(across)
    start, end = max(face.start, other.box.low(face.axis)), min(face.end, other.box.high(face.axis))
    return face._replace(start=start, end=end) if abs(line - face.line) < 1e-6 and end > start else None


def is_open_side(layout: Layout, face: Face) -> bool:
    parts = [shared(face, other) for other in layout.cells if other.space == face.cell.space]
    return sum(part.end - part.start for part in parts if part) > 0.5 * (face.end - face.start)


def somewhere(face: Face, width: float, wall: float, rng: Generator) -> float:
    """A middle for something `width` wide. Doors are often right beside a corner."""
    slack = max(0.0, face.end - face.start - wall - width)
    offset = min(slack, rng.uniform(0, 0.6)) if rng.random() < 0.45 else rng.uniform(0, slack)
    edge = (wall + width) / 2 + offset
    return face.start + edge if rng.random() < 0.5 else face.end - edge
