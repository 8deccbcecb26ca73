"""An object's size and form, whichever way it is turned."""

import math

from feeler.base.arrays import Array, portable
from feeler.base.routine import single
from feeler.features.silhouettes.outline import COLUMN, MASS, ROW

FORM_NAMES = ["size", "length", "width", "off_axis", "three_lobes", "four_lobes"]


@portable
def measure_form(
    cover: Array, rows: int, columns: int, tall: float, wide: float, outline: Array, results: Array
) -> None:
    """Set `FORM_NAMES`, from the means of powers of z = a + ib, a zone's place from the centroid."""
    spread, real_2, imaginary_2, real_3, imaginary_3 = single(0), single(0), single(0), single(0), single(0)
    real_4, imaginary_4 = single(0), single(0)
    for row in range(rows):
        a = (single(row) - outline[ROW]) * tall
        for column in range(columns):
            if cover[row * columns + column] > 0:
                share = cover[row * columns + column] / outline[MASS]
                b = (single(column) - outline[COLUMN]) * wide
                real, imaginary = a * a - b * b, single(2) * a * b
                spread += share * (a * a + b * b)
                real_2 += share * real
                imaginary_2 += share * imaginary
                real_3 += share * (real * a - imaginary * b)
                imaginary_3 += share * (real * b + imaginary * a)
                real_4 += share * (real * real - imaginary * imaginary)
                imaginary_4 += share * single(2) * real * imaginary
    stretch, scale = length(real_2, imaginary_2), spread + tall * wide
    results[0] = math.sqrt(outline[MASS] * tall * wide)
    results[1] = math.sqrt(spread + stretch + single(0.01))
    results[2] = math.sqrt(abs(spread - stretch) + single(0.01))
    results[3] = off_axis(outline[ROW], outline[COLUMN], rows, columns, tall, wide)
    results[4] = length(real_3, imaginary_3) / (scale * math.sqrt(scale))
    results[5] = length(real_4, imaginary_4) / (scale * scale)


@portable
def length(a: float, b: float) -> float:
    return math.sqrt(a * a + b * b)


@portable
def off_axis(row: float, column: float, rows: int, columns: int, tall: float, wide: float) -> float:
    """From the middle of the view. The farther out an object is, the more of its side a cone sees."""
    middle_row, middle_column = single(rows - 1) / single(2), single(columns - 1) / single(2)
    return length((row - middle_row) * tall, (column - middle_column) * wide)
