"""From a layout to walls: doors and their leaves, bays, alcoves, pillars and partitions."""

import itertools
import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely
from numpy.random import Generator

from feeler.simulators.buildings.layouts import Box, Cell, Layout


class Opening(NamedTuple):
    x: float
    y: float
    width: float
    axis: int  # that the wall runs along
    label: str  # door, recess, or unsure for what is neither, such as a door ajar


class _Face(NamedTuple):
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


def build(layout: Layout, rng: Generator) -> Masonry:
    masonry = Masonry(layout)
    if rng.random() < 0.3:
        _add_slanting_corridor(masonry, rng)
    _connect(masonry, rng)
    rich = rng.random()
    pilaster_spacing = rng.uniform(2.5, 6) if rng.random() < 0.35 else math.inf
    for cell in layout.cells:
        if cell.use == "corridor":
            _add_fire_door(masonry, cell, rng)
    for cell in layout.cells:
        for face in _faces(cell):
            if not _is_open_side(layout, face):
                _decorate(masonry, face, rich, pilaster_spacing, rng)
        if cell.use != "corridor":
            _add_pillars_and_screens(masonry, cell, rng)
    return masonry


def _add_slanting_corridor(masonry: Masonry, rng: Generator) -> None:
    """Cut a straight or curved corridor from one corridor to another, through whatever is in its way."""
    corridors, wall = [cell for cell in masonry.layout.cells if cell.space == 0], masonry.layout.wall
    if len(corridors) < 2:
        return
    for _ in range(30):
        boxes = [corridors[index].box.grown(-0.5 - wall / 2) for index in rng.permutation(len(corridors))[:2]]
        start, end = (np.add(box[:2], rng.random(2) * np.subtract(box[2:], box[:2])) for box in boxes)
        if np.abs(end - start).min() > 4 and math.dist(start, end) < 16:
            break
    else:
        return
    width, steps = rng.uniform(1.3, 2.8), np.linspace(0, 1, 40)[:, None]
    bulge = rng.choice([0, rng.uniform(-0.6, 0.6)]) * (end - start)[::-1] * [1, -1]
    spine = start + steps * (end - start) + steps * (1 - steps) * bulge
    line, existing = shapely.LineString(spine), shapely.union_all([shapely.box(*cell.box) for cell in corridors])
    masonry.solids.append(line.buffer(width / 2 + wall, quad_segs=2).difference(existing))
    masonry.cuts.append(line.buffer(width / 2, cap_style="flat"))
    masonry.bays += [corridors[0]._replace(box=Box(x, y, x, y).grown(0.42 * width)) for x, y in spine]
    masonry.keep_clear += [Box(x, y, x, y).grown(width / 2 + wall) for x, y in spine[::3]]


def _faces(cell: Cell) -> list[_Face]:
    box = cell.box
    return [
        _Face(cell, axis, box.low(axis), box.high(axis), line, inward)
        for axis in (0, 1)
        for line, inward in ((box.low(1 - axis), 1), (box.high(1 - axis), -1))
    ]


def _shared(face: _Face, other: Cell) -> _Face | None:
    """The part of `face` that borders `other`."""
    across = 1 - face.axis
    line = other.box.high(across) if face.inward > 0 else other.box.low(across)
    start, end = max(face.start, other.box.low(face.axis)), min(face.end, other.box.high(face.axis))
    return face._replace(start=start, end=end) if abs(line - face.line) < 1e-6 and end > start else None


def _is_open_side(layout: Layout, face: _Face) -> bool:
    parts = [_shared(face, other) for other in layout.cells if other.space == face.cell.space]
    return sum(part.end - part.start for part in parts if part) > 0.5 * (face.end - face.start)


