"""Files that hold for a whole origin, fetched once however many requests need them."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from genrebench_crawler.net.urls import origin_of

T = TypeVar("T")

_MOST_ORIGINS = 20_000
_SECONDS_VALID = 24 * 3600  # RFC 9309, section 2.4


class PerOrigin(Generic[T]):
    def __init__(self, load: Callable[[str], Coroutine[Any, Any, T]]) -> None:
        self._load = load
        self._known: dict[str, tuple[float, asyncio.Task[T]]] = {}

    async def of(self, url: str) -> T:
        origin = origin_of(url)
        entry = self._known.pop(origin, None)
        if entry is None or time.monotonic() > entry[0]:
            entry = time.monotonic() + _SECONDS_VALID, asyncio.create_task(self._load(origin))
        self._known[origin] = entry
        if len(self._known) > _MOST_ORIGINS:
            del self._known[next(iter(self._known))]
        return await asyncio.shield(entry[1])
