"""Crawl a sample of a source's members, to see how many pages its rule would keep."""

import time
from collections import Counter
from contextlib import closing
from tempfile import TemporaryDirectory

from genrebench.core.sampling import CrawlOrder
from genrebench.core.sites import site_of_url
from genrebench.io.crawlstore.store import Member, Store, open_store
from genrebench_crawler.crawl.previews import Trial
from genrebench_crawler.crawl.scheduler import Scheduler
from genrebench_crawler.crawl.visitor import Visitor
from genrebench_crawler.net.robots import RobotsFiles
from genrebench_crawler.net.web import Web
from genrebench_crawler.recipes.recipe import Recipe
from genrebench_crawler.sampling.plan import CrawlPlan, Stratum, make_plan
from genrebench_crawler.sampling.selection import CrawlRequest
from genrebench_crawler.sampling.shards import CrawlShard
from genrebench_crawler.sampling.walks import select
from genrebench_crawler.sources.random_walk import RandomWalk
from genrebench_crawler.sources.warc import Warc

_MEMBERS_FETCHED, _MEMBERS_READ_FROM_A_FILE = 100, 1000
_MOST_REQUESTS, _MOST_SECONDS = 300, 60


async def try_out(
    recipe: Recipe, stratum: Stratum, members: dict[str, Member], web: Web, robots: RobotsFiles
) -> Trial:
    """`members` go by their page keys. The sample is the one with which the crawl itself would begin."""
    source, order = stratum.source, CrawlOrder(recipe.crawl.seed)
    size = _MEMBERS_READ_FROM_A_FILE if isinstance(source, Warc) else _MEMBERS_FETCHED
    sample = {key: members[key] for key in sorted(members, key=order.rank)[:size]}
    with TemporaryDirectory() as folder, open_store(folder) as store:
        for key, member in sample.items():
            store.add_member(stratum.listing, order.rank(key), site_of_url(member.url), member)
        plan, visitor = (
            make_plan(recipe, (stratum,), CrawlShard(), store),
            Visitor(recipe, web, robots, store),
        )
        if isinstance(source, Warc):
            wanted = set(sample.values())
            for member, page in source.pages_in_file():
                if member in wanted and not isinstance(page, str):
                    await visitor.visit(CrawlRequest(stratum, member), page, store_page=False)
                wanted.discard(member)
                if not wanted:
                    break
        await _fetch(plan, store, visitor)
        selection = select(plan, store)
        answered = sum(
            any(store.visit(CrawlRequest(stratum, member, purpose).key) for purpose in ("page", source.pick))
            for member in sample.values()
        )
    is_one_page_each = source.lists_pages or isinstance(source, RandomWalk)
    rejected = Counter(selection.rejected[stratum])
    del rejected["site_quota"]  # those were not tried
    return Trial(
        tried=selection.tally.tried[stratum] if is_one_page_each else answered,
        kept=[f"{page.url} ({', '.join(page.labels) or 'no label'})" for page in selection.pages],
        rejected=dict(rejected),
    )


async def _fetch(plan: CrawlPlan, store: Store, visitor: Visitor) -> None:
    """Until the selection stands, or the requests or the time are used up."""
    deadline, left = time.monotonic() + _MOST_SECONDS, _MOST_REQUESTS
    with closing(Scheduler(visitor)) as scheduler:
        while requests := list(select(plan, store).wanted.values())[:left]:
            left -= len(requests)
            scheduler.replace(requests)
            if not await scheduler.becomes_idle(deadline - time.monotonic()):
                return
