"""Deciding what is held out, so that a score says how a model does on data it has not seen."""

from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.learning.dataset import Dataset

_FOLDS, _MOST_FOLDS = 5, 10
_GAP_SECONDS, _GAP_ROWS = 2.0, 10


class Split(NamedTuple):
    """Attributes:
    folds: (n,) The fold in which each row is tested; -1 if it is unlabelled.
    has_gap: Whether rows near a test row must be left out of training too.
    description: What was held out, in words.
    """

    folds: Array
    has_gap: bool
    description: str

    def training_rows(self, fold: int, data: Dataset) -> Array:
        """(n,) True for the labelled rows that may train the model that is tested on `fold`."""
        allowed = (self.folds >= 0) & (self.folds != fold)
        if self.has_gap:
            tested, rows, times = np.flatnonzero(self.folds == fold), np.arange(len(allowed)), data.seen.times
            after = np.searchsorted(tested, rows)
            for neighbour in tested[np.maximum(after - 1, 0)], tested[np.minimum(after, len(tested) - 1)]:
                near = (np.abs(rows - neighbour) <= _GAP_ROWS) | (
                    np.abs(times - times[neighbour]) < _GAP_SECONDS
                )
                allowed &= ~(near & (data.recording == data.recording[neighbour]))
        return allowed


def split(data: Dataset, by: str | None) -> Split:
    """Hold out the values of column `by`. By default `group`, or time blocks if groups are too few."""
    classes, labels = data.column("label")
    values, codes = data.column(by or "group")
    alone = [label for index, label in enumerate(classes) if len(np.unique(codes[labels == index])) < 2]
    if by is None and alone:
        return _time_blocks(data, labels, alone)
    if len(values) < 2:
        raise FeelerError(f"Nothing can be held out by {by!r}: every row has the value {values[0]!r}.")

    folds = codes if len(values) <= _MOST_FOLDS else _dealt(codes, labels)
    remarks = [f"Each {by or 'group'} was held out whole ({len(values)}, in {folds.max() + 1} folds)."]
    groups, group_codes = data.column("group")
    if shared := [name for code, name in enumerate(groups) if np.ptp(folds[group_codes == code])]:
        remarks.append(
            f"Groups on both sides of a split: {', '.join(shared[:5])}{', ...' * (len(shared) > 5)}."
        )
    if alone:
        remarks.append(f"In one {by} only, so never both trained on and tested: {', '.join(alone)}.")
    return Split(folds, False, " ".join(remarks))


def _dealt(codes: Array, labels: Array) -> Array:
    """Folds of whole groups, with the classes spread as evenly as that allows."""
    from sklearn.model_selection import StratifiedGroupKFold

    rows, folds = np.flatnonzero(codes >= 0), np.full(len(codes), -1)
    for fold, (_, tested) in enumerate(StratifiedGroupKFold(_FOLDS).split(rows, labels[rows], codes[rows])):
        folds[rows[tested]] = fold
    return folds


def _time_blocks(data: Dataset, labels: Array, alone: list[str]) -> Split:
    folds = np.full(len(labels), -1)
    for label in range(labels.max() + 1):
        rows = np.flatnonzero(labels == label)
        folds[rows] = np.arange(len(rows)) * _FOLDS // len(rows)
    return Split(
        folds,
        True,
        f"Time blocks were held out, with a gap of {_GAP_SECONDS:g} s, because only one group has "
        f"{', '.join(alone)}. That flatters the model: record each class more than once.",
    )
