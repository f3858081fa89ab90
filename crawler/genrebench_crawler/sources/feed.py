"""An RSS or Atom feed, whose entries are the members."""

import re
from collections.abc import AsyncIterator
from io import BytesIO
from typing import Any, NamedTuple

from w3lib.encoding import html_to_unicode

from genrebench.core.limits import MAX_SITEMAP_BYTES
from genrebench.core.sites import site_of_url
from genrebench.io.crawlstore.store import Member
from genrebench.io.readers.streams import open_bytes
from genrebench_crawler.net.urls import listed_url
from genrebench_crawler.parsing.isolation import isolated
from genrebench_crawler.sources.base import DatedSource
from genrebench_crawler.sources.context import ListingContext
from genrebench_crawler.sources.dates import date_digits
from genrebench_crawler.sources.xml_files import DECLARES_ENTITIES, UnusableXml

_FIRST_TAG = re.compile(r"<(?![!?])")


class FeedEntry(NamedTuple):
    url: str | None  # None if it is not usable
    date: str  # as much of yyyyMMdd as it states


class FeedContent(NamedTuple):
    home: str | None
    entries: list[FeedEntry]


class Feed(DatedSource):
    async def members(self, context: ListingContext) -> AsyncIterator[Member]:
        file = await self.open(context)
        with open_bytes(file.path) as stream:
            content = stream.read(MAX_SITEMAP_BYTES + 1)
        if len(content) > MAX_SITEMAP_BYTES:
            raise UnusableXml(f"is larger than {MAX_SITEMAP_BYTES >> 20} MiB; check that it is a feed.")
        feed = await isolated(read_feed, content, file.url)
        if not feed.entries:
            context.note = "it is no RSS or Atom feed, or has no entries"
        for url, date in feed.entries:
            if url is None:
                context.skipped["bad_link"] += 1
            elif self.is_in_range(date):
                yield Member(url)


def read_feed(content: bytes, url: str) -> FeedContent:
    """Run this `isolated`."""
    import feedparser

    text = html_to_unicode(None, content)[1]
    # feedparser would expand the entities that a prolog declares, so it is given none.
    start = found.start() if (found := _FIRST_TAG.search(text)) else len(text)
    if "<!ENTITY" in text[:start]:
        raise UnusableXml(DECLARES_ENTITIES)
    headers = {"content-type": "application/xml; charset=utf-8"}
    if (
        "xml:base" in text
    ):  # otherwise feedparser is kept from resolving links, which it does unlike a browser
        headers["content-location"] = url
    parsed = feedparser.parse(
        BytesIO(text[start:].encode()),  # it would open anything but a stream as a path or an address
        response_headers=headers,
        resolve_relative_uris=False,
        sanitize_html=False,
    )
    home = _link(parsed.feed, url)
    # The links of a saved feed, or of one at a service such as FeedBurner, are relative to its home.
    base = home if home and site_of_url(home) != site_of_url(url) else url
    return FeedContent(home, [FeedEntry(_link(entry, base), _date(entry)) for entry in parsed.entries])


def _link(item: Any, base: str) -> str | None:
    """FeedBurner's original link, the feed's own with HTML first, or an id that is an address."""
    alternates = [link for link in item.get("links", ()) if link.get("rel") == "alternate"]
    alternates.sort(key=lambda link: "html" not in link.get("type", ""))
    links = [
        item.get("feedburner_origlink"),
        *(link.get("href") for link in alternates),
        item.id if "://" in item.get("id", "") else None,
    ]
    return next((listed_url(link, base) for link in links if link), None)


def _date(entry: Any) -> str:
    """Not feedparser's reading: it takes 2020/06/05 for 1 January, and "Oct 25, 2012" for this year."""
    written = dict(entry)
    return date_digits(written.get("published", "")) or date_digits(written.get("updated", ""))
