import numpy as np
import pytest
from laser_samples import FRONT, flaser, room, saved, scans_in

from feeler.base.errors import FeelerWarning
from feeler.formats.reading import read


def timed(times, **options):
    return scans_in(np.tile(room(FRONT), (len(times), 1)), angles=FRONT, times=times, **options)


def log_with(folder, stamps, logged):
    return saved(
        folder, "".join(flaser(room(FRONT), (1, 2, 0), *t) for t in zip(stamps, logged, strict=True))
    )


def test_times_are_exact_seconds_from_the_first_scan():
    assert timed(1.7e9 + np.arange(4) / 10).times.tolist() == [0, 0.1, 0.2, 0.3]


def test_dates_give_the_same_times():
    dates = np.datetime64("2024-01-31T12:00") + np.arange(4) * np.timedelta64(100, "ms")
    assert timed(dates).times.tolist() == [0, 0.1, 0.2, 0.3]


@pytest.mark.parametrize("stamps", [["0"] * 8, ["1.01893e+09"] * 5 + ["1.01894e+09"] * 3, ["17.25"] * 8])
def test_useless_stamps_give_way_to_receive_times_with_one_warning(tmp_path, stamps):
    with pytest.warns(FeelerWarning, match="receive times") as said:
        found = scans_in(log_with(tmp_path, stamps, 50 + np.arange(8) / 4))
    assert len(said) == 1
    assert found.times.tolist() == (np.arange(8) / 4).tolist()
    assert found.restarts.sum() == 1


def test_without_any_usable_clock_times_count_frames_and_it_is_said_once(tmp_path):
    recording = read(log_with(tmp_path, [0] * 5, [0] * 5))
    with pytest.warns(FeelerWarning, match="--rate") as said:
        (found,), _ = recording.chunks(), list(recording.chunks())
    assert len(said) == 1
    assert found.times.tolist() == [0, 1, 2, 3, 4]
    assert not recording.timed


@pytest.mark.filterwarnings("error")
def test_scans_need_no_time():
    assert scans_in(np.tile(room(FRONT), (3, 1)), angles=FRONT).times.tolist() == [0, 1, 2]


@pytest.mark.filterwarnings("error")
def test_a_stamp_that_repeats_or_is_missing_now_and_then_is_no_fault():
    assert timed([5.5, 5.5, 5.7, 5.8, 5.9, np.nan, 6.1]).times.tolist() == [0, 0, 0.2, 0.3, 0.4, 0.4, 0.6]


def test_a_small_step_back_is_jitter():
    found = timed([10, 11, 10.2, 11.5])
    assert found.times.tolist() == [0, 1, 1, 1.5]
    assert found.restarts.tolist() == [True, False, False, False]


@pytest.mark.parametrize("after_jump", [100.0, 1.7e9])
def test_a_loop_or_a_jump_of_years_starts_a_segment_and_fills_nothing_in(after_jump):
    found = timed([100, 101, 102, after_jump, after_jump + 1])
    assert found.times.tolist() == [0, 1, 2, 3, 4]
    assert found.restarts.tolist() == [True, False, False, True, False]


def test_a_pause_of_minutes_keeps_its_length():
    assert timed([0, 1, 200]).times.tolist() == [0, 1, 200]


@pytest.mark.filterwarnings("error")
def test_rate_overrides_stamps():
    assert timed([0, 0, 0, 9e9], rate=5).times.tolist() == [0, 0.2, 0.4, 0.6]
