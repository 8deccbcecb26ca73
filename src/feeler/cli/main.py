"""The `feeler` command. Its modules import the library only when they run, so that --help is instant."""

import gc
import os
import sys
import warnings

import typer

from feeler.base.errors import FeelerError, FeelerWarning
from feeler.cli import answering, calibrating, exporting, inspecting, labelling, learning, live, simulating
from feeler.cli.terminal import say

app = typer.Typer(
    help="Tells a robot what is around it, without a camera.",
    epilog="\b\nExamples:\n  feeler demo\n  feeler run place drive.bag\n  feeler run landmarks drive.bag",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    simulating.demo,
    inspecting.inspect,
    answering.run,
    labelling.label,
    learning.train,
    learning.evaluate,
    exporting.export,
    calibrating.calibrate,
    simulating.simulate,
    learning.retrain,
):
    app.command()(command)
app.command(context_settings=live.TAKES_ROS_ARGS)(live.live)


def main() -> None:
    # Importing and compiling make millions of objects that last, and collecting took a tenth of the time.
    gc.set_threshold(100_000)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    warnings.simplefilter("default", FeelerWarning)
    warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
    try:
        try:
            app(prog_name="feeler")
        finally:
            gc.freeze()  # which spares the last collections, at exit
            sys.stdout.flush()
    except FeelerError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except BrokenPipeError:
        # The reader, such as head, has had enough. Python would complain again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"Error: {error}")
        os._exit(2)  # without flushing stdout, which may be what failed
