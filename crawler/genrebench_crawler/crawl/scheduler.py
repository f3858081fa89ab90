"""Keep many visits under way, a few on each host."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from functools import partial

from genrebench_crawler.crawl.visitor import Visitor
from genrebench_crawler.net.hosts import VISITS_PER_HOST
from genrebench_crawler.net.urls import origin_of
from genrebench_crawler.sampling.selection import CrawlRequest

_MOST_UNDER_WAY = 2000  # most of them wait for their host's turn


class Scheduler:
    def __init__(self, visitor: Visitor) -> None:
        self._visitor = visitor
        self._waiting: deque[CrawlRequest] = deque()
        self._held_back: defaultdict[str, deque[CrawlRequest]] = defaultdict(deque)  # by origin
        self._under_way: dict[str, asyncio.Task[None]] = {}
        self._by_origin: Counter[str] = Counter()
        self._idle = asyncio.Event()
        self._failure: BaseException | None = None
        self.answered = 0  # since the requests were last replaced

    def replace(self, requests: Iterable[CrawlRequest]) -> None:
        """What is under way goes on."""
        self._waiting = deque(request for request in requests if request.key not in self._under_way)
        self._held_back.clear()
        self.answered = 0
        self._idle.clear()
        self._start_more()

    async def becomes_idle(self, seconds: float) -> bool:
        """Wait that long at most. Raises what a visit raised."""
        try:
            await asyncio.wait_for(self._idle.wait(), seconds)
        except TimeoutError:
            return False
        if self._failure:
            raise self._failure
        return True

    def close(self) -> None:
        self.replace(())
        for task in self._under_way.values():
            task.cancel()

    def _start_more(self) -> None:
        while self._waiting and len(self._under_way) < _MOST_UNDER_WAY:
            request = self._waiting.popleft()
            origin = origin_of(request.member.url)
            if self._by_origin[origin] >= VISITS_PER_HOST:
                self._held_back[origin].append(request)
                continue
            self._by_origin[origin] += 1
            task = self._under_way[request.key] = asyncio.create_task(self._visitor.visit(request))
            task.add_done_callback(partial(self._finish, request.key, origin))
        if self._failure or not self._under_way:
            self._idle.set()

    def _finish(self, key: str, origin: str, task: asyncio.Task[None]) -> None:
        del self._under_way[key]
        self._by_origin[origin] -= 1
        self.answered += 1
        if held_back := self._held_back.get(origin):
            self._waiting.appendleft(held_back.popleft())
        if not task.cancelled():
            self._failure = self._failure or task.exception()
        self._start_more()
