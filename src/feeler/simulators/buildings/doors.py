"""Ways between spaces: doors and their leaves, bays, archways and fire doors."""

import itertools
import math

import shapely
from numpy.random import Generator

from feeler.simulators.buildings.masonry import Face, Masonry, Opening, faces, shared, somewhere
from feeler.simulators.buildings.plan import Cell


def connect(masonry: Masonry, rng: Generator) -> None:
    """Give every room a way in, from a corridor where it has one."""
    layout = masonry.layout
    borders = [
        (face, other)
        for cell in layout.cells
        if cell.use != "corridor"
        for side, other in itertools.product(faces(cell), layout.cells)
        if other.space < cell.space
        and (face := shared(side, other))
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
        archways = {"lobby": 0.6, "home": 0.08, "gallery": 0.1}.get(face.cell.use, 0.02)
        if length > 2.6 and rng.random() < archways:
            _add_archway(masonry, face, rng.uniform(2.4, length), rng)
        else:
            bay = other.use == "corridor" and rng.random() < in_bays
            _add_door(masonry, face, other, rng.random() < shut, bay, rng)


def _add_archway(masonry: Masonry, face: Face, width: float, rng: Generator) -> None:
    wall = masonry.layout.wall
    middle = somewhere(face, width, wall, rng)
    masonry.cuts.append(shapely.box(*face.box(middle, width, -wall / 2 - 0.01, wall / 2 + 0.01)))
    masonry.keep_clear.append(face.box(middle, width, -1.0, 1.0))


def _add_door(masonry: Masonry, face: Face, outside: Cell, shut: bool, in_bay: bool, rng: Generator) -> None:
    wall = masonry.layout.wall
    wide = rng.random() < {"gallery": 0.55, "racks": 0.6, "lobby": 0.5, "home": 0.05}.get(face.cell.use, 0.1)
    room_for = face.end - face.start - wall
    width = min(rng.uniform(1.15, 1.9) if wide else rng.uniform(0.72, 1.12), room_for - 0.1)
    depth, bay_width = 0.0, width + 0.1
    if in_bay and face.cell.box.size(1 - face.axis) > 3.2:
        depth, bay_width = rng.uniform(0.25, 1.1), min(room_for, width + rng.uniform(0.1, 1.4))
    middle = somewhere(face, bay_width, wall, rng)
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
    masonry: Masonry, face: Face, middle: float, width: float, wall: float, shut: bool, rng: Generator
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


def add_fire_door(masonry: Masonry, corridor: Cell, rng: Generator) -> None:
    box, wall = corridor.box, masonry.layout.wall
    along = int(box.size(1) > box.size(0))
    for _ in range(rng.poisson(box.size(along) / 22) if box.size(along) > 6 else 0):
        line = rng.uniform(box.low(along) + 1, box.high(along) - 1)
        face = Face(corridor, 1 - along, box.low(1 - along), box.high(1 - along), line, rng.choice([-1, 1]))
        centre, span = (face.start + face.end) / 2, face.end - face.start
        thickness, width = rng.uniform(0.06, 0.3), min(span - wall - 0.3, rng.uniform(0.85, 1.8))
        surroundings = face.box(centre, span, -0.5, 0.5)
        others = [cell.box for cell in masonry.layout.cells if cell.space == 0 and cell != corridor]
        is_at_junction = any(map(surroundings.grown(0.1).overlaps, others))
        if width < 0.8 or is_at_junction or not masonry.is_clear(surroundings):
            continue
        middle = centre + rng.uniform(-0.5, 0.5) * (span - wall - width - 0.1) * rng.integers(2)
        masonry.solids.append(shapely.box(*face.box(centre, span, -thickness / 2, thickness / 2)))
        masonry.cuts.append(shapely.box(*face.box(middle, width, -thickness, thickness)))
        masonry.keep_clear.append(face.box(centre, span, -1.1, 1.1))
        _hang_leaves(masonry, face, middle, width, thickness, rng.random() < 0.08, rng)
