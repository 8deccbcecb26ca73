"""Answers from lines of text, by the formats that read the same text in a file."""

import math
import re
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

from feeler.base.errors import FeelerError
from feeler.formats.arriving import Arriving
from feeler.formats.laser.pairs import PairsLog
from feeler.formats.sensor import Format
from feeler.formats.signals.table import TableLog, sheet_of
from feeler.formats.tables import Table
from feeler.live import lines, signals
from feeler.live.ports import Port
from feeler.live.session import PATIENCE_SECONDS, Session
from feeler.sensors.answer import Answer
from feeler.sensors.arguments import column_name

# Enough rows to tell a table's layout and units by.
_LINES_TO_JUDGE, _FEWEST_ROWS, _JUDGING_SECONDS = 12, 3, 1.0
_MOST_UNKNOWN_LINES, _MOST_UNKNOWN_BYTES = 1000, 1 << 23
_WORDY_LINE = re.compile(rb"^[^\d\n+-].*", re.M)
_NUMBERS = re.compile(r"[-+.\deE,;|\s]+")


def answers(session: Session, port: Port) -> Generator[Answer, None, None]:
    with closing(lines.passages(port, session.stop, session.record, session.say)) as passages:
        if found := _recognise(session, port.name, passages):
            yield from session.answers(_chunks(session, *found, filter(None, passages)))


def _chunks(session: Session, format_: Format, path: Arriving, passages: Iterator[bytes]) -> Iterator[Any]:
    # Single beams show what they are only once they have made a few scans, so opening has to wait for those.
    if is_eager := format_.open is PairsLog:
        path.go_on(passages)
    log: Any = format_.open([path])
    feed: Any = session.sensor.feed(path.name, log, session.options, session.journal)
    if isinstance(log, TableLog):
        path.go_on(_with_the_same_columns(passages, sheet_of(path).table, path.name))
        turns = log.turns(session.options, session.journal)
        chunks: Iterator[Any] = signals.chunks(path.name, turns, session)
    else:
        if not is_eager:
            path.go_on(passages)
        chunks = feed.chunks() if session.sensor.name == "sonar" else feed.chunks(size=1)
    for chunk in chunks:
        path.settle()
        yield chunk


def _with_the_same_columns(passages: Iterator[bytes], table: Table, name: str) -> Iterator[bytes]:
    """A board may come back with new firmware. A header that is merely cut or garbled lacks a name."""
    for text in passages:
        for line in _WORDY_LINE.findall(text) if all(table.columns) else ():
            cells = line.decode(errors="replace").split(table.separator)
            names = tuple(filter(None, map(column_name, cells)))
            if names != table.columns and len(set(names)) == len(names) and set(table.columns) <= set(names):
                raise FeelerError(f"The columns of {name} have changed to {', '.join(names)}. Start again.")
        yield text


def _recognise(session: Session, name: str, passages: Iterator[bytes]) -> tuple[Format, Arriving] | None:
    """Gather lines until they show their format, and then enough rows of it."""
    head, count, warning = b"", 0, math.inf
    for text in passages:
        head, count = head + text, count + text.count(b"\n")
        if text and (found := _format_of(session, name, head)):
            head += _more_rows(session, passages, text.count(b"\n"), _is_table(found[0]))
            if found := _format_of(session, name, head):
                return found
            count = head.count(b"\n")
        if count > _MOST_UNKNOWN_LINES or len(head) > _MOST_UNKNOWN_BYTES:
            break
        if head and time.monotonic() > (warning := min(warning, time.monotonic() + PATIENCE_SECONDS)):
            session.journal.note(
                f"No {session.sensor.holds} in the first lines from {name}. Listening on.{_hint(head)}",
                "format",
            )
    if session.stop.is_set():
        return None
    if not head:
        raise FeelerError(f"{name} is empty.")
    formats = ", ".join(own.name for own in _text_formats(session))
    raise FeelerError(
        f"{name} has no {session.sensor.holds} in a format that feeler reads ({formats}). "
        f"Its last line starts {_last_line(head)!r}.{_hint(head)}"
    )


def _last_line(head: bytes) -> str:
    return head.splitlines()[-1][:60].decode(errors="replace")


def _hint(head: bytes) -> str:
    if "\ufffd" in (last := _last_line(head)):
        return " That is no text. If it comes from a board, check --baud."
    return " A table has to begin within the first 50 lines." if _NUMBERS.fullmatch(last) else ""


def _more_rows(session: Session, passages: Iterator[bytes], count: int, is_table: bool) -> bytes:
    """No answer to signals is due before a window of them. Other sensors may be slow, and wait less."""
    texts, deadline = [], math.inf if session.window else time.monotonic() + _JUDGING_SECONDS
    while count < max(session.window, _LINES_TO_JUDGE) and (text := next(passages, None)) is not None:
        texts.append(text)
        count += text.count(b"\n")
        if time.monotonic() > deadline and (count >= _FEWEST_ROWS or not is_table):
            break
    return b"".join(texts)


def _format_of(session: Session, name: str, head: bytes) -> tuple[Format, Arriving] | None:
    """A CARMEN or Lund log may begin with settings or poses, and counts only once it has shown a scan."""
    path = Arriving.of(name, head)
    for format_ in _text_formats(session):
        if format_.recognises(head) and (_is_table(format_) or format_.open([path]).own_streams()):
            return format_, path
    return None


def _text_formats(session: Session) -> list[Format]:
    return [
        own for own in session.sensor.formats if _is_table(own) or own.name.startswith(("CARMEN", "Lund"))
    ]


def _is_table(format_: Format) -> bool:
    return format_.name.endswith("CSV")
