"""Checks on what callers hand to a sensor's input, each naming the argument at fault."""

import math
from typing import Any

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError


def positive(name: str, value: Any) -> float | None:
    """An optional number above 0."""
    if value is None:
        return None
    result = number(name, value)
    if not 0 < result < math.inf:
        raise FeelerError(f"{name} must be a number above 0; got {value!r}.")
    return result


def number(name: str, value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise FeelerError(f"{name} must be a number; got a {type(value).__name__}.") from None


def numbers(name: str, values: Any) -> Array:
    """An array of real numbers, copied only if it must be. Masked values become NaN."""
    try:
        array = values.astype(float).filled(math.nan) if hasattr(values, "filled") else np.asarray(values)
    except ValueError:
        raise FeelerError(f"{name} must be an array of numbers, with rows of one length.") from None
    if array.dtype.kind not in "fiu":
        raise FeelerError(f"{name} must be an array of numbers; got {array.dtype.name} values.")
    return array


def check_radians(angles: Array) -> None:
    if not np.isfinite(angles).all():
        raise FeelerError("angles must all be finite.")
    if angles.size and (span := float(np.ptp(angles, axis=-1).max())) > 3 * math.pi:
        raise FeelerError(f"angles must be in radians, but they span {span:g}, which looks like degrees.")
