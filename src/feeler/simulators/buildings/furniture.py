"""Furniture as a laser near the floor meets it: solids, panels and legs."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, field

from numpy.random import Generator

from feeler.simulators.buildings.layouts import Box, Cell
from feeler.simulators.buildings.masonry import Masonry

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


def _solid(width: float, depth: float) -> Piece:
    return Piece(width, depth).with_block(-width / 2, -depth / 2, width / 2, depth / 2)


def chair(rng: Generator) -> Piece:
    piece = Piece(rng.uniform(0.4, 0.55), rng.uniform(0.4, 0.55))
    if rng.random() < 0.55:
        return piece.with_legs(rng.uniform(0.01, 0.025), 0.03)
    if rng.random() < 0.4:  # the beam is at the height of the seat, or above it
        return _solid(piece.width, piece.depth) if rng.random() < 0.3 else curved_back(rng)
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
    return _solid(rng.uniform(0.4, 2.4), rng.uniform(0.3, 0.65))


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
    return _solid(width, depth) if rng.random() < 0.7 else Piece(width, depth).with_legs(0.03, 0.06)


def crate(rng: Generator) -> Piece:
    return _solid(rng.uniform(0.2, 0.8), rng.uniform(0.15, 0.6))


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


Maker = Callable[[Generator], Piece]
# For each use: what stands along the walls and how many a metre; what stands free and how many a square metre.
_STYLES: dict[str, tuple[list[Maker], float, list[Maker], float]] = {
    "corridor": ([cabinet, cabinet, chair, drum, crate, table, couch], 0.09, [crate, chair], 0.003),
    "office": ([desk, desk, cabinet, cabinet, shelf, crate, drum, heap], 0.9, [desk, desk, chair, table, heap, stand, crate], 0.28),
    "meeting": ([cabinet, chair, chair, drum, table], 0.35, [table], 0.3),
    "canteen": ([cabinet, table, drum], 0.15, [table], 0.5),
    "cubicles": ([desk, cabinet, shelf], 0.8, [desk, desk, cabinet, chair], 0.4),
    "store": ([shelf, shelf, cabinet, crate, heap], 1.2, [crate, heap, shelf, cabinet, stand, stand], 0.25),
    "home": ([couch, couch, cabinet, cabinet, shelf, desk, drum, chair], 0.8, [table, chair, couch, crate, stand], 0.14),
    "lobby": ([couch, chair, drum, cabinet], 0.15, [table, couch, drum], 0.04),
    "gallery": ([cabinet, chair, table], 0.08, [cabinet, table, crate], 0.012),
    "racks": ([crate, shelf, cabinet], 0.15, [crate, heap], 0.02),
}  # fmt: skip


class Furnishing:
    """The furniture of a building. `fullness` is 0 for none, 1 for a busy place and 3 for a workshop."""

    def __init__(self, masonry: Masonry, fullness: float, rng: Generator) -> None:
        self.pieces: list[Piece] = []
        self.footprints: list[Box] = []
        self.aisles: list[Box] = []
        self._rng = rng
        for cell in masonry.layout.cells:
            self._inside = cell.box.grown(-masonry.layout.wall / 2 - 0.02)
            self._taken = [box for box in masonry.keep_clear if box.overlaps(cell.box)]
            if cell.use == "racks":
                self._add_racks()
            elif cell.use != "corridor" and cell.box.size(0) * cell.box.size(1) > 50:
                self._add_lanes(cell)
            before, own_fullness = len(self.footprints), fullness * rng.uniform(0.5, 1.4)
            self._furnish(cell, own_fullness)
            self._add_litter(self.footprints[before:], own_fullness)

    def _put(self, piece: Piece, x: float, y: float, heading: float, overlap: float = 0.0) -> bool:
        cos, sin = abs(math.cos(heading)), abs(math.sin(heading))
        dx, dy = (cos * piece.width + sin * piece.depth) / 2, (sin * piece.width + cos * piece.depth) / 2
        box, room = Box(x - dx, y - dy, x + dx, y + dy), self._inside.grown(1e-6)
        inside = room.x0 <= box.x0 and box.x1 <= room.x1 and room.y0 <= box.y0 and box.y1 <= room.y1
        if not inside or any(map(box.grown(-overlap).overlaps, self._taken)):
            return False
        self._taken.append(box)
        self.footprints.append(box)
        self.pieces.append(piece.placed(x, y, heading))
        return True

    def _put_with_chairs(self, maker: Maker, piece: Piece, x: float, y: float, heading: float) -> None:
        rng = self._rng
        if not self._put(piece, x, y, heading) or maker not in (desk, table):
            return
        seats = [(-0.25, 1), (0.25, 1), (-0.25, -1), (0.25, -1)] if maker is table else [(-0.1, 1)]
        for along, side in seats:
            if rng.random() < 0.7:
                u, v = along * piece.width, side * (piece.depth / 2 + rng.uniform(0.1, 0.45))
                cos, sin = math.cos(heading), math.sin(heading)
                turned = heading + rng.normal(0, 0.35)
                self._put(chair(rng), x + cos * u - sin * v, y + sin * u + cos * v, turned, overlap=0.2)

    def _furnish(self, cell: Cell, fullness: float) -> None:
        rng, room = self._rng, self._inside
        along_walls, per_metre, standing, per_area = _STYLES[cell.use]
        for _ in range(rng.poisson(fullness * per_metre * 2 * (room.size(0) + room.size(1)))):
            maker = along_walls[rng.integers(len(along_walls))]
            piece = maker(rng)
            axis = int(rng.random() * (room.size(0) + room.size(1)) > room.size(0))
            if room.size(1 - axis) - piece.depth < 1.1:
                continue
            along, gap = rng.uniform(room.low(axis), room.high(axis)), piece.depth / 2 + rng.exponential(0.03)
            low_side = rng.random() < 0.5
            across = room.low(1 - axis) + gap if low_side else room.high(1 - axis) - gap
            heading = (0 if low_side else math.pi) - axis * math.pi / 2
            x, y = (along, across) if axis == 0 else (across, along)
            self._put_with_chairs(maker, piece, x, y, heading)
        for _ in range(rng.poisson(fullness * per_area * room.size(0) * room.size(1))):
            maker = standing[rng.integers(len(standing))]
            heading = rng.integers(4) * math.pi / 2 + (rng.uniform(0, 1.6) if rng.random() < 0.25 else 0.0)
            x, y = rng.uniform(room.x0, room.x1), rng.uniform(room.y0, room.y1)
            self._put_with_chairs(maker, maker(rng), x, y, heading)

    def _add_litter(self, hosts: list[Box], fullness: float) -> None:
        """In a crowded place, things lie under and against the furniture."""
        rng, taken = self._rng, self._taken
        self._taken = taken[: len(taken) - len(hosts)]
        for _ in range(rng.poisson(len(hosts) * max(0.0, 0.5 * (fullness - 1)))):
            host, piece = hosts[rng.integers(len(hosts))], (heap, stand, crate, curved_back)[rng.integers(4)](rng)
            self._put(piece, rng.uniform(host.x0, host.x1), rng.uniform(host.y0, host.y1), rng.uniform(0, 6.3))

    def _add_lanes(self, cell: Cell) -> None:
        """Keep straight ways free through a large room. They look much like corridors, and are not."""
        rng, room = self._rng, self._inside
        for axis in rng.permutation(2)[: rng.integers(3)]:
            start, width = rng.uniform(room.low(axis), room.high(axis) - 2), rng.uniform(1.1, 2.2)
            self._taken.append(room.slab(axis, start, start + width))
        for _ in range(int(room.size(0) * room.size(1) / 5) if cell.use == "cubicles" else 0):
            x, y = (2.4 * round(rng.uniform(room.low(axis), room.high(axis)) / 2.4) for axis in (0, 1))
            upright = rng.integers(2)
            self._put(_solid(2.3, 0.06), x + 1.2 * (1 - upright), y + 1.2 * upright, upright * math.pi / 2)

    def _add_racks(self) -> None:
        """Rows of loaded pallets, with aisles between them that count as corridors."""
        rng, room = self._rng, self._inside
        start, end = room.x0 + rng.uniform(0.1, 4), room.x1 - rng.uniform(5, 9)
        depth, aisle, y = rng.uniform(0.9, 2.2), rng.uniform(1.3, 3.2), room.y0
        loaded = rng.uniform(0.8, 1.0)
        while y + depth < room.y1:
            for bay in range(int((end - start) / 1.35)):
                load = _solid(rng.uniform(1.1, 1.3), depth - rng.uniform(0, 0.15))
                piece = load if rng.random() < loaded else Piece(1.3, depth).with_legs(0.04, 0.04)
                self._put(piece, start + 1.35 * (bay + 0.5), y + depth / 2, 0.0)
            y += depth
            if y + aisle + depth < room.y1 or room.y1 - y < 3.5:
                far_side = y + aisle if y + aisle + depth < room.y1 else room.y1
                self.aisles.append(Box(start, y, start + 1.35 * int((end - start) / 1.35), far_side))
                self._taken.append(self.aisles[-1].grown(-0.01))
            y += aisle
