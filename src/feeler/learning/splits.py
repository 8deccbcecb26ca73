"""Deciding what is held out, so that a score says how a model does on data it has not seen."""

from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.learning.dataset import Dataset

FOLDS, MOST_FOLDS = 5, 10
_GAP_SECONDS, _GAP_ROWS = 2.0, 10
_RARE = 0.2
"""Classes found in one group only don't force time blocks on the rest, if they are under this share."""


class Split(NamedTuple):
    """How rows are divided.

    Attributes:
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
                near = np.abs(rows - neighbour) <= _GAP_ROWS
                near |= np.abs(times - times[neighbour]) < _gap(data)
                allowed &= ~(near & (data.recording == data.recording[neighbour]))
        return allowed


def split(data: Dataset, by: str | None) -> Split:
    """Hold out the values of column `by`. By default `group`, or time blocks if groups are too few."""
    classes, labels = data.column("label")
    values, codes = data.column(by or "group")
    alone = [index for index in range(len(classes)) if not np.ptp(codes[labels == index])]
    if by is None and (
        len(classes) - len(alone) < min(2, len(classes)) or np.isin(labels[labels >= 0], alone).mean() > _RARE
    ):
        return _time_blocks(labels, [classes[index] for index in alone], _gap(data))
    if len(values) < 2:
        raise FeelerError(f"Nothing can be held out by {by!r}: every row has the value {values[0]!r}.")

    folds = codes if len(values) <= MOST_FOLDS else _dealt(codes, labels)
    description = held_out_whole(by, len(values), folds)
    for column, plural in ("group", "Groups"), ("path", "Recordings"):
        names, owners = data.column(column)
        if shared := [name for code, name in enumerate(names) if np.ptp(folds[owners == code])]:
            listed = ", ".join(shared[:5]) + " and more" * (len(shared) > 5)
            return Split(folds, False, f"{description} {plural} on both sides of a split: {listed}.")
    return Split(folds, False, description)


def held_out_whole(by: str | None, values: int, folds: Array) -> str:
    return f"Each {by or 'group'} was held out whole ({values}, in {folds.max() + 1} folds)."


def shuffled_split(labels: Array, rng: np.random.Generator) -> Split:
    """The papers' way, which leaks: a row's neighbours are nearly the same as it."""
    return Split(np.where(labels >= 0, rng.permutation(len(labels)) % FOLDS, -1), False, "")


def _gap(data: Dataset) -> float:
    return max(_GAP_SECONDS, 1.1 * data.seen.reach.seconds if data.seen.reach else 0)


def _dealt(codes: Array, labels: Array) -> Array:
    """Groups are sorted by their rarest class and their size, and dealt to the folds in turn."""
    rows = codes >= 0
    counts = np.zeros((codes.max() + 1, labels.max() + 1), int)
    np.add.at(counts, (codes[rows], labels[rows]), 1)
    rarest = np.where(counts > 0, (counts > 0).sum(axis=0), np.inf).argmin(axis=1)
    turn = np.argsort(np.lexsort((counts.sum(axis=1), rarest)))
    return np.where(rows, turn[codes] % FOLDS, -1)


def _time_blocks(labels: Array, alone: list[str], gap: float) -> Split:
    folds = np.full(len(labels), -1)
    for label in range(labels.max() + 1):
        rows = np.flatnonzero(labels == label)
        folds[rows] = np.arange(len(rows)) * FOLDS // len(rows)
    return Split(
        folds,
        True,
        f"Time blocks were held out, with a gap of {gap:.2g} s or {_GAP_ROWS} frames, because only "
        f"one group has {', '.join(alone)}. That flatters the model: record each class more than once.",
    )
