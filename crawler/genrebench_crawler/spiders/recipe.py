"""The spiders that follow a recipe."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from genrebench.io.crawlstore import CrawlInfo
from genrebench.io.crawlstore.store import open_store
from genrebench.io.files import StrPath
from genrebench_crawler.crawl.dry_run import preview
from genrebench_crawler.crawl.loop import Crawl
from genrebench_crawler.crawl.previews import Preview
from genrebench_crawler.recipes.recipe import Recipe, load_recipe
from genrebench_crawler.sampling.plan import strata_of
from genrebench_crawler.sampling.shards import CrawlShard
from genrebench_crawler.sources.context import Downloads, ListingContext
from genrebench_crawler.spiders.base import PoliteSpider


class _RecipeSpider(PoliteSpider):
    def __init__(self, recipe: Recipe | StrPath, **options: Any) -> None:
        super().__init__(**options)
        self.recipe = recipe if isinstance(recipe, Recipe) else load_recipe(recipe)
        self.recipe.check_ready()
        self.manners = self.recipe.manners


class CrawlSpider(_RecipeSpider):
    """scrapy crawl recipe -a recipe=FILE -a output=DIR [-a shard=I/N]"""

    name = "recipe"
    output: StrPath
    shard: str | None = None

    async def items(self) -> AsyncIterator[CrawlInfo]:
        with open_store(self.output) as store:
            self.hosts.remember_in(store, resumed=store.state("shard") is not None)
            shard = CrawlShard.parse(self.shard)
            self.hosts.shards = shard.total
            async for info in Crawl(self.recipe, shard, store, self.web, self.robots).run():
                yield info


class PreviewSpider(_RecipeSpider):
    name = "preview"

    async def items(self) -> AsyncIterator[Preview]:
        with TemporaryDirectory() as folder:
            downloads, seed = Downloads(self.web, Path(folder)), self.recipe.crawl.seed
            previews = (
                preview(
                    self.recipe,
                    stratum,
                    ListingContext(downloads, seed, first_page_only=True),
                    web=self.web,
                    robots=self.robots,
                )
                for stratum in strata_of(self.recipe)
            )
            for found in await asyncio.gather(*previews):
                yield found
