"""What holds for a laser's bags, times and tables holds for the other sensors' too."""

import re
import warnings

import numpy as np
import pytest
import shape_samples
import sonar_samples
from bag_samples import EPOCH, KINDS, BagBuilder
from laser_samples import FRONT, carmen_text, room, saved
from signal_samples import SHORT, imu, imu_text, table

import feeler
from feeler import FeelerError, FeelerWarning
from feeler.learning.sonar.labels import located_sources

COUNT = 60
STEPS = np.arange(COUNT)
IMAGE = (1000 * shape_samples.images("box")[0]).astype("<u2")


def frames(*paths, **options):
    """(times, restarts) of scans, samples, sweeps or images."""
    chunks = list(feeler.read(*paths, **options).chunks())
    if hasattr(chunks[0], "sweeps"):
        return np.array([sweep.time for chunk in chunks for sweep in chunk.sweeps]), None
    parts = [chunk.streams[0] if hasattr(chunk, "streams") else chunk for chunk in chunks]
    return tuple(np.concatenate([getattr(own, name) for own in parts]) for name in ("times", "restarts"))


def bag_of(kind, sensor, steps=STEPS):
    bag = BagBuilder(kind)
    for step in steps:
        bag.battery(step / 20)
        bag.range(step / 20)
        if sensor == "laser":
            bag.scan(step / 20, room(FRONT), -np.pi / 2)
        elif sensor == "signals":
            bag.imu(step / 20, imu(COUNT)[step])
        else:
            bag.image(step / 20, IMAGE)
    return bag


in_bags = pytest.mark.parametrize("sensor", ["laser", "signals", "images"])


@in_bags
@pytest.mark.parametrize(
    ("kind", "compression"),
    [("ros1", "BZ2"), ("db3", "FILE"), ("db3", "MESSAGE"), ("mcap", "FILE"), ("mcap", "STORAGE")],
)
def test_a_split_compressed_bag_without_metadata_is_one_recording(tmp_path, sensor, kind, compression):
    (folder := tmp_path / "all").mkdir()
    for name, steps in ("b", STEPS[:25]), ("a", STEPS[25:]):
        path = bag_of(kind, sensor, steps).write(tmp_path, compression, name)
        part = path if kind == "ros1" else next(path.glob(f"*.{kind}*"))
        part.rename(folder / (part.name + ".active" * (name == "a")))
    np.testing.assert_allclose(frames(folder)[0], STEPS / 20, atol=1e-6)


@in_bags
def test_a_bag_needs_no_message_definitions(tmp_path, sensor):
    path = bag_of("mcap", sensor).write_mcap(tmp_path / "log", lambda _: "")
    assert len(frames(path)[0]) == COUNT


