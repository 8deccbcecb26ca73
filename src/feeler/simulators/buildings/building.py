"""A whole generated building: what a beam can hit, where a robot can drive, and the truth about it."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.random import Generator
from scipy import ndimage

from feeler.base.arrays import Array
from feeler.base.errors import choose
from feeler.simulators.buildings.construction import build
from feeler.simulators.buildings.furnishing import Furnishing
from feeler.simulators.buildings.layouts import LAYOUTS
from feeler.simulators.buildings.masonry import Masonry, Opening
from feeler.simulators.buildings.plan import Box

WALL, PERSON = -1, -2
"""Owners of a shape. Furniture is owned by its piece's index."""
PIXEL = 0.1
_MARGIN = 1.5
_DOORWAY_DEPTH, _DOORWAY_RADIUS = 0.35, 0.6


@dataclass(frozen=True)
class Bend:
    """Shears y by a function of x, which makes slanted and curved wings and is easily undone."""

    knots: Array
    shifts: Array

    @staticmethod
    def random(length: float, rng: Generator) -> "Bend":
        knots = np.arange(-10.0, length + 10.0)
        kink = np.where(knots > rng.uniform(0, length), rng.uniform(-0.45, 0.45), 0.0)
        curve = rng.uniform(0.1, 0.4) * np.sin(knots / rng.uniform(4, 12) + rng.uniform(0, 6.3))
        slopes = [0 * knots, kink, curve, np.full(len(knots), rng.normal(0, 0.06))]
        return Bend(knots, np.cumsum(slopes[rng.choice(4, p=[0.65, 0.12, 0.13, 0.1])]))

    def apply(self, points: Array, sign: float = 1.0) -> Array:
        """Points (..., 2) of the straight plan, in the world; with `sign` -1, the other way."""
        x, y = points[..., 0], points[..., 1]
        return np.stack([x, y + sign * np.interp(x, self.knots, self.shifts)], axis=-1)


@dataclass(frozen=True)
class Building:
    """Shapes are in the world's frame; rasters, footprints and openings in that of the straight plan.

    Attributes:
        segments: (s, 6) x0, y0, x1, y1, owner, and the chance that a beam passes through (glass) or,
            if negative, is swallowed (a dark surface).
        discs: (d, 4) x, y, radius, owner.
        corridors: raster, True in corridors.
        clearance: raster of metres to the nearest obstacle; 0 where a robot can't get to.
    """

    segments: Array
    discs: Array
    openings: list[Opening]
    footprints: list[Box]
    corridors: Array
    clearance: Array
    bend: Bend

    def look_up(self, raster: Array, points: Array) -> Array:
        """A raster's values at world points (..., 2)."""
        pixels = np.clip(_pixels(self.bend.apply(points, -1)), 0, np.array(raster.shape) - 1)
        return raster[pixels[..., 0], pixels[..., 1]]

    def position(self, pixels: Array) -> Array:
        """World points of raster coordinates (..., 2)."""
        return self.bend.apply((pixels + 0.5) * PIXEL - _MARGIN)

    def middles(self, openings: list[Opening]) -> Array:
        """(n, 2) Where openings are in the world."""
        return self.bend.apply(np.array([opening[:2] for opening in openings]).reshape(-1, 2))

    def doorway_margin(self, points: Array) -> Array:
        """How many metres inside a doorway world points (..., 2) are; negative outside."""
        doors = np.array([door[:4] for door in self.openings if door.label == "door"] or [(1e3, 1e3, 1.0, 0)])
        plan = self.bend.apply(points, -1)
        door = doors[self.look_up(self.nearest(doors[:, :2]), points)]
        offset = plan - door[..., :2]
        depth = np.abs(np.where(door[..., 3] == 0, offset[..., 1], offset[..., 0]))
        radius = np.maximum(_DOORWAY_RADIUS, door[..., 2] / 2)
        return np.minimum(_DOORWAY_DEPTH - depth, radius - np.hypot(offset[..., 0], offset[..., 1]))

    def nearest(self, plan_points: Array) -> Array:
        """A raster of the index of the nearest of some points (n, 2) of the plan."""
        marks = np.full(self.corridors.shape, -1, np.int32)
        pixels = np.clip(_pixels(plan_points), 0, np.array(marks.shape) - 1)
        marks[pixels[:, 0], pixels[:, 1]] = np.arange(len(pixels))
        sources = ndimage.distance_transform_edt(marks < 0, return_distances=False, return_indices=True)
        return marks[tuple(sources)]

    def places(self, points: Array) -> Array:
        """Index into `PLACES` for world points (..., 2)."""
        return np.where(self.doorway_margin(points) > 0, 2, self.look_up(self.corridors, points))


