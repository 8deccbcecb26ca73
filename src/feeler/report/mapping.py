"""`floor_plan`: a drive's labelled map, by whichever poses make it sharpest."""

import math
from collections.abc import Iterator

import numpy as np

from feeler.base.errors import FeelerError, warn
from feeler.features.poses import Pose, between, cartesian, compose
from feeler.formats.laser.sensor import LASER
from feeler.formats.recording import Recording
from feeler.recognizer.recognizer import Recognizer, load
from feeler.report.floor_plan import FloorPlan
from feeler.report.painter import KeyScan, Painter
from feeler.tasks.laser.scene import REACH
from feeler.tasks.laser.surroundings import Surveyor
from feeler.tasks.task import Setup

_NOTICEABLE_SMEAR, _FEWEST_TO_COMPARE = 0.03, 128
_WORST_LOGGED_SMEAR, _WORST_MATCHED_SMEAR = 0.4, 0.2
"""Matching closes no loops, so where it smears, that is more likely drift than passers-by."""


def floor_plan(recording: Recording, recognizer: Recognizer | None = None) -> FloorPlan:
    """Map the floor within 3.7 m of a drive by place, with `recognizer` or the bundled model."""
    recognizer = recognizer or load("place")
    check_maps_places(recognizer)
    by_log, by_matching = Painter(len(recognizer.classes)), Painter(len(recognizer.classes))
    last, logged, unplaced, beaten_smear = None, set(), 0, math.inf
    for key in _keys(recording, recognizer):
        if math.isnan(key.logged[0]):
            unplaced += 1
            continue
        logged.add(key.logged)
        local: Pose = tuple(key.around.views.poses[key.scan])
        if last is None:
            matched = key.logged
        elif key.around.views.fresh[key.scan]:
            matched = compose(matched, between(last[0], key.logged))
        else:
            matched = compose(matched, between(last[1], local))
        last = key.logged, local
        by_log.paint(key, np.array(key.logged))
        by_matching.paint(key, np.array(matched))
        # Matching drifts too, and after many laps may look as bad. So they are also compared on the way.
        is_due = by_log.count >= _FEWEST_TO_COMPARE and by_log.count.bit_count() == 1
        if is_due and _is_sharper(by_matching, by_log):
            beaten_smear = by_log.smear()
    # Odometry that is stuck at zero is believed for the first few scans.
    if len(logged) <= (unplaced > 0):
        raise FeelerError(f"{recording.name} has no poses, and a map needs them to say where things are.")
    # Localisation that was lost at first recovers, and drift doesn't.
    log_drifts = by_log.smear() > beaten_smear - _NOTICEABLE_SMEAR
    best = by_matching if log_drifts or _is_sharper(by_matching, by_log) else by_log
    plan = best.plan(recognizer.classes)
    if best.smear() > (_WORST_LOGGED_SMEAR if best is by_log else _WORST_MATCHED_SMEAR):
        raise FeelerError(
            f"The poses of {recording.name} drift too far for a map: {best.smear():.0%} of returns fall on "
            "floor that is otherwise free. Use a log with poses from SLAM or localisation."
        )
    if unplaced > 0.1 * len(logged):
        warn(f"Part of {recording.name} has no poses, and is left off the map.")
    if best is by_matching:
        warn("The log's poses drift, so the map follows scan matching, starting from the first pose.")
    return plan


def _is_sharper(one: Painter, other: Painter) -> bool:
    return one.smear() + _NOTICEABLE_SMEAR < other.smear()


def check_maps_places(recognizer: Recognizer) -> None:
    if recognizer.task != "place":
        raise FeelerError(f"A map is coloured by place, so it needs a place model, not {recognizer.task}.")


def _keys(recording: Recording, recognizer: Recognizer) -> Iterator[KeyScan]:
    is_dense = recognizer.model.features == "map-verdict"
    networks = (recognizer if is_dense else load("place")).model.setup.networks
    surveyor = Surveyor(Setup(networks=networks), history=True)
    stream = recognizer.stream()
    for chunk in recording.chunks(LASER, localised=True):
        around, answers = surveyor.survey(chunk), [] if is_dense else stream.push(chunk)
        scans = np.flatnonzero(around.views.keys).tolist()
        for view, scan in enumerate(scans):
            angles, ranges = chunk.beams(scan)
            verdict = None if is_dense else np.array(list(answers[scan].probabilities.values()))
            hits = cartesian(angles, ranges)[ranges < REACH]
            yield KeyScan(
                int(chunk.frames[scan]), around, scan, view, tuple(chunk.poses[scan]), hits, verdict
            )
