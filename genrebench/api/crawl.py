"""Collect the pages that a recipe asks for."""

from contextlib import closing

from genrebench.core.errors import GenrebenchError
from genrebench.core.progress import say
from genrebench.io.crawlstore import CrawlInfo
from genrebench.io.files import StrPath, refuse_overlap
from genrebench.io.outputs import check_folder
from genrebench_crawler.crawl.previews import Preview
from genrebench_crawler.crawl.progress import watch
from genrebench_crawler.recipes.recipe import Recipe, load_recipe
from genrebench_crawler.runner.parent import run_spider
from genrebench_crawler.sampling.shards import CrawlShard


class CrawlFailed(GenrebenchError):
    """A crawl ran to its end, but is not what the recipe asked for. `info` says how it stands."""

    def __init__(self, problem: str, info: CrawlInfo) -> None:
        super().__init__(problem)
        self.info = info


class NothingKept(CrawlFailed):
    """A crawl ended without a page."""

    def __init__(self, info: CrawlInfo) -> None:
        source = max(info.sources, key=lambda source: source.listed)
        super().__init__(f"The crawl kept no page. {source.name}: {source.note}.", info)


def crawl(recipe: Recipe | StrPath, output: StrPath, *, shard: str | None = None) -> CrawlInfo:
    """Crawl into the folder `output`, or go on with the crawl that is there.

    `shard`, such as "2/4", takes only that part of the sites. Raises `CrawlFailed` if no page is kept, or if
    a WARC source is cut off; the pages before the cut are then in the folder.
    """
    recipe = _ready(recipe)
    CrawlShard.parse(shard)
    refuse_overlap(output, [recipe.file.path, *(source.path for source in recipe.sources)])
    check_folder(output, "crawl")
    try:
        with closing(run_spider("recipe", recipe=recipe, output=output, shard=shard)) as states:
            info = watch(states)
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from here.")
        raise
    if not any(info.kept.values()):
        raise NothingKept(info)
    if cut := next((source for source in info.sources if source.is_damaged), None):
        raise CrawlFailed(f"{cut.url} is damaged, so the crawl has only its pages before that point.", info)
    return info


def preview_sources(recipe: Recipe | StrPath) -> list[Preview]:
    """What each source would yield from its first page. Nothing is stored.

    Members are fetched only for a source with a rule, which is tried on a sample of them.
    """
    return list(run_spider("preview", recipe=_ready(recipe)))


def _ready(recipe: Recipe | StrPath) -> Recipe:
    recipe = recipe if isinstance(recipe, Recipe) else load_recipe(recipe)
    recipe.check_ready()
    return recipe
