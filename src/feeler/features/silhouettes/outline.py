"""Where an object lies, how high it is and how far the edge of the view cuts it."""

from feeler.base.arrays import Array, portable
from feeler.base.routine import single

TOP, MASS, ROW, COLUMN, CUT, HEIGHT = range(6)
OUTLINE_SIZE = 6
# A zone starts to count at this height, or this share of the top if that is more. Light that is scattered in
# a time-of-flight sensor lifts the whole image a little.
FAINT, _FAINT_SHARE = single(2.5), single(0.15)
_FULL_SHARE = single(0.35)


@portable
def highest(heights: Array, zones: int) -> float:
    top = heights[0]
    for zone in range(zones):
        if heights[zone] > top:
            top = heights[zone]
    return top


@portable
def trace_outline(heights: Array, rows: int, columns: int, top: float, cover: Array, outline: Array) -> None:
    """Set `cover`, from 0 to 1 for each zone, and `outline`. `top`, the greatest height, is above 3.

    The outline has the top; the sum of the cover; its centre, in zones; its share in the outermost zones; and
    the mean of the heights that noise alone could set apart from the top.
    """
    faint, gain = max(FAINT, _FAINT_SHARE * top), single(1) / (_FULL_SHARE * top)
    mass, down, across, outer = single(0), single(0), single(0), single(0)
    summit, summit_zones = single(0), 0
    for row in range(rows):
        is_outer_row = rows > 2 and (row == 0 or row == rows - 1)
        for column in range(columns):
            zone = row * columns + column
            cover[zone] = single(0)
            if heights[zone] > faint:
                share = min((heights[zone] - faint) * gain, single(1))
                cover[zone] = share
                mass += share
                down += share * single(row)
                across += share * single(column)
                if is_outer_row or (columns > 2 and (column == 0 or column == columns - 1)):
                    outer += share
                if heights[zone] > top - single(3):
                    summit += heights[zone]
                    summit_zones += 1
    outline[TOP], outline[MASS], outline[CUT] = top, mass, outer / mass
    outline[ROW], outline[COLUMN] = down / mass, across / mass
    outline[HEIGHT] = summit / single(summit_zones)
