"""Sonar logs as users have them."""

import gzip
import re
from itertools import pairwise

import numpy as np
import pytest
import sonar_samples as samples
from sonar_samples import ANGLES, RANGES, sweeps_in

import feeler
from feeler.sensors.sonar.air import absorption

AMPLITUDES = samples.sweep()
TABLE = samples.as_table(AMPLITUDES)
GROUPED = re.sub(r";(\d)(\d{3})\b", r";\1,\2.0", samples.as_table(AMPLITUDES, separator=";"))
INTENSITIES = np.random.default_rng(0).integers(256, size=(21, 40))


def written(tmp_path, content, name="sweep.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / name


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        gzip.compress(TABLE.encode()),
        TABLE.replace(",", ";").replace(".", ","),
        "\ufeffHall, Monday\r\n\r\n" + TABLE.replace(",", "\t").replace("\n", "\r\n\r\n").upper(),
        TABLE.replace(",", " , ").replace("angle_deg", "Bearing"),
        TABLE + "360" + TABLE.splitlines()[1][1:],
        TABLE + "1e999" + TABLE.splitlines()[9][4:],
        GROUPED,
        GROUPED.translate(str.maketrans(",.", ".,")),
    ],
    ids=[
        "plain",
        "gzip",
        "decimal commas",
        "title, tabs",
        "no unit",
        "360 is 0",
        "1e999",
        "1,452.0",
        "1.452,0",
    ],
)
def test_a_table_gives_the_same_sweep_however_it_was_saved(tmp_path, content):
    (sweep,) = sweeps_in(written(tmp_path, content))
    np.testing.assert_array_equal(sweep.amplitudes, AMPLITUDES)
    np.testing.assert_allclose([*sweep.angles, sweep.first, sweep.reach], [*ANGLES, 0, RANGES[-1]], atol=1e-4)


def test_a_cut_last_row_is_skipped_and_a_blank_cell_filled(tmp_path):
    amplitudes = AMPLITUDES.copy()
    amplitudes[5, 7] = np.nan
    with pytest.warns(feeler.FeelerWarning, match="line 201 is cut short"):
        (sweep,) = sweeps_in(written(tmp_path, samples.as_table(amplitudes).replace("nan", "")[:-99]))
    assert sweep.amplitudes.shape == (199, 256)
    assert sweep.amplitudes[5, 7] == AMPLITUDES[4, 7]


def test_a_time_column_stamps_each_sweep(tmp_path):
    header, *rows = samples.as_table(np.r_[AMPLITUDES, AMPLITUDES], np.r_[ANGLES, ANGLES]).splitlines()
    text = "\n".join([f"time_ms,{header}", *(f"{500 + 20 * i},{row}" for i, row in enumerate(rows))])
    assert [sweep.time for sweep in sweeps_in(written(tmp_path, text))] == [0, 4]


def test_a_clock_that_jumps_doesnt_change_the_unit_of_time(tmp_path):
    header, *rows = samples.as_table(AMPLITUDES[:60], np.tile(ANGLES[::10], 3)).splitlines()
    text = "\n".join(
        [f"time,{header}", *(f"{5 + i / 10 + 1e6 * (i > 50)},{row}" for i, row in enumerate(rows))]
    )
    assert [sweep.time for sweep in sweeps_in(written(tmp_path, text))] == pytest.approx([0, 2, 4])


def test_angles_may_be_in_gradians(tmp_path):
    table = samples.as_table(AMPLITUDES, ANGLES / 0.9).replace("angle_deg", "angle_grad")
    (sweep,) = sweeps_in(written(tmp_path, table))
    np.testing.assert_allclose(sweep.angles, ANGLES)


def test_a_first_bin_without_a_range_is_not_dropped_silently(tmp_path):
    with pytest.warns(feeler.FeelerWarning, match="ignoring the column 'near'"):
        sweeps_in(written(tmp_path, TABLE.replace("0.0000", "near")))


def test_ping360_angles_run_clockwise_from_200_ahead(tmp_path):
    path = written(tmp_path, samples.as_ping360(range(190, 211), INTENSITIES))
    (sweep,) = sweeps_in(path, max_range=2)
    np.testing.assert_array_equal(sweep.amplitudes, INTENSITIES)
    np.testing.assert_allclose([*np.degrees(sweep.angles[[0, 10, 20]]), sweep.reach], [9, 0, -9, 2])
    with pytest.raises(feeler.FeelerError, match="--max-range"):
        feeler.read(path)
    found = feeler.inspect(path)
    assert (found.format, found.summaries["sonar"][0].reach) == ("Ping360 CSV", None)


def test_a_ping360_table_without_its_header_is_refused_for_what_it_was_taken_to_be(tmp_path):
    path = written(tmp_path, samples.as_ping360(range(190, 211), INTENSITIES).partition("\n")[2])
    with pytest.raises(feeler.FeelerError, match=r"is read as .*, and max_range has no effect"):
        feeler.read(path, max_range=2)


