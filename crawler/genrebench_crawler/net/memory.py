"""Bound the memory that the bodies of all visits take together."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

_MOST_BYTES = 128 * 2**20


class BodyBudget:
    """A body stays in its file until there is room. It then counts until its visit ends."""

    def __init__(self) -> None:
        self._by_visit: dict[asyncio.Task[object] | None, int] = {}
        self._total = 0
        self._freed = asyncio.Event()

    @contextmanager
    def visit(self) -> Iterator[None]:
        """Count what the current task fetches meanwhile."""
        task = asyncio.current_task()
        self._by_visit[task] = 0
        try:
            yield
        finally:
            self._total -= self._by_visit.pop(task)
            self._freed.set()

    async def wait_for_room(self) -> None:
        """Only a visit that holds nothing waits, so that none waits for another that waits."""
        while self._total >= _MOST_BYTES and self._by_visit.get(asyncio.current_task()) == 0:
            self._freed.clear()
            await self._freed.wait()

    def count(self, body: bytes) -> None:
        if (task := asyncio.current_task()) in self._by_visit:
            self._by_visit[task] += len(body)
            self._total += len(body)
