"""Captures in the Wayback Machine, found through its CDX index."""

import json
import re
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any, Literal
from urllib.parse import quote, urlencode, urlsplit

from genrebench.io.crawlstore.records import Capture
from genrebench.io.crawlstore.store import Member
from genrebench_crawler.fields import Seconds, Text
from genrebench_crawler.net.hosts import WAYBACK_HOST
from genrebench_crawler.net.urls import clean_url
from genrebench_crawler.net.web import Web
from genrebench_crawler.sources.archive import WebArchive
from genrebench_crawler.sources.base import date_of
from genrebench_crawler.sources.context import ListingContext

_ROWS_PER_PAGE = 5000
_INDEX_PACE = 3.0  # 20 requests a minute; the Internet Archive asks for under 24
_STAMP_DIGITS = {"year": 4, "month": 6, "day": 8}
_REPLAY = re.compile(r"/web/(\d{14})id_/(.+)")
_ORIGINAL_HEADER = "x-archive-orig-"


class Wayback(WebArchive):
    archive: Text = f"https://{WAYBACK_HOST}"
    pace: Seconds = 2.0
    every: Literal["day", "month", "year"] = "month"

    @property
    def patience(self) -> dict[str, Any]:
        return super().patience | {"is_wayback": True}

    @property
    def index_pace(self) -> float:
        """A recipe may hurry only another archive."""
        is_own_choice = "pace" in self.model_fields_set and urlsplit(self.archive).hostname != WAYBACK_HOST
        return self.pace if is_own_choice else max(self.pace, _INDEX_PACE)

    async def captures(self, query: str, context: ListingContext) -> AsyncIterator[Member]:
        parameters = {
            "url": query,
            "output": "json",
            "filter": ["statuscode:200", "mimetype:text/html"],
            "collapse": "urlkey" if "*" in query else f"timestamp:{_STAMP_DIGITS[self.every]}",
            "from": self.since or [],
            "to": self.until or [],
            "limit": _ROWS_PER_PAGE,
            "showResumeKey": "true",
        }
        patience: dict[str, Any] = self.patience | {"pace": self.index_pace}
        first = url = f"{self.archive.rstrip('/')}/cdx/search/cdx?{urlencode(parameters, doseq=True)}"
        for _ in range(1 if context.first_page_only else self.max_pages):
            file = await context.downloads.get(url, **patience)
            rows = json.loads(file.capture().body.strip() or "[]")
            key = rows.pop()[0] if rows[-2:-1] == [[]] else None
            for row in filter(None, rows[1:]):
                capture = dict(zip(rows[0], row, strict=True))
                if original := clean_url(capture["original"]):
                    yield Member(original, stamp=capture["timestamp"], locator=capture["original"])
            if key is None:
                return
            url = f"{first}&resumeKey={quote(key, safe='%+')}"  # the key comes encoded
        context.note = f"the index has more captures of {query} than were read"

    async def capture(self, member: Member, web: Web) -> Capture:
        """`id_` asks for the original bytes, without the toolbar or rewritten links."""
        original = quote(member.locator or member.url, safe="%/:?&=@+,;~!$'()*[]")
        url = f"{self.archive.rstrip('/')}/web/{member.stamp}id_/{original}"
        replay = await web.get(url, html_only=True, **self.patience)
        found = _REPLAY.search(replay.url)  # it may have led to a nearby capture, or replayed a redirect
        stamp, final = (found[1], clean_url(found[2]) or member.url) if found else (member.stamp, member.url)
        headers = tuple(
            (name.removeprefix(_ORIGINAL_HEADER), value)
            for name, value in replay.headers
            if name == "content-type" or name.startswith(_ORIGINAL_HEADER)
        )
        return replace(
            replay, chain=(member.url, final), headers=headers, fetched_at=date_of(stamp), archived=True
        )
