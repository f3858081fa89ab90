"""Messages and progress bars, always on standard error."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")

_SECONDS_BETWEEN_LOG_LINES = 15
_is_quiet = ContextVar("is_quiet", default=False)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Text from pages must not steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def track(
    items: Iterable[T], description: str, total: int | None = None, size_of: Callable[[T], int] = lambda _: 1
) -> Iterator[T]:
    """Yield the items, with a bar on a terminal and an occasional line in a log. A batch counts its size."""
    if _is_quiet.get():
        return iter(items)
    if total is None and isinstance(items, Sized):
        total = len(items)
    show = _with_bar if sys.stderr.isatty() else _with_log_lines
    return show(items, description, total, size_of)


@contextmanager
def quietly() -> Iterator[None]:
    """Show no progress of what this thread does meanwhile."""
    token = _is_quiet.set(True)
    try:
        yield
    finally:
        _is_quiet.reset(token)


def _with_bar(
    items: Iterable[T], description: str, total: int | None, size_of: Callable[[T], int]
) -> Iterator[T]:
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=console(), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        for item in items:
            yield item
            bar.advance(task, size_of(item))


def _with_log_lines(
    items: Iterable[T], description: str, total: int | None, size_of: Callable[[T], int]
) -> Iterator[T]:
    last_line, done = time.monotonic(), 0
    for item in items:
        yield item
        done += size_of(item)
        if time.monotonic() - last_line > _SECONDS_BETWEEN_LOG_LINES:
            last_line = time.monotonic()
            say(f"{description}: {done:,}" + (f" of {total:,}" if total else ""))


@cache
def console() -> "Console":
    """The one console of all live displays, so that they can nest."""
    from rich.console import Console

    return Console(stderr=True)
