"""An open crawl: links are followed at random from a start page, or from a list of them."""

from collections.abc import AsyncIterator
from typing import Literal

from genrebench.io.crawlstore.store import Member
from genrebench_crawler.fields import Count, Text
from genrebench_crawler.sources.context import ListingContext
from genrebench_crawler.sources.url_list import UrlList


class RandomWalk(UrlList):
    """It lists only the start pages. The sampling follows their links."""

    depth: Count = 4
    language: Text | None = "en"
    pick: Literal["listed", "home"] = "listed"

    later_keys = UrlList.later_keys | {"depth"}

    @property
    def lists_pages(self) -> bool:
        return False

    async def members(self, context: ListingContext) -> AsyncIterator[Member]:
        file = await self.open(context, large=True)
        is_page = "html" in file.content_type
        for member in [Member(file.url)] if is_page else self.members_in(file, context):
            yield member
