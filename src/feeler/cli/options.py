"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Files = Annotated[
    list[Path], Argument(metavar="FILE", help="A log. Several files, or a folder, make one recording.")
]
Subject = Annotated[str, Argument(metavar="TASK|MODEL", help="place, landmarks, or a .feeler file.")]
TaskName = Annotated[str, Argument(metavar="TASK", help="place or landmarks.")]
LabelFile = Annotated[Path, Argument(metavar="LABELS", help="A CSV file with the columns path and label.")]

Topic = Annotated[str | None, Option(metavar="NAME", help="The scan topic, if there are several.")]
Odometry = Annotated[str | None, Option(metavar="NAME", help="The topic with poses, or none to ignore them.")]
Mount = Annotated[
    str | None,
    Option(metavar="X,Y,YAW[,ROLL]", help="The laser on the robot, in m and degrees, in place of TF."),
]
Rate = Annotated[float | None, Option(metavar="HZ", help="Scans a second, in place of the stamps.")]
MaxRange = Annotated[float | None, Option(metavar="M", help="Readings from here on are no return.")]

History = Annotated[bool, Option(help="Build a local map; without, every scan is judged alone.")]
Seed = Annotated[int, Option(min=0, max=2**31, metavar="N", help="The same seed gives the same result.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
