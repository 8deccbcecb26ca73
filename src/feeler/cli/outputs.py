"""Keeping a slip of the hand from writing over data."""

from collections.abc import Iterable
from pathlib import Path

from feeler.base.errors import FeelerError
from feeler.formats import files
from feeler.learning.labels.rows import format_of
from feeler.learning.labels.tables import find_label_table


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    """Earlier output may be replaced. An input, or any other log or label file, may not."""
    if not output.is_file():
        return
    if any(path.exists() and output.samefile(path) for path in inputs):
        raise FeelerError(f"{output} is an input. Choose another name for the output.")
    head = files.head(output)
    if head.startswith(b"frame,time,label,p_") or b"feeler answers" in head[:64]:
        return
    if find_label_table(head) or format_of(output):
        raise FeelerError(f"{output} is a log or a label file. Choose another name for the output.")
