"""The spider that fetches given addresses."""

import asyncio
from collections import defaultdict, deque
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

_MOST_AHEAD = 256


class FetchSpider(PoliteSpider):
    name = "fetch"
    urls: list[str]
    typed = False
    archived = False

    async def items(self) -> AsyncIterator[Page]:
        """In the order of the addresses."""
        if self.typed:
            origins = {origin_of(url) for url in map(absolute_url, self.urls) if url}
            await asyncio.gather(*(asyncio.to_thread(self.manners.guard.allow_typed, url) for url in origins))
        self._places = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(VISITS_PER_HOST))
        tdm_files, under_way = TdmFiles(self.web), deque[asyncio.Task[Page]]()
        for url in self.urls:
            under_way.append(asyncio.create_task(self._fetch(url, tdm_files)))
            if len(under_way) > _MOST_AHEAD:
                yield await under_way.popleft()
        while under_way:
            yield await under_way.popleft()

    async def _fetch(self, asked: str, tdm_files: TdmFiles) -> Page:
        url = absolute_url(asked)
        if url is None:
            return Page(asked, problem="bad_url")
        async with self._places[origin_of(url)]:
            try:
                with faults_as_refusals():
                    get = partial(self.web.get, html_only=True)
                    capture, page = await open_page(url, get, find_nothing)
            except Refused as refusal:
                return Page(asked, url=url, problem=refusal.reason)
            if opt_outs := page.opt_outs or await tdm_files.opt_outs(page.undecided):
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