@pytest.mark.parametrize("kind", [2300, 2301])
def test_a_ping_viewer_log_is_split_where_the_head_turns_back(tmp_path, kind):
    gradians = [*range(190, 211), *range(209, 189, -1)]
    records = [
        samples.viewer_record(59 + i / 10, g, INTENSITIES[g - 190], kind=kind) for i, g in enumerate(gradians)
    ]
    there, back = sweeps_in(written(tmp_path, samples.viewer_header() + b"".join(records)), sound_speed=1480)
    np.testing.assert_array_equal(there.amplitudes, INTENSITIES)
    np.testing.assert_array_equal(back.amplitudes, INTENSITIES[-2::-1])
    assert (there.step, back.time) == pytest.approx((200 * 25e-9 * 1480 / 2, 2.1))


def test_short_records_junk_and_a_changing_range_cost_only_their_own_pings(tmp_path):
    ramp = np.arange(40)
    records = [samples.viewer_record(g / 10, g, 2 * ramp + 1, period=400) for g in range(20)]
    records[0] = samples.viewer_record(0, 0, ramp, period=200)
    records[5] = samples.viewer_record(0.5, 5, ramp, period=400, cut=9)
    records[9] += b"\xff" * 100_000
    path = written(tmp_path, (samples.viewer_header() + b"".join(records))[:-20])
    with pytest.warns(feeler.FeelerWarning):
        (sweep,) = sweeps_in(path)
    assert len(sweep.angles) == 18
    np.testing.assert_allclose(sweep.amplitudes - (2 * ramp + 1), 0, atol=0.51)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (samples.viewer_header(7), {}, "version 7"),
        (samples.viewer_header(), {}, "no sweeps"),
        (TABLE.splitlines()[0], {}, "no sweeps"),
        ("angle," + ",".join(map(str, range(20))) + "\n", {}, "numbered"),
        (TABLE.replace("0.0328", "9"), {}, "must rise"),
        (samples.as_table(np.where(AMPLITUDES < 1000, AMPLITUDES, AMPLITUDES / 1000)), {}, "thousands"),
        (TABLE.replace("0.0000", "0.0o00"), {}, "not '0.0o00'"),
        (TABLE, {"sound_speed": 343}, "sound_speed has no effect"),
        (TABLE, {"temperature": 293}, "Celsius"),
        (TABLE, {"humidity": 0.5}, "percent"),
        (TABLE, {"topic": "/sonar"}, "topic has no effect"),
    ],
    ids=range(11),
)
def test_what_cant_be_read_is_refused_by_its_cause(tmp_path, content, options, cause):
    with pytest.raises(feeler.FeelerError, match=cause):
        sweeps_in(written(tmp_path, content), **options)


@pytest.mark.parametrize(
    ("degrees", "lengths"),
    [
        (np.arange(0, 800, 2), [180, 180, 40]),
        (np.arange(0, -800, -2) % 360, [180, 180, 40]),
        (np.tile(np.arange(-40, 41, 2), 3), [41, 41, 41]),
        (np.tile(np.arange(0, 300, 2), 2), [150, 150]),
        (np.r_[0:90:2, 90:0:-2, 0:20:2], [46, 45, 9]),
        (np.arange(0, 90, 2).repeat(3) + np.tile([0, 0.1, -0.1], 45), [135]),
        (np.zeros(4100), [4000, 100]),
        (np.tile(np.r_[0:50:2, 310:360:2], 2), [50, 50]),
        (np.r_[180:130:-2, -130:-180:-2], [50]),
        (np.r_[20:50:2, 310:360:2, 0:50:2], [15, 50]),
    ],
    ids=[
        *("turns", "clockwise", "sectors", "wide sectors", "back and forth", "dwelling", "stuck"),
        *("sorted across 0", "sorted across 180", "begun within a sector across 0"),
    ],
)
def test_pings_are_split_into_sweeps_whatever_the_chunks(degrees, lengths):
    angles, amplitudes = np.radians(degrees), np.ones((len(degrees), 4))
    assert [len(own.angles) for own in sweeps_in(amplitudes, angles=angles, ranges=RANGES[:4])] == lengths
    stream, cuts = feeler.load("sonar").stream(), [0, 1, 2, 41, 45, 46, 47, 100, len(angles)]
    with pytest.warns(feeler.FeelerWarning):
        live = [a for i, j in pairwise(cuts) for a in stream.push(amplitudes[i:j], angles[i:j], RANGES[:4])]
        live += stream.close()
    assert [answer.frame for answer in live] == list(range(len(lengths)))


def test_absorption_agrees_with_the_standards_value_for_a_room():
    assert absorption(20, 50) * 8.686 == pytest.approx(1.318, rel=0.01)  # dB/m
    assert sweeps_in(AMPLITUDES, angles=ANGLES, ranges=RANGES, humidity=20)[0].absorption == absorption(
        20, 20
    )
