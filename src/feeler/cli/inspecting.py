"""`feeler inspect`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import feeler
from feeler.cli import options
from feeler.cli.terminal import printable, table, working

if TYPE_CHECKING:
    from feeler.formats.inspection import LaserSummary


def inspect(
    files: options.Files,
    as_json: options.AsJson = False,
    topic: options.Topic = None,
    odometry: options.Odometry = None,
    mount: options.Mount = None,
    rate: options.Rate = None,
    max_range: options.MaxRange = None,
) -> None:
    """Show a log's streams, rates, units, gaps and damage, and which tasks apply.

    \b
    Examples:
      feeler inspect drive.bag
      feeler inspect rosbag2_folder --json
    """
    with working():
        found = feeler.inspect(
            *files, topic=topic, odometry=odometry, mount=mount, rate=rate, max_range=max_range
        )
    tasks = ["place", "landmarks"] if found.lasers else []
    if as_json:
        print(json.dumps({**asdict(found), "tasks": tasks}, indent=2))
        return
    print(printable(f"{found.name}: {found.format}"), end="\n\n")
    rows = [(s.name, s.type, f"{s.count:,}", f"{s.rate:.1f}" if s.rate else "-") for s in found.streams]
    print(table([("stream", "type", "count", "Hz"), *rows], left=2))
    for laser in found.lasers:
        print(f"\n{printable(laser.name)}\n{table(_facts(laser), left=2)}")
    for note in found.notes:
        print(f"\nNote: {printable(note)}")
    choice = f" (with --topic {found.lasers[0].name})" if len(found.lasers) > 1 else ""
    print(f"\nTasks: {', '.join(tasks) or 'none, as there are no laser scans'}{printable(choice)}")


def _facts(laser: "LaserSummary") -> list[tuple[str, str]]:
    beams = " to ".join(map(str, sorted(set(laser.beams))))
    time = f"{laser.duration:,.1f} s, by {laser.time_source}" if laser.duration is not None else "none usable"
    if laser.gaps:
        time += f"; gaps: {laser.gaps}, the longest {laser.longest_gap:g} s"
    if laser.segments > 1:
        time += f"; clock jumps: {laser.segments - 1}"
    poses = f"{laser.odometry}, for {laser.pose_share:.0%} of scans" if laser.odometry else None
    return [
        (
            "  scans",
            f"{laser.scans:,}" + f", and {laser.empty_scans:,} empty or damaged" * bool(laser.empty_scans),
        ),
        ("  beams", f"{beams}, over {laser.field_of_view:.0f} degrees, {laser.resolution:.2f} apart"),
        ("  units", laser.units),
        (
            "  reach",
            f"{laser.reach:.1f} m; no return {laser.no_return_share:.0%}, own body {laser.body_share:.0%}",
        ),
        ("  time", time),
        ("  odometry", poses or "none: scans will be matched instead"),
        ("  mount", laser.mount or "not stated: upright and facing forward"),
    ]
