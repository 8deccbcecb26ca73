"""The checks that every task and method of the laser must pass."""

from itertools import pairwise

import numpy as np
import pytest
import rooms

import feeler
from feeler.tasks.catalog import TASKS

TRAINED = [("place", method) for method in TASKS["place"].methods]
BUNDLED = [("place", None), ("landmarks", None)]
POSES, ANGLES = rooms.into_the_office(), rooms.fan()
RANGES = rooms.scans(rooms.OFFICE, POSES)
RANGES[20] = np.inf
RANGES[70] = rooms.scan(rooms.ROOM, (1, 1, 0.7))  # breaks the map


@pytest.fixture(
    scope="module", params=BUNDLED + TRAINED, ids=lambda pair: f"{pair[0]}-{pair[1] or 'bundled'}"
)
def recognizer(request, two_places):
    task, method = request.param
    return feeler.train(task, two_places, method=method) if method else feeler.load(task)


def drive(ranges=RANGES):
    return feeler.read(ranges, angles=ANGLES, poses=POSES[: len(ranges)], rate=10)


def assert_same(answers, expected):
    assert [(a.frame, a.time, a.label) for a in answers] == [(a.frame, a.time, a.label) for a in expected]
    np.testing.assert_allclose(rooms.probabilities(answers), rooms.probabilities(expected), atol=1e-5)
    objects, expected_objects = ([o for a in run for o in a.objects] for run in (answers, expected))
    assert [o.label for o in objects] == [o.label for o in expected_objects]
    numbers = [[(o.x, o.y, o.probability) for o in found] for found in (objects, expected_objects)]
    np.testing.assert_allclose(*numbers, atol=1e-4)


def test_every_scan_gets_an_answer_with_proper_probabilities(recognizer):
    answers = list(recognizer.run(drive()))
    assert [answer.frame for answer in answers] == list(range(len(RANGES)))
    assert {answer.label for answer in answers} <= {*recognizer.classes, "unknown"}
    assert (rooms.probabilities(answers) >= 0).all()
    np.testing.assert_allclose(rooms.probabilities(answers).sum(axis=1), 1, atol=1e-6)


def test_a_scan_that_shows_nothing_is_unknown(recognizer):
    assert list(recognizer.run(drive()))[20].label == "unknown"


@pytest.mark.parametrize("seed", range(2))
def test_any_chunking_gives_the_same_answers(recognizer, seed):
    (chunk,), stream = drive().chunks(), recognizer.stream()
    cuts = np.unique([0, *np.random.default_rng(seed).integers(len(chunk), size=15), len(chunk)])
    parts = [chunk.part(start, stop) for start, stop in pairwise(cuts)]
    assert_same(
        [a for part in parts for a in stream.push(part)] + stream.close(), list(recognizer.run(drive()))
    )


def test_live_scans_give_the_answers_of_a_log(recognizer):
    stream = recognizer.stream(rate=10)
    live = [
        a for ranges, pose in zip(RANGES, POSES, strict=True) for a in stream.push(ranges, ANGLES, pose=pose)
    ]
    assert_same(live, list(recognizer.run(drive())))


def test_catching_up_and_reusing_the_drivers_buffer_change_no_answer(recognizer):
    stream, buffer, live = recognizer.stream(rate=10), np.empty(len(ANGLES), np.float32), []
    for index, pose in enumerate(POSES):
        buffer[:] = RANGES[index]
        live += stream.push(buffer, ANGLES, pose=pose)
        buffer[:] = 0.3
        for _ in range(index % 3):
            stream.catch_up()
    assert_same(live, list(recognizer.run(drive())))


def test_later_scans_never_change_earlier_answers(recognizer):
    assert_same(list(recognizer.run(drive(RANGES[:55]))), list(recognizer.run(drive()))[:55])


def test_saving_and_loading_change_nothing(recognizer, tmp_path):
    recognizer.save(tmp_path / "model.feeler")
    assert list(feeler.load(tmp_path / "model.feeler").run(drive())) == list(recognizer.run(drive()))


@pytest.mark.filterwarnings("ignore::feeler.FeelerWarning")
@pytest.mark.parametrize("seed", range(3))
def test_wild_scans_are_answered(recognizer, seed):
    rng, stream = np.random.default_rng(seed), recognizer.stream()
    for _ in range(25):
        beams = rng.choice([1, 2, 3, 9, 200, 1500])
        ranges = (
            rng.choice([0, np.nan, 1e-6, 0.3, 2.0, 1e9], beams)
            if rng.random() < 0.5
            else rng.random(beams) * 6
        )
        angles = rooms.fan(rng.uniform(1, 360), beams) + rng.uniform(-1, 1)
        (answer,) = stream.push(ranges, angles, pose=rng.normal(0, rng.choice([0.1, 1e6]), 3))
        assert sum(answer.probabilities.values()) == pytest.approx(1)
        assert np.isfinite([(o.x, o.y, o.probability) for o in answer.objects]).all()


def test_bad_input_is_refused_by_name(recognizer):
    with pytest.raises(feeler.FeelerError, match="angles"):
        recognizer.stream().push(RANGES[0], ANGLES[1:])
    with pytest.raises(feeler.FeelerError, match="pose"):
        recognizer.stream().push(RANGES[0], ANGLES, pose=(1, 2))
    with pytest.raises(feeler.FeelerError, match=r"feeler\.read"):
        recognizer.run("drive.bag")


@pytest.mark.parametrize(("task", "method"), TRAINED)
def test_a_seed_repeats_training(task, method, two_places, tmp_path):
    for name in "ab":
        feeler.train(task, two_places, method=method, seed=3).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(("task", "method"), TRAINED)
def test_two_plainly_different_classes_are_told_apart_better_than_by_chance(task, method, two_places):
    assert feeler.evaluate(task, two_places, method=method).accuracy > 0.7
