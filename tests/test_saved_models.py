"""One model of each task in format 1, with an input and the answers that it must keep giving.

These files stand for users' own. If a test here fails, mend the code and never the files.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import feeler

FOLDER = Path(__file__).with_name("format-1")
NAMES = ["landmarks", "sonar", "terrain", "terrain-som", "wall", "wall-detector", "shape"]


def answers_to(name):
    """The input is simulated: the first array is the data, and the others are options of `read`."""
    options = dict(np.load(FOLDER / f"{name}.npz"))
    data = options.pop("data")
    options = {key: own.item() if own.ndim == 0 else own for key, own in options.items()}
    return [
        answer.as_dict()
        for answer in feeler.load(FOLDER / f"{name}.feeler").run(feeler.read(data, **options))
    ]


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_model_keeps_its_answers(name):
    expected = [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text().splitlines()]
    for answer, saved in zip(answers_to(name), expected, strict=True):
        assert (answer["frame"], answer["label"]) == (saved["frame"], saved["label"])
        assert answer["probabilities"] == pytest.approx(saved["probabilities"], abs=0.01)
        assert [own["label"] for own in answer["objects"]] == [own["label"] for own in saved["objects"]]
        places = ([(own["x"], own["y"]) for own in each["objects"]] for each in (answer, saved))
        np.testing.assert_allclose(*places, atol=0.01)


def test_a_second_run_gives_the_same_answers_without_loading_the_compiler():
    first = json.dumps([answers_to(name) for name in NAMES])
    script = (
        "import json, sys; from test_saved_models import NAMES, answers_to;"
        "print(json.dumps([answers_to(name) for name in NAMES]), 'numba.cpython.heapq' in sys.modules)"
    )
    second = subprocess.check_output([sys.executable, "-c", script], cwd=FOLDER.parent, text=True)
    assert second == f"{first} False\n"
