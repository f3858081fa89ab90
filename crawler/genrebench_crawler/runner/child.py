"""The other end of `parent.run_spider`."""

import asyncio
import gc
import logging
import os
import pickle
import signal
import sys
import traceback
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any, BinaryIO

from genrebench.core.errors import GenrebenchError
from genrebench_crawler.net import notices
from genrebench_crawler.parsing.isolation import ParserProcess, shared_parser
from genrebench_crawler.runner.parent import Notice

_NAME_LOOKUPS_AT_ONCE = 64
_OPEN_FILES = 10_000
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


class _Parent(logging.Handler):
    """Takes the items, and as a log handler the notices. One thread writes, so they never mix."""

    def __init__(self, pipe: BinaryIO) -> None:
        super().__init__()
        self._pipe, self._thread = pipe, ThreadPoolExecutor(1)

    async def send(self, item: object) -> None:
        """A slow reader must not make requests time out."""
        await asyncio.wrap_future(self._thread.submit(self._write, item))

    def emit(self, record: logging.LogRecord) -> None:
        self._thread.submit(self._write, Notice(record.getMessage()))

    def _write(self, item: object) -> None:
        pickle.dump(item, self._pipe)
        self._pipe.flush()


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = _Parent(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # whatever a library prints must not pass for an item
    notices.logger.addHandler(parent)
    name, arguments = pickle.load(sys.stdin.buffer)
    lifeline = _take_standard_input()
    # Before Scrapy is imported, so that the parser starts beside it and a killed parent is noticed meanwhile.
    parser = shared_parser()
    Thread(target=_exit_with_parent, args=[lifeline, parser], daemon=True).start()
    _allow_many_connections()
    # libcurl needs a selector loop, which is not the default on Windows.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(_run(name, arguments, parent))


def _take_standard_input() -> int:
    """Move the parent's pipe to a descriptor that no library knows.

    NumPy's libraries inspect standard input as they load. On Windows that blocks while a thread reads it
    (numpy issue 24290).
    """
    pipe = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe


def _exit_with_parent(lifeline: int, parser: ParserProcess) -> None:
    os.read(lifeline, 1)  # returns when the parent closes its end of the pipe, or ends in any way
    _exit(parser)


def _exit(parser: ParserProcess) -> None:
    """At once, without waiting for requests that turned out not to be needed."""
    try:
        parser.close()
    finally:
        os._exit(0)


def _allow_many_connections() -> None:
    with suppress(ImportError, ValueError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < _OPEN_FILES:
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(_OPEN_FILES, hard) if hard > 0 else _OPEN_FILES, hard)
            )


async def _run(name: str, arguments: dict[str, Any], parent: _Parent) -> None:
    from genrebench_crawler.runner.event_loop import run

    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_NAME_LOOKUPS_AT_ONCE))
    await run(name, partial(_forward, parent), **arguments)


async def _forward(parent: _Parent, items: AsyncIterator[Any]) -> None:
    # Thousands of waiting requests would otherwise be searched for cycles again and again.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        async for item in items:
            await parent.send(item)
        await parent.send(None)
    except (GenrebenchError, OSError) as error:
        await parent.send(error)
    except Exception:
        traceback.print_exc()
    finally:
        _exit(shared_parser())


if __name__ == "__main__":
    main()
