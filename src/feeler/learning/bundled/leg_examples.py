"""Things that could be legs, from simulated scans, each marked as a person's or not."""

from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.features.poses import into_frame
from feeler.simulators.buildings.building import PERSON, generate
from feeler.simulators.buildings.drive import drive
from feeler.simulators.buildings.laser import Laser
from feeler.tasks.laser.people import anchor_poses, describe_candidates
from feeler.tasks.laser.surfaces import classified
from feeler.tasks.laser.surroundings import Surveyor
from feeler.tasks.task import Setup

_OTHERS_KEPT = 0.1
"""Most candidates are plainly not legs, so only this share of the rest is kept."""


class LegExamples(NamedTuple):
    windows: Array
    summaries: Array
    targets: Array  # (n, 3): 1 for a person, and the way to their middle


def legs_from_building(map_network: bytes, seed: tuple[int, ...]) -> LegExamples:
    rng = np.random.default_rng(seed)
    building, parts = generate(rng), []
    for _ in range(2):
        period = rng.choice([0.05, 0.1, 0.14, 0.2, 0.6])
        step = period * rng.choice([0, rng.uniform(0.1, 1.2)], p=[0.35, 0.65])
        drift = rng.choice([0.03, np.nan])
        trip = drive(building, Laser.random(rng), rng, 70, step, period, drift, people=rng.integers(2, 9))
        scans = trip.scans()
        around = Surveyor(Setup({}, {"map": map_network}), history=rng.random() < 0.9).survey(scans)
        for index, scan in enumerate(classified(scans, around)):
            if index % 2:
                continue
            runs, anchors, windows, summaries = describe_candidates(scan)
            hits = np.r_[0, np.cumsum(trip.owners[index] == PERSON)]
            returns = np.r_[0, np.cumsum(np.isfinite(scan.ranges))]
            is_person = 2 * (hits[runs[:, 1] + 1] - hits[runs[:, 0]]) > returns[runs[:, 1] + 1] - returns[runs[:, 0]]
            middles = into_frame(trip.poses[index], trip.legs[index, :, :2].reshape(-1, 2, 2).mean(axis=1))
            ways = into_frame(anchor_poses(anchors)[:, None], middles)
            way = ways[np.arange(len(runs)), np.hypot(ways[..., 0], ways[..., 1]).argmin(axis=1)]
            kept = is_person | (rng.random(len(runs)) < _OTHERS_KEPT)
            targets = np.column_stack([is_person, way]).astype(np.float32)
            parts.append((windows[kept].astype(np.float16), summaries[kept], targets[kept]))
    return LegExamples(*map(np.concatenate, zip(*parts, strict=True)))
