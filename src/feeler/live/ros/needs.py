"""Which topics a model needs, and which of those on offer they are."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from feeler.base.errors import FeelerError
from feeler.formats.images.bag import IMAGE
from feeler.formats.laser.bag import best_odometry
from feeler.formats.log import unheard
from feeler.formats.options import NO_ODOMETRY
from feeler.formats.ros.messages import LASER_SCAN, ODOMETRY, TF
from feeler.formats.signals.bag import one_imu
from feeler.formats.signals.messages import IMU, IMU_COLUMNS, JOINT_STATE, ODOMETRY_COLUMNS
from feeler.live.session import Session

Graph = Mapping[str, str]
"""The type of each topic that has a publisher, as in sensor_msgs/LaserScan."""


class Need(NamedTuple):
    """`usual` is the name that ROS gives such a topic, and the one to remap."""

    type: str
    usual: str


SCAN, ODOM = Need(LASER_SCAN.types[0], "scan"), Need(ODOMETRY.types[0], "odom")
_IMU, _JOINTS = Need(IMU.types[0], "imu"), Need(JOINT_STATE.types[0], "joint_states")
_IMAGE = Need(IMAGE.types[0], "image")
TF_TYPE = TF.types[0]
DECODERS = {own.types[0]: own for own in (LASER_SCAN, IMAGE, IMU, JOINT_STATE, ODOMETRY)}


def needs_of(session: Session) -> list[Need]:
    sensor = session.sensor
    if sensor.name == "sonar":
        raise FeelerError(f"ROS has no standard message for {sensor.holds}. Use --serial or --stdin.")
    if sensor.name != "signals":
        return [SCAN if sensor.name == "laser" else _IMAGE]
    sources = dict.fromkeys(IMU_COLUMNS, _IMU) | dict.fromkeys(ODOMETRY_COLUMNS, ODOM)
    return list(dict.fromkeys(sources.get(channel, _JOINTS) for channel in session.recognizer.channels))


class Finder:
    """`resolve(name, only_expand=False)` is the node's: it applies the namespace, and then any remapping.

    Attributes:
        odometry: The topic that --odometry names, if it names one.
    """

    def __init__(self, session: Session, resolve: Callable[..., str]) -> None:
        self._session, self._resolve, self._needs = session, resolve, needs_of(session)
        self._namespace = resolve("x", only_expand=True)[:-1]
        self._named = [resolve(name.strip()) for name in (session.options.topic or "").split(",") if name]
        asked = session.options.odometry
        self.odometry = resolve(asked) if asked and asked != NO_ODOMETRY else None
        if len(self._named) > 1 and session.sensor.name != "signals":
            raise FeelerError(f"--topic takes one topic of {session.sensor.holds}.")

    def missing(self, graph: Graph) -> list[str]:
        """What is still to be waited for, in words."""
        if self._named:
            return [name for name in self._named if name not in graph]
        return [
            f"{self._resolve(need.usual)} ({'' if self._is_remapped(need) else 'or any other '}{need.type})"
            for need in self._needs
            if not self._fitting(need, graph)
        ]

    def topics(self, graph: Graph) -> list[str]:
        """Those that the answers are about, once none is missing."""
        types = [need.type for need in self._needs]
        types += [own.type for own in (_IMU, _JOINTS, ODOM)] * (self._session.sensor.name == "signals")
        topics = self._named or [name for need in self._needs for name in self._choose(need, graph)]
        for name in topics:
            if graph[name] not in types:
                raise FeelerError(f"{name} is a {graph[name]}, but the model needs {types[0]}.")
        return topics

    def aids(self, laser: str, graph: Graph) -> list[str]:
        """A laser's odometry and TF, as far as they are on offer."""
        odometries = [self.odometry] if self._session.options.odometry else self._fitting(ODOM, graph)
        fitting = [name for name in odometries if name and graph.get(name) == ODOM.type]
        trees = [name for own in ("tf_static", "tf") for name in self._tree(own, graph)]
        return trees + ([best_odometry(fitting, laser, self._session.journal)] if fitting else [])

    def _tree(self, name: str, graph: Graph) -> list[str]:
        """A fleet's robots each have their own TF in their namespace, or else share the top level's."""
        return [own for own in map(self._resolve, (name, f"/{name}")) if graph.get(own) == TF_TYPE][:1]

    def _is_remapped(self, need: Need) -> bool:
        return self._resolve(need.usual) != self._resolve(need.usual, only_expand=True)

    def _fitting(self, need: Need, graph: Graph) -> list[str]:
        """A node in a namespace never takes a topic from another robot's."""
        if self._is_remapped(need):
            return [name for name in graph if name == self._resolve(need.usual)]
        names = sorted(name for name, type_ in graph.items() if type_ == need.type)
        own = [name for name in names if name.startswith(self._namespace)]
        return own or [name for name in names if name.count("/") == 1]

    def _choose(self, need: Need, graph: Graph) -> list[str]:
        names, usual, journal = self._fitting(need, graph), self._resolve(need.usual), self._session.journal
        if len(names) == 1 or need is _JOINTS:
            return names
        if need is ODOM:
            return [best_odometry(names, usual, unheard())]
        if not (chosen := [usual] if usual in names else one_imu(names) if need is _IMU else []):
            raise FeelerError(f"There are several {need.type} topics: {', '.join(names)}. Pick with --topic.")
        journal.note(f"Of {', '.join(names)}, taking {', '.join(chosen)}. Pick another with --topic.")
        return chosen
