"""Furniture as a laser near the floor meets it: solids, panels and legs."""

import itertools
import math
from dataclasses import dataclass, field

from numpy.random import Generator

Segment = tuple[float, float, float, float]
Disc = tuple[float, float, float]


@dataclass
class Piece:
    """Shapes in metres. As made, a piece is centred on the origin with its back towards -y."""

    width: float
    depth: float
    segments: list[Segment] = field(default_factory=list)
    discs: list[Disc] = field(default_factory=list)

    def with_block(self, x0: float, y0: float, x1: float, y1: float) -> "Piece":
        self.segments += [(x0, y0, x1, y0), (x1, y0, x1, y1), (x1, y1, x0, y1), (x0, y1, x0, y0)]
        return self

    def with_legs(self, radius: float, inset: float) -> "Piece":
        x, y = self.width / 2 - inset, self.depth / 2 - inset
        self.discs += [(x, y, radius), (x, -y, radius), (-x, y, radius), (-x, -y, radius)]
        return self

    def placed(self, x: float, y: float, heading: float) -> "Piece":
        cos, sin = math.cos(heading), math.sin(heading)

        def moved(u: float, v: float) -> tuple[float, float]:
            return x + cos * u - sin * v, y + sin * u + cos * v

        segments = [(*moved(*ends[:2]), *moved(*ends[2:])) for ends in self.segments]
        return Piece(self.width, self.depth, segments, [(*moved(u, v), r) for u, v, r in self.discs])


def solid(width: float, depth: float) -> Piece:
    return Piece(width, depth).with_block(-width / 2, -depth / 2, width / 2, depth / 2)


def chair(rng: Generator) -> Piece:
    piece = Piece(rng.uniform(0.4, 0.55), rng.uniform(0.4, 0.55))
    if rng.random() < 0.55:
        return piece.with_legs(rng.uniform(0.01, 0.025), 0.03)
    if rng.random() < 0.4:  # the beam is at the height of the seat, or above it
        return solid(piece.width, piece.depth) if rng.random() < 0.3 else curved_back(rng)
    piece.discs.append((0.0, 0.0, rng.uniform(0.025, 0.05)))
    return piece


def table(rng: Generator) -> Piece:
    return Piece(rng.uniform(0.7, 2.2), rng.uniform(0.6, 1.1)).with_legs(rng.uniform(0.015, 0.04), 0.06)


def desk(rng: Generator) -> Piece:
    piece = Piece(rng.uniform(1.2, 2.0), rng.uniform(0.6, 0.9))
    x, y = piece.width / 2, piece.depth / 2
    if rng.random() < 0.6:
        piece.with_legs(rng.uniform(0.015, 0.04), 0.05)
    else:
        piece.with_block(-x, -y, 0.03 - x, y).with_block(x - 0.03, -y, x, y)
    if rng.random() < 0.65:
        piece.with_block(x - 0.5, y - rng.uniform(0.5, 0.6), x - 0.07, y)
    if rng.random() < 0.4:
        piece.with_block(0.1 - x, y - 0.55, 0.3 - x, y - 0.1)
    return piece


def cabinet(rng: Generator) -> Piece:
    return solid(rng.uniform(0.4, 2.4), rng.uniform(0.3, 0.65))


def shelf(rng: Generator) -> Piece:
    """Open at the front, and unevenly filled."""
    piece = Piece(rng.uniform(0.8, 3.0), rng.uniform(0.3, 0.6))
    x, y = -piece.width / 2, piece.depth / 2
    while x < piece.width / 2 - 0.1:
        end = min(piece.width / 2, x + rng.uniform(0.05, 0.6))
        piece.with_block(x, -y, end, y * rng.uniform(-0.4, 1))
        x = end + rng.uniform(0, 0.3)
    return piece


def couch(rng: Generator) -> Piece:
    """A sofa or a bed."""
    width, depth = rng.uniform(0.8, 2.2), rng.choice([rng.uniform(0.75, 1.0), rng.uniform(1.4, 2.0)])
    return solid(width, depth) if rng.random() < 0.7 else Piece(width, depth).with_legs(0.03, 0.06)


def crate(rng: Generator) -> Piece:
    return solid(rng.uniform(0.2, 0.8), rng.uniform(0.15, 0.6))


def drum(rng: Generator) -> Piece:
    """A bin or a flower pot."""
    radius = rng.uniform(0.1, 0.28)
    return Piece(2 * radius, 2 * radius, discs=[(0.0, 0.0, radius)])


def heap(rng: Generator) -> Piece:
    """Bags, cables, leaves."""
    piece = Piece(rng.uniform(0.3, 1.3), rng.uniform(0.3, 0.8))
    for _ in range(rng.integers(3, 12)):
        x, y = rng.uniform(-0.45, 0.45) * piece.width, rng.uniform(-0.45, 0.45) * piece.depth
        if rng.random() < 0.5:
            piece.discs.append((x, y, rng.uniform(0.008, 0.04)))
        else:
            piece.segments.append((x, y, x + rng.uniform(-0.2, 0.2), y + rng.uniform(-0.2, 0.2)))
    return piece


def curved_back(rng: Generator) -> Piece:
    """The back of a seat, or a coat over it."""
    piece, sag = Piece(rng.uniform(0.2, 0.6), 0.45), rng.uniform(0, 0.15)
    points = [(piece.width * (i / 4 - 0.5), sag * (i / 2 - 1) ** 2 - 0.2) for i in range(5)]
    piece.segments += [(*start, *end) for start, end in itertools.pairwise(points)]
    piece.discs += [(rng.uniform(-0.25, 0.25), rng.uniform(0, 0.2), 0.012) for _ in range(rng.integers(4))]
    return piece


def stand(rng: Generator) -> Piece:
    """Posts, pipes, wheels and small boxes, which are about as thick as legs."""
    piece = Piece(rng.uniform(0.2, 0.7), rng.uniform(0.2, 0.6))
    for _ in range(rng.integers(1, 4)):
        x, y = rng.uniform(-0.4, 0.4) * piece.width, rng.uniform(-0.4, 0.4) * piece.depth
        if rng.random() < 0.4:
            piece.discs.append((x, y, rng.uniform(0.02, 0.09)))
        else:
            piece.with_block(x, y, x + rng.uniform(0.02, 0.22), y + rng.uniform(0.02, 0.12))
    return piece
