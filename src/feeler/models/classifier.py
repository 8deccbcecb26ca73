"""What all classifiers have in common."""

from dataclasses import dataclass, fields

import numpy as np

from feeler.base.arrays import Array


@dataclass(frozen=True)
class Stored:
    """Something learnt. Its fields are plain arrays, which is all that a model file needs to keep."""

    def arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def check(self, features: int, classes: int) -> None:
        """Raise ValueError unless the arrays fit each other and these sizes. Kernels don't check bounds."""
        raise NotImplementedError


class Classifier(Stored):
    def predict(self, features: Array) -> Array:
        """Probabilities (n, classes) for float32 `features` (n, d)."""
        raise NotImplementedError

    def explain(self, feature_names: list[str], classes: list[str]) -> str | None:
        """The rules as text, if a person could follow them."""
        return None


def require(condition: bool | np.bool_, what: str) -> None:
    if not condition:
        raise ValueError(what)


def require_array(array: Array, dtype: type, shape: tuple[int, ...], name: str) -> None:
    require(array.dtype == dtype and array.shape == shape, f"{name} has the wrong type or shape")
    require(np.isfinite(array).all(), f"{name} is not finite")


def sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
