import numpy as np
import pytest
import shapely

import feeler
from feeler.simulators.buildings.building import generate
from feeler.simulators.buildings.drive import drive
from feeler.simulators.buildings.laser import Laser
from feeler.simulators.buildings.layouts import LAYOUTS


@pytest.mark.parametrize("kind", LAYOUTS)
def test_the_robot_hits_nothing_and_its_beams_end_on_the_nearest_shape(kind):
    rng = np.random.default_rng(list(LAYOUTS).index(kind))
    building = generate(rng, kind)
    trip = drive(building, Laser(noise=0, dropouts=0, mixed_pixels=0), rng, scans=200, people=0)
    solid = shapely.multilinestrings(building.segments[building.segments[:, 5] <= 0, :4].reshape(-1, 2, 2))
    assert not shapely.LineString(trip.poses[:, :2]).intersects(solid)

    (x, y, heading), on_wall = trip.poses[100], trip.owners[100] == -1
    directions = np.column_stack([np.cos(trip.angles + heading), np.sin(trip.angles + heading)])[on_wall]
    ends = [x, y] + directions * trip.ranges[100, on_wall, None]
    everything = shapely.multilinestrings(building.segments[:, :4].reshape(-1, 2, 2))
    assert shapely.distance(shapely.points(ends), everything).max() < 1e-3
    assert not any(shapely.LineString([(x, y), end]).intersects(solid) for end in ends - 0.01 * directions)


def test_a_seed_repeats_the_logs(tmp_path):
    def log(name, seed):
        labels = feeler.simulate("place", tmp_path / name, count=1, seed=seed)
        return labels.with_name("01-offices.log.gz").read_bytes()

    assert log("a", 5) == log("b", 5) != log("c", 6)
