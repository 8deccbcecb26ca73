"""`feeler simulate` and `demo`."""

import sys
import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import feeler
from feeler.cli import options
from feeler.cli.score_card import score_card
from feeler.cli.terminal import say, working


def simulate(
    task: options.TaskName,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where to write the logs.")],
    count: Annotated[int, Option(min=1, metavar="N", help="How many buildings to drive through.")] = 6,
    seed: options.Seed = 0,
) -> None:
    """Write simulated logs and their label file.

    \b
    Example:
      feeler simulate place -o sim/
      feeler evaluate place sim/labels.csv
    """
    with working():
        labels = feeler.simulate(task, output, count=count, seed=seed)
    say(f"Wrote {labels} and the logs that it names.")


def demo(
    task: Annotated[str, Argument(metavar="[TASK]", help="place or landmarks.")] = "place",
    seed: options.Seed = 0,
) -> None:
    """Simulate a drive, recognise it, and show the result. Needs no files.

    \b
    Examples:
      feeler demo
      feeler demo landmarks
    """
    from feeler.cli.writers import timeline

    with tempfile.TemporaryDirectory() as folder, working():
        labels = feeler.simulate(task, folder, count=1, seed=seed)
        recording, recognizer = feeler.read(*Path(folder).glob("*.log.gz")), feeler.load(task)
        answers, scores = list(recognizer.run(recording)), feeler.evaluate(task, labels)
    print("A simulated robot drives for two minutes through a building that the model has never seen.\n")
    timeline(answers, recognizer, recording, sys.stdout)
    print(f"\nAgainst the simulator's truth:\n\n{score_card(scores)}")
    print(f"\nNow on your own log: feeler run {task} drive.bag")
