"""What feeler says about one scan, window, sweep or image."""

from dataclasses import dataclass, field
from typing import Any

UNKNOWN = "unknown"
Point = tuple[float, float]


# Frozen, these would take as long to make as the features of a window or an image do.
@dataclass(slots=True, unsafe_hash=True)
class Landmark:
    """Something at `x`, `y`: metres in the sensor's frame, x forward and y left.

    A door or a recess is placed by its middle and has a `width`. A wall is placed by its point nearest the
    sensor and has `ends`. What a range array sees has a `height` above the background.
    """

    label: str
    probability: float
    x: float
    y: float
    width: float | None = None
    ends: tuple[Point, Point] | None = None
    height: float | None = None

    def as_dict(self) -> dict[str, Any]:
        """Plain data for JSON, to the millimetre."""
        fields: dict[str, Any] = {"label": self.label, "probability": round(self.probability, 4)}
        fields["x"], fields["y"] = round(self.x, 3), round(self.y, 3)
        if self.width is not None:
            fields["width"] = round(self.width, 3)
        if self.height is not None:
            fields["height"] = round(self.height, 3)
        elif self.label == "wall":
            fields["ends"] = self.ends and [[round(x, 3), round(y, 3)] for x, y in self.ends]
        return fields


@dataclass(slots=True)
class Answer:
    """The verdict on one scan.

    Attributes:
        frame: The scan's position in the recording, from 0 and counting skipped scans.
        time: Seconds from the recording's start.
        label: The most probable class, or `unknown` if the input shows too little or is unfamiliar.
        probabilities: By class. They sum to 1 whatever the label.
    """

    frame: int
    time: float
    label: str
    probabilities: dict[str, float]
    objects: list[Landmark] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        return {
            "frame": self.frame,
            "time": round(self.time, 6),
            "label": self.label,
            "probabilities": {label: round(share, 7) for label, share in self.probabilities.items()},
            "objects": [landmark.as_dict() for landmark in self.objects],
        }
