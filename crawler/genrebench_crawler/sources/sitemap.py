"""A sitemap, an index of sitemaps, or the robots.txt that names them."""

import re
from collections.abc import AsyncIterator, Iterator
from typing import Any

from genrebench.core.errors import GenrebenchError
from genrebench.core.limits import MAX_SITEMAP_BYTES
from genrebench.core.sampling import CrawlOrder
from genrebench.io.crawlstore.store import Member
from genrebench.io.readers.streams import decode_text, first_bytes, open_bytes
from genrebench_crawler.fields import Count
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.net.urls import listed_url
from genrebench_crawler.sources.base import DatedSource
from genrebench_crawler.sources.context import ListingContext, SourceFile
from genrebench_crawler.sources.dates import date_digits
from genrebench_crawler.sources.list_formats import lines_of
from genrebench_crawler.sources.xml_files import UnusableXml, child_text, elements, local_name

_SITEMAP_LINE = re.compile(r"site-?map\s*:\s*([^#\t]+)", re.IGNORECASE)
_PAGE_LINE = re.compile(r"(?:https?:|/|www\.)[^#\t]*", re.IGNORECASE)
_LIMITS: dict[str, Any] = {"large": True, "download_maxsize": MAX_SITEMAP_BYTES, "download_timeout": 300}


class Sitemap(DatedSource):
    max_pages: Count = 100

    async def members(self, context: ListingContext) -> AsyncIterator[Member]:
        waiting, known, has_members = [self.address], {self.address}, False
        for _ in range(self.max_pages):
            url = waiting.pop()
            try:
                is_first = url == self.address
                file = await (
                    self.open(context, **_LIMITS) if is_first else context.downloads.get(url, **_LIMITS)
                )
                for is_sitemap, link, date in _entries(file):
                    if not (target := listed_url(link, file.url)):
                        context.skipped["bad_link"] += 1
                    elif is_sitemap and target not in known:
                        known.add(target)
                        waiting.append(target)
                    elif not is_sitemap and self._is_wanted(date):
                        yield Member(target, file.url)
                        has_members = True
            except Refused as refusal:
                context.missed(refusal)
            except GenrebenchError as error:  # one bad file of an index does not cost the others
                context.unreadable("it" if url == self.address else url, error)
            if not waiting or (context.first_page_only and has_members):
                return
            waiting = CrawlOrder(context.seed).shuffled(waiting)
        context.note = f"only a sample of {self.max_pages} sitemaps was read; raise max_pages for more"

    def _is_wanted(self, date: str) -> bool:
        return not (self.since or self.until) or self.is_in_range(date_digits(date))


def _entries(file: SourceFile) -> Iterator[tuple[bool, str, str]]:
    """Whether each entry is a further sitemap, its address and its date."""
    with open_bytes(file.path) as stream:
        while stream.read(2**20):
            if stream.tell() > MAX_SITEMAP_BYTES:
                raise UnusableXml(f"is larger than {MAX_SITEMAP_BYTES >> 20} MiB; split it.")
    if decode_text(first_bytes(file.path, 200)).lstrip().startswith("<"):
        for entry in elements(file.path, "url", "sitemap"):
            if link := child_text(entry, "loc"):
                yield local_name(entry) == "sitemap", link, child_text(entry, "lastmod")
    else:
        for line in lines_of(file.path):
            if found := _SITEMAP_LINE.match(line):
                yield True, found[1], ""
            elif found := _PAGE_LINE.match(line):
                yield False, found[0], ""