def _connect(masonry: Masonry, rng: Generator) -> None:
    """Give every room a way in, from a corridor where it has one."""
    layout = masonry.layout
    borders = [
        (face, other)
        for cell in layout.cells
        if cell.use != "corridor"
        for side, other in itertools.product(_faces(cell), layout.cells)
        if other.space < cell.space
        and (face := _shared(side, other))
        and face.end - face.start > 0.9 + layout.wall
    ]
    borders.sort(key=lambda border: (border[1].use != "corridor") + 1.25 * rng.random())
    linked = {cell.space: cell.space for cell in layout.cells}
    shut, in_bays = rng.choice([0.05, 0.2, 0.5]), rng.choice([0.0, 0.0, 0.15, 0.6])
    for face, other in borders:
        ours, theirs = linked[face.cell.space], linked[other.space]
        if ours == theirs and rng.random() > layout.through_doors:
            continue
        linked = {space: ours if group == theirs else group for space, group in linked.items()}
        length = face.end - face.start - layout.wall
        if length > 2.6 and rng.random() < {"lobby": 0.6, "home": 0.08, "gallery": 0.1}.get(face.cell.use, 0.02):
            _add_archway(masonry, face, rng.uniform(2.4, length), rng)
        else:
            bay = other.use == "corridor" and rng.random() < in_bays
            _add_door(masonry, face, other, rng.random() < shut, bay, rng)


def _somewhere(face: _Face, width: float, wall: float, rng: Generator) -> float:
    """A middle for something `width` wide. Doors are often right beside a corner."""
    slack = max(0.0, face.end - face.start - wall - width)
    offset = min(slack, rng.uniform(0, 0.6)) if rng.random() < 0.45 else rng.uniform(0, slack)
    edge = (wall + width) / 2 + offset
    return face.start + edge if rng.random() < 0.5 else face.end - edge


def _add_archway(masonry: Masonry, face: _Face, width: float, rng: Generator) -> None:
    wall = masonry.layout.wall
    middle = _somewhere(face, width, wall, rng)
    masonry.cuts.append(shapely.box(*face.box(middle, width, -wall / 2 - 0.01, wall / 2 + 0.01)))
    masonry.keep_clear.append(face.box(middle, width, -1.0, 1.0))


def _add_door(masonry: Masonry, face: _Face, outside: Cell, shut: bool, in_bay: bool, rng: Generator) -> None:
    wall = masonry.layout.wall
    wide = rng.random() < {"gallery": 0.55, "racks": 0.6, "lobby": 0.5, "home": 0.05}.get(face.cell.use, 0.1)
    room_for = face.end - face.start - wall
    width = min(rng.uniform(1.15, 1.9) if wide else rng.uniform(0.72, 1.12), room_for - 0.1)
    depth, bay_width = 0.0, width + 0.1
    if in_bay and face.cell.box.size(1 - face.axis) > 3.2:
        depth, bay_width = rng.uniform(0.25, 1.1), min(room_for, width + rng.uniform(0.1, 1.4))
    middle = _somewhere(face, bay_width, wall, rng)
    approach = face.box(middle, bay_width + 0.1, -wall / 2 - 0.8, depth + wall / 2 + 0.95)
    if not masonry.is_clear(face.box(middle, bay_width, -0.1, depth + 0.1)):
        return
    masonry.keep_clear.append(approach)
    if depth:
        masonry.solids.append(shapely.box(*face.box(middle, bay_width + 2 * wall, 0, depth + wall / 2)))
        masonry.cuts.append(shapely.box(*face.box(middle, bay_width, -wall / 2 - 0.01, depth - wall / 2)))
        masonry.bays.append(outside._replace(box=face.box(middle, bay_width, 0, depth)))
        middle += rng.uniform(-0.5, 0.5) * (bay_width - width)
    face = face._replace(line=face.line + face.inward * depth)
    masonry.cuts.append(shapely.box(*face.box(middle, width, -wall / 2 - 0.01, wall / 2 + 0.01)))
    _hang_leaves(masonry, face, middle, width, wall, shut, rng)


