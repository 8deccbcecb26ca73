"""Feed scans to feeler as a driver would, and stop when an open door is near. The drive is simulated."""

import math
import tempfile

import feeler


def my_driver():
    """Yields ranges (m), angles (rad), the time (s) and the odometry's pose, one scan at a time."""
    with tempfile.TemporaryDirectory() as folder:
        log = feeler.simulate("landmarks", folder, count=1).with_name("01-offices.log.gz")
        for chunk in feeler.read(log).chunks():
            for index in range(len(chunk)):
                angles, ranges = chunk.beams(index)
                yield ranges, angles, chunk.times[index], chunk.poses[index]


stream = feeler.load("landmarks").stream()
for scan in my_driver():
    (answer,) = stream.push(*scan)
    doors = [o for o in answer.objects if o.label == "door" and o.x > 0 and math.hypot(o.x, o.y) < 1.5]
    if doors:
        print(f"Stop at {answer.time:.1f} s: a door {doors[0].width:.2f} m wide is {doors[0].x:.2f} m ahead.")
        break
