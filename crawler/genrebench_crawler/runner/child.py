"""The other end of `parent.run_spider`."""

import asyncio
import gc
import os
import pickle
import signal
import sys
import traceback
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import Any, BinaryIO

from genrebench.core.errors import GenrebenchError
from genrebench_crawler.parsing.isolation import ParserProcess, shared_parser

_NAME_LOOKUPS_AT_ONCE = 64
_OPEN_FILES = 10_000
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not pass for an item
    name, arguments = pickle.load(sys.stdin.buffer)
    # Before Scrapy is imported, so that the parser starts beside it and a killed parent is noticed meanwhile.
    parser = shared_parser()
    Thread(target=_exit_with_parent, args=[parser], daemon=True).start()
    _allow_many_connections()
    asyncio.run(_run(name, arguments, pipe))


def _exit_with_parent(parser: ParserProcess) -> None:
    os.read(0, 1)  # returns when the parent closes its end of the pipe, or ends in any way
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


async def _run(name: str, arguments: dict[str, Any], pipe: BinaryIO) -> None:
    from genrebench_crawler.runner.event_loop import run

    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_NAME_LOOKUPS_AT_ONCE))
    await run(name, partial(_forward, pipe), **arguments)


async def _forward(pipe: BinaryIO, items: AsyncIterator[Any]) -> None:
    def send(item: object) -> None:
        pickle.dump(item, pipe)
        pipe.flush()

    # Thousands of waiting requests would otherwise be searched for cycles again and again.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        async for item in items:
            await asyncio.to_thread(send, item)  # a slow reader must not make requests time out
        send(None)
    except (GenrebenchError, OSError) as error:
        send(error)
    except Exception:
        traceback.print_exc()
    finally:
        _exit(shared_parser())


if __name__ == "__main__":
    main()
