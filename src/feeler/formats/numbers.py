"""Reading numbers from text several times faster than NumPy does."""

import math

import numpy as np

from feeler.base.arrays import Array, lean
from feeler.base.routine import unsigned

_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(310)])
_SPACE, _PLUS, _MINUS, POINT, _ZERO, _NINE, _E = b" +-.09e"
_LOWER_CASE = 0x20
_INF, _NAN = int.from_bytes(b"inf", "big"), int.from_bytes(b"nan", "big")


def parse_numbers(text: str) -> Array:
    """The float64 values of numbers separated by white space. Raises ValueError on any other word."""
    values = np.empty(len(text) // 2 + 1)
    count = _parse_words(np.frombuffer(text.encode(), dtype=np.uint8), values)
    return values[:count] if count >= 0 else np.array(text.split(), dtype=np.float64)


@lean
def _parse_words(text: Array, values: Array) -> int:
    """How many words were put into `values`, or -1 if one is no number."""
    count = at = 0
    while at < len(text):
        if text[unsigned(at)] > _SPACE:
            values[count], at = read_number(text, at, len(text), POINT)
            if at < len(text) and text[at] > _SPACE:
                return -1
            count += 1
        at += 1
    return count


@lean
def read_number(text: Array, start: int, limit: int, mark: int) -> tuple[float, int]:
    """The number at `start` and where it ends, which is `start` if there is none.

    It is like -12.5, 1e-3, inf or nan. Its decimal mark is a point, or the character `mark`.
    """
    sign = -1.0 if text[unsigned(start)] == _MINUS else 1.0
    first = at = start + (text[unsigned(start)] == _MINUS) + (text[unsigned(start)] == _PLUS)
    mantissa = power = marks = 0
    while at < limit:
        letter = text[unsigned(at)]
        if not _ZERO <= letter <= _NINE:
            if marks or (letter != POINT and letter != mark):
                break
            marks = 1
        elif mantissa < 10**17:
            mantissa, power = mantissa * 10 + (letter - _ZERO), power - marks
        else:
            power += 1 - marks
        at += 1
    if at - first == marks:
        word = 0
        for place in range(first, min(first + 3, limit)):
            word = word * 256 + (text[place] | _LOWER_CASE)
        if word == _INF:
            return sign * math.inf, first + 3
        return math.nan, first + 3 if word == _NAN else start
    if at + 1 < limit and text[unsigned(at)] | _LOWER_CASE == _E:
        exponent, is_negative = 0, text[at + 1] == _MINUS
        digit = at + 1 + is_negative + (text[at + 1] == _PLUS)
        while digit < limit and _ZERO <= text[digit] <= _NINE:
            exponent, digit = min(exponent * 10 + (text[digit] - _ZERO), 999), digit + 1
            at = digit
        power += -exponent if is_negative else exponent
    scale = _POWERS_OF_TEN[unsigned(min(abs(power), 309))]
    return sign * (mantissa / scale if power < 0 else mantissa * scale), at
