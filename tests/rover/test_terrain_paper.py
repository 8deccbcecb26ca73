from functools import partial

import numpy as np
import pytest
from rover_drives import answered, drives, recording, train

import feeler
from feeler.simulators.rover.course import bump
from feeler.simulators.rover.neural import ByRecognition, Neural
from feeler.simulators.rover.scenes import random_drive
from feeler.simulators.rover.tuning import speed_error, train_networks


def states(trip):
    return trip.states


@pytest.fixture(scope="module")
def trips():
    pytest.importorskip("mujoco")
    return drives(5, 4)


@pytest.fixture(scope="module")
def som(trips):
    return train(trips[:3], states, "som", hop=0.05)


def ramps(seconds=20, rate=40, names=("front.angle", "side.angle", "pitch")):
    """Each channel rises steadily, at its own rate."""
    times = np.arange(seconds * rate) / rate
    return feeler.read({name: 0.01 * (1 + index) * times for index, name in enumerate(names)}, rate=rate)


def test_the_input_is_three_angles_and_their_rates_a_quarter_second_apart():
    som = feeler.terrain_map(ramps())
    way, slopes = som.trajectory(ramps()), np.array([0.01, 0.02, 0.03])
    inputs = way.points / np.diag(som.projection.axes) + som.projection.centre
    expected = [np.r_[slopes * (way.times[-1] - back), slopes] for back in (0, 0.25, 0.5, 0.75)]
    np.testing.assert_allclose(inputs[-1], np.ravel(expected), atol=1e-4)
    assert len(som.names) == 24


def test_a_robot_without_linkages_is_mapped_by_its_imu():
    rng, names = np.random.default_rng(0), [f"{kind}.{axis}" for kind in ("gyro", "accel") for axis in "xyz"]
    shaking = {name: rng.normal(9.81 * (name == "accel.z"), 0.1, 1000) for name in [*names, "left.effort"]}
    som = feeler.terrain_map(log := feeler.read(shaking, rate=40))
    assert {name.split()[0] for name in som.names} == set(shaking)
    way = som.trajectory(log)
    newest = (way.points / np.diag(som.projection.axes) + som.projection.centre)[-1, 0]
    last_quarter_second = shaking["gyro.x"][: way.frames[-1] + 1][-11:]
    assert newest == pytest.approx(np.log(np.abs(np.diff(last_quarter_second)).mean()), abs=0.01)


def test_the_som_tells_flat_up_and_down_on_an_unseen_drive(som, trips):
    truth, said, _ = answered(som, trips[3:], states)
    assert (truth == said).mean() > 0.95


@pytest.mark.parametrize("method", ["k-means", "som-pca", "som-isomap", "som-of-soms"])
def test_the_other_methods_do_too_and_survive_saving(method, trips, tmp_path):
    (recognizer := train(trips[:3], states, method, hop=0.25)).save(tmp_path / "rover.feeler")
    truth, said, _ = answered(feeler.load(tmp_path / "rover.feeler"), trips[3:], states)
    assert (truth == said).mean() > 0.8
    assert np.array_equal(said, list(answered(recognizer, trips[3:], states))[1])


def test_a_models_map_shows_the_units_that_gave_its_answers(som, trips):
    chart, answers = feeler.terrain_map(som), list(som.run(recording(trips[3]), smoothing=False))
    way = chart.trajectory(recording(trips[3]))
    assert way.frames.tolist() == [answer.frame for answer in answers]
    given = np.array([[answer.probabilities[label] for label in chart.classes] for answer in answers])
    assert np.isclose(chart.shares[tuple(way.cells.T)], given).all(axis=1).mean() > 0.99
    assert chart.u_matrix.shape == (30, 30)


def test_an_unlabelled_map_places_an_unseen_bump_between_its_neighbours():
    pytest.importorskip("mujoco")
    crossings = {
        height: [recording(trip) for trip in drives(round(100 * height), 2, obstacles=[bump(height)])]
        for height in (0.06, 0.10, 0.12, 0.18)
    }
    unseen = crossings.pop(0.10)[0]
    chart = feeler.terrain_map([own for pair in crossings.values() for own in pair], pca=True)
    kept = chart.contribution_ratios.cumsum()[chart.units.shape[2] - 2 :]
    assert kept[0] < 0.85 <= kept[1]
    known = {height: list(map(chart.trajectory, pair)) for height, pair in crossings.items()}
    assert chart.interpolate(chart.trajectory(unseen), known) == pytest.approx(0.10, abs=0.015)
    with pytest.raises(feeler.FeelerError, match="two values"):
        chart.interpolate(chart.trajectory(unseen), {0.06: known[0.06]})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (partial(feeler.terrain_map, "drive.csv"), "feeler.read"),
        (partial(feeler.terrain_map, []), "feeler.read"),
        (lambda: feeler.terrain_map(feeler.load("place")), "som and som-pca"),
        (lambda: feeler.terrain_map(ramps(), pca=85), "pca must be"),
        (lambda: feeler.terrain_map(ramps(), size=3), "no option size"),
        (lambda: feeler.terrain_map(ramps(seconds=1), window=2), "no whole window"),
    ],
)
def test_a_map_refuses_by_name(call, cause):
    with pytest.raises(feeler.FeelerError, match=cause):
        call()


def test_networks_can_be_trained_on_fewer_drives_than_there_are_rounds():
    pytest.importorskip("mujoco")
    assert set(train_networks(drives=1)) == {"any", "flat", "up", "down"}


def test_networks_switched_by_recognition_hold_the_speed_better_than_the_pid(som):
    networks, used = train_networks(drives=6), []

    def switching(target):
        used.append(Neural(target, networks, ByRecognition(som.stream())))
        return used[-1]

    with_pid, with_networks = (random_drive(6, 0, *own, obstacles=[bump(0.18)]) for own in ([], [switching]))
    assert np.mean(used[0].choices == with_networks.states) > 0.9
    assert speed_error([with_networks]) < 0.9 * speed_error([with_pid])
