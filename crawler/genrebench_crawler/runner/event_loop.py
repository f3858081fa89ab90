"""Run a spider on the current event loop."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings


async def run(name: str, listener: Callable[[AsyncIterator[Any]], Awaitable[None]], **arguments: Any) -> None:
    settings = Settings()
    settings.setmodule("genrebench_crawler.settings", "project")
    await AsyncCrawlerRunner(settings).crawl(name, listener=listener, **arguments)
