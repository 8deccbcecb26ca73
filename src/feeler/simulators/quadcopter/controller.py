"""A cascade from position to attitude to body rates to four thrusts. It sees the true state."""

import math

import numpy as np

from feeler.base.arrays import Array, kernel
from feeler.features.poses import wrapped
from feeler.sensors.signals.signals import GRAVITY
from feeler.simulators.quadcopter.airframe import ARM, ROTORS, STEP, TORQUE_PER_THRUST, Airframe

# Per unit of mass or inertia. With the motors' lag, the rate loop rings near 8 Hz, as real ones do.
_GAINS = {
    "position": 2.0,
    "velocity": 4.0,
    "attitude": 6.0,
    "tilt rate": 175.0,
    "tilt damping": 1.3,
    "yaw rate": 7.0,
}
_SPREAD = 0.12
_MOST_TILT = 0.35


def random_tuning(airframe: Airframe, rng: np.random.Generator) -> Array:
    """What `control` takes: mass, tilt and yaw inertia, and the gains."""
    gains = np.array(list(_GAINS.values())) * rng.uniform(1 - _SPREAD, 1 + _SPREAD, len(_GAINS))
    return np.r_[airframe.mass, airframe.inertia[1:], gains]


@kernel
def euler_angles(pose: Array) -> tuple[float, float, float]:
    """Roll, pitch and yaw of a free joint's position and quaternion."""
    w, x, y, z = pose[3], pose[4], pose[5], pose[6]
    return (
        math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y)),
        math.asin(min(1.0, max(-1.0, 2 * (w * y - z * x)))),
        math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)),
    )


@kernel
def control(pose: Array, twist: Array, goal: Array, tuning: Array, last_rates: Array, thrusts: Array) -> None:
    """Set the four `thrusts` (N), and move the goal on by a step.

    Args:
        pose, twist: Of the free joint: linear velocity in the room, angular in the body.
        goal: x, y, z and heading, then their rates.
        last_rates: The roll and pitch rates of the step before, which are replaced.
    """
    mass, tilt_inertia, yaw_inertia = tuning[0], tuning[1], tuning[2]
    position, velocity, attitude = tuning[3], tuning[4], tuning[5]
    tilt_rate, tilt_damping, yaw_rate = tuning[6], tuning[7], tuning[8]
    roll, pitch, yaw = euler_angles(pose)

    ax = velocity * (position * (goal[0] - pose[0]) + goal[4] - twist[0])
    ay = velocity * (position * (goal[1] - pose[1]) + goal[5] - twist[1])
    az = velocity * (position * (goal[2] - pose[2]) + goal[6] - twist[2])
    wanted_roll = min(_MOST_TILT, max(-_MOST_TILT, (ax * math.sin(yaw) - ay * math.cos(yaw)) / GRAVITY))
    wanted_pitch = min(_MOST_TILT, max(-_MOST_TILT, (ax * math.cos(yaw) + ay * math.sin(yaw)) / GRAVITY))
    yaw_error = wrapped(goal[3] - yaw)

    roll_change, pitch_change = (twist[3] - last_rates[0]) / STEP, (twist[4] - last_rates[1]) / STEP
    about_x = tilt_rate * (attitude * (wanted_roll - roll) - twist[3]) - tilt_damping * roll_change
    about_y = tilt_rate * (attitude * (wanted_pitch - pitch) - twist[4]) - tilt_damping * pitch_change
    about_z = yaw_rate * (attitude / 2 * yaw_error + goal[7] - twist[5])
    last_rates[0], last_rates[1] = twist[3], twist[4]

    lift = mass * (GRAVITY + az) / max(0.5, math.cos(roll) * math.cos(pitch))
    for index in range(4):
        tilting = tilt_inertia * (ROTORS[index, 1] * about_x - ROTORS[index, 0] * about_y) / ARM
        thrusts[index] = (lift + tilting + yaw_inertia * ROTORS[index, 2] * about_z / TORQUE_PER_THRUST) / 4
        goal[index] += goal[4 + index] * STEP
