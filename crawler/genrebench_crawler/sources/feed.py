"""An RSS or Atom feed, whose entries are the members."""

from collections.abc import AsyncIterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from io import BufferedReader
from typing import NamedTuple

from lxml import etree

from genrebench.io.crawlstore.store import Member
from genrebench.io.readers.streams import open_bytes
from genrebench_crawler.net.urls import clean_url
from genrebench_crawler.sources.base import DatedSource
from genrebench_crawler.sources.context import Context
from genrebench_crawler.sources.xml_files import child_text, elements, local_name


class FeedContent(NamedTuple):
    home: str | None
    entries: list[tuple[str | None, str]]  # address, if it is usable, and date


class Feed(DatedSource):
    async def members(self, context: Context) -> AsyncIterator[Member]:
        file = await self.open(context)
        with open_bytes(file.path) as stream:
            entries = read_feed(stream, file.url).entries
        if not entries:
            context.note = "it is no RSS or Atom feed, or has no entries"
        for url, date in entries:
            if url is None:
                context.skipped["bad_link"] += 1
            elif self.is_in_range(date):
                yield Member(url)


def read_feed(stream: BufferedReader, url: str) -> FeedContent:
    home, entries = None, []
    for element in elements(stream, "item", "entry", "channel", "feed"):
        link = _link(element)
        target = clean_url(link, url) if link else None
        if local_name(element) in ("channel", "feed"):
            home = target
        else:
            date = child_text(element, "pubDate", "published", "date", "updated")
            with suppress(ValueError, OverflowError):
                date = parsedate_to_datetime(date).isoformat()
            entries.append((target, date))
    return FeedContent(home, entries)


def _link(element: etree._Element) -> str:
    """FeedBurner's original link, RSS's or Atom's link, or an id that is an address."""
    links = (
        link.get("href") or (link.text or "").strip()
        for link in element.iterfind("{*}link")
        if link.get("rel", "alternate") == "alternate"
    )
    guid = child_text(element, "guid")
    return child_text(element, "origLink") or next(filter(None, links), guid if "://" in guid else "")
