"""The pages of a local WARC or ARC file."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Literal

from genrebench.core.errors import InputError
from genrebench.io.crawlstore.records import Capture
from genrebench.io.crawlstore.store import Member
from genrebench.io.readers.archives import Response, read_responses
from genrebench.io.readers.unpacking import DamagedFile
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.net.urls import clean_url
from genrebench_crawler.net.web import Web
from genrebench_crawler.sources.base import DatedSource, date_of
from genrebench_crawler.sources.context import ListingContext

_HEADER = re.compile(r"\n([\w-]+)[ \t]*:([ -~\t]*)", re.ASCII)


def capture_of(response: Response, member: Member) -> Capture:
    page, head = response
    headers = [(name.lower(), value.strip()) for name, value in _HEADER.findall(f"\n{head}")]
    if "content-type" not in dict(headers):
        headers.append(("content-type", page.content_type or "text/html"))
    return Capture((member.url,), tuple(headers), page.html or b"", date_of(member.stamp), archived=True)


class Warc(DatedSource):
    """Such a file can only be read from its start, so its pages are judged while it is listed."""

    pick: Literal["listed"] = "listed"

    async def members(self, context: ListingContext) -> AsyncIterator[Member]:
        try:
            for member, _ in self._pages():
                yield member
        except DamagedFile as error:
            context.is_damaged, context.note = (
                True,
                f"it{str(error).removeprefix(str(self.path))}".rstrip("."),
            )

    def pages_in_file(self) -> Iterator[tuple[Member, Capture | str]]:
        """Each page before any damage, or the reason why it cannot be read."""
        with suppress(DamagedFile):
            yield from self._pages()

    def _pages(self) -> Iterator[tuple[Member, Capture | str]]:
        if self.path is None:
            raise InputError(f"{self.url} is no local file; download the WARC file first.")
        for response in read_responses(self.path):
            page = response.page
            stamp = re.sub(r"\D", "", page.fetched_at or "")[:14] or "1970"
            if (url := clean_url(page.url or "")) and page.text is None and self.is_in_range(stamp):
                member = Member(url, stamp=stamp, locator=self.public_url)
                yield member, page.problem or capture_of(response, member)

    async def capture(self, member: Member, web: Web) -> Capture:
        raise Refused("not_archived")

    def evidence(self, member: Member) -> str:
        return f"warc: a page of {self.public_url}"
