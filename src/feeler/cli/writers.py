"""Answers as a timeline, JSON lines or CSV. Each writes as it goes, in constant memory."""

import csv as csv_module
import itertools
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from feeler.base.output import replacing
from feeler.cli.terminal import printable, say
from feeler.formats.recording import Recording
from feeler.recognizer.recognizer import Recognizer
from feeler.sensors.answer import UNKNOWN, Answer, Landmark


def save(
    answers: Iterable[Answer], recognizer: Recognizer, recording: Recording, path: Path, format_: str
) -> None:
    if format_ == "mcap":
        from feeler.live.answers_bag import write_answers

        write_answers(answers, recognizer, recording, path)
        return
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        write(answers, recognizer, recording, file, format_)


def write(
    answers: Iterable[Answer], recognizer: Recognizer, recording: Recording, file: TextIO, format_: str
) -> None:
    {"jsonl": jsonl, "csv": csv, "timeline": timeline}[format_](answers, recognizer, recording, file)


def jsonl(answers: Iterable[Answer], recognizer: Recognizer, recording: Recording, file: TextIO) -> None:
    for answer in answers:
        file.write(json.dumps(answer.as_dict()) + "\n")


def csv(answers: Iterable[Answer], recognizer: Recognizer, recording: Recording, file: TextIO) -> None:
    writer = csv_module.writer(file, lineterminator="\n")
    writer.writerow(["frame", "time", "label", *(f"p_{label}" for label in recognizer.classes), "objects"])
    for answer in answers:
        fields = answer.as_dict()
        # A spreadsheet would run a label that starts like a formula.
        label = "'" * answer.label.startswith(("=", "+", "-", "@", "\t", "\r")) + answer.label
        shares = (f"{share:.6f}" for share in answer.probabilities.values())
        writer.writerow([answer.frame, fields["time"], label, *shares, json.dumps(fields["objects"])])


def timeline(answers: Iterable[Answer], recognizer: Recognizer, recording: Recording, file: TextIO) -> None:
    """A line for each stretch with one label, then each label's share."""
    width = max(len(printable(label)) for label in (*recognizer.classes, UNKNOWN))
    counts: Counter[str] = Counter()

    def row(seconds: str, frames: str, label: str, sure: str, objects: str) -> str:
        return f"{seconds:>19}  {frames:>15}  {label:{width}}  {sure:>4}  {objects}".rstrip() + "\n"

    # Where the objects are the answer, each frame has a line of its own, with theirs below it.
    locates = recognizer.model.task.locates
    for (label, _), group in itertools.groupby(
        answers, lambda answer: (answer.label, locates and answer.frame)
    ):
        stretch = _Stretch(group)
        if not counts:
            file.write(row("seconds", "frames", "label", "sure", "objects, at most" * bool(stretch.objects)))
        counts[label] += stretch.count
        first, last = stretch.first, stretch.last
        seconds = f"{first.time:8.1f} -{last.time:9.1f}" if recording.timed else "-"
        sure = "" if label == UNKNOWN else f"{stretch.sureness / stretch.count:.0%}"
        objects = ", ".join(f"{name} {count}" for name, count in stretch.objects.items())
        file.write(row(seconds, f"{first.frame:6} -{last.frame:7}", printable(label), sure, objects))
        file.writelines(map(_placed, last.objects if locates else ()))
    shares = ", ".join(
        f"{printable(label)} {count / counts.total():.0%}" for label, count in counts.most_common()
    )
    frame = recognizer.model.task.sensor.frame
    file.write(f"\n{counts.total():,} {frame}{'s' * (counts.total() != 1)}: {shares}\n")
    if 2 * counts[UNKNOWN] > counts.total():
        say(f"Most {frame}s show too little, or nothing like what the model knows. Try feeler inspect.")


def _placed(landmark: Landmark) -> str:
    ends = (
        "  from ({:.2f}, {:.2f}) to ({:.2f}, {:.2f})".format(*itertools.chain(*landmark.ends))
        if landmark.ends
        else ""
    )
    return (
        f"{landmark.label:>21}  x {landmark.x:6.2f}  y {landmark.y:6.2f}  {landmark.probability:4.0%}{ends}\n"
    )


class _Stretch:
    def __init__(self, answers: Iterable[Answer]) -> None:
        self.count, self.sureness, self.objects = 0, 0.0, Counter[str]()
        earlier: list[str] = []
        for answer in answers:
            if not self.count:
                self.first = answer
            self.last = answer
            self.count += 1
            self.sureness += answer.probabilities.get(answer.label, 0.0)
            if (labels := [landmark.label for landmark in answer.objects]) != earlier:
                self.objects |= Counter(earlier := labels)
