"""Images that came up again and again, as when parts lie in a fixture, kept as templates."""

import math
from dataclasses import dataclass

import numpy as np

from feeler.base.arrays import Array, kernel, portable
from feeler.base.routine import single
from feeler.features.silhouettes.change import difference
from feeler.features.silhouettes.outline import FAINT
from feeler.models.classifier import Stored, require, require_array
from feeler.models.prototypes import squared_distances

_MOST_VALUES = 16_384
_SAME = 2.0
# An image that fits a template no better than this, as a log likelihood, is probably of some other pose.
_UNSEEN = single(math.exp(-4))


@dataclass(frozen=True)
class Views(Stored):
    """There may be none.

    Attributes:
        templates: (m, zones) float32. Heights, in multiples of the noise, which are a row's last features.
        labels: (m,) int32.
    """

    templates: Array
    labels: Array

    def check(self, features: int, classes: int) -> None:
        require(self.templates.ndim == 2 and self.templates.shape[1] <= features, "its views are too large")
        require_array(self.templates, np.float32, self.templates.shape, "templates")
        require_array(self.labels, np.int32, (len(self.templates),), "labels")
        require(((self.labels >= 0) & (self.labels < classes)).all(), "a view has no class")


@portable
def add_evidence(
    heights: Array,
    logits: Array,
    zones: int,
    size: int,
    classes: int,
    templates: Array,
    labels: Array,
    scratch: Array,
) -> None:
    """Favour the classes with a template that differs from `heights` by little more than noise.

    `templates` is by coordinate, and `scratch` has room for size + classes.
    """
    expected, likelihoods = single(0), scratch[size:]
    for zone in range(zones):
        expected += heights[zone] * heights[zone] if abs(heights[zone]) < FAINT else single(1)
    squared_distances(heights, zones, templates, size, scratch)
    for label in range(classes):
        likelihoods[label] = _UNSEEN
    for view in range(size):
        if scratch[view] < expected + single(40):
            likelihoods[labels[view]] += math.exp(min((expected - scratch[view]) / single(2), single(40)))
    for label in range(classes):
        logits[label] += math.log(likelihoods[label])


def fit_views(heights: Array, labels: Array) -> Views:
    """The means of the largest sets of `heights` (n, rows, columns) that differ only by noise."""
    flat = heights.reshape(len(heights), math.prod(heights.shape[1:]))
    means, counts = np.zeros_like(flat), np.zeros(len(flat), np.float32)
    _gather(flat, labels, means, counts)
    kept = np.argsort(-counts, kind="stable")[: min(_MOST_VALUES // flat.shape[1], (counts > 1).sum())]
    templates = (
        _denoised(means[kept].reshape(-1, *heights.shape[1:]), counts[kept]) if len(kept) else means[:0]
    )
    return Views(templates.reshape(-1, flat.shape[1]).astype(np.float32), labels[kept].astype(np.int32))


@kernel
def _gather(heights: Array, labels: Array, means: Array, counts: Array) -> None:
    """Each image joins the likest set of its class, or starts one in its own row."""
    zones = heights.shape[1]
    for index in range(len(heights)):
        best, least = index, _SAME
        for other in range(index):
            if counts[other] > 0 and labels[other] == labels[index]:
                gap = difference(heights[index], means[other], zones, single(1 + 1 / counts[other]))
                if gap < least:
                    best, least = other, gap
        counts[best] += 1
        for zone in range(zones):
            means[best, zone] += (heights[index, zone] - means[best, zone]) / counts[best]


def _denoised(means: Array, counts: Array) -> Array:
    """Empirical Bayes: draw each height towards those that are common, such as 0 and a flat top's."""
    padded = np.pad(means, ((0, 0), (1, 1), (1, 1)))
    near = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (1, 2)).max(axis=(3, 4)) > 3
    values, precisions = means[near], np.broadcast_to(counts[:, None, None], means.shape)[near]
    levels = np.unique(np.round(2 * np.maximum(values, 0)) / 2)
    likelihoods = np.exp(-0.5 * precisions[:, None] * (values[:, None] - levels) ** 2) + 1e-30
    prior = np.ones(len(levels), np.float32)
    for _ in range(30):
        prior *= (1 / (likelihoods @ prior)) @ likelihoods / len(values)
    denoised = np.zeros_like(means)
    denoised[near] = likelihoods @ (prior * levels) / (likelihoods @ prior)
    return denoised
