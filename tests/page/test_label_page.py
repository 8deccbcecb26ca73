"""Marking spans in Chromium, and training on what is saved."""

import csv
import shlex

import numpy as np
import pytest
from page_tools import (
    data_of,
    drag,
    fits_a_phone,
    listed_spans,
    picture,
    saved,
    scrub,
    settle,
    write_bag,
    write_drive,
)

import feeler
from feeler.learning.labels.reading import read_labels


def close_to(*spans):
    return [
        (label, pytest.approx(start, abs=0.05), pytest.approx(end, abs=0.05)) for label, start, end in spans
    ]


def first_marks(drive, labels):
    return data_of(feeler.label_page(feeler.read(*drive), start_from=labels))["marking"]["marks"]


def rename(tab, name):
    tab.fill("#new-class", name)
    tab.click("#rename")


def classes_of(tab):
    return tab.evaluate("work.state.classes")


@pytest.fixture
def drive(tmp_path):
    """12 s of tiles, then 12 of gravel."""
    return write_drive(tmp_path, "1")


@pytest.fixture
def tab(drive, visit):
    return visit(feeler.label_page(feeler.read(*drive), classes="tiles, gravel"))


def test_dragged_spans_train_a_model_from_wherever_the_download_lands(drive, visit, tmp_path):
    others = write_drive(tmp_path, "2", ("gravel", "tiles"), seed=5)
    odd = 'Kies, "grob" <b>ü'
    tab = visit(feeler.label_page(feeler.read(*drive), classes=["tiles"]))
    drag(tab, 0, 0.5)
    tab.fill("#new-class", f"  {odd}. ")
    tab.keyboard.press("Enter")
    drag(tab, 1, 0.5)
    model = feeler.train("terrain", saved(tab, tmp_path / "Downloads"))
    answers = list(model.run(feeler.read(*others)))
    assert {own.label for own in answers if 3 < own.time < 11} == {odd}
    assert {own.label for own in answers if own.time > 16} == {"tiles"}
    assert fits_a_phone(tab)


def test_painting_over_erasing_undoing_and_reloading(tab):
    drag(tab, 0, 1)
    tab.keyboard.press("2")
    drag(tab, 0.25, 0.5)
    tab.keyboard.press("0")
    drag(tab, 0.75, 1)
    three = close_to(("tiles", 0, 6), ("gravel", 6, 12), ("tiles", 12, 18))
    assert listed_spans(tab) == three
    tab.keyboard.press("Control+z")
    tab.click("#undo")
    assert listed_spans(tab) == close_to(("tiles", 0, 24))
    tab.keyboard.press("Control+Shift+Z")
    tab.click("#redo")
    tab.reload()
    assert listed_spans(tab) == three
    tab.locator("#marks [aria-label=end]").nth(1).fill("15")
    tab.keyboard.press("Enter")
    settle(tab)
    tab.locator("#marks [aria-label=Delete]").first.click()
    assert listed_spans(tab) == close_to(("gravel", 6, 15), ("tiles", 15, 18))
    tab.click("#reset")
    assert listed_spans(tab) == []


def test_keys_mark_while_it_plays_and_a_reload_loses_none_of_it(tab):
    def play_for(seconds):
        tab.wait_for_function(f"() => player.position > {tab.evaluate('player.position') + seconds}")

    scrub(tab, 2)
    tab.keyboard.press(" ")
    for key in "12":
        tab.keyboard.press(key)
        play_for(0.4)
    tab.reload()
    (first, start, change), (second, same, end) = listed_spans(tab)
    assert (first, second, change) == ("tiles", "gravel", same)
    assert 2 <= start < change - 0.39 < end - 0.78


def test_bounds_are_typed_one_after_another_and_saved_from_within_a_field(tab, tmp_path):
    drag(tab, 0.25, 0.5)
    tab.locator("#marks [aria-label=start]").select_text()
    for key in "2", "Tab", "1", "0":
        tab.keyboard.press(key)
        settle(tab)
    with tab.expect_download() as download:
        tab.keyboard.press("Control+s")
    assert download.value.path().read_text().endswith(",tiles,2,10\n")
    settle(tab)
    tab.fill("#marks [aria-label=start]", "9.99999")
    tab.keyboard.press("Enter")
    settle(tab)
    assert listed_spans(tab) == [("tiles", 2, 10)]


