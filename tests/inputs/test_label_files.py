import re

import numpy as np
import pytest
from laser_samples import saved

from feeler.base.errors import FeelerError
from feeler.learning.labels.reading import read_labels

CLEAN = "path,label,start,end,fold\na.log,room,0,1.5,1\nb.log,hall,0.5,2,2\na.log,hall,1.5,2.5,1\n"
FRAMES = np.arange(6)


@pytest.fixture
def labels(tmp_path):
    for name in ("a.log", "b.log", "parts/p_2.db3", "parts/p_10.db3", "run [1].log"):
        saved(tmp_path, "", name)
    return lambda text: read_labels(saved(tmp_path, text, "labels.csv"))


def summary(recordings):
    return [(r.name, s.label, s.start, s.end, s.columns["fold"]) for r in recordings for s in r.spans]


def test_rows_are_gathered_by_recording_with_every_column(labels, tmp_path):
    first, second = labels(CLEAN)
    assert (first.name, first.sources, second.name) == ("a.log", (tmp_path / "a.log",), "b.log")
    columns = {"path": "a.log", "label": "hall", "start": "1.5", "end": "2.5", "fold": "1", "group": "a.log"}
    assert first.spans[1].columns == columns


@pytest.mark.parametrize(
    "text",
    [
        re.sub(r"(\d)\.(\d)", r"\1,\2", CLEAN.replace(",", ";")),
        CLEAN.replace(",", "\t"),
        "\ufeffLabels, second floor\n\n" + CLEAN,
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", "\n,,,,\n\n"),
        CLEAN.replace(",", " , ").replace("path", "Path").replace("hall , 1", "HALL , 1"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN + CLEAN.splitlines()[0],
    ],
)
def test_a_label_file_means_the_same_however_it_was_saved(labels, text):
    assert summary(labels(text)) == summary(labels(CLEAN))


def test_a_note_may_hold_line_breaks_and_inches(labels):
    header, *rows = CLEAN.splitlines()
    notes = '"wet,\nand ""dark""\n"', '5" sill', '"two\nlines"'
    text = "\n".join([f"{header},note", *map(",".join, zip(rows, notes, strict=True))])
    assert summary(found := labels(text)) == summary(labels(CLEAN))
    assert [span.columns["note"] for span in found[0].spans] == ['wet,\nand "dark"', "two\nlines"]


def test_a_quote_that_is_never_closed_is_refused_at_its_line(labels):
    with pytest.raises(FeelerError, match="line 2: a quote is never closed"):
        labels(CLEAN.replace("room", '"room'))


def test_a_file_past_the_limit_is_refused_before_its_rows_are_read(labels):
    with pytest.raises(FeelerError, match="more than 1,000,000 lines"):
        labels("path,label\n" + "x,y\n" * 1_000_000)


def test_spellings_that_look_alike_are_one_label(labels):
    found = labels("path,label\na.log,Caf\u00e9 one\nb.log,cafe\u0301  ONE.\n")
    assert [recording.spans[0].label for recording in found] == ["Caf\u00e9 one"] * 2


def test_a_path_may_be_absolute_a_glob_or_a_folder(labels, tmp_path):
    cells = ["a.log", tmp_path / "a.log", "parts/*.db3", "parts", "run [1].log"]
    found = labels("path,label\n" + "".join(f"{cell},room\n" for cell in cells))
    names = [[path.name for path in recording.sources] for recording in found]
    assert names == [["a.log"], ["p_2.db3", "p_10.db3"], ["parts"], ["run [1].log"]]
    assert [span.columns["group"] for span in found[0].spans] == ["a.log", "a.log"]


def test_spans_are_half_open_in_seconds_or_frames_or_cover_everything(labels):
    assert labels(CLEAN)[0].span_of(FRAMES, FRAMES / 2).tolist() == [0, 0, 0, 1, 1, -1]
    by_frame, whole = labels("path,label,start_frame,end_frame\na.log,x,4,5\na.log,y,1,3\nb.log,x,,\n")
    assert by_frame.span_of(FRAMES, FRAMES).tolist() == [-1, 1, 1, -1, 0, -1]
    assert whole.span_of(FRAMES, FRAMES).tolist() == [0] * 6


@pytest.mark.parametrize("seed", range(5))
def test_span_of_agrees_with_a_search_through_every_span(labels, seed):
    rng = np.random.default_rng(seed)
    starts = rng.integers(0, 900, 60)
    ends, frames = starts + rng.integers(1, 30, 60), np.arange(1000)
    rows = "".join(f"a.log,x,{start},{end}\n" for start, end in zip(starts, ends, strict=True))
    found = labels("path,label,start_frame,end_frame\n" + rows)[0].span_of(frames, frames)
    covers = (starts <= frames[:, None]) & (frames[:, None] < ends)
    assert np.array_equal(found >= 0, covers.any(axis=1))
    assert covers[frames, found][found >= 0].all()


def test_labels_that_overlap_no_data_are_refused_with_both_spans(labels):
    (recording,) = labels("path,label,start,end\na.log,room,1700000000,1700000060\n")
    with pytest.raises(FeelerError, match=r"seconds 1700000000 to 1700000060, and the data 0 to 2.5"):
        recording.span_of(FRAMES, FRAMES / 2)


def test_seconds_are_refused_where_times_only_count_frames(labels):
    recording = labels(CLEAN)[0]
    with pytest.raises(FeelerError, match="no usable stamps"):
        recording.span_of(FRAMES, FRAMES.astype(float), timed=False)
    assert recording.span_of(FRAMES, FRAMES, timed=True).tolist() == [0, 0, 1, -1, -1, -1]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a.log,room,2,3,1", "overlaps line 4"),
        ("b.log,room,,,1", "overlaps line"),
        ("b.log,Unknown,3,4,1", "feeler's own answer"),
        ("b.log, ,3,4,1", "label is blank"),
        ("c.log,room,3,4,1", "no file .*c.log"),
        ("b.log,room,three,4,1", "start must be a number.*'three'"),
        ("b.log,room,3,-,1", "end must be a number"),
        ("b.log,room,4,4,1", "holds nothing"),
        ("b.log,room,3", "3 cells under a header of 5"),
        ("b.log,room,3,5,4,5,1", "7 cells under a header of 5"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(labels, row, cause):
    with pytest.raises(FeelerError, match=cause) as refusal:
        labels(CLEAN + row)
    assert "line 5" in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a label file"),
        ("file,class\na.log,room\n", "columns path and label"),
        ("path,label\n", "no labels"),
        ("path,label\na.log,corridor\nb.log,corr", "line 3: 'corr' looks cut short"),
        (b"path,label\na.log,k\xf6k\n", "Save the file as UTF-8"),
        ("path,label,Label\na.log,x,y\n", "two columns named label"),
        ("path,label,start_time,end_time\na.log,x,0,1\n", "column start_time"),
        ("path;label;start_frame;end_frame\na.log;x;0;1.000\n", "without separators"),
        ("path,label,start,end,start_frame,end_frame\na.log,x,0,1,,\na.log,x,,,5,6\n", "seconds and frames"),
    ],
)
def test_a_file_that_cannot_be_meant_as_it_stands_is_refused(labels, text, cause):
    with pytest.raises(FeelerError, match=cause):
        labels(text)
