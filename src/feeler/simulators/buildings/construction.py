"""From a layout to masonry, with the alcoves, pillars and partitions that keep it from being plain."""

import math

import numpy as np
import shapely
from numpy.random import Generator

from feeler.simulators.buildings.doors import add_fire_door, connect
from feeler.simulators.buildings.masonry import Face, Masonry, Opening, faces, is_open_side, somewhere
from feeler.simulators.buildings.plan import Box, Cell, Layout


def build(layout: Layout, rng: Generator) -> Masonry:
    masonry = Masonry(layout)
    if rng.random() < 0.3:
        _add_slanting_corridor(masonry, rng)
    connect(masonry, rng)
    rich = rng.random()
    pilaster_spacing = rng.uniform(2.5, 6) if rng.random() < 0.35 else math.inf
    for cell in layout.cells:
        if cell.use == "corridor":
            add_fire_door(masonry, cell, rng)
    for cell in layout.cells:
        for face in faces(cell):
            if not is_open_side(layout, face):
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
    line = shapely.LineString(spine)
    existing = shapely.union_all([shapely.box(*cell.box) for cell in corridors])
    masonry.solids.append(line.buffer(width / 2 + wall, quad_segs=2).difference(existing))
    masonry.cuts.append(line.buffer(width / 2, cap_style="flat"))
    masonry.bays += [corridors[0]._replace(box=Box(x, y, x, y).grown(0.42 * width)) for x, y in spine]
    masonry.keep_clear += [Box(x, y, x, y).grown(width / 2 + wall) for x, y in spine[::3]]


def _decorate(masonry: Masonry, face: Face, rich: float, pilaster_spacing: float, rng: Generator) -> None:
    """Break up a plain wall with pilasters, shafts, alcoves, slants and curves."""
    wall, length = masonry.layout.wall, face.end - face.start
    breadth = face.cell.box.size(1 - face.axis) - wall

    def add_solid(middle: float, width: float, depth: float, shape: shapely.Geometry | None = None) -> None:
        box = face.box(middle, width, 0.0, wall / 2 + depth)
        if breadth - 2 * depth > 0.2 and breadth - depth > 1.0 and masonry.is_clear(box):
            masonry.solids.append(shape or shapely.box(*box))
            masonry.keep_clear.append(box)

    for _ in range(rng.poisson(rich * length / 5)):
        _add_alcove(masonry, face, rng)
    if length > 3 and rng.random() < 0.25 * rich:
        width, depth = rng.uniform(2.5, min(length, 16)), rng.uniform(0.15, 0.39) * min(breadth, 6)
        middle = somewhere(face, width, 0.0, rng)
        steps = np.linspace(-1, 1, 17)
        profile = [1 - steps**2, (1 + steps) / 2, (1 - steps) / 2, np.ones(17)][rng.integers(4)]
        edge = [
            face.point(middle + s * width / 2, wall / 2 + depth * p)
            for s, p in zip(steps, profile, strict=True)
        ]
        corners = [face.point(middle + width / 2, 0), face.point(middle - width / 2, 0)]
        add_solid(middle, width, depth, shapely.Polygon(edge + corners))
    width, depth = rng.uniform(0.25, 0.7), rng.uniform(0.06, 0.45)
    for middle in np.arange(face.start + rng.uniform(0, 2), face.end, min(pilaster_spacing, 1e3)):
        if pilaster_spacing < math.inf:
            add_solid(middle, width, depth)
    for _ in range(rng.poisson(rich * length / 10)):
        add_solid(rng.uniform(face.start, face.end), rng.uniform(0.1, 1.8), rng.uniform(0.05, 0.7))


def _add_alcove(masonry: Masonry, face: Face, rng: Generator) -> None:
    wall = masonry.layout.wall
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
        face = faces(room)[rng.integers(4)]
        breadth, along = box.size(1 - face.axis), face.start + rng.uniform(0.2, 0.8) * (face.end - face.start)
        start = 0.0 if rng.random() < 0.6 else rng.uniform(0.2, 0.4) * breadth
        end = start + min(rng.uniform(0.2, 0.5) * breadth, 5)
        slant = rng.uniform(-0.9, 0.9) * (end - start) * (rng.random() < 0.3)
        tip = float(np.clip(along + slant, face.start + 0.5, face.end - 0.5))
        screen = shapely.LineString([face.point(along, start), face.point(tip, end)])
        if breadth - end > 2 and masonry.is_clear(Box(*screen.bounds).grown(0.05)):
            masonry.solids.append(screen.buffer(rng.uniform(0.03, 0.12), cap_style="flat"))
            masonry.keep_clear.append(Box(*screen.bounds).grown(0.05))