def test_undoing_a_new_class_does_not_pick_the_eraser(tab):
    tab.fill("#new-class", "mud")
    tab.keyboard.press("Enter")
    tab.keyboard.press("Control+z")
    assert tab.inner_text("#status") == "Drag to mark tiles."


def test_a_renamed_class_stays_so_after_a_reload_and_in_other_recordings_rows(drive, visit, tmp_path):
    write_drive(tmp_path, "2", seed=5)
    (tmp_path / "old.csv").write_text(
        "path,label,start,end\n*_1.csv,tils,0,12\n*_2.csv,Tils.,0,12\n*_2.csv,gravel,12,24\n"
    )
    tab = visit(feeler.label_page(feeler.read(*drive), start_from=tmp_path / "old.csv"))

    def saved_labels():
        return [row["label"] for row in csv.DictReader(saved(tab, tmp_path).read_text().splitlines())]

    for name in "floor", "Floor":
        rename(tab, name)
    tab.reload()
    assert (classes_of(tab), listed_spans(tab)) == (["Floor", "gravel"], [("Floor", 0, 12)])
    assert saved_labels() == ["Floor", "gravel", "Floor"]
    tab.click("#reset")
    assert saved_labels() == ["tils", "gravel", "tils"]


def test_renaming_to_another_class_merges_the_two_until_it_is_undone(tab):
    drag(tab, 0, 0.5)
    for refused in " ", "Unknown":
        rename(tab, refused)
    assert classes_of(tab) == ["tiles", "gravel"]
    rename(tab, "GRAVEL")
    assert (classes_of(tab), listed_spans(tab)) == (["gravel"], close_to(("gravel", 0, 12)))
    tab.keyboard.press("Control+z")
    assert (classes_of(tab), listed_spans(tab)) == (["tiles", "gravel"], close_to(("tiles", 0, 12)))
    tab.keyboard.press("0")
    assert tab.is_disabled("#rename")


def test_awkward_names_come_back_as_they_are_and_are_no_formulas(drive, visit, tmp_path):
    log = drive[0].rename(tmp_path / '-2024.05 "走廊" <b>[1],x;.csv')
    classes = ["=1+1", "</script>", '砂利 "x";y']
    tab = visit(feeler.label_page(feeler.read(log), classes=classes))
    for index in range(3):
        tab.keyboard.press(str(index + 1))
        drag(tab, index / 3, 1)
    path = saved(tab, tmp_path / "Downloads")
    (labelled,) = read_labels(path)
    assert (labelled.sources, [span.label for span in labelled.spans]) == ((log,), classes)
    assert ",'=1+1," in path.read_text()
    assert shlex.split(tab.inner_text("code"))[3] == path.name == "2024.05_走廊_b_1_x-labels.csv"


def test_of_two_sensors_the_task_says_whose_clock_the_labels_follow(tmp_path):
    bag = write_bag(tmp_path)
    for options, task in ({}, "terrain"), ({}, "wall"), ({"topic": "/imu"}, None):
        data = data_of(feeler.label_page(feeler.read(bag, **options), task=task))
        assert (data["end"], data["marking"]["command"].split()[2]) == (6, task or "terrain")
    with pytest.warns(feeler.FeelerWarning, match="--task terrain"):
        page = feeler.label_page(feeler.read(bag))
    assert (data_of(page)["end"], "--task terrain" in page.html) == (4, True)
    with pytest.raises(feeler.FeelerError, match="another sensor"):
        feeler.label_page(feeler.read(bag), task="terrain", start_from="place")


@pytest.mark.filterwarnings("error::feeler.FeelerWarning")
def test_earlier_rows_of_one_label_may_overlap(drive, tmp_path):
    (tmp_path / "old.csv").write_text("path,label,start,end\n*_1.csv,tiles,0,30\n*_1.csv,tiles,5,8\n")
    (span,) = first_marks(drive, tmp_path / "old.csv")
    assert (span["start"], span["end"]) == (0, 24)


def test_a_class_is_named_as_a_label_file_would_read_it(tab):
    for name in "TILES", "Unknown":
        tab.fill("#new-class", name)
        tab.keyboard.press("Enter")
    assert tab.locator("#classes button").count() == 3
    assert "unknown is feeler's own" in tab.inner_text("#status")


