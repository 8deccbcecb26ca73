"""What the ground does to a vehicle over one window: how it shakes, and how hard its wheels work."""

import math

from feeler.base.arrays import Array, portable
from feeler.base.routine import single
from feeler.features.signals.spectra import band_power, transform
from feeler.features.signals.statistics import mean, standard_deviation

SHAKING = "mean", "log spread", "skew", "log kurtosis", "log least jolt", "log most jolt", "unevenness"
COURSE = "mean", "spread", "newest", "trend"
DRIVE = "log speed", "turning", "grip", "log effort", "log top effort", "log effort spread"
_SHAKING, _COURSE = len(SHAKING), len(COURSE)
_PARTS = 8
_TINY = single(1e-6)


@portable
def vibration(
    count: int, windows: Array, features: Array, channels: int, width: int,
    shaking: int, coursing: int, speeds: int, efforts: int, members: Array, yaw: int, crawl: float,
    bands: int, edges: Array, length: int, half: int, taper: Array, turns: Array, order: Array,
    spectrum: Array,
) -> None:  # fmt: skip
    """`members` lists the channels of the four kinds in turn. `yaw` is gyro.z's channel, or -1."""
    for row in range(count):
        window, out = windows[row * channels * length :], features[row * width :]
        at = 0
        for member in range(shaking):
            values = window[members[member] * length :]
            _shaking(values, length, out[at:])
            transform(values, out[at], spectrum, length, half, taper, turns, order)
            for band in range(bands):
                power = band_power(spectrum, edges[band], edges[band + 1])
                out[at + _SHAKING + band] = math.log(power + _TINY * _TINY)
            at += _SHAKING + bands
        for member in range(shaking, shaking + coursing):
            _course(window[members[member] * length :], length, out[at:])
            at += _COURSE
        if speeds + efforts:
            _drive(window, length, speeds, efforts, members[shaking + coursing :], yaw, crawl, out[at:])


@portable
def _shaking(values: Array, length: int, out: Array) -> None:
    """A jolt is the root mean square step from sample to sample, in one eighth of the window."""
    centre = mean(values, length)
    second, third, fourth = single(0), single(0), single(0)
    for index in range(length):
        offset = values[index] - centre
        square = offset * offset
        second += square
        third += square * offset
        fourth += square * square
    variance = second / single(length) + _TINY * _TINY
    out[0], out[1] = centre, single(0.5) * math.log(variance)
    out[2] = third / single(length) / variance / math.sqrt(variance)
    out[3] = math.log(single(1) + fourth / single(length) / variance / variance)
    steps = max(1, (length - 1) // _PARTS)
    parts, first = min(_PARTS, length - 1), single(0)
    total, squares = single(0), single(0)
    for part in range(parts):
        own, energy = values[length - 1 - (part + 1) * steps :], single(0)
        for index in range(steps):
            energy += (own[index + 1] - own[index]) * (own[index + 1] - own[index])
        jolt = single(0.5) * math.log(energy / single(steps) + single(1e-3) * variance)
        if part == 0:
            first, out[4], out[5] = jolt, jolt, jolt
        out[4], out[5] = min(out[4], jolt), max(out[5], jolt)
        total += (jolt - first) / single(parts)
        squares += (jolt - first) * (jolt - first) / single(parts)
    out[6] = math.sqrt(max(squares - total * total, single(0)))


@portable
def _course(values: Array, length: int, out: Array) -> None:
    tenth = max(1, length // 10)
    out[0] = mean(values, length)
    out[1] = standard_deviation(values, length, out[0])
    out[2] = mean(values[length - tenth :], tenth)
    out[3] = out[2] - mean(values[length - 2 * tenth :], tenth)


@portable
def _drive(
    window: Array, length: int, speeds: int, efforts: int, members: Array, yaw: int, crawl: float, out: Array
) -> None:
    """Turning is how far the wheels' speeds differ, and grip how fast the body turns for that."""
    speed, gap, effort, top, spread = single(0), single(0), single(0), single(0), single(0)
    for index in range(length if speeds else 0):
        slowest = window[members[0] * length + index]
        fastest = slowest
        for member in range(speeds):
            value = window[members[member] * length + index]
            speed += abs(value)
            slowest, fastest = min(slowest, value), max(fastest, value)
        gap += fastest - slowest
    for member in range(speeds, speeds + efforts):
        values, own = window[members[member] * length :], single(0)
        for index in range(length):
            own += abs(values[index])
        own /= single(length)
        effort += own / single(efforts)
        top = max(top, own)
        spread += standard_deviation(values, length, mean(values, length)) / single(efforts)
    speed, gap = speed / single(max(1, speeds) * length) + crawl, gap / single(length)
    out[0], out[1] = math.log(speed), gap / speed
    out[2] = (
        abs(mean(window[yaw * length :], length)) / (gap + single(2.5) * crawl) if yaw >= 0 else single(0)
    )
    out[3], out[4] = math.log(effort + single(1e-3)), math.log(top + single(1e-3))
    out[5] = math.log(spread + single(0.02) * effort + single(1e-3))
