"""How a multicopter wobbles over one window: each gyro axis by band, and how the axes move together."""

import math

from feeler.base.arrays import Array, portable
from feeler.base.routine import single, unsigned
from feeler.features.signals.spectra import band_power, transform
from feeler.features.signals.statistics import mean

_TINY = single(1e-10)


@portable
def wobble(
    count: int, windows: Array, features: Array, channels: int, width: int, axes: Array, memory: float,
    bands: int, low_bands: int, edges: Array, joint_bands: int, joint_edges: Array,
    length: int, half: int, taper: Array, turns: Array, order: Array,
    spectra: Array, whitened: Array,
) -> None:  # fmt: skip
    """For each axis, the log power of `bands` and the fourth root of that of the `low_bands`. Then for each
    of the `joint_bands` and each pair of axes, the two parts of their normalised cross-spectrum.

    A window has `length` + 1 samples. Each loses `memory` times the one before it. That flattens the
    spectrum, so that slow swings don't leak into the weak high bands.
    """
    for row in range(count):
        out, at = features[row * width :], 0
        for axis in range(3):
            values, spectrum = (
                windows[(row * channels + axes[axis]) * (length + 1) :],
                spectra[2 * half * axis :],
            )
            for index in range(length):
                whitened[index] = values[index + 1] - memory * values[index]
            transform(whitened, mean(whitened, length), spectrum, length, half, taper, turns, order)
            for band in range(bands):
                power = band_power(spectrum, edges[band], edges[band + 1]) + _TINY
                out[at + band] = math.log(power)
                if band < low_bands:
                    out[at + bands + band] = math.sqrt(math.sqrt(power))
            at += bands + low_bands
        for band in range(joint_bands):
            _coherences(spectra, 2 * half, joint_edges[band], joint_edges[band + 1], out[at + 6 * band :])


@portable
def _coherences(spectra: Array, size: int, first: int, end: int, out: Array) -> None:
    """Of x with y, y with z and z with x over one band: the part in phase, and that in quadrature."""
    xx, yy, zz = single(0), single(0), single(0)
    xy_re, xy_im, yz_re, yz_im, zx_re, zx_im = xx, xx, xx, xx, xx, xx
    for pair in range(first, end):
        x_re, x_im = spectra[unsigned(2 * pair)], spectra[unsigned(2 * pair + 1)]
        y_re, y_im = spectra[unsigned(size + 2 * pair)], spectra[unsigned(size + 2 * pair + 1)]
        z_re, z_im = spectra[unsigned(2 * size + 2 * pair)], spectra[unsigned(2 * size + 2 * pair + 1)]
        xx += x_re * x_re + x_im * x_im
        yy += y_re * y_re + y_im * y_im
        zz += z_re * z_re + z_im * z_im
        xy_re, xy_im = xy_re + (x_re * y_re + x_im * y_im), xy_im + (x_im * y_re - x_re * y_im)
        yz_re, yz_im = yz_re + (y_re * z_re + y_im * z_im), yz_im + (y_im * z_re - y_re * z_im)
        zx_re, zx_im = zx_re + (z_re * x_re + z_im * x_im), zx_im + (z_im * x_re - z_re * x_im)
    pairs = single(end - first)
    x, y, z = math.sqrt(xx / pairs + _TINY), math.sqrt(yy / pairs + _TINY), math.sqrt(zz / pairs + _TINY)
    out[0], out[1] = xy_re / pairs / (x * y), xy_im / pairs / (x * y)
    out[2], out[3] = yz_re / pairs / (y * z), yz_im / pairs / (y * z)
    out[4], out[5] = zx_re / pairs / (z * x), zx_im / pairs / (z * x)
