"""Show how a crawl stands, on standard error."""

import sys
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from genrebench.core.progress import console, printable, say
from genrebench.io.crawlstore import CrawlInfo

if TYPE_CHECKING:
    from rich.table import Table

_SECONDS_BETWEEN_LOG_LINES = 10


def watch(states: Iterable[CrawlInfo]) -> CrawlInfo:
    """Display each state as it comes, and return the last."""
    if not sys.stderr.isatty():
        last_line = time.monotonic()
        for info in states:
            if time.monotonic() > last_line + _SECONDS_BETWEEN_LOG_LINES:
                last_line = time.monotonic()
                say(_line(info))
        return info
    from rich.live import Live

    with Live("Starting the crawl", console=console(), transient=True, redirect_stdout=False) as live:
        for info in states:
            live.update(_table(info))
    return info


def _counts(info: CrawlInfo) -> list[tuple[str, int, int, int]]:
    """Each genre with its pages kept, rejected and remaining."""
    return [
        (
            genre,
            kept := info.kept.get(genre, 0),
            sum(info.rejected.get(genre, {}).values()),
            max(info.quotas.get(genre, 0) - kept, 0),
        )
        for genre in info.quotas | info.rejected
    ]


def _line(info: CrawlInfo) -> str:
    if not info.quotas:
        return f"Reading the sources: {sum(source.listed for source in info.sources):,} members so far"
    return "; ".join("{}: {:,} kept, {:,} rejected, {:,} remaining".format(*row) for row in _counts(info))


def _table(info: CrawlInfo) -> "Table":
    from rich.progress_bar import ProgressBar
    from rich.table import Column, Table
    from rich.text import Text

    def columns(*names: str) -> list[Column]:
        return [Column(name, justify="right") for name in names]

    if not info.quotas:
        table = Table("Reading the sources", *columns("members"), box=None)
        for source in info.sources:
            table.add_row(Text(printable(source.name)), f"{source.listed:,}")
        return table
    table = Table("Genre", "", *columns("kept", "rejected", "remaining"), box=None)
    for genre, *counts in _counts(info):
        bar = ProgressBar(info.quotas[genre], counts[0], width=30) if info.quotas.get(genre) else ""
        table.add_row(Text(printable(genre)), bar, *(f"{count:,}" for count in counts))
    return table
