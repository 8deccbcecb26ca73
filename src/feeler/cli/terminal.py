"""Messages and progress bars on stderr, and plain tables."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from feeler.base import progress


def printable(text: object) -> str:
    """Names come from users' files, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(text))


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def table(rows: Sequence[Sequence[object]], left: int = 1) -> str:
    """Columns two spaces apart; the first `left` of them align left, the others right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if index < left else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    )


@contextmanager
def working() -> Iterator[None]:
    """Show what the library reports: bars on a terminal, and in any case that the first run is compiling."""
    from numba.core import event

    class Compiling(event.Listener):  # type: ignore[misc]
        has_spoken = False

        def on_start(self, _: Any) -> None:
            if not self.has_spoken:
                self.has_spoken = True
                say("Compiling numeric code. That takes some seconds, once for each kind of use.")

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Compiling()), _bars():
        yield


@contextmanager
def _bars() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TimeRemainingColumn(),
    )
    # Rich keeps bars below printed lines by sending those through its own stream, which suits only a screen.
    console = Console(stderr=True, soft_wrap=True)
    bars = rich.Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty())
    tasks: dict[str, rich.TaskID] = {}

    def show(activity: str, share_done: float) -> None:
        if activity not in tasks:
            tasks[activity] = bars.add_task(printable(activity), total=1.0)
        bars.update(tasks[activity], completed=share_done, visible=share_done < 1)

    with bars, progress.reporting_to(show):
        yield
