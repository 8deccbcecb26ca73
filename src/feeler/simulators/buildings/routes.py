"""How robots and people move through a building."""

import math

import numpy as np
from numpy.random import Generator
from scipy import ndimage, sparse

from feeler.base.arrays import Array
from feeler.simulators.buildings.building import PERSON, PIXEL, Building

_METRES_PER_RADIAN = 0.8
"""Turning by a radian takes as long as driving this far."""


def route(building: Building, length: float, rng: Generator) -> Array:
    """(n, 3) Poses about 0.1 m apart, from one random goal to the next, over at least `length` metres."""
    pixels = np.argwhere(building.clearance > 0)
    # By floor area alone, a small or crowded room would seldom be a goal.
    elbow_room = ndimage.uniform_filter((building.clearance > 0) * 1.0, 35)[tuple(pixels.T)]
    interest = np.where(building.corridors[tuple(pixels.T)], 0.35, 1.0) / (0.05 + elbow_room) ** 2
    graph = _graph(building, pixels, rng)
    here = int(rng.integers(len(pixels)))
    legs: list[Array] = []
    while sum(map(len, legs)) * PIXEL < length:
        costs, parents = sparse.csgraph.dijkstra(graph, indices=here, limit=45.0, return_predecessors=True)
        appeal = interest * np.sqrt(np.nan_to_num(costs, posinf=0))
        path = [int(rng.choice(len(pixels), p=appeal / appeal.sum()))] if appeal.any() else [here, here]
        while path[-1] != here:
            path.append(parents[path[-1]])
        here = path[0]
        smoothed = ndimage.gaussian_filter1d(pixels[path[::-1]] * 1.0, 2.5, 0, mode="nearest")
        points = building.position(smoothed)
        dx, dy = ndimage.gaussian_filter1d(np.gradient(points, axis=0), 3.0, 0).T
        sway = ndimage.gaussian_filter1d(rng.normal(0, rng.uniform(0, 1.0), len(points)), 8.0)
        legs.append(np.column_stack([points, np.arctan2(dy, dx) + sway]))
        if rng.random() < 0.3:
            legs.append(legs[-1][-1] + np.outer(np.linspace(0, rng.uniform(-6.3, 6.3), 12), [0, 0, 1]))
    poses = np.concatenate(legs)
    poses[:, 2] = np.unwrap(poses[:, 2])
    return poses


def _graph(building: Building, pixels: Array, rng: Generator) -> sparse.csr_array:
    """Steps between neighbouring pixels, dearer near obstacles, and unevenly so that routes differ."""
    index = np.full(building.clearance.shape, -1)
    index[tuple(pixels.T)] = np.arange(len(pixels))
    terrain = ndimage.zoom(rng.random(2 + np.array(index.shape) // 20), 20, order=1)
    caution = rng.uniform(0.1, 0.6)
    toll = 0.6 + terrain[tuple(pixels.T)] + caution / building.clearance[tuple(pixels.T)] ** 2
    moves = np.array([(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy])
    ends = np.clip(pixels[:, None] + moves, 0, np.array(index.shape) - 1)
    neighbours = index[ends[..., 0], ends[..., 1]]
    source, move = np.nonzero(neighbours >= 0)
    costs = PIXEL * np.hypot(*moves.T)[move] * toll[source]
    return sparse.csr_array((costs, (source, neighbours[source, move])), shape=(len(pixels), len(pixels)))


def paced(poses: Array, progress: Array) -> Array:
    """The poses reached after `progress` (n,) metres of driving and turning along a route."""
    steps = np.diff(poses, axis=0, prepend=poses[:1])
    effort = np.cumsum(np.hypot(np.hypot(steps[:, 0], steps[:, 1]), _METRES_PER_RADIAN * steps[:, 2]))
    return np.column_stack([np.interp(progress, effort, column) for column in poses.T])


def people(building: Building, path: Array, robot: Array, times: Array, count: int, rng: Generator) -> Array:
    """(scans, 2 * count, 4) Legs as discs. People walk beside the robot's `path`, or stand near it."""
    legs = np.zeros((len(times), 2 * count, 4))
    for person in range(count):
        speed = 0.0 if rng.random() < 0.15 else rng.uniform(0.25, 1.5)
        span = len(path) * PIXEL
        # Walkers speed up, slow down and now and then stop.
        mood = np.sin(times * rng.uniform(0.2, 1.0) + rng.uniform(0, 6.3)) * rng.uniform(0, 1.3)
        walked = rng.uniform(0, 2 * span) + speed * np.cumsum(np.maximum(1 + mood, 0) * np.gradient(times))
        centre = paced(path, np.abs(walked % (2 * span) - span))
        centre[:, :2] += rng.normal(0, 0.45 if speed else 0.9, 2)
        weave, phases = rng.uniform(0, 0.5), np.outer(walked, rng.uniform(0.5, 2, 2)) + rng.uniform(0, 6.3)
        centre[:, :2] += weave * np.sin(phases)
        facing = centre[:, 2] + (0.0 if speed else rng.uniform(0, 2 * math.pi))
        # With this swing, the foot that carries the weight stays about where it is.
        swing = (0.08 + 0.13 * speed) * rng.uniform(0.7, 1.3)
        stride = swing * np.sin(walked / swing * rng.uniform(0.6, 1.1) if speed else rng.uniform(-1, 1))
        half_stance, radius = rng.uniform(0.05, 0.15), rng.uniform(0.04, 0.08)
        if speed and rng.random() < 0.12:  # a skirt or a coat, or a laser at the height of the hips
            stride, half_stance, radius = 0.15 * stride, 0.07, rng.uniform(0.1, 0.14)
        present = building.look_up(building.clearance, centre[:, :2]) > 0
        present &= np.hypot(*(centre[:, :2] - robot[:, :2]).T) > 0.45
        for leg, side in enumerate((-1, 1)):
            x = centre[:, 0] + side * (stride * np.cos(facing) - half_stance * np.sin(facing))
            y = centre[:, 1] + side * (stride * np.sin(facing) + half_stance * np.cos(facing))
            # Trousers swing, so a leg's outline changes from scan to scan.
            radii = radius * rng.uniform(0.85, 1.25, len(x)) * present
            legs[:, 2 * person + leg] = np.column_stack([x, y, radii, np.full(len(x), PERSON)])
    return legs
