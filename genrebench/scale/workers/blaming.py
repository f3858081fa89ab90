"""When a batch fails, find the page to blame, so that it alone loses its result."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from genrebench.core.errors import UnreadablePage
from genrebench.scale.workers.process import Worker
from genrebench.scale.workers.task import Batch, Note, ReadByWorker


class Failed(NamedTuple):
    page: Batch  # of one
    error: UnreadablePage


def results_of(item: Batch | Note, apply: Callable[[Batch], Any]) -> Iterator[Any]:
    result = item if isinstance(item, Note) else apply(item)
    if isinstance(item, Note) or not isinstance(result, UnreadablePage):
        yield result
    elif len(item) == 1:
        yield Failed(item, result)
    else:
        for place in range(len(item)):
            yield from results_of(item[place : place + 1], apply)


def results_from(worker: Worker, work: Batch | Note | ReadByWorker) -> Iterator[Any]:
    if not isinstance(work, ReadByWorker):
        yield from results_of(work, worker.apply)
        return
    for done, result in enumerate(worker.read(work)):
        if isinstance(result, UnreadablePage):
            # Only the worker had the pages. Reading the rest here costs one more pass, however many fail.
            for item in islice(work.items, done, None):
                yield from results_of(item, worker.apply)
            return
        yield result