@in_bags
def test_a_cut_bag_is_read_up_to_the_cut_or_names_the_cure(tmp_path, sensor):
    whole = bag_of("mcap", sensor).write_mcap(tmp_path / "log", chunk_size=2000).read_bytes()
    path = saved(tmp_path, cut := whole[: len(whole) // 2])
    with pytest.warns(FeelerWarning, match=r"cut short.* first \d+ messages"):
        assert 10 < len(frames(path)[0]) < COUNT
    assert path.read_bytes() == cut
    with pytest.raises(FeelerError, match="rosbag reindex"):
        frames(saved(tmp_path, bag_of("ros1", sensor).write(tmp_path).read_bytes()[:9000]))


@pytest.mark.parametrize("kind", KINDS)
def test_images_stamped_zero_take_their_receive_times(tmp_path, kind):
    bag = BagBuilder(kind)
    for step in STEPS:
        bag.image(step / 20, IMAGE, stamp=0)
    with pytest.warns(FeelerWarning, match="receive times") as heard:
        np.testing.assert_allclose(frames(bag.write(tmp_path))[0], STEPS / 20, atol=1e-6)
    assert len(heard) == 1


def test_inspect_takes_a_topic_of_any_of_a_bags_sensors(tmp_path):
    bag = bag_of("mcap", "signals")
    bag.scan(3, room(FRONT), -np.pi / 2)
    path = bag.write(tmp_path)
    assert list(feeler.inspect(path, topic="/imu").summaries) == ["signals"]
    with pytest.raises(FeelerError, match="/none"):
        feeler.inspect(path, topic="/none")


def timed_table(sensor, stamps, rows=20):
    """Scans and sweeps have 20 rows each, and every stamp stands on so many `rows`."""
    count = len(stamps) * rows // 20
    if sensor == "signals":
        return table(("time", *SHORT), stamps, imu(count))
    if sensor == "images":
        return table(("time", *(f"d{n}_mm" for n in range(64))), stamps, [IMAGE.ravel()] * count)
    angles = np.tile(np.arange(0, 360, 18), count)
    if sensor == "laser":
        return table(("time", "angle_deg", "range_m"), np.repeat(stamps, rows), angles, 2 + angles / 100)
    names = "time", "angle_deg", *(f"{n / 10:.2f}" for n in range(20))
    return table(names, np.repeat(stamps, rows), angles, np.tile(np.arange(20) + 5, (20 * count, 1)))


in_tables = pytest.mark.parametrize("sensor", ["laser", "signals", "sonar", "images"])
CLOCKS = {
    "s": 7 + STEPS / 20,
    "ms": 7000 + STEPS * 50,
    "epoch ms": int(EPOCH) * 10**3 + STEPS * 50,
    "epoch us": int(EPOCH) * 10**6 + STEPS * 50_000,
    "epoch ns": int(EPOCH) * 10**9 + STEPS * 50_000_000,
    "dates": (np.datetime64("2024-01-31T23:59:59") + STEPS * np.timedelta64(50, "ms")).astype(str),
    "wrapping ms": (2**24 - 1000 + STEPS * 50) % 2**24,
}


@in_tables
@pytest.mark.parametrize("clock", CLOCKS)
def test_any_clock_gives_the_same_times(tmp_path, sensor, clock):
    # No sonar turns 20 times a second, so there the stamps are those of pings.
    rows = 1 if sensor == "sonar" else 20
    times, restarts = frames(saved(tmp_path, timed_table(sensor, CLOCKS[clock], rows)))
    np.testing.assert_allclose(times, STEPS[:: 20 // rows] / 20, atol=2e-6)
    assert restarts is None or not restarts[1:].any()


@in_tables
@pytest.mark.parametrize(("jump", "is_jitter"), [(-0.3, True), (-50, False), (3e8, False)])
def test_a_step_back_is_jitter_and_a_loop_or_a_jump_a_new_segment(tmp_path, sensor, jump, is_jitter):
    times, restarts = frames(saved(tmp_path, timed_table(sensor, 100 + STEPS / 20 + jump * (STEPS >= 30))))
    assert len(times) == COUNT
    assert (np.diff(times) >= 0).all()
    assert times[-1] == pytest.approx(2.95 + jump * is_jitter, abs=1e-5)
    assert restarts is None or np.flatnonzero(restarts).tolist() == ([0] if is_jitter else [0, 30])


@pytest.mark.parametrize("sensor", ["laser", "sonar", "images"])
@pytest.mark.parametrize("stamp", ["0", "1.01893e+09"])
def test_useless_stamps_give_frame_order_with_one_warning(tmp_path, sensor, stamp):
    with pytest.warns(FeelerWarning, match="don't advance") as heard:
        times, _ = frames(saved(tmp_path, timed_table(sensor, [stamp] * COUNT)))
    assert (times.tolist(), len(heard)) == (STEPS.tolist(), 1)


@pytest.mark.parametrize("sensor", ["laser", "sonar", "images"])
@pytest.mark.parametrize("strays", [(24,), (24, 27)])
def test_a_stray_quote_costs_only_its_own_line(tmp_path, sensor, strays):
    lines = timed_table(sensor, STEPS / 20).splitlines()
    for number in strays:
        lines[number - 1] = lines[number - 1].replace(",", ',"', 1)
    with pytest.warns(FeelerWarning, match="line 24 is cut short or damaged"):
        times, _ = frames(saved(tmp_path, "\n".join(lines)))
    kept = np.delete(STEPS, np.array(strays) - 2) if sensor == "images" else STEPS
    np.testing.assert_allclose(times, kept / 20, atol=1e-6)


def test_a_robot_with_as_many_joints_as_an_image_has_zones_gives_signals(tmp_path):
    text = table(("time", *(f"j{n}_vel" for n in range(36))), STEPS / 20, np.ones((COUNT, 36)))
    assert feeler.read(saved(tmp_path, text)).sensor.name == "signals"


RESAVED = {
    "semicolons": lambda text: text.replace(",", ";").replace(".", ",").replace(",csv", ".csv"),
    "tabs": lambda text: text.replace(",", "\t"),
    "title": lambda text: "\ufeffPool trial\n\n" + text,
    "line ends": lambda text: text.replace("\n", "\r\r\n"),
    "blank rows": lambda text: text.replace("\n", "\n,,\n\n"),
    "padding": lambda text: re.sub("^.*", lambda row: row[0].upper(), text).replace(",", " , "),
}


@pytest.mark.parametrize("how", RESAVED)
def test_a_sonars_other_tables_mean_the_same_however_they_were_saved(tmp_path, how):
    echoes = sonar_samples.sweep()[::10, :40].astype(int)
    log = sonar_samples.as_ping360(range(0, 400, 20), echoes).replace("\r", "").replace(";", ",")
    saved(tmp_path, RESAVED[how](log), "a.csv")
    labels = saved(tmp_path, RESAVED[how]("path,label,x,y\na.csv,Wall,1.5,-0.25\na.csv,corner,2,1\n"))
    poses = saved(tmp_path, RESAVED[how]("x,y,heading\n0.5,1.5,0.25\n"), "poses")
    ((recording, rows),) = located_sources(labels, {"max_range": 4, "poses": poses})
    assert [row[1][:3] for row in rows] == [(0, 1.5, -0.25), (1, 2, 1)]
    ((sweep,),) = (chunk.sweeps for chunk in recording.chunks())
    np.testing.assert_array_equal(np.sort(sweep.amplitudes, axis=None), np.sort(echoes, axis=None))
    assert recording.feed(recording.sensor).poses.tolist() == [[0.5, 1.5, 0.25]]


def test_an_empty_binary_or_other_sensors_file_gets_one_line_from_every_task(tmp_path, terrain, wall):
    contents = {"laser": carmen_text(), "signals": imu_text(), "empty": "", "blank": " \r\n"}
    contents |= {sensor: timed_table(sensor, STEPS / 20) for sensor in ("sonar", "images")}
    contents["binary"] = np.random.default_rng(0).bytes(5000)
    for recognizer in (
        *map(feeler.load, ("place", "landmarks", "sonar")),
        terrain,
        wall,
        shape_samples.trained(),
    ):
        for name in contents.keys() - {recognizer.model.task.sensor.name}:
            with warnings.catch_warnings(), pytest.raises(FeelerError, match=rf"^[^\n]*{name}\.dat[^\n]*$"):
                warnings.simplefilter("error")
                list(recognizer.run(feeler.read(saved(tmp_path, contents[name], f"{name}.dat"))))