def _hang_leaves(
    masonry: Masonry, face: _Face, middle: float, width: float, wall: float, shut: bool, rng: Generator
) -> None:
    if rng.random() < 0.12:
        face = face._replace(inward=-face.inward)
    hinge_depth = wall / 2 - 0.02
    if shut and rng.random() < 0.85:
        depth = hinge_depth * rng.choice([1.0, rng.uniform(-1, 1)])
        masonry.leaves.append(shapely.box(*face.box(middle, width + 0.02, depth - 0.02, depth + 0.02)))
        masonry.openings.append(Opening(*face.point(middle, depth), width, face.axis, "recess"))
        return
    masonry.openings.append(Opening(*face.point(middle, 0), width, face.axis, "unsure" if shut else "door"))
    if not shut and rng.random() < (0.5 if width > 1.15 else 0.15):
        return
    hinges = [-1, 1] if width > 1.15 else [rng.choice([-1, 1])]
    for side in hinges:
        swing = rng.uniform(15, 50) if shut else rng.choice([rng.uniform(75, 110), rng.uniform(85, 175)])
        length, angle = width / len(hinges), math.radians(swing)
        hinge = middle + side * width / 2
        tip = face.point(hinge - side * length * math.cos(angle), wall / 2 + 0.02 + length * math.sin(angle))
        leaf = shapely.LineString([face.point(hinge, wall / 2 + 0.02), tip])
        masonry.leaves.append(leaf.buffer(0.02, cap_style="flat"))


def _add_fire_door(masonry: Masonry, corridor: Cell, rng: Generator) -> None:
    box, wall = corridor.box, masonry.layout.wall
    along = int(box.size(1) > box.size(0))
    for _ in range(rng.poisson(box.size(along) / 22) if box.size(along) > 6 else 0):
        line = rng.uniform(box.low(along) + 1, box.high(along) - 1)
        face = _Face(corridor, 1 - along, box.low(1 - along), box.high(1 - along), line, rng.choice([-1, 1]))
        centre, span = (face.start + face.end) / 2, face.end - face.start
        thickness, width = rng.uniform(0.06, 0.3), min(span - wall - 0.3, rng.uniform(0.85, 1.8))
        surroundings = face.box(centre, span, -0.5, 0.5)
        others = [cell.box for cell in masonry.layout.cells if cell.space == 0 and cell != corridor]
        if width < 0.8 or not masonry.is_clear(surroundings) or any(map(surroundings.grown(0.1).overlaps, others)):
            continue
        middle = centre + rng.uniform(-0.5, 0.5) * (span - wall - width - 0.1) * rng.integers(2)
        masonry.solids.append(shapely.box(*face.box(centre, span, -thickness / 2, thickness / 2)))
        masonry.cuts.append(shapely.box(*face.box(middle, width, -thickness, thickness)))
        masonry.keep_clear.append(face.box(centre, span, -1.1, 1.1))
        _hang_leaves(masonry, face, middle, width, thickness, rng.random() < 0.08, rng)


