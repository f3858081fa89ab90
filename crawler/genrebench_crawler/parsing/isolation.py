"""Keep what one strange page does from ending a night's crawl.

Pages are parsed in a worker process. A native parser that hangs or crashes then costs that page alone, and a
slow parse holds up no download.
"""

import asyncio
import atexit
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from threading import Lock
from typing import Any, TypeVar

from genrebench.core.errors import GenrebenchError, UnreadablePage
from genrebench.core.limits import MAX_PAGE_SECONDS
from genrebench.core.page import Page
from genrebench.document.document import parse
from genrebench.document.quality import defect_of
from genrebench.scale.workers.process import Worker
from genrebench.scale.workers.task import Task
from genrebench_crawler.net.manners import Refused

T = TypeVar("T")

_WORKER_FAILURES = {"timeout": "parser_timeout", "crash": "parser_crash"}


@contextmanager
def faults_as_refusals() -> Iterator[None]:
    """Only a fault of the machine, such as a failing disk, gets past as it is."""
    try:
        yield
    except UnreadablePage as error:
        raise Refused(error.reason) from None
    except (Refused, GenrebenchError, sqlite3.Error, OSError, MemoryError):
        raise
    except Exception as error:
        raise Refused(f"error_{type(error).__name__}") from error


async def isolated(function: Callable[..., T], *arguments: Any) -> T:
    """Call a module's function in the worker. Raises `Refused`."""
    return await asyncio.wrap_future(shared_parser().submit(partial(function, *arguments)))


class ParserProcess:
    """A worker, and the thread that feeds it."""

    def __init__(self, seconds: float = MAX_PAGE_SECONDS) -> None:
        # A fork would keep the crawl's connections open and its folder locked.
        self._worker = Worker(Task(_call, seconds), fork=False)
        self._thread, self._in_use = ThreadPoolExecutor(1), Lock()
        self.submit(int)  # so that it warms up while the first requests are made

    def submit(self, call: Callable[[], T]) -> Future[T]:
        return self._thread.submit(self._run, call)

    def close(self) -> None:
        """Left to itself, the worker would outlive this process by the rest of its page."""
        self._worker.close()
        with self._in_use:
            self._worker.release()

    def _run(self, call: Any) -> Any:
        with self._in_use:
            result = self._worker.apply(call)
        if isinstance(result, UnreadablePage):
            raise Refused(_WORKER_FAILURES.get(result.reason, result.reason))
        if isinstance(result, Exception):
            raise result
        return result


@cache
def shared_parser() -> ParserProcess:
    return ParserProcess()


@atexit.register
def close_shared_parser() -> None:
    if shared_parser.cache_info().currsize:
        shared_parser().close()
        shared_parser.cache_clear()


def _call(call: Callable[[], Any] | Page) -> Any:
    if isinstance(call, Page):  # a sample, on which a worker loads its libraries before any clock runs
        return defect_of(document := parse(call)), document.language
    try:
        with faults_as_refusals():
            return call()
    except Refused as refusal:
        return refusal
