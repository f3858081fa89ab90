"""Apply a function to a stream of pages on all cores."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain
from queue import SimpleQueue
from typing import Any, TypeVar

from genrebench.core import limits
from genrebench.core.errors import GenrebenchError, InputError, UnreadablePage
from genrebench.core.page import Page
from genrebench.core.progress import say
from genrebench.scale.workers.process import CAN_FORK, Task, Worker

T = TypeVar("T")

_FEW_PAGES, _FEW_BYTES = 16, 2 * 2**20
_HARMLESS_MARKUP_BYTES = 700_000  # the parser's time grows with the square of a tag's attributes
_BATCH_SECONDS, _BATCH_PAGES, _BATCH_BYTES = 0.05, 256, 4 * 2**20
_BATCHES_AHEAD = 4  # for each worker, so that one slow batch does not idle the others
_FAILURES_SHOWN = 5


def core_count() -> int:
    """The cores that this process may use, which under a job scheduler are not all of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_pages(
    function: Callable[[Page], T],
    pages: Iterable[Page],
    jobs: int | None = None,
    seconds: float | None = None,
    always_isolate: bool = False,
) -> Iterator[tuple[Page, T | UnreadablePage]]:
    """Yield each page with its result, in order. A page that cannot be handled yields the reason.

    The function must be picklable and without side effects: it runs in other processes, is first tried on
    sample pages, and may see a page twice. A page that takes over `seconds` has the reason "timeout", one
    that ends its process "crash", and one that raises "error". A `GenrebenchError` stops the work. If reading
    fails, the pages read until then are yielded first. A few small pages are handled in this process,
    unless `always_isolate` is set.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}; give 1 or more, or leave it out to use every core.")
    task = Task(function, seconds or limits.MAX_PAGE_SECONDS)
    reading_errors: list[Exception] = []
    stream = _until_error(pages, reading_errors)
    first = _take(stream, _FEW_PAGES + 1, _FEW_BYTES)
    if _are_few_and_small(first) and not always_isolate:
        results: Any = ((page, task.apply(page)) for page in first)
    else:
        results = _in_workers(task, chain(first, stream), jobs or core_count())
    failures = done = 0
    with closing(results):
        for page, result in results:
            done += 1
            if isinstance(result, UnreadablePage):
                if hasattr(result, "__notes__") and (failures := failures + 1) <= _FAILURES_SHOWN:
                    say(f"Page {page.id} could not be handled ({result.__notes__[0][:300]}).")
            elif isinstance(result, GenrebenchError):
                raise result
            yield page, result
    if reading_errors:
        raise reading_errors[0]
    if failures == done > _FEW_PAGES:  # then the fault is not in the pages
        raise GenrebenchError(f"None of the {done:,} pages could be handled; the messages above say why.")


def _until_error(pages: Iterable[Page], errors: list[Exception]) -> Iterator[Page]:
    try:
        yield from pages
    except Exception as error:
        errors.append(error)


def _size(page: Page) -> int:
    return len(page.html or page.text or "")


def _take(pages: Iterator[Page], most_pages: float, most_bytes: int) -> list[Page]:
    taken, size = [], 0
    for page in pages:
        taken.append(page)
        size += _size(page)
        if len(taken) >= most_pages or size >= most_bytes:
            break
    return taken


def _are_few_and_small(pages: list[Page]) -> bool:
    """Whether workers would cost more than the work, and no page is enough to stall the parser."""
    return (
        len(pages) <= _FEW_PAGES
        and sum(map(_size, pages)) < _FEW_BYTES
        and all(len(page.html or b"") < _HARMLESS_MARKUP_BYTES for page in pages)
        and all((page.html or b"").count(b"<") <= limits.MAX_UNCLOSED_TAGS for page in pages)
    )


def _in_workers(task: Task, pages: Iterator[Page], jobs: int) -> Iterator[tuple[Page, Any]]:
    """Each worker has a thread here that feeds it, while the caller's thread reads and writes."""
    from concurrent.futures import Future, ThreadPoolExecutor

    workers: list[Worker] = []
    idle: SimpleQueue[Worker] = SimpleQueue()
    pending: deque[tuple[list[Page], Future[list[Any]]]] = deque()
    # With one job, reading and working take turns, so that it really uses one core.
    most_pending = jobs * _BATCHES_AHEAD if jobs > 1 else 1
    batch_pages = 1.0

    def run(batch: list[Page]) -> list[Any]:
        nonlocal batch_pages
        worker, started = idle.get(), time.perf_counter()
        try:
            return worker.run(batch)
        finally:
            in_time = len(batch) * _BATCH_SECONDS / (time.perf_counter() - started)
            batch_pages = min(in_time, 2 * batch_pages, _BATCH_PAGES)
            idle.put(worker)

    if CAN_FORK:
        task.warm_up()
    threads = ThreadPoolExecutor(jobs)
    try:
        for _ in range(jobs):
            workers.append(Worker(task))
            idle.put(workers[-1])
        while (batch := _take(pages, batch_pages, _BATCH_BYTES)) or pending:
            if batch:
                pending.append((batch, threads.submit(run, batch)))
            while pending and (not batch or len(pending) >= most_pending or pending[0][1].done()):
                oldest, future = pending.popleft()
                yield from zip(oldest, future.result(), strict=True)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
        threads.shutdown()
        for worker in workers:
            worker.release()
