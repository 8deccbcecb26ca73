"""How lines on the same bearings take votes from each other.

A mirror image is fainter than the wall in front of it, and a side lobe's arc than the wall behind it.
"""

import numpy as np

from feeler.base.arrays import Array, subkernel
from feeler.features.echoes.edges import BINS, CELLS, WINDOWS, Edges
from feeler.features.echoes.ridges import AGAINST, OFFSETS, SCALES, SIDE

NEVER = -1e3
"""The vote where a line is out of view."""
_IN_FRONT, _BEHIND = 1.3, 0.8
"""What a rival's height counts for."""


@subkernel
def _sample(edges: Edges, votes: Array, lines: Array) -> tuple[Array, Array, Array, Array]:
    """Each line's vote, the height of its edge in counts, and the bins where that begins and ends."""
    own, heights = np.full((len(lines), CELLS), NEVER), np.zeros((len(lines), CELLS))
    bins, ends = np.full((len(lines), CELLS), 10 * BINS), np.full((len(lines), CELLS), 10 * BINS)
    for line in range(len(lines)):
        for step in range(2 * SIDE + 1):
            cell = (lines[line, 0] + step - SIDE) % CELLS
            column, scale = lines[line, 1] + OFFSETS[step], SCALES[step]
            if not edges.seen[cell] or column >= BINS:
                continue
            own[line, cell], bins[line, cell], ends[line, cell] = 0.0, column, column + WINDOWS[scale] + 2
            if column >= 0:
                # The longest window has a say, as a wall's echo lasts longer than a side lobe's.
                sharp = edges.rises[scale, cell, column] * edges.units[scale, column]
                lasting = edges.rises[-1, cell, column] * edges.units[-1, column]
                own[line, cell] = votes[scale, cell, column]
                heights[line, cell] = max(0.7 * sharp + 0.3 * lasting, 0.0)
    return own, heights, bins, ends


@subkernel
def _mean_height(heights: Array, own: Array, cell: int, side: int) -> float:
    total, count = 0.0, 1e-9
    for near in range(cell - side, cell + side + 1):
        total, count = total + heights[near % CELLS], count + (own[near % CELLS] > NEVER)
    return total / count


@subkernel
def votes_along(edges: Edges, votes: Array, lines: Array) -> tuple[Array, Array]:
    """Each line's vote and bin at each cell: both (n, CELLS)."""
    own, heights, bins, ends = _sample(edges, votes, lines)
    local, threats = np.zeros(len(lines)), np.zeros(len(lines))
    for cell in range(CELLS):
        for line in range(len(lines)):
            local[line] = threats[line] = 0.0
            if heights[line, cell]:
                # A line that merely crosses something bright is no rival.
                local[line] = _mean_height(heights[line], own[line], cell, 1)
                threats[line] = min(local[line], _mean_height(heights[line], own[line], cell, 4))
        for line in range(len(lines)):
            rival = 0.0
            for other in range(len(lines)):
                if ends[other, cell] < bins[line, cell]:
                    rival = max(rival, _IN_FRONT * threats[other])
                elif ends[line, cell] < bins[other, cell]:
                    rival = max(rival, _BEHIND * threats[other])
            if rival > local[line] and own[line, cell] > NEVER and bins[line, cell] >= 0:
                own[line, cell] = (own[line, cell] + AGAINST) * (local[line] / rival) ** 0.7 - AGAINST
    return own, bins