def test_a_models_answers_are_saved_to_the_frame(blocks, visit, tmp_path):
    labels, log = blocks
    shape = feeler.train("shape", labels)
    for rate in None, 7:
        recording = feeler.read(log, rate=rate)
        tab = visit(feeler.label_page(recording, start_from=shape))
        (labelled,), answers = read_labels(saved(tab, tmp_path)), list(shape.run(recording))
        spans = labelled.span_of(*np.array([(own.frame, own.time) for own in answers]).T, timed=bool(rate))
        names = [*(span.label for span in labelled.spans), "unknown"]
        assert [names[span] for span in spans] == [own.label for own in answers]
    assert "--rate=7" in tab.inner_text("code")


def test_an_earlier_file_keeps_its_other_recordings_and_columns(drive, visit, tmp_path):
    write_drive(tmp_path, "2", seed=5)
    (tmp_path / "old.csv").write_text(
        "path;label;start_frame;end_frame;group;day\n"
        "*_1.csv;tiles;0;1200;lab;monday\n*_2.csv;tiles;0;1200;;friday\n*_2.csv;gravel;1200;2400;;friday\n"
    )
    tab = visit(feeler.label_page(feeler.read(*drive), start_from=tmp_path / "old.csv"))
    assert listed_spans(tab) == [("tiles", 0, 12)]
    tab.keyboard.press("2")
    drag(tab, 0.5, 1)
    path = saved(tab, tmp_path / "Downloads")
    rows = csv.DictReader(path.read_text().splitlines())
    assert [(row["group"], row["day"]) for row in rows] == [("", "friday")] * 2 + [("lab", "monday")] * 2
    assert feeler.evaluate("terrain", path, by="day").accuracy > 0.85
    with pytest.raises(feeler.FeelerError, match="Name these"):
        feeler.label_page(feeler.read(drive[0]), start_from=tmp_path / "old.csv")


def test_labels_from_audacity_can_be_carried_on(drive, tmp_path):
    (tmp_path / "imu_1.txt").write_text("0.0\t11.5\ttiles\n\\\t0\t50\n12.5\t30\tgravel\n")
    spans = [(own["label"], own["start"], own["end"]) for own in first_marks(drive, tmp_path / "imu_1.txt")]
    assert spans == [("tiles", 0, 11.5), ("gravel", 12.5, 24)]


def test_several_files_are_named_by_a_glob_that_fits_no_other(drive, tmp_path):
    (tmp_path / "notes_1.csv").touch()
    path = data_of(feeler.label_page(feeler.read(*drive)))["marking"]["path"]
    (tmp_path / "labels.txt").write_text(f"path,label\n{path},a\n")
    assert set(read_labels(tmp_path / "labels.txt")[0].sources) == set(drive)
    (tmp_path / "deeper").mkdir()
    with pytest.raises(feeler.FeelerError, match="folder of their own"):
        feeler.label_page(feeler.read(drive[0], drive[1].rename(tmp_path / "deeper" / "wheels.csv")))


def test_arrays_are_refused_since_a_label_file_cannot_name_them():
    with pytest.raises(feeler.FeelerError, match="files"):
        feeler.label_page(feeler.read(np.ones((5, 8, 8))))


def test_a_sonars_objects_are_clicked_and_train_a_model(visit, tmp_path):
    labels = feeler.simulate("sonar", tmp_path, count=4)
    (sweep,) = tmp_path.glob("01*")
    tab = visit(feeler.label_page(feeler.read(sweep), start_from=labels))
    before, area = listed_spans(tab), tab.locator("#sweep .u-over")
    width, height = (area.bounding_box()[side] for side in ("width", "height"))
    tab.keyboard.press("2")
    area.click(position={"x": 0.25 * width, "y": 0.5 * height})
    assert listed_spans(tab)[:-1] == before
    label, ahead, left = listed_spans(tab)[-1]
    assert (label, abs(ahead) < 0.05, left > 1) == ("corner", True, True)
    path = saved(tab, tmp_path / "Downloads")
    assert feeler.evaluate("sonar", path).count == feeler.evaluate("sonar", labels).count + 1
    assert feeler.train("sonar", path, method="knn").method == "knn"
    tab.keyboard.press("0")
    area.click(position={"x": 0.26 * width, "y": 0.5 * height})
    assert listed_spans(tab) == before

    # Neither the drag that zooms nor the double click that goes back marks anything.
    tab.keyboard.press("1")
    whole = picture(tab, "sweep")
    area.drag_to(area, source_position={"x": 50, "y": 50}, target_position={"x": 200, "y": 200})
    assert picture(tab, "sweep") != whole
    area.dblclick()
    tab.wait_for_timeout(500)
    assert (listed_spans(tab), picture(tab, "sweep")) == (before, whole)
