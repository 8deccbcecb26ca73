"""`floor_plan`: painting what the local map saw onto one map of the whole drive."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError, warn
from feeler.features import clusters
from feeler.features.local_map import NEAR_PIXEL, NEAR_PIXELS
from feeler.features.poses import Pose, between, cartesian, compose, into_frame, out_of_frame
from feeler.formats.recording import Recording
from feeler.models.classifier import softmax
from feeler.recognizer.recognizer import Recognizer, load
from feeler.report.canvas import MOST_PIXELS, PIXEL, Canvas, TooLargeError
from feeler.report.floor_plan import OCCUPIED, UNSEEN, FloorPlan
from feeler.sensors.answer import Landmark
from feeler.tasks.laser import layers
from feeler.tasks.laser.scene import REACH, openings
from feeler.tasks.laser.surroundings import Surroundings, Surveyor

_RADIUS = round(REACH / PIXEL)
_SQUARE = np.moveaxis(np.mgrid[-_RADIUS : _RADIUS + 1, -_RADIUS : _RADIUS + 1], 0, -1)
_DISC = np.hypot(_SQUARE[..., 0], _SQUARE[..., 1]) < _RADIUS
_NEARNESS = 1 / (1 + (_SQUARE[_DISC] ** 2).sum(axis=1) * (PIXEL / 0.7) ** 2) ** 2
_HITS, _FREE, _VOTES = 0, 1, 2
_SURE_DOOR, _DOOR_SIGHTINGS = 0.8, 3
_NOTICEABLE_SMEAR = 0.03
_WORST_LOGGED_SMEAR, _WORST_MATCHED_SMEAR = 0.4, 0.2
"""Matching closes no loops, so where it smears, that is more likely drift than passers-by."""
_SOLID = 0.15
"""A pixel is occupied if it was hit at least this often for each time that it was seen free."""


class _Key(NamedTuple):
    """A key scan. `verdict` is the model's probabilities there, unless it can judge every cell around."""

    around: Surroundings
    scan: int
    view: int
    logged: Pose
    hits: Array
    verdict: Array | None


def floor_plan(recording: Recording, recognizer: Recognizer | None = None) -> FloorPlan:
    """Map the floor within 3.7 m of a drive by place, with `recognizer` or the bundled model."""
    recognizer = recognizer or load("place")
    if recognizer.task != "place":
        raise FeelerError(
            f"A map is coloured by place, so it needs a place model, not one for {recognizer.task}."
        )
    by_log, by_matching = _Painter(len(recognizer.classes)), _Painter(len(recognizer.classes))
    last, logged, unplaced = None, set(), 0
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
    # Odometry that is stuck at zero is believed for the first few scans.
    if len(logged) <= (unplaced > 0):
        raise FeelerError(f"{recording.name} has no poses, and a map needs them to say where things are.")
    best = by_log if by_log.smear() <= by_matching.smear() + _NOTICEABLE_SMEAR else by_matching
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


def _keys(recording: Recording, recognizer: Recognizer) -> Iterator[_Key]:
    is_dense = recognizer.model.features == "map-verdict"
    surveyor, stream = (
        Surveyor((recognizer if is_dense else load("place")).model.setup, True),
        recognizer.stream(),
    )
    for chunk in recording.chunks(localised=True):
        around, answers = surveyor.survey(chunk), [] if is_dense else stream.push(chunk)
        scans = np.flatnonzero(around.views.keys).tolist()
        for view, scan in enumerate(scans):
            angles, ranges = chunk.beams(scan)
            verdict = None if is_dense else np.array(list(answers[scan].probabilities.values()))
            hits = cartesian(angles, ranges)[ranges < REACH]
            yield _Key(around, scan, view, tuple(chunk.poses[scan]), hits, verdict)


class _Painter:
    def __init__(self, classes: int) -> None:
        self._canvas: Canvas | None = Canvas(_VOTES + classes)
        self._doors = [np.empty((0, 4))]

    def paint(self, key: _Key, pose: Array) -> None:
        if self._canvas is None:
            return
        middle = np.floor(pose[:2] / PIXEL).astype(int)
        try:
            window = self._canvas.window(middle - _RADIUS, len(_SQUARE))
        except TooLargeError:
            self._canvas = None
            return
        around, views = key.around, key.around.views
        local, centre = views.poses[key.scan], views.centres[key.view]
        points = out_of_frame(local, into_frame(pose, (middle + _SQUARE[_DISC] + 0.5) * PIXEL))
        column, row = (into_frame(centre, points) / NEAR_PIXEL + NEAR_PIXELS / 2).astype(int).T
        free = views.near[key.view, 1, row, column] > 100
        verdict = key.verdict
        if verdict is None:
            verdict = softmax(around.logits(layers.PLACE, np.full(len(points), key.scan), points))
        window[_DISC, _FREE:] += np.column_stack([free, (free * _NEARNESS)[:, None] * verdict])
        column, row = (np.floor(out_of_frame(pose, key.hits) / PIXEL).astype(int) - middle + _RADIUS).T
        window[column, row, _HITS] += 1

        doors = openings(around.layers[around.newest[key.scan]], "door")
        doors = doors[
            (doors[:, clusters.PROBABILITY] > _SURE_DOOR) & (np.hypot(doors[:, 0], doors[:, 1]) < REACH)
        ]
        doors[:, :2] = out_of_frame(pose, into_frame(local, out_of_frame(centre, doors[:, :2])))
        self._doors.append(doors)

    def smear(self) -> float:
        """The share of hits that fell on free floor. Passers-by cause a few, and wrong poses many."""
        if self._canvas is None:
            return math.inf
        hits, free = self._canvas.values[..., _HITS], self._canvas.values[..., _FREE]
        return float(hits[hits <= _SOLID * free].sum() / max(1.0, hits.sum()))

    def plan(self, classes: tuple[str, ...]) -> FloorPlan:
        if self._canvas is None:
            raise FeelerError(
                f"The drive covers more than {MOST_PIXELS * PIXEL**2:,.0f} square metres, a map's limit."
            )
        if not self._canvas.values.any():
            raise FeelerError("The laser saw nothing to map.")
        self._canvas.trim()
        hits, free = self._canvas.values[..., _HITS], self._canvas.values[..., _FREE]
        labels = np.where(free > 0, self._canvas.values[..., _VOTES:].argmax(axis=2), UNSEEN)
        sightings = np.concatenate(self._doors)
        doors = []
        for x, y, probability, width in clusters.gather(sightings, 0.7).tolist():
            pixel = np.clip(np.array([x, y]) // PIXEL - self._canvas.corner, 0, np.array(free.shape) - 1)
            chances, taken = (
                free[tuple(pixel.astype(int))],
                (np.hypot(*(sightings[:, :2] - [x, y]).T) < 0.5).sum(),
            )
            if taken >= max(_DOOR_SIGHTINGS, chances / 3):
                doors.append(Landmark("door", probability, x, y, width))
        x, y = (self._canvas.corner * PIXEL).tolist()
        return FloorPlan(classes, np.where(hits > _SOLID * free, OCCUPIED, labels), (x, y), PIXEL, doors)
