"""What the spiders share."""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cached_property
from typing import Any

from scrapy import Spider

from genrebench_crawler.net.hosts import Hosts
from genrebench_crawler.net.manners import Manners
from genrebench_crawler.net.robots import RobotsFiles
from genrebench_crawler.net.web import Web


class PoliteSpider(Spider):
    """It awaits its requests and does not schedule them: the frontier is in the crawl's database."""

    manners: Manners
    # Takes the items in place of Scrapy's pipelines, and can make the spider wait.
    listener: Callable[[AsyncIterator[Any]], Awaitable[None]] | None = None

    @cached_property
    def web(self) -> Web:
        return Web(self.crawler, self.hosts)

    @cached_property
    def robots(self) -> RobotsFiles:
        return RobotsFiles(self.web, self.hosts)

    @cached_property
    def hosts(self) -> Hosts:
        return Hosts(self.manners)

    def items(self) -> AsyncIterator[Any]:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Any]:
        if self.listener:
            await self.listener(self.items())
        else:
            async for item in self.items():
                yield item
