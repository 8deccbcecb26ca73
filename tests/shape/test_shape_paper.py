"""Hu's moments, the online map and the simulated array, each against an independent method."""

from collections import Counter

import numpy as np
import pytest
import shape_blocks
import shape_real
import shapely
from shape_samples import ranges

import feeler
from feeler.features.silhouettes.moments import ETA_SIZE, invariants, normalised_moments
from feeler.models.sofm import fit_sofm, learn
from feeler.models.som import positions
from feeler.sensors.images.images import zone_centres
from feeler.simulators.range_array.blocks import Placement, listed_poses
from feeler.simulators.range_array.scanner import Scanner


def hu_moments(image, cell):
    eta, moments = np.empty(ETA_SIZE, np.float32), np.empty(7, np.float32)
    normalised_moments(image.astype(np.float32).ravel(), *image.shape, *np.float32(cell), eta)
    invariants(eta, moments)
    return moments


@pytest.mark.parametrize("cell", [(1.0, 1.0), (0.025, 0.05)])
@pytest.mark.parametrize("seed", range(3))
def test_moments_agree_with_scikit_image(cell, seed):
    measure = pytest.importorskip("skimage.measure")
    image = np.tril(np.random.default_rng(seed).random((16, 8)) < 0.6, -seed).astype(float)
    central = measure.moments_central(image, spacing=cell) * cell[0] * cell[1]
    expected = measure.moments_hu(measure.moments_normalized(central))
    np.testing.assert_allclose(hu_moments(image, cell), expected, rtol=2e-3)


def test_on_oblong_cells_a_disc_has_the_moments_of_a_disc():
    x, y = zone_centres((120, 60), (0.025, 0.05))
    moments = hu_moments(np.hypot(x - 0.2, y) < 1, (0.025, 0.05))
    np.testing.assert_allclose(moments, [1 / (2 * np.pi), 0, 0, 0, 0, 0, 0], atol=1e-4)


def test_learning_moves_the_winner_and_its_neighbours_as_minisom_does():
    minisom = pytest.importorskip("minisom")
    points = np.random.default_rng(0).random((30, 7))
    peer = minisom.MiniSom(5, 5, 7, 3, 0.45, neighborhood_function="bubble", random_seed=0)
    units = peer.get_weights().reshape(25, 7).copy()
    learn(units, np.ascontiguousarray(positions((5, 5))), points, 0.45, 2)
    for point in points:
        peer.update(point, peer.winner(point), 0, 1)
    np.testing.assert_allclose(units, peer.get_weights().reshape(25, 7))


def test_a_map_orders_itself():
    units = fit_sofm(np.random.default_rng(0).random((400, 2)), 6, 20, 0)
    neighbours = np.linalg.norm(np.r_[np.diff(units, axis=0), np.diff(units, axis=1).swapaxes(0, 1)], axis=2)
    assert neighbours.mean() < 0.25 and np.ptp(units, axis=(0, 1)).min() > 0.7


OUTLINES = {
    "square": shapely.box(-0.0315, -0.0315, 0.0315, 0.0315),
    "rectangle": shapely.box(-0.055, -0.035, 0.055, 0.035),
    "cylinder": shapely.Point(0, 0).buffer(0.0375),
    "triangle": shapely.Polygon([(0.0404, 0), (-0.0202, 0.035), (-0.0202, -0.035)]),
}


@pytest.mark.parametrize("block", OUTLINES)
def test_a_cell_reads_the_mean_range_over_its_disc(block):
    turned = shapely.affinity.rotate(OUTLINES[block], 0.7, (0, 0), use_radians=True)
    discs = shapely.buffer(shapely.points(*zone_centres((16, 8), (0.025, 0.05))), 0.0175)
    covered = shapely.area(shapely.intersection(discs, shapely.affinity.translate(turned, 0.03, -0.01)))
    (image,) = Scanner(noise=0).read([Placement(block, 0.03, -0.01, 0.7)], np.random.default_rng(0))
    np.testing.assert_allclose(image, 1 - 0.015 * covered / shapely.area(discs), atol=2e-4)


def test_the_poses_are_those_of_the_paper():
    counts = Counter(pose.block for pose in listed_poses(0, 0))
    assert counts == {"square": 6, "rectangle": 8, "cylinder": 5, "triangle": 7}


def test_simulated_logs_state_their_grid_and_cell_and_can_be_learnt(tmp_path):
    labels = feeler.simulate("shape", tmp_path, count=3)
    background = feeler.read(tmp_path / "background.csv")
    assert ranges(background).shape[1:] == (16, 8) and next(background.chunks()).cell == (0.025, 0.05)
    assert ranges(background).std() == pytest.approx(0.001, rel=0.1)
    assert feeler.evaluate("shape", labels).accuracy > 0.78


def test_the_default_method_reaches_the_published_accuracy_on_the_papers_protocol():
    assert np.mean([shape_blocks.experiment(seed)[1] for seed in range(20)]) > 0.921


def test_at_any_pose_the_default_method_beats_moments_which_beat_pixels():
    default, moments, pixels = (shape_blocks.arbitrary(0, method=name) for name in shape_blocks.METHODS)
    assert default > 0.86 > moments > 0.55 > pixels


@pytest.mark.skipif(not shape_real.LABELS.exists(), reason="needs the public time-of-flight images")
@pytest.mark.filterwarnings("ignore::feeler.FeelerWarning")
def test_real_objects_are_recognised_at_placements_that_were_held_out():
    scores = feeler.evaluate("shape", shape_real.LABELS, background=shape_real.BACKGROUND)
    assert scores.accuracy > 0.86 and scores.unknown < 0.03
