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

_NAME_LOOKUPS_AT_ONCE = 64
_OPEN_FILES = 10_000
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not pass for an item
    name, arguments = pickle.load(sys.stdin.buffer)
    Thread(target=_exit_with_parent, daemon=True).start()
    _allow_many_connections()
    asyncio.run(_run(name, arguments, pipe))


def _exit_with_parent() -> None:
    os.read(0, 1)  # returns when the parent's end of the pipe closes, however the parent ended
    os._exit(1)


def _allow_many_connections() -> None:
    with suppress(ImportError, ValueError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < _OPEN_FILES:
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(_OPEN_FILES, hard) if hard > 0 else _OPEN_FILES, hard)
            )


async def _run(name: str, arguments: dict[str, Any], pipe: BinaryIO) -> None:
    # Imported only now, so that a killed parent is noticed meanwhile, and the parser starts beside Scrapy.
    from genrebench_crawler.parsing.isolation import shared_parser

    shared_parser()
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
        os._exit(0)  # without waiting for requests that turned out not to be needed


if __name__ == "__main__":
    main()
