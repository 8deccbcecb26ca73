"""Reading lines of numbers several times faster than NumPy does."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel

_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])
_SPACE, _MINUS, _POINT, _ZERO, _NINE = b" -.09"
_INF, _NAN = int.from_bytes(b"inf", "big"), int.from_bytes(b"nan", "big")


def parse_numbers(text: str) -> Array:
    """The float64 values of numbers separated by white space. Raises ValueError on any other word."""
    values = np.empty(len(text) // 2 + 1)
    count = _parse_plain_decimals(np.frombuffer(text.encode(), dtype=np.uint8), values)
    return values[:count] if count >= 0 else np.array(text.split(), dtype=np.float64)


@kernel
def _parse_plain_decimals(text: Array, values: Array) -> int:
    """How many words were put into `values`, or -1 if one is not inf, nan or like -12.345."""
    count = at = 0
    while at < len(text):
        if text[at] <= _SPACE:
            at += 1
            continue
        sign = -1.0 if text[at] == _MINUS else 1.0
        at += text[at] == _MINUS
        start, mantissa, decimals, points, letters = at, 0, 0, 0, 0
        while at < len(text) and text[at] > _SPACE:
            if _ZERO <= text[at] <= _NINE:
                if mantissa < 10**17:
                    mantissa = mantissa * 10 + (text[at] - _ZERO)
                    decimals += points
                elif not points:
                    return -1
            elif text[at] == _POINT:
                points += 1
            else:
                letters = letters << 8 | text[at] | 0x20
            at += 1
        if at - start == 3 and (letters == _INF or letters == _NAN):  # noqa: SIM109 (slow to compile)
            values[count] = sign * math.inf if letters == _INF else math.nan
        elif letters or points > 1 or at - start == points or decimals >= len(_POWERS_OF_TEN):
            return -1
        else:
            values[count] = sign * mantissa / _POWERS_OF_TEN[decimals]
        count += 1
    return count
