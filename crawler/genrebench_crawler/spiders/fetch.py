"""The spider that fetches given addresses."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from functools import partial

from genrebench.core.page import Page
from genrebench.io.crawlstore.records import Capture
from genrebench_crawler.net.hosts import VISITS_PER_HOST
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.net.urls import absolute_url, origin_of
from genrebench_crawler.parsing.isolation import faults_as_refusals
from genrebench_crawler.parsing.navigation import find_nothing, open_page
from genrebench_crawler.parsing.opt_outs import TdmFiles
from genrebench_crawler.spiders.base import PoliteSpider

_MOST_UNDER_WAY = 2000  # most of them wait for their host's turn


class FetchSpider(PoliteSpider):
    name = "fetch"
    urls: list[str]
    typed = False
    archived = False

    async def items(self) -> AsyncIterator[Page]:
        """As they arrive, so that a slow host holds up no other."""
        by_origin = defaultdict[str, list[str]](list)
        for asked in reversed(self.urls):
            by_origin[origin_of(absolute_url(asked) or "")].append(asked)
        if self.typed:
            allow = self.manners.guard.allow_typed
            await asyncio.gather(*(asyncio.to_thread(allow, origin) for origin in by_origin if origin))
        self._tdm_files = TdmFiles(self.web)
        self._places = asyncio.Semaphore(_MOST_UNDER_WAY)
        self._arrived = asyncio.Queue[Page | Exception](1)
        tasks = [
            asyncio.create_task(self._work_through(waiting))
            for waiting in reversed(by_origin.values())
            for _ in waiting[:VISITS_PER_HOST]
        ]
        try:
            for _ in self.urls:
                if isinstance(page := await self._arrived.get(), Exception):
                    raise page
                yield page
        finally:
            for task in tasks:
                task.cancel()

    async def _work_through(self, waiting: list[str]) -> None:
        try:
            while waiting:
                asked = waiting.pop()
                async with self._places:
                    with self.web.budget.visit():
                        await self._arrived.put(await self._fetch(asked))
        except Exception as error:
            await self._arrived.put(error)

    async def _fetch(self, asked: str) -> Page:
        url = absolute_url(asked)
        if url is None:
            return Page(asked, problem="bad_url")
        try:
            with faults_as_refusals():
                get = partial(self.web.get, html_only=True, is_wayback=self.archived)
                capture, page = await open_page(url, get, find_nothing)
        except Refused as refusal:
            return Page(asked, url=url, problem=refusal.reason)
        # An archive's own robots.txt does not speak for the sites that it replays.
        signalled = [] if self.archived else await self.robots.opt_outs(capture)
        if opt_outs := page.opt_outs or signalled or await self._tdm_files.opt_outs(page.undecided):
            return Page(asked, url=capture.url, problem=opt_outs[0])
        return Page(
            id=asked,
            html=capture.html,
            content_type=capture.content_type,
            url=capture.url,
            fetched_at=_memento_date(capture) if self.archived else capture.fetched_at,
        )


def _memento_date(capture: Capture) -> str | None:
    """When an archive captured the page, as RFC 7089 has it say."""
    for header in capture.header("memento-datetime"):
        with suppress(ValueError, OverflowError):
            date = parsedate_to_datetime(header)
            return f"{date.astimezone(UTC) if date.tzinfo else date:%Y-%m-%dT%H:%M:%SZ}"
    return None
