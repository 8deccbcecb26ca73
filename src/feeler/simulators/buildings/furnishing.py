"""Placing furniture in the rooms of a building."""

import math
from collections.abc import Callable

from numpy.random import Generator

from feeler.simulators.buildings.furniture import (
    Piece,
    cabinet,
    chair,
    couch,
    crate,
    curved_back,
    desk,
    drum,
    heap,
    shelf,
    solid,
    stand,
    table,
)
from feeler.simulators.buildings.masonry import Masonry
from feeler.simulators.buildings.plan import Box, Cell

Maker = Callable[[Generator], Piece]
# By use: what stands along the walls, and how many pieces are tried for each metre of wall.
_ALONG_WALLS: dict[str, tuple[list[Maker], float]] = {
    "corridor": ([cabinet, cabinet, chair, drum, crate, table, couch], 0.09),
    "office": ([desk, desk, cabinet, cabinet, shelf, crate, drum, heap], 0.9),
    "meeting": ([cabinet, chair, chair, drum, table], 0.35),
    "canteen": ([cabinet, table, drum], 0.15),
    "cubicles": ([desk, cabinet, shelf], 0.8),
    "store": ([shelf, shelf, cabinet, crate, heap], 1.2),
    "home": ([couch, couch, cabinet, cabinet, shelf, desk, drum, chair], 0.8),
    "lobby": ([couch, chair, drum, cabinet], 0.15),
    "gallery": ([cabinet, chair, table], 0.08),
    "racks": ([crate, shelf, cabinet], 0.15),
}
# What stands free, and how many for each square metre.
_STANDING: dict[str, tuple[list[Maker], float]] = {
    "corridor": ([crate, chair], 0.003),
    "office": ([desk, desk, chair, table, heap, stand, crate], 0.28),
    "meeting": ([table], 0.3),
    "canteen": ([table], 0.5),
    "cubicles": ([desk, desk, cabinet, chair], 0.4),
    "store": ([crate, heap, shelf, cabinet, stand, stand], 0.25),
    "home": ([table, chair, couch, crate, stand], 0.14),
    "lobby": ([table, couch, drum], 0.04),
    "gallery": ([cabinet, table, crate], 0.012),
    "racks": ([crate, heap], 0.02),
}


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
        (along_walls, per_metre), (standing, per_area) = _ALONG_WALLS[cell.use], _STANDING[cell.use]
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
            host = hosts[rng.integers(len(hosts))]
            piece = (heap, stand, crate, curved_back)[rng.integers(4)](rng)
            x, y = rng.uniform(host.x0, host.x1), rng.uniform(host.y0, host.y1)
            self._put(piece, x, y, rng.uniform(0, 6.3))

    def _add_lanes(self, cell: Cell) -> None:
        """Keep straight ways free through a large room. They look much like corridors, and are not."""
        rng, room = self._rng, self._inside
        for axis in rng.permutation(2)[: rng.integers(3)]:
            start, width = rng.uniform(room.low(axis), room.high(axis) - 2), rng.uniform(1.1, 2.2)
            self._taken.append(room.slab(axis, start, start + width))
        for _ in range(int(room.size(0) * room.size(1) / 5) if cell.use == "cubicles" else 0):
            x, y = (2.4 * round(rng.uniform(room.low(axis), room.high(axis)) / 2.4) for axis in (0, 1))
            upright = rng.integers(2)
            self._put(solid(2.3, 0.06), x + 1.2 * (1 - upright), y + 1.2 * upright, upright * math.pi / 2)

    def _add_racks(self) -> None:
        """Rows of loaded pallets, with aisles between them that count as corridors."""
        rng, room = self._rng, self._inside
        start, end = room.x0 + rng.uniform(0.1, 4), room.x1 - rng.uniform(5, 9)
        depth, aisle, y = rng.uniform(0.9, 2.2), rng.uniform(1.3, 3.2), room.y0
        loaded = rng.uniform(0.8, 1.0)
        while y + depth < room.y1:
            for bay in range(int((end - start) / 1.35)):
                load = solid(rng.uniform(1.1, 1.3), depth - rng.uniform(0, 0.15))
                piece = load if rng.random() < loaded else Piece(1.3, depth).with_legs(0.04, 0.04)
                self._put(piece, start + 1.35 * (bay + 0.5), y + depth / 2, 0.0)
            y += depth
            if y + aisle + depth < room.y1 or room.y1 - y < 3.5:
                far_side = y + aisle if y + aisle + depth < room.y1 else room.y1
                self.aisles.append(Box(start, y, start + 1.35 * int((end - start) / 1.35), far_side))
                self._taken.append(self.aisles[-1].grown(-0.01))
            y += aisle
