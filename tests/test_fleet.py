"""Many recordings, on local processes and on a real Dask cluster."""

import json
import os
import signal
import subprocess
import sys
import threading
import time

import pytest
import vehicles

import feeler
from feeler.base import workers

COMMAND = [sys.executable, "-m", "feeler"]


@pytest.fixture
def fleet(wall, tmp_path):
    """A folder with a model, six flights and their label file."""
    wall.save(tmp_path / "wall.feeler")
    (tmp_path / "logs").mkdir()
    rows = [(f"logs/{air}{seed}.csv", air, seed) for air in ("none", "left") for seed in range(3)]
    for name, air, seed in rows:
        vehicles.save(vehicles.flight(air, seed=seed), tmp_path / name)
    (tmp_path / "labels.csv").write_text("path,label\n" + "".join(f"{name},{air}\n" for name, air, _ in rows))
    return tmp_path


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as running:
        yield running


def run_each(folder, *options, output="answers", logs=None):
    logs = logs or sorted(f"logs/{path.name}" for path in (folder / "logs").iterdir())
    line = [*COMMAND, "run", "wall.feeler", *logs, "--each", "-o", output, *options]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True, check=False)


def written(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_a_bad_log_is_reported_the_rest_finish_and_a_rerun_does_only_what_changed(fleet, wall):
    (fleet / "logs/broken.csv").write_text("nothing\n")
    first = run_each(fleet)
    assert (first.returncode, len(written(fleet / "answers"))) == (2, 6)
    assert "broken.csv" in first.stderr
    found = [json.loads(line) for line in (fleet / "answers/left0.jsonl").read_text().splitlines()]
    assert found == [answer.as_dict() for answer in wall.run(feeler.read(fleet / "logs/left0.csv"))]

    (fleet / "logs/broken.csv").unlink()
    vehicles.save(vehicles.flight("right"), fleet / "logs/left1.csv")
    (fleet / "answers/none0.jsonl").unlink()
    assert "2 written into answers, 4 already done" in run_each(fleet).stderr
    assert "6 written" in run_each(fleet, "--no-smoothing").stderr
    feeler.train("wall", fleet / "labels.csv", method="knn").save(fleet / "wall.feeler")
    assert "6 written" in run_each(fleet, "--no-smoothing").stderr


def test_logs_of_one_name_never_share_an_output(fleet):
    for robot in "ab":
        (fleet / robot).mkdir()
        vehicles.save(vehicles.flight("left"), fleet / robot / "today.csv")
    run_each(fleet, "--format", "csv", logs=["a/today.csv", "b/today.csv"])
    assert sorted(written(fleet / "answers")) == ["a__today.csv.csv", "b__today.csv.csv"]
    run_each(fleet, logs=["a/today.csv"])
    assert "holds the answers to" in run_each(fleet, logs=["b/today.csv"]).stderr


def test_an_input_is_never_written_over(fleet):
    before = written(fleet / "logs")
    assert run_each(fleet, "--format", "csv", output="logs").returncode == 2
    assert written(fleet / "logs") == before


@pytest.mark.parametrize("where", ["processes", "cluster"])
def test_spread_work_gives_identical_results(fleet, where, request):
    option, value = (
        ("jobs", 2)
        if where == "processes"
        else ("scheduler", request.getfixturevalue("cluster").scheduler_address)
    )
    run_each(fleet, output="alone")
    assert run_each(fleet, f"--{option}", str(value)).returncode == 0
    assert written(fleet / "answers") == written(fleet / "alone")
    labels = fleet / "labels.csv"
    assert feeler.evaluate("wall", labels, **{option: value}) == feeler.evaluate("wall", labels)
    feeler.train("wall", labels, **{option: value}).save(fleet / "spread.feeler")
    feeler.train("wall", labels).save(fleet / "alone.feeler")
    assert (fleet / "spread.feeler").read_bytes() == (fleet / "alone.feeler").read_bytes()


def test_a_cluster_finishes_though_a_worker_is_killed_part_way(fleet, cluster):
    for number in range(30):
        vehicles.save(vehicles.flight("left", 100, number), fleet / f"logs/long{number}.csv")
    run_each(fleet, output="alone")
    victim, done_by_then = next(iter(cluster.workers.values())).pid, []

    def kill():
        deadline = time.monotonic() + 120
        while not (fleet / "answers/long0.jsonl").exists() and time.monotonic() < deadline:
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        done_by_then.append(len(list((fleet / "answers").glob("*.jsonl"))))

    (killer := threading.Thread(target=kill)).start()
    assert run_each(fleet, "--scheduler", cluster.scheduler_address).returncode == 0
    killer.join()
    assert 0 < done_by_then[0] < 36
    assert {name: text for name, text in written(fleet / "answers").items() if name[0] != "."} == written(
        fleet / "alone"
    )


def test_an_item_that_kills_its_process_is_reported_and_the_rest_finish():
    with workers.using(2, None):
        outcomes = list(workers.spread("", lambda item: os._exit(1) if item == 2 else 10 * item, range(5)))
    assert [outcome.result for outcome in outcomes] == [0, 10, None, 30, 40]
    assert "died" in outcomes[2].refusal


def test_training_names_a_bad_log(fleet):
    (fleet / "logs/left1.csv").write_text("time,gyro.x\n0,1\n0.01,2\n")
    with pytest.raises(feeler.FeelerError, match=r"left1\.csv"):
        feeler.train("wall", fleet / "labels.csv", jobs=2)


def test_sonar_is_trained_and_scored_alike_on_two_processes(tmp_path):
    labels = feeler.simulate("sonar", tmp_path, count=6)
    files = []
    for jobs in (1, 2):
        feeler.train("sonar", labels, method="qda", jobs=jobs).save(tmp_path / "my.feeler")
        files.append((tmp_path / "my.feeler").read_bytes())
    assert files[0] == files[1]
    assert feeler.evaluate("sonar", labels, jobs=2) == feeler.evaluate("sonar", labels)
