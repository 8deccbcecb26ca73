"""Decision trees in flat arrays, and forests of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.models.classifier import Classifier, require, require_array

_MOST_NODES_TO_PRINT = 500


class Branches(NamedTuple):
    """One tree as a library describes it, by node. `left` is -1 at a leaf; `value` is (nodes, classes)."""

    left: Array
    right: Array
    feature: Array
    threshold: Array
    value: Array


@dataclass(frozen=True)
class Trees(Classifier):
    """The mean of several trees' leaves.

    Siblings are adjacent: a row goes from a node to `child`, or to `child + 1` if its feature exceeds the
    threshold. At a leaf, `child` is the complement (~) of its row in `leaves`.
    """

    roots: Array
    child: Array
    feature: Array
    threshold: Array
    leaves: Array

    @classmethod
    def pack(cls, trees: Sequence[Branches]) -> "Trees":
        roots, children, features, thresholds, leaves = [], [], [], [], []
        node_count = leaf_count = 0
        for tree in trees:
            splits = np.flatnonzero(tree.left >= 0)
            order = np.r_[0, np.column_stack([tree.left[splits], tree.right[splits]]).ravel()].astype(int)
            position, is_leaf = np.argsort(order), tree.left[order] < 0
            leaf_rows = leaf_count + np.cumsum(is_leaf) - 1
            roots.append(node_count)
            children.append(np.where(is_leaf, ~leaf_rows, node_count + position[tree.left[order]]))
            features.append(np.where(is_leaf, 0, tree.feature[order]))
            thresholds.append(np.where(is_leaf, 0, tree.threshold[order]))
            leaves.append(tree.value[order[is_leaf]])
            node_count, leaf_count = node_count + len(order), leaf_count + int(is_leaf.sum())
        return cls(
            np.array(roots, np.int32),
            np.concatenate(children).astype(np.int32),
            np.concatenate(features).astype(np.int32),
            _rounded_down(np.concatenate(thresholds)),
            np.vstack(leaves).astype(np.float32),
        )

    def predict(self, features: Array) -> Array:
        sums = np.zeros((len(features), self.leaves.shape[1]), np.float32)
        _add_leaves(self.roots, self.child, self.feature, self.threshold, self.leaves, features, sums)
        return sums / sums.sum(axis=1, keepdims=True, dtype=np.float64)

    def check(self, features: int, classes: int) -> None:
        nodes = np.arange(len(self.child))
        require_array(self.roots, np.int32, (max(1, len(self.roots)),), "roots")
        require_array(self.child, np.int32, nodes.shape, "child")
        require_array(self.feature, np.int32, nodes.shape, "feature")
        require_array(self.threshold, np.float32, nodes.shape, "threshold")
        require_array(self.leaves, np.float32, (len(self.leaves), classes), "leaves")
        onward = (self.child > nodes) & (self.child + 1 < len(nodes))
        require(np.where(self.child < 0, ~self.child < len(self.leaves), onward).all(), "a tree is broken")
        require(((self.roots >= 0) & (self.roots < len(nodes))).all(), "a root is missing")
        require(((self.feature >= 0) & (self.feature < features)).all(), "a tree tests a missing feature")
        require((self.leaves >= 0).all() and self.leaves.any(axis=1).all(), "a leaf holds no probabilities")

    def explain(self, feature_names: list[str], classes: list[str]) -> str | None:
        def lines(node: int, indent: str) -> list[str]:
            text = []
            for child, test in (self.child[node], "<="), (self.child[node] + 1, ">"):
                rule = f"{indent}{feature_names[self.feature[node]]} {test} {self.threshold[node]:.3g}"
                is_leaf = self.child[child] < 0
                text += [f"{rule}: {verdict(child)}"] if is_leaf else [rule, *lines(child, indent + "  ")]
            return text

        def verdict(node: int) -> str:
            shares = self.leaves[~self.child[node]]
            return f"{classes[shares.argmax()]} ({shares.max():.0%})"

        if len(self.roots) > len(classes) or len(self.child) > _MOST_NODES_TO_PRINT:
            return None
        trees = [[verdict(root)] if self.child[root] < 0 else lines(root, "") for root in self.roots]
        return "\n\n".join(map("\n".join, trees))


def _rounded_down(thresholds: Array) -> Array:
    """As float32, so that every float32 feature falls on the side that it did before."""
    nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)


@kernel
def _add_leaves(
    roots: Array, child: Array, feature: Array, threshold: Array, leaves: Array, rows: Array, sums: Array
) -> None:
    for root in roots:
        for row in range(len(rows)):
            node = root
            while child[node] >= 0:
                node = child[node] + (rows[row, feature[node]] > threshold[node])
            for label in range(leaves.shape[1]):
                sums[row, label] += leaves[~child[node], label]


def fit_forest(features: Array, labels: Array, seed: int) -> Trees:
    """Extremely randomised trees, with every class weighing the same. `labels` count from 0 without gaps."""
    from sklearn.ensemble import ExtraTreesClassifier

    forest = ExtraTreesClassifier(
        150, min_samples_leaf=2, max_leaf_nodes=2000, class_weight="balanced", random_state=seed, n_jobs=-1
    )
    return from_scikit_learn(forest.fit(features, labels))


def from_scikit_learn(forest: Any) -> Trees:
    trees = (estimator.tree_ for estimator in forest.estimators_)
    return Trees.pack(
        [Branches(t.children_left, t.children_right, t.feature, t.threshold, t.value[:, 0]) for t in trees]
    )
