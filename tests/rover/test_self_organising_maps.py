import dataclasses

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr
from sklearn.decomposition import PCA

from feeler.models import som
from feeler.models.isomap import unfold
from feeler.models.k_means import fit_k_means
from feeler.models.pca import fit_projection
from feeler.models.prototypes import label_units
from feeler.models.som_of_soms import fit_som_of_soms, label_maps


def cloud(seed, count=400, depth=5):
    rng = np.random.default_rng(seed)
    return (rng.normal(size=(count, depth)) @ rng.normal(size=(depth, depth))).astype(np.float32)


@pytest.mark.parametrize("seed", range(3))
def test_the_best_unit_is_the_nearest_even_far_from_the_origin(seed):
    units, points = cloud(seed, 42).reshape(6, 7, 5) + 1000, cloud(seed + 10) + 1000
    assert np.array_equal(som.best_units(units, points), cdist(points, units.reshape(42, 5)).argmin(axis=1))


def test_a_settled_map_is_a_fixed_point_of_the_papers_equations():
    points = cloud(0)
    units = som.fit_som(points, (5, 8)).reshape(40, 5)
    grid = np.array([(row, column) for row in range(5) for column in range(8)])
    pulls = np.exp(-cdist(grid, grid[cdist(points, units).argmin(axis=1)], "sqeuclidean") / 2)
    np.testing.assert_allclose(units, pulls @ points / pulls.sum(axis=1, keepdims=True), atol=0.01)


def test_the_radius_follows_the_paper():
    np.testing.assert_allclose(som.radii(1000, 45), 1 + 44 * np.exp(-np.arange(1000) / 50))


def test_a_map_keeps_neighbours_together():
    square = np.random.default_rng(0).random((3000, 2), np.float32)
    units = som.fit_som(square, (10, 10), np.geomspace(8, 0.7, 20)).reshape(100, 2)
    grid = som.positions((10, 10))
    assert spearmanr(cdist(units, units).ravel(), cdist(grid, grid).ravel())[0] > 0.97
    assert np.linalg.norm(square[:, None] - units.reshape(-1, 2), axis=2).min(axis=1).mean() < 0.05


def test_a_map_of_one_repeated_point_is_that_point():
    np.testing.assert_allclose(som.fit_som(np.full((3, 2), 7, np.float32)), 7)


def test_the_u_matrix_is_the_mean_distance_to_the_units_beside():
    units = np.array([[0, 1, 5], [0, 1, 5]], np.float32)[..., None]
    np.testing.assert_allclose(som.u_matrix(units), [[1 / 2, 5 / 3, 2]] * 2)


def test_principal_components_agree_with_scikit_learn():
    points = cloud(1, depth=8)
    ours, theirs = fit_projection(points, 0.85, np.ones(8)), PCA(0.85).fit(points)
    np.testing.assert_allclose(ours.ratios, PCA().fit(points).explained_variance_ratio_, atol=1e-5)
    np.testing.assert_allclose(np.abs(ours(points)), np.abs(theirs.transform(points)), atol=1e-3)


def test_scaling_ignores_a_constant():
    points = np.c_[cloud(2), np.full(400, 9.81)].astype(np.float32)
    np.testing.assert_allclose(fit_projection(points)(points).std(axis=0), [1] * 5 + [0], atol=1e-4)


@pytest.fixture(scope="module")
def labelled_centres():
    points = cloud(3)
    projection, labels = fit_projection(points, 0.99), (points[:, 0] > 0) * 1
    return label_units(projection, fit_k_means(projection(points), 40), points, labels), points, labels


def test_prototypes_answer_with_the_shares_of_the_nearest_unit(labelled_centres):
    model, points, labels = labelled_centres
    nearest = cdist(model.projection(points), model.units[0]).argmin(axis=1)
    assert np.array_equal(model.predict(points), model.shares[0, nearest])
    assert (model.predict(points).argmax(axis=1) == labels).mean() > 0.8


@pytest.mark.parametrize("field", ["units", "shares"])
@pytest.mark.parametrize("damage", [np.ravel, lambda a: a[:, 1:], lambda a: a[..., 1:], lambda a: a * np.nan])
def test_damaged_prototypes_are_refused(labelled_centres, field, damage):
    model = labelled_centres[0]
    model.check(5, 2)
    with pytest.raises(ValueError):
        dataclasses.replace(model, **{field: damage(getattr(model, field))}).check(5, 2)


def test_isomap_unrolls_a_spiral():
    turn = np.linspace(3, 14, 300)
    spiral = np.c_[turn * np.cos(turn), turn * np.sin(turn)]
    assert abs(spearmanr(unfold(spiral, 1)[:, 0], turn)[0]) > 0.999


def test_a_som_of_soms_tells_apart_episodes_made_of_the_same_points():
    """Each class has two of four corners, and each corner is in two classes: no single point decides."""
    rng, corners = np.random.default_rng(0), np.array([[0, 0], [0, 1], [1, 1], [1, 0]])
    labels = rng.integers(4, size=600)
    visits = (labels[:, None] + rng.permuted(np.tile([0, 1], (600, 3)), axis=1)) % 4
    raw = (corners[visits] + rng.normal(0, 0.05, (600, 6, 2))).astype(np.float32)
    projection = fit_projection(raw[:, 0])
    episodes = projection(raw[:400])
    model = label_maps(projection, fit_som_of_soms(episodes), episodes, labels[:400])
    model.check(12, 4)
    assert (model.predict(raw[400:].reshape(200, 12)).argmax(axis=1) == labels[400:]).mean() > 0.95
    with pytest.raises(ValueError):
        model.check(14, 4)
