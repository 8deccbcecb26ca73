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
_SMEARED = 1.15
"""Logged poses are set aside if they spread the walls over this many times the pixels that matching does."""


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
        raise FeelerError(f"A map is coloured by place, so it needs a place model, not one for {recognizer.task}.")
    by_log, by_matching = _Painter(len(recognizer.classes)), _Painter(len(recognizer.classes))
    last = None
    for key in _keys(recording, recognizer):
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
    if last is None:
        raise FeelerError(f"{recording.name} has no poses, and a map needs them to say where things are.")
    if by_log.spread() > _SMEARED * by_matching.spread():
        warn("The log's poses drift, so the map follows scan matching from the first pose. It closes no loops.")
        return by_matching.plan(recognizer.classes)
    return by_log.plan(recognizer.classes)


def _keys(recording: Recording, recognizer: Recognizer) -> Iterator[_Key]:
    is_dense = recognizer.model.features == "map-verdict"
    surveyor, stream = Surveyor((recognizer if is_dense else load("place")).model.setup, True), recognizer.stream()
    for chunk in recording.chunks():
        around, answers = surveyor.survey(chunk), [] if is_dense else stream.push(chunk)
        scans = np.flatnonzero(around.views.keys)
        for view, scan in enumerate(scans):
            if np.isfinite(chunk.poses[scan, 0]):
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
        doors = doors[(doors[:, clusters.PROBABILITY] > _SURE_DOOR) & (np.hypot(doors[:, 0], doors[:, 1]) < REACH)]
        doors[:, :2] = out_of_frame(pose, into_frame(local, out_of_frame(centre, doors[:, :2])))
        self._doors.append(doors)

    def spread(self) -> float:
        return int((self._canvas.values[..., _HITS] > 0).sum()) if self._canvas else math.inf

    def plan(self, classes: tuple[str, ...]) -> FloorPlan:
        if self._canvas is None:
            raise FeelerError(f"The drive covers more than {MOST_PIXELS * PIXEL**2:,.0f} square metres, a map's limit.")
        if not self._canvas.values.any():
            raise FeelerError("The laser saw nothing to map.")
        self._canvas.trim()
        hits, free = self._canvas.values[..., _HITS], self._canvas.values[..., _FREE]
        labels = np.where(free > 0, self._canvas.values[..., _VOTES:].argmax(axis=2), UNSEEN)
        sightings = np.concatenate(self._doors)
        doors = [
            Landmark("door", probability, x, y, width)
            for x, y, probability, width in clusters.gather(sightings, 0.7).tolist()
            if (np.hypot(sightings[:, 0] - x, sightings[:, 1] - y) < 0.5).sum() >= _DOOR_SIGHTINGS
        ]
        x, y = (self._canvas.corner * PIXEL).tolist()
        return FloorPlan(classes, np.where(hits > 0.15 * free, OCCUPIED, labels), (x, y), PIXEL, doors)
