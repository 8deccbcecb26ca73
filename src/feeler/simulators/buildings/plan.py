"""Floor plans as rectangles that meet on the centre lines of walls."""

from dataclasses import dataclass, field
from typing import NamedTuple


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
