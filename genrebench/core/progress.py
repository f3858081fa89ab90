"""Messages and progress bars, always on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")

_SECONDS_BETWEEN_LOG_LINES = 15


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Text from pages must not steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, with a bar on a terminal and an occasional line in a log."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    show = _with_bar if sys.stderr.isatty() else _with_log_lines
    return show(items, description, total)


def _with_bar(items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=console(), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(items, total=total, description=description)


def _with_log_lines(items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    last_line = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - last_line > _SECONDS_BETWEEN_LOG_LINES:
            last_line = time.monotonic()
            say(f"{description}: {done:,}" + (f" of {total:,}" if total else ""))


@cache
def console() -> "Console":
    """The one console of all live displays, so that they can nest."""
    from rich.console import Console

    return Console(stderr=True)
