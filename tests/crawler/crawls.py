"""Run the real spiders in this process, which saves each test Scrapy's start-up."""

import asyncio
import sqlite3
from contextlib import closing
from dataclasses import dataclass

from warcio import ArchiveIterator

from genrebench.io.crawlstore import CrawlInfo, read_crawl
from genrebench_crawler.recipes.recipe import load_recipe
from genrebench_crawler.runner.event_loop import run
from tests.crawler.servers import write_list, write_recipe


@dataclass
class Result:
    info: CrawlInfo
    pages: list
    reasons: dict  # by the URL that was listed

    @property
    def urls(self):
        return {page.url for page in self.pages}

    @property
    def labels(self):
        return {page.url: page.label for page in self.pages}


def items_of(spider, **arguments):
    found, errors = [], []

    async def listen(items):
        try:
            found.extend([item async for item in items])
        except Exception as error:
            errors.append(error)

    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(run(spider, listen, **arguments))
    if errors:
        raise errors[0]
    return found


def crawl_sources(folder, sources, genres=None, output="crawl", shard=None, **settings):
    recipe = load_recipe(write_recipe(folder, sources, genres, **settings))
    info = items_of("recipe", recipe=recipe, output=folder / output, shard=shard)[-1]
    with closing(sqlite3.connect(folder / output / "crawl.sqlite")) as database:
        reasons = dict(database.execute("SELECT url, reason FROM rejections"))
    return Result(info, list(read_crawl(folder / output)), reasons)


def crawl_urls(folder, urls, **settings):
    source = write_list(folder, "members.txt", urls, genre="blog")
    return crawl_sources(folder, [source], **{"pages_per_site": 100} | settings)


def preview_of(folder, source, **settings):
    return items_of("preview", recipe=load_recipe(write_recipe(folder, [source], **settings)))[0]


def warc_urls(folder):
    """The address of each response in a crawl's WARC files, whose digests must all be right."""
    urls = []
    for path in sorted(folder.glob("*.warc.gz")):
        with path.open("rb") as file:
            for record in ArchiveIterator(file, check_digests="raise"):
                record.content_stream().read()
                assert record.digest_checker.passed
                if record.rec_type == "response":
                    urls.append(record.rec_headers["WARC-Target-URI"])
    return sorted(urls)
