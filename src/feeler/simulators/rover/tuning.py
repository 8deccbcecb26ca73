"""Tuning the PID and training the networks, to the same measure and on the same number of drives."""

import copy
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from feeler.base import progress
from feeler.base.arrays import Array
from feeler.simulators.rover.body import FREE_SPEED
from feeler.simulators.rover.drive import STATES, Controller, Drive
from feeler.simulators.rover.neural import Memory, Network, Neural, never_switching
from feeler.simulators.rover.pid import Gains, Pid
from feeler.simulators.rover.scenes import random_drive

START_UP = 20
"""Cycles in which the rover gets going, which no error counts."""

_PID_SCENES, _ROUNDS, _EPOCHS = 3, 6, 8
_VOLTAGE_PER_SPEED = 2.5
"""About what it takes to change the speed by 1 m/s within a cycle."""
_USUAL_CHANGE = 0.05
_OVERLAP = 20
"""Cycles of the neighbouring states that a network also learns, since recognition is never on time."""


def speed_error(drives: Iterable[Drive]) -> float:
    """m/s: the RMS difference between the target and the wheels' true speed."""
    errors = np.concatenate([(own.wheel_speeds - own.conditions.speed)[START_UP:] for own in drives])
    return float(np.sqrt(np.mean(errors**2)))


def tune_pid(drives: int, seed: int = 0) -> Gains:
    """Nelder and Mead's search, which tries all gains on the same few courses."""
    from scipy.optimize import minimize

    def error(gains: Array) -> float:
        pid = partial(Pid, gains=Gains(*gains))
        return speed_error(random_drive(seed, index, pid) for index in range(_PID_SCENES))

    simplex = np.array(Gains()) + np.vstack([np.zeros(3), np.diag([0.5, 7, 0.01])])
    options = {"initial_simplex": simplex, "maxfev": drives // _PID_SCENES}
    return Gains(*minimize(error, simplex[0], method="Nelder-Mead", options=options).x.tolist())


def train_networks(drives: int, seed: int = 0) -> dict[str, Network]:
    """One for each of `STATES`, and one for "any" from which they were specialised.

    A network learns the voltage that would have been right, in hindsight of the next cycle's speed. The PID
    drives the first round and the network the others, so it learns from the errors that it makes itself.
    """
    from sklearn.neural_network import MLPRegressor
    from sklearn.preprocessing import StandardScaler

    learner = MLPRegressor(hidden_layer_sizes=(64, 64), alpha=0.01, batch_size=256, random_state=seed)
    lessons, scaler = [], StandardScaler()
    controller: Callable[[float], Controller] = Pid
    rounds = np.array_split(range(drives), min(drives, _ROUNDS))
    for indices in progress.track("Training controllers", rounds, len(rounds)):
        lessons += [_lesson(random_drive(seed, index, controller)) for index in indices]
        inputs, changes, states = map(np.concatenate, zip(*lessons, strict=True))
        if not indices[0]:
            scaler.fit(inputs)
        networks = {"any": _teach(learner, scaler, inputs, changes)}
        controller = partial(Neural, networks=networks, choose=never_switching)
    for state in STATES:
        near = np.convolve(states == state, np.ones(2 * _OVERLAP + 1), "same") > 0
        networks[state] = _teach(copy.deepcopy(learner), scaler, inputs[near], changes[near])
    return networks


def _lesson(trip: Drive) -> tuple[Array, Array, Array]:
    """By cycle: the networks' input, the change of voltage that would have been right, and the state."""
    target = trip.conditions.speed
    before, memory = np.r_[target / FREE_SPEED, trip.voltages[:-1]], Memory(target)
    inputs = np.array(list(map(memory, trip.readings, before)), np.float32)
    right = trip.voltages[:-1] + _VOLTAGE_PER_SPEED * (target - trip.wheel_speeds[1:])
    return inputs[:-1], (np.clip(right, -1, 1) - before[:-1]).astype(np.float32), trip.states[:-1]


def _teach(learner: Any, scaler: Any, inputs: Array, changes: Array) -> Network:
    """Go on training. The result has the scaling of inputs and outputs folded into its weights."""
    scaled = scaler.transform(inputs)
    for _ in range(_EPOCHS):
        learner.partial_fit(scaled, changes / _USUAL_CHANGE)
    weights = [layer.astype(float) for layer in learner.coefs_]
    biases = [layer.astype(float) for layer in learner.intercepts_]
    weights[0] /= scaler.scale_[:, None]
    biases[0] -= scaler.mean_ @ weights[0]
    weights[-1] *= _USUAL_CHANGE
    biases[-1] *= _USUAL_CHANGE
    return Network(weights, biases)
