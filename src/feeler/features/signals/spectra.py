"""The spectrum of one channel over one window, and sums over its bands."""

from typing import Any

import numpy as np

from feeler.base.arrays import Array, portable
from feeler.base.routine import single, unsigned

_TAPERED_SHARE = 0.1


def size_for(length: int) -> int:
    """Windows are padded with zeros to this many samples, a power of two."""
    return 1 << (length - 1).bit_length()


def transform_tables(length: int) -> tuple[Any, ...]:
    """The arguments of `transform` from `length` to `order`."""
    half = size_for(length) // 2
    # Tapering more would waste samples, of which a short window has too few.
    edge = np.minimum(np.arange(length), np.arange(length)[::-1]) + 0.5
    taper = np.sin(np.pi / 2 * np.minimum(edge / (_TAPERED_SHARE * length / 2), 1)) ** 2
    turns = np.exp(-1j * np.pi * np.arange(half) / half).astype(np.complex64)
    order = [int(f"{index:0{half.bit_length() - 1}b}"[::-1], 2) for index in range(half)]
    places = (2 * np.array(order)[:, None] + [0, 1]).ravel()[:length]
    return length, half, taper.astype(np.float32), turns.view(np.float32), places.astype(np.int32)


@portable
def transform(
    values: Array,
    centre: float,
    spectrum: Array,
    length: int,
    half: int,
    taper: Array,
    turns: Array,
    order: Array,
) -> None:
    """Put the Fourier transform of (values - centre) * taper into `spectrum`: `half` complex pairs.

    Pair k is at k / (2 half) times the sampling rate. Pair 0 is of no use. Even and odd samples are
    transformed together as one complex series of half the length, and then told apart by their symmetry.
    """
    for index in range(2 * half):
        spectrum[index] = single(0)
    for index in range(length):
        spectrum[unsigned(order[index])] = (values[index] - centre) * taper[index]
    span = 1
    # Halving ends in pairs if `half` is an odd power of two, and in single numbers otherwise.
    if half & 0x2AAAAAAA:
        span = 2
        for low in range(0, 2 * half, 4):
            for part in range(low, low + 2):
                one, other = spectrum[unsigned(part)], spectrum[unsigned(part + 2)]
                spectrum[unsigned(part)], spectrum[unsigned(part + 2)] = one + other, one - other
    while span < half:
        _join_fours(spectrum, half, span, turns)
        span *= 4
    for pair in range(2, half + 1, 2):
        _separate(spectrum, unsigned(pair), unsigned(2 * half - pair), turns)


@portable
def _join_fours(data: Array, half: int, span: int, turns: Array) -> None:
    """Join each four transforms of `span` pairs into one: two stages of Cooley and Tukey's method at once."""
    next_, gap, stride = unsigned(1), unsigned(2 * span), half // span
    # The first of each four is turned by nothing.
    start = 0
    while start < 2 * half:
        _join_four(data, unsigned(start), gap, 0, single(1), single(0), single(1), single(0))
        start += 8 * span
    for offset in range(1, span):
        inner, outer = unsigned(2 * offset * stride), unsigned(offset * stride)
        cos_in, sin_in = turns[inner], turns[inner + next_]
        cos_out, sin_out = turns[outer], turns[outer + next_]
        start = 2 * offset
        while start < 2 * half:
            _join_four(data, unsigned(start), gap, 1, cos_in, sin_in, cos_out, sin_out)
            start += 8 * span


@portable
def _join_four(
    data: Array,
    a: int,
    gap: int,
    is_turned: int,
    cos_in: float,
    sin_in: float,
    cos_out: float,
    sin_out: float,
) -> None:
    next_, b, c, d = unsigned(1), a + gap, a + gap + gap, a + gap + gap + gap
    a_re, a_im, b_re, b_im = data[a], data[a + next_], data[b], data[b + next_]
    c_re, c_im, d_re, d_im = data[c], data[c + next_], data[d], data[d + next_]
    if is_turned:
        b_re, b_im = cos_in * b_re - sin_in * b_im, cos_in * b_im + sin_in * b_re
        d_re, d_im = cos_in * d_re - sin_in * d_im, cos_in * d_im + sin_in * d_re
    a_re, a_im, b_re, b_im = a_re + b_re, a_im + b_im, a_re - b_re, a_im - b_im
    c_re, c_im, d_re, d_im = c_re + d_re, c_im + d_im, c_re - d_re, c_im - d_im
    if is_turned:
        c_re, c_im = cos_out * c_re - sin_out * c_im, cos_out * c_im + sin_out * c_re
        d_re, d_im = cos_out * d_re - sin_out * d_im, cos_out * d_im + sin_out * d_re
    data[a], data[a + next_], data[c], data[c + next_] = a_re + c_re, a_im + c_im, a_re - c_re, a_im - c_im
    data[b], data[b + next_], data[d], data[d + next_] = b_re + d_im, b_im - d_re, b_re - d_im, b_im + d_re


@portable
def _separate(data: Array, low: int, high: int, turns: Array) -> None:
    next_, halved = unsigned(1), single(0.5)
    low_re, low_im, high_re, high_im = data[low], data[low + next_], data[high], data[high + next_]
    even_re, even_im = halved * (low_re + high_re), halved * (low_im - high_im)
    odd_re, odd_im = halved * (low_im + high_im), halved * (high_re - low_re)
    cosine, sine = turns[low], turns[low + next_]
    odd_re, odd_im = cosine * odd_re - sine * odd_im, cosine * odd_im + sine * odd_re
    data[low], data[low + next_] = even_re + odd_re, even_im + odd_im
    data[high], data[high + next_] = even_re - odd_re, odd_im - even_im


@portable
def band_power(spectrum: Array, first: int, end: int) -> float:
    """The mean over the pairs from `first` up to `end`."""
    total = single(0)
    for pair in range(first, end):
        real, imaginary = spectrum[unsigned(2 * pair)], spectrum[unsigned(2 * pair + 1)]
        total += real * real + imaginary * imaginary
    return total / single(end - first)
