import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import wall_simulated
from common import rows

import feeler
from feeler.simulators.quadcopter.drone import Drone

pytest.importorskip("mujoco")


@pytest.fixture(scope="module")
def flights(tmp_path_factory):
    return feeler.simulate("wall", tmp_path_factory.mktemp("flights"), count=8, seed=3)


def table(path):
    return np.loadtxt(path, delimiter=",", skiprows=1)


def test_every_flight_passes_through_every_condition(flights):
    expected = {(side, "none") for side in ("none", "left", "right", "front")}
    expected |= {("none", distractor) for distractor in wall_simulated.DISTRACTORS}
    for _, legs in wall_simulated.legs_by_log(flights):
        assert {(leg["label"], leg["distractor"]) for leg in legs} == expected


def test_a_seed_repeats_a_flight(flights, tmp_path):
    again = feeler.simulate("wall", tmp_path, count=1, seed=3)
    assert again.with_name("01-flight.csv").read_bytes() == flights.with_name("01-flight.csv").read_bytes()


def test_the_spectra_are_those_of_real_flights(flights):
    simulated = wall_simulated.spectra(flights)
    for name, real in wall_simulated.REAL.items():
        np.testing.assert_allclose(simulated[name], real, rtol=0.5, err_msg=name)


def test_a_wall_gives_no_steady_tilt(flights):
    tilts = {}
    for leg in rows(flights):
        span = slice(round(100 * float(leg["start"])), round(100 * float(leg["end"])))
        tilts.setdefault(leg["label"], []).append(table(flights.parent / leg["path"])[span, 7:].mean(axis=0))
    means = {label: np.degrees(np.mean(own, axis=0)) for label, own in tilts.items()}
    assert all(abs(means[side] - means["none"]).max() < 0.25 for side in ("left", "right", "front"))


def test_a_flight_begins_and_ends_at_rest_on_the_floor(flights):
    samples = table(flights.with_name("01-flight.csv"))
    for still in samples[20:250], samples[-100:]:
        assert still[:, 1:4].std(axis=0).max() < 0.005
        assert still[:, 6].mean() == pytest.approx(9.81, abs=1.5)


def test_the_drone_goes_where_it_is_sent_and_its_gyro_follows_its_attitude():
    drone = Drone(np.random.default_rng(0), gap=2)
    drone.fly(1, (0, 0, 0.4))
    samples = np.vstack([drone.fly(1, (0.4, -0.4, 0)), drone.fly(3)])
    np.testing.assert_allclose(drone.position, (-1.6, -0.4, 0.4), atol=0.05)
    assert samples[:40, 6:].mean(axis=0).min() > 0.03  # right side down, nose down
    turned = np.cumsum(samples[:, :2], axis=0) / 100
    np.testing.assert_allclose(turned, samples[:, 6:] - samples[0, 6:], atol=0.03)
    assert not drone.has_hit_wall
    drone.fly(4, (0.5, 0, 0))
    assert drone.has_hit_wall


def test_feeling_the_wall_avoids_collisions_in_the_example():
    script = Path(__file__).parents[2] / "examples" / "leave_the_wall.py"
    command = [sys.executable, script, "--approaches", "6", "--flights", "6"]
    without, with_feeler = subprocess.check_output(command, text=True).splitlines()
    assert "6 of 6 collided" in without
    assert any(f": {count} of 6 collided" in with_feeler for count in (0, 1))
