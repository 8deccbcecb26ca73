"""Doors, legs and the laser paper's scenes, on real logs."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from common import percent, print_table, rows, setup

import feeler

LUND_COLUMNS = "door", "recess", "furniture", "person", "cluttered"
LUND_SCENES = {
    "doorthickwalls": ("a door: open, half open or closed", {"door", "recess"}),
    "hackinwall": ("an alcove", {"recess"}),
    "chair40cmfromwall": ("a chair 0.4 m from a wall", {"furniture"}),
    "chairagainstwall": ("a chair against a wall", {"furniture"}),
    "humanhallway": ("a person in a hallway", {"person"}),
    "inmess": ("a mess", {"cluttered"}),
    "wall": ("a wall, with desks beside it", {"wall"}),
}


def door_reports(recognizer, log):
    """(n, 3) Frame, and x, y in the log's own frame, of every door reported."""
    recording = feeler.read(log)
    poses = np.concatenate([chunk.poses for chunk in recording.chunks()])
    return np.array(
        [
            (answer.frame, place.real, place.imag)
            for answer, (x, y, heading) in zip(recognizer.run(recording), poses, strict=True)
            for door in answer.objects
            if door.label == "door"
            for place in [complex(x, y) + complex(door.x, door.y) * np.exp(1j * heading)]
        ]
    )


def judge_doors(reports, doors):
    """Which reports are right, which are wrong, and which sure doors were found."""
    middles = np.array([(float(door["x"]), float(door["y"])) for door in doors])
    sure = np.array([door["certainty"] == "sure" for door in doors])
    distances = np.linalg.norm(reports[:, None, 1:] - middles, axis=2)
    matches = distances[:, sure] < 0.5
    right = matches.any(axis=1)
    wrong = ~right & ~(distances[:, ~sure] < 0.8).any(axis=1)
    return right, wrong, [len(set(reports[column, 0])) >= 3 for column in matches.T]


class DoorScore(NamedTuple):
    found: int
    sure: int
    precision: float


def doors(data, recognizer):
    scores = {}
    for building in "freiburg-079", "intel":
        reports = door_reports(recognizer, data / "buildings" / f"{building}.log.gz")
        right, wrong, found = judge_doors(reports, rows(data / "buildings" / f"{building}.doors.csv"))
        scores[building] = DoorScore(sum(found), len(found), round(right.sum() / (right | wrong).sum(), 3))
    return scores


def people(recognizer, path, topic):
    answers = recognizer.run(feeler.read(path, topic=topic))
    return {a.frame: [(o.x, o.y) for o in a.objects if o.label == "person"] for a in answers}


def legs_found(data, recognizer):
    """By bag, the share of marked legs that have a person within 0.5 m."""
    marked, found = rows(data / "legs" / "legs.csv"), defaultdict(list)
    seen = {
        bag: people(recognizer, data / "legs" / bag, "/training_scan") for bag in {m["path"] for m in marked}
    }
    for leg in marked:
        spot = float(leg["x"]), float(leg["y"])
        is_found = any(math.dist(spot, person) < 0.5 for person in seen[leg["path"]][int(leg["frame"])])
        for name in "all four", leg["path"]:
            found[name].append(is_found)
    return {name: np.mean(outcomes) for name, outcomes in found.items()}


def false_people(data, recognizer):
    """How many a scan, in the bag that has none."""
    bag, topics = data / "legs/negative_2.bag", ("/left_scan", "/rear_scan", "/right_scan")
    return np.mean([len(seen) for topic in topics for seen in people(recognizer, bag, topic).values()])


def lund(data, recognizer):
    """In the labelled scans, what is reported in the authors' window: the front 90 degrees within 4 m."""
    labelled = defaultdict(set)
    for span in rows(data / "lund" / "doors.csv"):
        labelled[span["path"]] |= set(range(int(span["start_frame"]), int(span["end_frame"])))
    for run, (scene, right) in LUND_SCENES.items():
        counts = Counter()
        for answer in recognizer.run(feeler.read(data / "lund" / run)):
            if answer.frame in labelled[run]:
                ahead = {o.label for o in answer.objects if abs(o.y) <= o.x and math.hypot(o.x, o.y) < 4}
                counts.update([*ahead, answer.label, *["right"] * bool(right & {*ahead, answer.label})])
        shares = [counts[label] / len(labelled[run]) for label in ("right", *LUND_COLUMNS)]
        yield scene, " or ".join(sorted(right)), *(f"{share:.0%}" for share in shares)


if __name__ == "__main__":
    given = setup(__doc__, "landmarks")
    print_table(
        ["Building", "Found", "Sure doors", "Precision"], ([name, *s] for name, s in doors(*given).items())
    )
    print_table(["Bag", "Legs found"], ([name, percent(share)] for name, share in legs_found(*given).items()))
    print(f"\nFalse people a scan: {false_people(*given):.3f}")
    print_table(["Scene", "Right answer", "Given", *LUND_COLUMNS], lund(*given))
