"""Apply a function of one page to a stream of pages."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from genrebench.core import limits
from genrebench.core.errors import UnreadablePage
from genrebench.core.page import Page
from genrebench.core.page_batch import in_groups
from genrebench.scale.workers.mapping import map_batches
from genrebench.scale.workers.task import SAMPLE_PAGES, Task

T = TypeVar("T")

_BATCH_SECONDS, _MOST_BATCH_PAGES = 0.05, 256


@dataclass(frozen=True)
class PageList:
    """Whole pages as a batch."""

    pages: Sequence[Page]

    @property
    def ids(self) -> list[str]:
        return [page.id for page in self.pages]

    @property
    def size(self) -> int:
        return sum(page.size for page in self.pages)

    @property
    def htmls(self) -> Iterator[bytes]:
        return (page.html for page in self.pages if page.html)

    def __len__(self) -> int:
        return len(self.pages)

    def __getitem__(self, places: slice) -> "PageList":
        return PageList(self.pages[places])


@dataclass(frozen=True)
class _TimedResults:
    values: list[Any]
    seconds: float

    def __len__(self) -> int:
        return len(self.values)


def map_pages(
    function: Callable[[Page], T],
    pages: Iterable[Page],
    jobs: int | None = None,
    seconds: float | None = None,
) -> Iterator[tuple[Page, T | UnreadablePage]]:
    """Yield each page with its result, or with the reason why it has none, as `map_batches` does."""
    seconds = seconds or limits.MAX_PAGE_SECONDS
    task = Task(partial(_apply_to_each, function), seconds, samples=[PageList(SAMPLE_PAGES)])
    under_way: deque[Page] = deque()
    batch_pages = 1.0  # follows the function's speed, which may be microseconds or minutes a page

    def batches() -> Iterator[PageList]:
        for group in in_groups(pages, lambda: batch_pages):
            under_way.extend(group)
            yield PageList(group)

    for results in map_batches(
        task, batches(), lambda _, error: _TimedResults([error], _BATCH_SECONDS), jobs
    ):
        in_time = len(results) * _BATCH_SECONDS / max(results.seconds, 1e-6)
        batch_pages = min(in_time, 2 * max(batch_pages, 1), _MOST_BATCH_PAGES)
        for value in results.values:
            yield under_way.popleft(), value


def _apply_to_each(function: Callable[[Page], Any], batch: PageList) -> _TimedResults:
    values, started = [], time.perf_counter()
    for page in batch.pages:
        try:
            values.append(function(page))
        except UnreadablePage as error:
            values.append(error.with_traceback(None))
    return _TimedResults(values, time.perf_counter() - started)
