"""People, from their legs."""

import numpy as np

from feeler.base.arrays import Array
from feeler.features import clusters, cutouts
from feeler.features.poses import cartesian, out_of_frame
from feeler.models.network import Network
from feeler.tasks.laser.surfaces import Returns
from feeler.tasks.task import Setup

_FAINTEST = 0.15
_SAME_PERSON = 0.4


def describe_candidates(scan: Returns) -> tuple[Array, Array, Array, Array]:
    """The runs of beams that could be legs, and their anchors, windows and summaries."""
    runs = cutouts.candidates(scan.points, scan.ranges)
    return runs, *cutouts.cut_out(scan.angles, scan.ranges, scan.was_empty, scan.surface, runs)


def anchor_poses(anchors: Array) -> Array:
    """(n, 3) At each anchor, looking away from the sensor."""
    return np.column_stack([cartesian(anchors[:, 0], anchors[:, 1]), anchors[:, 0]])


class LegReader:
    """The leg network gives each candidate a logit, and the way to its person's middle."""

    def __init__(self, setup: Setup) -> None:
        inputs = {"windows": (cutouts.CHANNELS, cutouts.SAMPLES), "summaries": (cutouts.SUMMARY,)}
        self._network = Network(setup.networks.get("legs", b""), inputs, [(3,)], batch=256)

    def people(self, scan: Returns) -> Array:
        """Sightings (n, 4) in the sensor's frame."""
        _, anchors, windows, summaries = describe_candidates(scan)
        (verdicts,) = self._network(windows, summaries)
        probabilities = 0.5 + 0.5 * np.tanh(verdicts[:, 0] / 2)
        likely = probabilities > _FAINTEST
        votes = np.zeros((likely.sum(), 4))
        if len(votes):
            votes[:, :2] = out_of_frame(anchor_poses(anchors[likely]), verdicts[likely, 1:])
            votes[:, clusters.PROBABILITY] = probabilities[likely]
        return clusters.gather(votes, _SAME_PERSON)
