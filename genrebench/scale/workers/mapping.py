"""Spread batches over workers, and yield their results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain
from queue import SimpleQueue
from typing import Any, TypeAlias

from genrebench.core import limits
from genrebench.core.errors import GenrebenchError, InputError, UnreadablePage
from genrebench.core.progress import say
from genrebench.scale.workers.blaming import Failed, results_from, results_of
from genrebench.scale.workers.process import Worker, start_workers
from genrebench.scale.workers.task import Batch, Note, ReadByWorker, Task

Work: TypeAlias = Batch | Note | ReadByWorker

FEW_PAGES, FEW_BYTES = 16, 2 * 2**20
_HARMLESS_MARKUP_BYTES = 700_000  # the parser's time grows with the square of a tag's attributes
_WORK_AHEAD = 4  # for each worker, so that one slow batch does not idle the others
_FAILURES_SHOWN = 5


def core_count() -> int:
    """The cores that this process may use, which under a job scheduler are not all of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_batches(
    task: Task, work: Iterable[Work], unreadable: Callable[[Any, UnreadablePage], Any], jobs: int | None
) -> Iterator[Any]:
    """Yield a sized result for each batch, or for each of its pages if it failed as a whole.

    `unreadable` gives the result for a batch of one page that took too long ("timeout"), ended its process
    ("crash") or raised ("error"). A `GenrebenchError` stops the work. If reading fails, the results until
    then are yielded first. A few small pages are handled in this process.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}; give 1 or more, or leave it out to use every core.")
    reading_errors: list[Exception] = []
    rest = _until_error(work, reading_errors)
    first, is_small = _peek(rest)
    if is_small:
        results: Any = (result for item in first for result in results_of(item, task.apply))
    else:
        in_memory = work if isinstance(work, list) else []
        workers = 1 if task.has_network else jobs or core_count()
        results = _in_workers(task, chain(first, rest), workers, in_memory)
    errors = done = 0
    with closing(results):
        for result in results:
            if isinstance(result, Exception):
                raise result
            if isinstance(result, Failed):
                if hasattr(result.error, "__notes__") and (errors := errors + 1) <= _FAILURES_SHOWN:
                    say(
                        f"Page {result.page.ids[0]} could not be handled ({result.error.__notes__[0][:300]})."
                    )
                result = unreadable(*result)
            done += 0 if isinstance(result, Note) else len(result)
            yield result
    if reading_errors:
        raise reading_errors[0]
    if errors == done > FEW_PAGES:  # then the fault is not in the pages
        raise GenrebenchError(f"None of the {done:,} pages could be handled; the messages above say why.")


def _until_error(work: Iterable[Work], errors: list[Exception]) -> Iterator[Work]:
    try:
        yield from work
    except Exception as error:
        errors.append(error)


def _peek(work: Iterator[Work]) -> tuple[list[Any], bool]:
    """The start of the work, and whether that is all of it, and not worth a worker."""
    first: list[Work] = []
    pages = size = 0
    for item in work:
        first.append(item)
        if isinstance(item, ReadByWorker):
            return first, False
        if not isinstance(item, Note):
            pages, size = pages + len(item), size + item.size
            if pages > FEW_PAGES or size >= FEW_BYTES or any(map(_could_stall_parser, item.htmls)):
                return first, False
    return first, True


def _could_stall_parser(html: bytes) -> bool:
    return len(html) >= _HARMLESS_MARKUP_BYTES or html.count(b"<") > limits.MAX_UNCLOSED_TAGS


def _in_workers(task: Task, work: Iterator[Work], jobs: int, in_memory: list[Work]) -> Iterator[Any]:
    with start_workers(task, jobs, in_memory) as workers:
        if jobs > 1:
            yield from _side_by_side(workers, work)
            return
        for item in work:  # this process and the worker take turns, so that one job really uses one core
            yield from results_from(workers[0], item)


def _side_by_side(workers: list[Worker], work: Iterator[Work]) -> Iterator[Any]:
    """Each worker has a thread here that attends to it, while the caller's thread reads and writes."""
    from concurrent.futures import ThreadPoolExecutor

    from genrebench.scale.workers.backlog import Backlog

    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def attend(item: Work, backlog: Backlog) -> None:
        worker = idle.get()
        backlog.fill(results_from(worker, item))
        idle.put(worker)

    threads, pending = ThreadPoolExecutor(len(workers)), deque[Backlog]()
    try:
        for item in work:
            pending.append(Backlog())
            threads.submit(attend, item, pending[-1])
            while pending and (len(pending) >= len(workers) * _WORK_AHEAD or pending[0].is_filled):
                yield from pending.popleft()
        while pending:
            yield from pending.popleft()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
        threads.shutdown()
