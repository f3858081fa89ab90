"""What the two web archives share: an index that is asked, slowly, for each address."""

import re
from collections.abc import AsyncIterator
from typing import Any, Literal

from genrebench.io.crawlstore.store import Member
from genrebench_crawler.fields import Count, Seconds, Text
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.sources.base import DatedSource, date_of
from genrebench_crawler.sources.context import ListingContext, WrongSetting
from genrebench_crawler.sources.list_formats import lines_of


class WebArchive(DatedSource):
    """`url` is an address, a pattern such as example.org/*, or a local text file of them."""

    archive: Text
    pace: Seconds
    pick: Literal["listed"] = "listed"
    max_pages: Count = 20

    def captures(self, query: str, context: ListingContext) -> AsyncIterator[Member]:
        raise NotImplementedError

    async def members(self, context: ListingContext) -> AsyncIterator[Member]:
        lines = lines_of(self.path) if self.path else [self.url]
        for query in (re.split(r"\s", line)[0] for line in lines if not line.startswith("#")):
            try:
                async for member in self.captures(query, context):
                    if self.is_in_range(member.stamp):
                        yield member
            except Refused as refusal:
                context.missed(refusal)
            except WrongSetting:
                raise
            except (ValueError, LookupError, TypeError, AttributeError):
                context.is_whole, context.note = False, f"the archive's answer for {query} is no index"
            if context.first_page_only:
                return

    def evidence(self, member: Member) -> str:
        return f"{self.kind}: a capture of {self.public_url} on {date_of(member.stamp)[:10]}"

    @property
    def patience(self) -> dict[str, Any]:
        """Archives are often busy, and slow to answer."""
        return {"pace": self.pace, "attempts": 6, "download_timeout": 120}
