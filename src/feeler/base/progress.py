"""Long work reports how far it is; whoever called it decides whether that is shown."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, float], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(activity: str, share_done: float) -> None:
    """Say that `activity` is this far along. A share of 1 ends it."""
    if listener := _listener.get():
        listener(activity, share_done)


def track(activity: str, items: Iterable[T], count: int) -> Iterator[T]:
    for done, item in enumerate(items):
        report(activity, done / count)
        yield item
    report(activity, 1.0)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