def _decorate(masonry: Masonry, face: _Face, rich: float, pilaster_spacing: float, rng: Generator) -> None:
    """Break up a plain wall with pilasters, shafts, alcoves, slants and curves."""
    wall, length = masonry.layout.wall, face.end - face.start
    breadth = face.cell.box.size(1 - face.axis) - wall

    def add_solid(middle: float, width: float, depth: float, shape: shapely.Geometry | None = None) -> None:
        box = face.box(middle, width, 0.0, wall / 2 + depth)
        if breadth - 2 * depth > 0.2 and breadth - depth > 1.0 and masonry.is_clear(box):
            masonry.solids.append(shape or shapely.box(*box))
            masonry.keep_clear.append(box)

    for _ in range(rng.poisson(rich * length / 5)):
        width, depth = rng.triangular(0.6, 0.9, 2.0), rng.uniform(0.15, 0.9)
        middle = rng.uniform(face.start, face.end)
        shell = face.box(middle, width + 0.2, wall / 2 - depth - 0.1, wall / 2)
        fits = face.start + wall + 0.2 < middle - width / 2 < face.end - wall - width - 0.2
        behind = [cell for cell in masonry.layout.cells if cell != face.cell and cell.box.overlaps(shell)]
        if fits and masonry.is_clear(shell) and all(cell.use != "corridor" for cell in behind):
            alcove = face.box(middle, width, wall / 2 - depth, wall / 2 + 0.01)
            masonry.solids.append(shapely.box(*shell))
            masonry.cuts.append(shapely.box(*alcove))
            masonry.bays.append(face.cell._replace(box=alcove))
            masonry.keep_clear.append(shell.grown(0.25))
            masonry.openings.append(Opening(*face.point(middle, wall / 2 - depth), width, face.axis, "recess"))
    if length > 3 and rng.random() < 0.25 * rich:
        width, depth = rng.uniform(2.5, min(length, 16)), rng.uniform(0.15, 0.39) * min(breadth, 6)
        middle = _somewhere(face, width, 0.0, rng)
        steps = np.linspace(-1, 1, 17)
        profile = [1 - steps**2, (1 + steps) / 2, (1 - steps) / 2, np.ones(17)][rng.integers(4)]
        edge = [face.point(middle + s * width / 2, wall / 2 + depth * p) for s, p in zip(steps, profile, strict=True)]
        corners = [face.point(middle + width / 2, 0), face.point(middle - width / 2, 0)]
        add_solid(middle, width, depth, shapely.Polygon(edge + corners))
    width, depth = rng.uniform(0.25, 0.7), rng.uniform(0.06, 0.45)
    for middle in np.arange(face.start + rng.uniform(0, 2), face.end, min(pilaster_spacing, 1e3)):
        if pilaster_spacing < math.inf:
            add_solid(middle, width, depth)
    for _ in range(rng.poisson(rich * length / 10)):
        add_solid(rng.uniform(face.start, face.end), rng.uniform(0.1, 1.8), rng.uniform(0.05, 0.7))


def _add_pillars_and_screens(masonry: Masonry, room: Cell, rng: Generator) -> None:
    box = room.box
    if min(box.size(0), box.size(1)) > 7 and rng.random() < 0.5:
        spacing, radius, sides = rng.uniform(3.5, 6.5), rng.uniform(0.12, 0.35), rng.choice([1, 4])
        for x in np.arange(box.x0 + spacing, box.x1 - 2, spacing):
            for y in np.arange(box.y0 + spacing, box.y1 - 2, spacing):
                pillar = Box(x, y, x, y).grown(radius)
                round_one = shapely.Point(x, y).buffer(radius, quad_segs=4)
                masonry.solids.append(round_one if sides == 4 else shapely.box(*pillar))
                masonry.keep_clear.append(pillar)
    area = box.size(0) * box.size(1)
    for _ in range(rng.poisson(area / (35 if room.use == "gallery" else 130)) if room.use != "racks" else 0):
        face = _faces(room)[rng.integers(4)]
        breadth, along = box.size(1 - face.axis), face.start + rng.uniform(0.2, 0.8) * (face.end - face.start)
        start = 0.0 if rng.random() < 0.6 else rng.uniform(0.2, 0.4) * breadth
        end = start + min(rng.uniform(0.2, 0.5) * breadth, 5)
        slant = rng.uniform(-0.9, 0.9) * (end - start) * (rng.random() < 0.3)
        tip = float(np.clip(along + slant, face.start + 0.5, face.end - 0.5))
        screen = shapely.LineString([face.point(along, start), face.point(tip, end)])
        if breadth - end > 2 and masonry.is_clear(Box(*screen.bounds).grown(0.05)):
            masonry.solids.append(screen.buffer(rng.uniform(0.03, 0.12), cap_style="flat"))
            masonry.keep_clear.append(Box(*screen.bounds).grown(0.05))
