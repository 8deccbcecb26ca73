"""The two bundled models, from their networks."""

import numpy as np
from scipy import optimize, special

from feeler.features.laser.clutter import CLUTTERED_FROM
from feeler.learning.bundled.examples import random_drive
from feeler.models.linear import Linear
from feeler.models.novelty import fit_novelty
from feeler.recognizer.model import Model
from feeler.simulators.buildings import PLACES
from feeler.simulators.buildings.building import generate
from feeler.tasks.landmarks.task import LANDMARKS
from feeler.tasks.laser.surroundings import LATE_VIEWS
from feeler.tasks.place.observers import MapVerdict
from feeler.tasks.place.task import PLACE
from feeler.tasks.task import Setup

_SENSOR = {"kind": "2D laser", LATE_VIEWS: True}
_CLUTTER_SHARPNESS = 22.0
"""Suits the measured share's error in simulation, whose standard deviation is 0.08."""


def place_model(map_network: bytes, buildings: int, seed: int) -> Model:
    """Calibrate the network, and learn what is familiar to it, in buildings that it has not seen."""
    setup, features, places = Setup(_SENSOR, {"map": map_network}), [], []
    for index in range(buildings):
        rng = np.random.default_rng([seed, 2, index])
        trip = random_drive(generate(rng), rng, scans=80)
        seen = MapVerdict(setup, history=index % 5 > 0).observe(trip.scans())
        features.append(seen.features[seen.clear])
        places.append(trip.building.places(trip.poses[seen.clear, :2]))
    rows, labels = np.concatenate(features), np.concatenate(places)

    def surprise(sharpness: float) -> float:
        logarithms = special.log_softmax(sharpness * rows[:, : len(PLACES)], axis=1)
        return -logarithms[np.arange(len(labels)), labels].mean()

    weights = np.eye(rows.shape[1], len(PLACES)) * optimize.minimize_scalar(surprise, bounds=(0.2, 2.0)).x
    classifier = Linear(weights.astype(np.float32), np.zeros(len(PLACES), np.float32))
    folds = (np.arange(buildings) % 5).repeat([len(part) for part in places])
    novelty = fit_novelty(rows, folds, seed, margin=1.0)
    return Model(PLACE, "network", PLACES, "map-verdict", setup, classifier, novelty, 0.02)


def landmarks_model(map_network: bytes, leg_network: bytes) -> Model:
    weights = np.array([[0, _CLUTTER_SHARPNESS]], np.float32)
    classifier = Linear(weights, -CLUTTERED_FROM * weights[0])
    setup = Setup(_SENSOR, {"map": map_network, "legs": leg_network})
    return Model(LANDMARKS, "network", ("open", "cluttered"), "landmarks", setup, classifier, None, 0.05)
