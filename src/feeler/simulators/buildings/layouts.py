"""Floor plans as rectangles that meet on the centre lines of walls."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from numpy.random import Generator


class Box(NamedTuple):
    """An axis-aligned rectangle, in metres."""

    x0: float
    y0: float
    x1: float
    y1: float

    def low(self, axis: int) -> float:
        return self[axis]

    def high(self, axis: int) -> float:
        return self[axis + 2]

    def size(self, axis: int) -> float:
        return self[axis + 2] - self[axis]

    def slab(self, axis: int, low: float, high: float) -> "Box":
        """This box with other limits along `axis`."""
        return Box.along(axis, low, high, self.low(1 - axis), self.high(1 - axis))

    def grown(self, margin: float) -> "Box":
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def overlaps(self, other: "Box") -> bool:
        return self.x0 < other.x1 and other.x0 < self.x1 and self.y0 < other.y1 and other.y0 < self.y1

    @staticmethod
    def along(axis: int, start: float, end: float, side: float, other_side: float) -> "Box":
        """The box from `start` to `end` along `axis`, and between two sides across it."""
        (a0, a1), (b0, b1) = sorted((start, end)), sorted((side, other_side))
        return Box(a0, b0, a1, b1) if axis == 0 else Box(b0, a0, b1, a1)


class Cell(NamedTuple):
    """Part of a space. No wall stands between the cells of one space, so rooms can be L-shaped."""

    box: Box
    space: int
    use: str  # corridor, or what a room is furnished as


@dataclass
class Layout:
    wall: float
    """Thickness in metres."""
    cells: list[Cell] = field(default_factory=list)
    through_doors: float = 0.25
    """The chance that neighbouring rooms have a door although they need none."""

    def add_corridor(self, box: Box) -> None:
        self.cells.append(Cell(box, 0, "corridor"))

    def add_room(self, box: Box, use: str, join_last: bool = False) -> None:
        if join_last and self.cells and self.cells[-1].use != "corridor":
            self.cells.append(self.cells[-1]._replace(box=box))
        else:
            self.cells.append(Cell(box, len(self.cells) + 1, use))


def _split_into_rooms(layout: Layout, box: Box, width: float, uses: list[str], rng: Generator) -> None:
    """Cut a block into rooms of about `width` metres, some far larger."""
    axis = int(box.size(1) > box.size(0))
    length, depth = box.size(axis), box.size(1 - axis)
    target = max(width * rng.uniform(0.75, 1.4), depth / 2.6, 1.8 + layout.wall)
    if length < 2 * target and min(length, depth) > 4.2 and rng.random() < 0.12:
        cut = box.low(axis) + layout.wall + rng.uniform(1.4, 2.2)
        closets, box = box.slab(axis, box.low(axis), cut), box.slab(axis, cut, box.high(axis))
        middle = closets.low(1 - axis) + depth * rng.uniform(0.4, 0.6)
        layout.add_room(closets.slab(1 - axis, closets.low(1 - axis), middle), "store")
        layout.add_room(closets.slab(1 - axis, middle, closets.high(1 - axis)), "store")
        layout.add_room(box, str(rng.choice(uses)))
        return
    if length < 2 * target or (length < 2.4 * depth and rng.random() < 0.15):
        if depth > 2.2 * target and rng.random() < 0.5:
            middle = box.low(axis) + length * rng.uniform(0.4, 0.6)
            layout.add_room(box.slab(axis, box.low(axis), middle), str(rng.choice(uses)))
            box = box.slab(axis, middle, box.high(axis))
        layout.add_room(box, str(rng.choice(uses)), join_last=rng.random() < 0.1)
        return
    cut = box.low(axis) + target
    layout.add_room(box.slab(axis, box.low(axis), cut), str(rng.choice(uses)))
    _split_into_rooms(layout, box.slab(axis, cut, box.high(axis)), width, uses, rng)


def _corridor_width(layout: Layout, rng: Generator) -> float:
    return layout.wall + rng.choice([rng.uniform(1.1, 2.0), rng.uniform(1.7, 2.8), rng.uniform(2.2, 3.8)])


def _office_block(layout: Layout, box: Box, axis: int, rng: Generator) -> None:
    """Run corridors along `axis` through a block, and fill what is left with rooms."""
    uses = ["office"] * 6 + ["meeting", "meeting", "store", "lobby"]
    across = 1 - axis
    width = _corridor_width(layout, rng)
    if box.size(across) < 6.5 + width or box.size(axis) < 5 or (box.size(axis) < 13 and rng.random() < 0.3):
        _split_into_rooms(layout, box, rng.uniform(2.6, 5.5), uses, rng)
        return
    start = rng.uniform(box.low(across) + 3, box.high(across) - 3 - width)
    layout.add_corridor(box.slab(across, start, start + width))
    for side in box.slab(across, box.low(across), start), box.slab(across, start + width, box.high(across)):
        if side.size(across) > 8.5 or rng.random() < 0.2:
            _office_block(layout, side, across, rng)
        else:
            _split_into_rooms(layout, side, rng.uniform(2.6, 5.5), uses, rng)


def _thin_wall(rng: Generator) -> float:
    return rng.uniform(0.08, 0.22) if rng.random() < 0.65 else rng.uniform(0.2, 0.5)


def offices(rng: Generator) -> Layout:
    layout = Layout(_thin_wall(rng), through_doors=rng.uniform(0.05, 0.6))
    depth = rng.uniform(11, 17) if rng.random() < 0.6 else rng.uniform(17, 28)
    _office_block(layout, Box(0, 0, rng.uniform(20, 42), depth), 0, rng)
    return layout


def concourse(rng: Generator) -> Layout:
    """A long, wide corridor with few doors, and narrower ones leading off it."""
    layout = Layout(_thin_wall(rng))
    length, width = rng.uniform(32, 55), rng.uniform(3.0, 5.5)
    south = rng.uniform(3, 11)
    layout.add_corridor(Box(0, south, length, south + width))
    for side in Box(0, 0, length, south), Box(0, south + width, length, south + width + rng.uniform(3, 11)):
        style = rng.random()
        if style < 0.4:
            _split_into_rooms(
                layout, side, rng.uniform(5, 12), ["meeting", "canteen", "office", "lobby"], rng
            )
        elif style < 0.8 or side.y0 == 0:
            _office_block(layout, side, 1, rng)
    return layout


def ring(rng: Generator) -> Layout:
    """A corridor around a core, with rooms or a bare outer wall on each side."""
    layout = Layout(_thin_wall(rng))
    box = Box(0, 0, rng.uniform(22, 34), rng.uniform(20, 28))
    for corridor in (False, True):
        for axis, at_low_end in (1, True), (1, False), (0, True), (0, False):
            if not corridor and rng.random() < 0.2:
                continue
            depth = _corridor_width(layout, rng) if corridor else rng.uniform(3, 5.2)
            cut = box.low(axis) + depth if at_low_end else box.high(axis) - depth
            low, high = box.slab(axis, box.low(axis), cut), box.slab(axis, cut, box.high(axis))
            strip, box = (low, high) if at_low_end else (high, low)
            if corridor:
                layout.add_corridor(strip)
            else:
                _split_into_rooms(layout, strip, rng.uniform(2.8, 5), ["office"] * 6 + ["lobby"], rng)
    if min(box.size(0), box.size(1)) > 2.5 and rng.random() < 0.8:
        _office_block(layout, box, int(rng.integers(2)), rng)
    return layout


def halls(rng: Generator) -> Layout:
    """Chains of large rooms behind thick walls, as in a museum or a school."""
    layout = Layout(rng.uniform(0.2, 0.85), through_doors=0.85)
    length, y = rng.uniform(25, 45), 0.0
    uses = [["gallery"], ["gallery", "gallery", "meeting", "office"]][rng.integers(2)]
    for row in range(2):
        depth = rng.uniform(4.5, 10)
        _split_into_rooms(layout, Box(0, y, length, y + depth), rng.uniform(5, 11), uses, rng)
        y += depth
        if row == 0 and rng.random() < 0.6:
            width = _corridor_width(layout, rng)
            layout.add_corridor(Box(0, y, length, y + width))
            y += width
    return layout


def _hall_with_wing(rng: Generator, use: str, length: float, depth: float) -> Layout:
    layout = Layout(_thin_wall(rng))
    layout.add_room(Box(0, 0, length, depth), use)
    start = rng.uniform(0, max(0.1, depth - 12))
    _office_block(
        layout, Box(length, start, length + rng.uniform(8, 18), start + rng.uniform(10, 15)), 0, rng
    )
    return layout


def open_plan(rng: Generator) -> Layout:
    use = str(rng.choice(["office", "cubicles", "canteen", "canteen", "lobby", "gallery", "store"]))
    return _hall_with_wing(rng, use, rng.uniform(9, 24), rng.uniform(6.5, 18))


def warehouse(rng: Generator) -> Layout:
    return _hall_with_wing(rng, "racks", rng.uniform(18, 30), rng.uniform(12, 22))


def home(rng: Generator) -> Layout:
    """A living room, and a narrow hall between small rooms."""
    layout = Layout(rng.uniform(0.08, 0.25), through_doors=0.2)
    living, hall = rng.uniform(3.5, 6), rng.uniform(4, 9)
    south = rng.uniform(2.6, 4.5)
    north = south + layout.wall + rng.uniform(0.9, 1.6)
    depth = north + (rng.uniform(2.4, 4.5) if rng.random() < 0.8 else 0.0)
    _split_into_rooms(layout, Box(0, 0, living, depth), 4.5, ["home"], rng)
    layout.add_corridor(Box(living, south, living + hall, north))
    _split_into_rooms(layout, Box(living, 0, living + hall, south), 2.7, ["home"], rng)
    if depth > north:
        _split_into_rooms(layout, Box(living, north, living + hall, depth), 2.7, ["home"], rng)
    if rng.random() < 0.5:
        layout.add_room(Box(living + hall, 0, living + hall + rng.uniform(3, 4.5), depth), "home")
    return layout


LAYOUTS: dict[str, tuple[Callable[[Generator], Layout], float]] = {
    "offices": (offices, 0.3),
    "ring": (ring, 0.17),
    "halls": (halls, 0.14),
    "open-plan": (open_plan, 0.12),
    "home": (home, 0.13),
    "warehouse": (warehouse, 0.05),
    "concourse": (concourse, 0.09),
}
"""Each kind of building, and its share of a random draw."""
