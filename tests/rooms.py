"""Scans of rooms drawn by hand, cast by code that shares nothing with feeler's simulator."""

from pathlib import Path

import numpy as np
import pytest
import shapely

import feeler

DATA = Path(__file__).parents[2] / "shared" / "data" / "laser"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public laser data is not in ../shared")

ROOM = shapely.box(-2.5, -2, 3, 2.5)
CORRIDOR = shapely.box(-18, -1, 18, 1)
# A corridor along x, and north of it an office whose 0.9 m door has its middle at (0, 1.1).
OFFICE = shapely.union_all([CORRIDOR, shapely.box(-0.45, 0.9, 0.45, 1.3), shapely.box(-1.5, 1.2, 3, 6)])


def fan(degrees=360, beams=360):
    return np.radians(np.linspace(-degrees / 2, degrees / 2, beams, endpoint=False))


def scan(floor, pose=(0, 0, 0), angles=None, seed=0):
    """Ranges from `pose` to the edge of `floor`, with 5 mm of noise."""
    angles = fan() if angles is None else angles
    rings = [np.array(ring.coords) @ [1, 1j] for ring in shapely.get_rings(shapely.get_parts(floor))]
    starts = np.concatenate([ring[:-1] for ring in rings]) - complex(*pose[:2])
    spans = np.concatenate([np.diff(ring) for ring in rings])
    rays = np.exp(1j * (angles + pose[2] + 1e-7))[:, None]
    with np.errstate(all="ignore"):
        crossing = (rays.conj() * spans).imag
        distance, along = (starts.conj() * spans).imag / crossing, (starts.conj() * rays).imag / crossing
    ranges = np.where((distance > 0) & (along >= 0) & (along <= 1), distance, np.inf).min(axis=1)
    return ranges + np.random.default_rng(seed).normal(0, 0.005, len(ranges))


def straight(start, end, count):
    """Poses (count, 3) along a line, facing along it."""
    heading = np.arctan2(end[1] - start[1], end[0] - start[0])
    return np.column_stack([np.linspace(start, end, count), np.full(count, heading)])


def into_the_office():
    turn = np.column_stack([np.zeros((8, 2)), np.linspace(0, np.pi / 2, 8)])
    return np.vstack([straight((-5, 0), (0, 0), 50), turn, straight((0, 0), (0, 3.5), 36)])


def scans(floor, poses, angles=None):
    return np.array([scan(floor, pose, angles, seed) for seed, pose in enumerate(poses)])


def recording(floor, poses, angles=None, odometry=True):
    angles = fan() if angles is None else angles
    return feeler.read(scans(floor, poses, angles), angles=angles, poses=poses if odometry else None, rate=10)


def probabilities(answers):
    return np.array([list(answer.probabilities.values()) for answer in answers])
