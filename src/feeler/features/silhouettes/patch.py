"""The zones around an object, as they are. On a coarse grid they say more than any summary of them."""

from feeler.base.arrays import Array, portable
from feeler.base.routine import single
from feeler.features.silhouettes.outline import FAINT

_SHRINKAGE = single(1.5**2)


def patch_names(reach_rows: int, reach_columns: int) -> list[str]:
    rows, columns = range(-reach_rows, reach_rows + 1), range(-reach_columns, reach_columns + 1)
    return ["row_phase", "column_phase", "volume", *(f"patch_{row}_{at}" for row in rows for at in columns)]


@portable
def cut_patch(
    heights: Array, rows: int, columns: int, reach_rows: int, reach_columns: int, results: Array
) -> None:
    """Set `patch_names`: the zones within reach of the centroid's, mirrored so that it lies past the middle.

    Whole-zone shifts and mirroring lose nothing, unlike interpolation. The phases say how far past it lies.
    """
    mass, down, across = single(0), single(0), single(0)
    for zone in range(rows * columns):
        if heights[zone] > FAINT:
            mass += heights[zone] - FAINT
            down += (heights[zone] - FAINT) * single(zone // columns)
            across += (heights[zone] - FAINT) * single(zone % columns)
    middle_row, middle_column = int(down / mass + single(0.5)), int(across / mass + single(0.5))
    row_phase, column_phase = down / mass - single(middle_row), across / mass - single(middle_column)
    row_step, column_step = -1 if row_phase < 0 else 1, -1 if column_phase < 0 else 1
    volume, at = single(0), 3
    for near_row in range(-reach_rows, reach_rows + 1):
        row = min(max(middle_row + row_step * near_row, 0), rows - 1)
        for near_column in range(-reach_columns, reach_columns + 1):
            column = min(max(middle_column + column_step * near_column, 0), columns - 1)
            height = max(heights[row * columns + column], single(0))
            # What may be mere noise is shrunk towards 0.
            results[at] = height * height * height / (height * height + _SHRINKAGE)
            volume += results[at]
            at += 1
    results[0], results[1], results[2] = abs(row_phase), abs(column_phase), volume
