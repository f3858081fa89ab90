"""Pages in Common Crawl, found through its index and read as byte ranges of its WARC files."""

import json
from collections.abc import AsyncIterator
from difflib import get_close_matches
from typing import Any
from urllib.parse import quote, urlencode

from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.core.sampling import CrawlOrder
from genrebench.io.crawlstore.records import Capture
from genrebench.io.crawlstore.store import Member
from genrebench.io.readers.archives import response_in
from genrebench_crawler.fields import Seconds, Text
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.net.urls import clean_url
from genrebench_crawler.net.web import Web
from genrebench_crawler.sources.archive import WebArchive
from genrebench_crawler.sources.context import ListingContext, WrongSetting
from genrebench_crawler.sources.warc import capture_of

_MOST_INDEX_PAGES = 10**5


class CommonCrawl(WebArchive):
    archive: Text = "https://index.commoncrawl.org"
    data: Text = "https://data.commoncrawl.org"
    index: Text | None = None
    pace: Seconds = 1.0
    obey_robots: bool = False  # its robots.txt turns crawlers away from files that it invites all to download

    @property
    def patience(self) -> dict[str, Any]:
        return super().patience | {"dont_obey_robotstxt": not self.obey_robots}

    async def captures(self, query: str, context: ListingContext) -> AsyncIterator[Member]:
        index = await self._index(context)
        search = f"{quote(index)}-index?{urlencode({'url': query, 'output': 'json'})}"
        counts = await self._ask(f"{search}&showNumPages=true", context)
        pages = range(min(counts[0]["pages"], _MOST_INDEX_PAGES) if counts else 0)
        # The index is in alphabetical order, so its first pages would be no sample.
        sample = CrawlOrder(context.seed).shuffled(map(str, pages))
        for page in sample[: 1 if context.first_page_only else self.max_pages]:
            for row in await self._ask(f"{search}&page={page}", context):
                is_page = row.get("status") == "200" and "html" in row.get(
                    "mime-detected", row.get("mime", "")
                )
                if is_page and (url := clean_url(row["url"])):
                    place = f"{int(row['offset'])} {int(row['length'])} {row['filename']}"
                    yield Member(url, stamp=row["timestamp"], locator=place)

    async def _index(self, context: ListingContext) -> str:
        """An unknown index gives 404, like a search that finds nothing, so its name is checked first."""
        try:
            known = [crawl["id"] for crawl in (await self._ask("collinfo.json", context, whole=True))[0]]
        except Refused as refusal:
            if self.index and refusal.reason == "http_404":  # a mirror need not list its indexes
                return self.index
            raise
        if self.index and self.index not in known:
            nearest = get_close_matches(self.index.upper(), known, n=1)
            remedy = f"did you mean '{nearest[0]}'?" if nearest else f"the newest is '{known[0]}'."
            raise WrongSetting(f"Common Crawl has no index '{self.index}'; {remedy}")
        return self.index or known[0]

    async def _ask(self, path: str, context: ListingContext, whole: bool = False) -> list[Any]:
        try:
            file = await context.downloads.get(f"{self.archive.rstrip('/')}/{path}", **self.patience)
        except Refused as refusal:
            if refusal.reason == "http_404" and not whole:  # the index's way of saying "no captures"
                return []
            raise
        body = file.capture().body
        return [json.loads(line) for line in ([body] if whole else body.splitlines()) if line.strip()]

    async def capture(self, member: Member, web: Web) -> Capture:
        if not member.locator:
            raise Refused("not_archived")
        offset, length, name = member.locator.split(" ", 2)
        piece = await web.get(
            f"{self.data.rstrip('/')}/{quote(name)}",
            {"Range": f"bytes={offset}-{int(offset) + int(length) - 1}", "Accept-Encoding": "identity"},
            download_maxsize=min(int(length), MAX_PAGE_BYTES),
            **self.patience,
        )
        response = response_in(piece.body)
        if response is None:
            raise Refused("cut_off")
        if response.page.problem:
            raise Refused(response.page.problem)
        return capture_of(response, member)
