"""Walls, corners, furniture and clutter, in generated buildings that no model was trained on."""

from collections import defaultdict

import numpy as np
from common import print_table, setup

import feeler
from feeler.features.poses import cartesian, into_frame, out_of_frame
from feeler.simulators.buildings.building import PERSON, WALL, generate
from feeler.simulators.buildings.drive import drive
from feeler.simulators.buildings.laser import Laser
from feeler.simulators.buildings.logs import clutter_labels

REACH = 3.5
LASERS = Laser(), Laser(180, 1.0), Laser(360, 1.0, reach=6, noise=0.015, dropouts=0.1)


def distances_to(segments, points):
    """(points, segments) for segments (n, 2, 2)."""
    start, span = segments[:, 0], segments[:, 1] - segments[:, 0]
    offsets = points[:, None] - start
    along = np.clip((offsets * span).sum(axis=2) / ((span * span).sum(axis=1) + 1e-12), 0, 1)
    return np.linalg.norm(offsets - along[..., None] * span, axis=2)


def visible_walls(points):
    """Straight stretches of 0.6 m or more among true wall points, by splitting at the worst point."""
    runs = np.split(points, np.flatnonzero(np.linalg.norm(np.diff(points, axis=0), axis=1) > 0.3) + 1)
    while runs:
        if len(run := runs.pop()) < 5:
            continue
        misses = distances_to(run[None, [0, -1]], run)[:, 0]
        if misses.max() > 0.07:
            runs += [run[: misses.argmax() + 1], run[misses.argmax() :]]
        elif np.linalg.norm(run[-1] - run[0]) >= 0.6:
            yield run


def judge_walls(trip, scan, objects):
    segments = trip.building.segments[trip.building.segments[:, 4] == WALL, :4].reshape(-1, 2, 2)
    segments = into_frame(trip.poses[scan], segments)
    segments = segments[np.linalg.norm(segments[:, 0], axis=1) < 22]
    walls = [wall for wall in objects if wall.label == "wall"]
    right = [
        (distances_to(segments, np.linspace(*wall.ends, 20)).min(axis=1) < 0.1).mean() >= 0.8
        for wall in walls
        if np.hypot(wall.x, wall.y) < REACH
    ]
    ends = np.reshape([wall.ends for wall in walls], (-1, 2, 2))
    hits = cartesian(trip.angles, trip.ranges[scan])[
        (trip.owners[scan] == WALL) & (trip.ranges[scan] < REACH)
    ]
    found = [
        (distances_to(ends, run).min(axis=1, initial=1) < 0.1).mean() >= 0.8 for run in visible_walls(hits)
    ]
    return right, found


def judge_furniture(trip, scan, objects):
    reports = np.reshape([(o.x, o.y) for o in objects if o.label == "furniture"], (-1, 2))
    plan = trip.building.bend.apply(out_of_frame(trip.poses[scan], reports), -1)[:, None]
    boxes = np.reshape(trip.building.footprints, (-1, 4))
    gaps = np.linalg.norm(plan - np.clip(plan, boxes[:, :2], boxes[:, 2:]), axis=2)
    pieces, hits = np.unique(trip.owners[scan][trip.ranges[scan] < REACH], return_counts=True)
    visible = pieces[(pieces >= 0) & (hits >= 3)]
    return gaps.min(axis=1, initial=1) < 0.25, gaps[:, visible].min(axis=0, initial=1) < 0.5


def judge_people(trip, scan, objects):
    reports = np.reshape(
        [(o.x, o.y) for o in objects if o.label == "person" and np.hypot(o.x, o.y) < REACH], (-1, 2)
    )
    legs = trip.legs[scan].reshape(-1, 2, 4)
    middles = into_frame(trip.poses[scan], legs[legs[:, 0, 2] > 0, :, :2].mean(axis=1))
    hits = cartesian(trip.angles, trip.ranges[scan])[trip.owners[scan] == PERSON]
    seen = (np.linalg.norm(middles[:, None] - hits, axis=2) < 0.5).sum(axis=1) >= 3
    matches = np.linalg.norm(reports[:, None] - middles, axis=2) < 0.5
    return matches.any(axis=1), matches.any(axis=0)[seen & (np.hypot(*middles.T) < REACH - 0.2)]


def judge_openings(label):
    def judge(trip, scan, objects):
        """An opening should be found if a beam passes within 0.2 m of its middle."""
        reports = np.reshape([(o.x, o.y) for o in objects if o.label == label], (-1, 2))
        openings = trip.building.openings
        middles = into_frame(trip.poses[scan], trip.building.middles(openings))
        true, unsure = (np.array([o.label == name for o in openings], bool) for name in (label, "unsure"))
        matches = np.linalg.norm(reports[:, None] - middles, axis=2) < 0.5
        ends = cartesian(trip.angles, trip.ranges[scan])[np.isfinite(trip.ranges[scan])]
        due = true & (np.hypot(*middles.T) < REACH)
        due[due] = distances_to(np.stack([0 * ends, ends], axis=1), middles[due]).min(axis=1, initial=1) < 0.2
        return matches[:, true].any(axis=1)[~matches[:, unsure].any(axis=1)], matches[:, due].any(axis=0)

    return judge


JUDGES = {
    "wall": judge_walls,
    "furniture": judge_furniture,
    "person": judge_people,
    "door": judge_openings("door"),
    "recess": judge_openings("recess"),
}


def measure(recognizer, buildings=60, seed=2027):
    """Precision, recall and F1 by label, and the accuracy of open and cluttered."""
    right, found, agreeing = defaultdict(list), defaultdict(list), []
    for index in range(buildings):
        rng = np.random.default_rng([seed, 9, index])
        trip = drive(generate(rng), LASERS[index % len(LASERS)], rng, scans=250)
        recording = feeler.read(trip.ranges, angles=trip.angles, poses=trip.odometry, times=trip.times)
        answers = list(recognizer.run(recording))
        agreeing += list(clutter_labels(trip) == [answer.label for answer in answers])
        for answer in answers[5::10]:
            for label, judge in JUDGES.items():
                reports, truths = judge(trip, answer.frame, answer.objects)
                right[label] += list(reports)
                found[label] += list(truths)
    means = {label: (np.mean(right[label]), np.mean(found[label])) for label in JUDGES}
    return {label: (p, r, 2 * p * r / (p + r)) for label, (p, r) in means.items()}, np.mean(agreeing)


if __name__ == "__main__":
    scores, clutter = measure(setup(__doc__, "landmarks")[1])
    print_table(
        ["Object", "Precision", "Recall", "F1"],
        ([name, *(f"{v:.3f}" for v in scores[name])] for name in scores),
    )
    print(f"\nopen / cluttered: {clutter:.1%}")
