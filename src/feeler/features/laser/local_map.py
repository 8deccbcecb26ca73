"""The map around the robot: follows the sensor by odometry and scan matching, and draws views of it."""

from typing import NamedTuple

import numpy as np

from feeler.base.arrays import Array
from feeler.features.laser import grid, matching
from feeler.features.laser.following import enter, follow
from feeler.features.laser.locating import NEAR_CELL, STATE, Memory
from feeler.sensors.laser.scans import Scans

NEAR_PIXELS, NEAR_PIXEL = 64, 2 * NEAR_CELL
FAR_PIXELS = 48

Drawings = tuple[Array, Array, Array]
"""The last three fields of `Views`."""


class Views(NamedTuple):
    """What the map made of n scans, k of which were key scans: those entered into it and drawn.

    Attributes:
        poses: (n, 3) The sensor in the map's frame.
        fresh: (n,) True where the map began anew, with a new frame. Such a scan is a key scan.
        keys: (n,) True for key scans.
        late: (n,) True for key scans whose views are not needed before the next scan.
        moved: (n,) Metres from the pose of the scan before.
        was_empty: (beams,) How sure the map was, before this scan, that nothing stood where a beam ended.
        centres: (k, 3) The pose of each view: at the sensor, turned to the main direction of the walls.
        near: (k, 3, 64, 64) uint8, 8 m wide: hits, free space, and the key scan's own hits.
        far: (k, 3, 48, 48) uint8, the same, 24 m wide.
    """

    poses: Array
    fresh: Array
    keys: Array
    late: Array
    moved: Array
    was_empty: Array
    centres: Array
    near: Array
    far: Array


class LocalMap:
    """Remembers the last 30 m of travel; without `history`, every scan stands alone.

    Only with `late_views` is a key scan ever late. If the last of a chunk is, `add` leaves it undrawn, and
    `catch_up` must be called before the next chunk.
    """

    def __init__(self, history: bool = True, late_views: bool = False) -> None:
        self._history, self._late_views = history, late_views
        self._memory = Memory(
            np.zeros(1, STATE), grid.empty_grid(), grid.empty_grid(), matching.empty_surfaces()
        )
        self._rays = b"", np.empty((0, 3), np.float32)
        self._undrawn: tuple[Array, Array] | None = None

    def add(self, scans: Scans) -> Views:
        count, rays = len(scans), self._rays_of(scans.angles)
        fresh, keys, late = np.zeros((3, count), bool)
        was_empty = np.zeros(len(scans.ranges), np.float32)
        filled = np.empty((count, 3)), fresh, keys, late, np.empty(count), was_empty
        given = scans.offsets, rays, scans.ranges, np.ascontiguousarray(scans.poses)
        (centres, near, far), drawn, scan = _blank(count), 0, -1
        while (
            scan := follow(self._memory, scan + 1, *given, self._history, self._late_views, *filled)
        ) < count:
            beams = slice(scans.offsets[scan], scans.offsets[scan + 1])
            if late[scan] and scan == count - 1:
                self._undrawn = rays[beams], scans.ranges[beams]
                break
            enter(self._memory, rays[beams], scans.ranges[beams], centres[drawn], near[drawn], far[drawn])
            drawn += 1
        return Views(*filled, centres[:drawn], near[:drawn], far[:drawn])

    def catch_up(self) -> Drawings | None:
        if self._undrawn is None:
            return None
        centres, near, far = _blank(1)
        enter(self._memory, *self._undrawn, centres[0], near[0], far[0])
        self._undrawn = None
        return centres, near, far

    def _rays_of(self, angles: Array) -> Array:
        """(beams, 3) Angle, cos and sin. A live laser brings the same angles every time."""
        if (spelling := angles.tobytes()) != self._rays[0]:
            self._rays = spelling, np.stack([angles, np.cos(angles), np.sin(angles)], axis=1)
        return self._rays[1]


def _blank(count: int) -> Drawings:
    near, far = (np.empty((count, 3, side, side), np.uint8) for side in (NEAR_PIXELS, FAR_PIXELS))
    return np.empty((count, 3)), near, far