def generate(rng: Generator, kind: str | None = None, fullness: float | None = None) -> Building:
    """A building of one of the kinds in `LAYOUTS`, or of any. `fullness` is as for `Furnishing`."""
    kind = kind or str(rng.choice(list(LAYOUTS), p=[share for _, share in LAYOUTS.values()]))
    layout = choose("kind of building", kind, LAYOUTS)[0](rng)
    masonry = build(layout, rng)
    if fullness is None:
        fullness = rng.choice([0.05, 0.5, 1.0, 1.6, 2.5], p=[0.12, 0.23, 0.3, 0.23, 0.12])
    furnishing = Furnishing(masonry, fullness, rng)
    floor = masonry.floor()
    walls = _wall_segments(floor)
    extent = np.max([cell.box[2:] for cell in layout.cells], axis=0)

    corridors = np.zeros(_pixels(extent + _MARGIN), bool)
    for cell in layout.cells + masonry.bays:
        corridors[_window(cell.box)] = cell.use == "corridor"
    for aisle in furnishing.aisles:
        corridors[_window(aisle)] = True
    clearance = _clearance(corridors.shape, floor, walls, furnishing.footprints)

    pieces = list(enumerate(furnishing.pieces))
    dark = -0.9 * (rng.random(len(pieces)) < rng.choice([0.0, 0.1]))
    furniture = [(*ends, index, dark[index]) for index, piece in pieces for ends in piece.segments]
    finished = np.column_stack([walls, np.full(len(walls), WALL), _finishes(walls, masonry, rng)])
    segments = np.concatenate([finished, np.reshape(furniture, (-1, 6))])
    discs = np.reshape([(*disc, index) for index, piece in pieces for disc in piece.discs], (-1, 4))
    bend = Bend.random(extent[0], rng)
    for points in segments[:, 0:2], segments[:, 2:4], discs[:, 0:2]:
        points[:] = bend.apply(points)
    return Building(segments, discs, masonry.openings, furnishing.footprints, corridors, clearance, bend)


def _pixels(points: Array) -> Array:
    return np.floor((points + _MARGIN) / PIXEL).astype(int)


def _window(box: Box) -> tuple[slice, slice]:
    x0, y0, x1, y1 = (max(0, round((edge + _MARGIN) / PIXEL)) for edge in box)
    return slice(x0, x1), slice(y0, y1)


def _wall_segments(floor: shapely.Geometry) -> Array:
    """(n, 4) The floor's outline, in pieces short enough to bend."""
    rings = shapely.get_rings(shapely.get_parts(floor.segmentize(1.0)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    return np.hstack([points[:-1], points[1:]])[ring[:-1] == ring[1:]]


def _finishes(walls: Array, masonry: Masonry, rng: Generator) -> Array:
    """Make some long stretches of wall glass, and a few dark."""
    finishes = np.where(rng.random(len(walls)) < rng.choice([0.0, 0.0, 0.03]), -0.95, 0.0)
    middles = (walls[:, :2] + walls[:, 2:]) / 2
    long = np.hypot(*(walls[:, :2] - walls[:, 2:]).T) > max(0.5, masonry.layout.wall + 0.05)
    for _ in range(rng.choice([0, 3, 8], p=[0.7, 0.2, 0.1])):
        centre, reach = middles[rng.integers(len(middles))], rng.permutation([0.4, rng.uniform(1, 5)])
        near = np.abs(middles - centre) < reach
        finishes[near.all(axis=1) & long] = rng.uniform(0.75, 0.99)
    return finishes


def _clearance(shape: tuple[int, ...], floor: shapely.Geometry, walls: Array, furniture: list[Box]) -> Array:
    free = np.ones(shape, bool)
    steps = np.linspace(0, 1, 16)[:, None, None]
    pixels = _pixels(walls[:, :2] + steps * (walls[:, 2:] - walls[:, :2]))
    free[pixels[..., 0], pixels[..., 1]] = False
    for box in furniture:
        free[_window(box)] = False
    clearance = ndimage.distance_transform_edt(free) * PIXEL
    regions, _ = ndimage.label(clearance > 0.25)
    sizes = np.bincount(regions.ravel())
    for region in np.argsort(-sizes[1:]) + 1:
        if shapely.contains_xy(floor, *((np.argwhere(regions == region)[0] + 0.5) * PIXEL - _MARGIN)):
            break
    return np.where(regions == region, clearance, 0.0)
