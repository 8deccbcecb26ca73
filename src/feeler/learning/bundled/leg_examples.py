"""Things that could be legs, from simulated scans, each marked as a person's or not."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.features.poses import into_frame
from feeler.simulators.buildings.building import PERSON, generate
from feeler.simulators.buildings.drive import drive
from feeler.simulators.buildings.laser import Laser
from feeler.tasks.laser.people import CandidateFinder
from feeler.tasks.laser.surfaces import classified
from feeler.tasks.laser.surroundings import Surveyor
from feeler.tasks.task import Setup

OTHERS_KEPT = 0.15
"""Few candidates are legs, so only this share of the others is kept."""


class LegExamples(NamedTuple):
    windows: Array
    summaries: Array
    targets: Array  # (n, 3): 1 for a person, and the way to their middle


def legs_from_building(map_network: bytes, seed: tuple[int, ...]) -> LegExamples:
    rng = np.random.default_rng(seed)
    # What fools a leg detector is clutter, so most of these buildings are crammed.
    crammed = rng.choice(["offices", "open-plan", "open-plan", "home"]), rng.uniform(2, 4.5)
    building, parts = generate(rng, *(crammed if rng.random() < 0.75 else ())), []
    for _ in range(2):
        period = rng.choice([0.05, 0.1, 0.14, 0.2, 0.7], p=[0.2, 0.25, 0.25, 0.22, 0.08])
        step = period * rng.choice([0, rng.uniform(0.1, 1.2)], p=[0.3, 0.7])
        drift = rng.choice([0.03, np.nan])
        laser = replace(
            Laser.random(rng),
            resolution=rng.choice([0.25, 0.36, 0.5, 1.0, 1.5], p=[0.2, 0.25, 0.25, 0.25, 0.05]),
        )
        laser = replace(laser, tilt=rng.choice([0, rng.uniform(0.3, 6)], p=[0.3, 0.7]))
        trip = drive(building, laser, rng, 70, step, period, drift, people=int(rng.integers(1, 7)))
        scans = trip.scans()
        around = Surveyor(Setup({}, {"map": map_network}), history=rng.random() < 0.9).survey(scans)
        # Real scans are skewed by motion and tilt, so they line up with earlier ones less well than these.
        finder, wobble = CandidateFinder(), rng.exponential(0.012) * np.array([1, 1, 0.35]) * (step > 0)
        for index, scan in enumerate(classified(scans, around)):
            found = finder.find(scan._replace(pose=tuple(rng.normal(scan.pose, wobble))))
            if index % 2:
                continue
            runs = found.runs
            hits = np.r_[0, np.cumsum(trip.owners[index] == PERSON)]
            returns = np.r_[0, np.cumsum(np.isfinite(scan.ranges))]
            is_person = (
                2 * (hits[runs[:, 1] + 1] - hits[runs[:, 0]]) > returns[runs[:, 1] + 1] - returns[runs[:, 0]]
            )
            middles = into_frame(trip.poses[index], trip.legs[index, :, :2].reshape(-1, 2, 2).mean(axis=1))
            ways = into_frame(found.poses()[:, None], middles)
            way = ways[np.arange(len(runs)), np.hypot(ways[..., 0], ways[..., 1]).argmin(axis=1)]
            kept = is_person | (rng.random(len(runs)) < OTHERS_KEPT)
            targets = np.column_stack([is_person, way]).astype(np.float32)
            parts.append((found.windows[kept].astype(np.float16), found.summaries[kept], targets[kept]))
    return LegExamples(*map(np.concatenate, zip(*parts, strict=True)))
