"""The course of a crawl: list the sources, fetch until the selection stands, write the WARC files."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import closing

from genrebench.core.errors import InputError
from genrebench.io.crawlstore import CrawlInfo
from genrebench.io.crawlstore.packing import forget_lost_files, pack
from genrebench.io.crawlstore.store import Store
from genrebench_crawler.crawl.frontier import Frontier
from genrebench_crawler.crawl.scheduler import Scheduler
from genrebench_crawler.crawl.summary import describe, describe_finished, describe_sources
from genrebench_crawler.crawl.visitor import Visitor
from genrebench_crawler.net.robots import RobotsFiles
from genrebench_crawler.net.web import Web
from genrebench_crawler.recipes.recipe import Recipe
from genrebench_crawler.sampling.plan import CrawlPlan, make_plan, strata_of
from genrebench_crawler.sampling.selection import CrawlRequest, Selection
from genrebench_crawler.sampling.shards import CrawlShard
from genrebench_crawler.sampling.walks import select
from genrebench_crawler.sources.warc import Warc

# Glob patterns of the problems that another day, or another [crawl] setting, may cure.
_PASSING_PROBLEMS = (
    "http_408", "http_429", "http_5??", "timeout", "unreachable", "connection_lost", "tls_error", "host_down",
    "wait_too_long", "robots_*", "blocked_address", "error_[A-Z]*",
)  # fmt: skip
_TICK = 0.1
_SECONDS_BETWEEN_SAVES = 0.5
_PAUSE_PER_SECOND_OF_SELECTING = 20


class Crawl:
    def __init__(
        self, recipe: Recipe, shard: CrawlShard, store: Store, web: Web, robots: RobotsFiles
    ) -> None:
        self._recipe, self._shard, self._store, self._web = recipe, shard, store, web
        self._robots = robots
        self._strata = strata_of(recipe)
        self._frontier = Frontier(self._strata, recipe.crawl.seed, store)
        self._visitor = Visitor(recipe, web, robots, store)
        self._scheduler = Scheduler(self._visitor)
        self._saved_at = self._committed_at = float("-inf")

    async def run(self) -> AsyncIterator[CrawlInfo]:
        """Yields how it stands, and last how it ended."""
        self._prepare()
        filling = asyncio.create_task(self._frontier.fill(self._web, self._visitor))
        while not (await asyncio.wait([filling], timeout=_SECONDS_BETWEEN_SAVES))[0]:
            self._store.commit()
            yield describe_sources(self._recipe, self._strata, self._frontier.listings)
        filling.result()
        self._robots.waits_for_slow_hosts = bool(self._store.state("needs_slow_hosts"))
        plan, conflicts = make_plan(self._recipe, self._strata, self._shard, self._store), set[str]()
        with closing(self._scheduler):
            while True:
                begun = time.process_time()
                selection = select(plan, self._store, conflicts)
                pause = _PAUSE_PER_SECOND_OF_SELECTING * (time.process_time() - begun)
                if selection.wanted:
                    self._scheduler.replace(selection.wanted.values())
                    if info := self._save_if_due(selection):
                        yield info
                    await self._wait(pause, has_news=info is None)
                elif selection.conflicts != conflicts:
                    # Only a whole walk may add conflicts, or they would depend on timing.
                    conflicts = selection.conflicts
                elif _needs_slow_hosts(selection):
                    self._admit_slow_hosts()
                    conflicts = set()  # a resumed run would start without them too
                elif not await self._fetch_missing_pages(selection):
                    break
        yield self._finish(plan, conflicts)

    def _prepare(self) -> None:
        store = self._store
        if (earlier := store.state("shard")) not in (None, str(self._shard)):
            raise InputError(
                f"{store.folder} holds shard {earlier}; give shard {self._shard} a folder of its own."
            )
        store.set_state("shard", str(self._shard))
        forget_lost_files(store)
        store.forget_visits(self._recipe.crawl.ignore_opt_outs)
        # Only pages that are missing are worth the risk of a changed sample.
        info = store.state("info")
        if not info or not info["finished"] or info["shortfalls"]:
            store.forget_visits(_PASSING_PROBLEMS)

    def _admit_slow_hosts(self) -> None:
        """For good, so that a resumed crawl chooses the same pages."""
        self._robots.waits_for_slow_hosts = True
        self._store.set_state("needs_slow_hosts", True)
        self._store.forget_visits(["slow_host"])

    async def _wait(self, least_seconds: float, has_news: bool = False) -> None:
        """Until there is something new to show and the pause is over, or nothing is left to wait for."""
        until = time.monotonic() + least_seconds
        while not await self._scheduler.becomes_idle(_TICK):
            if (has_news or self._scheduler.answered) and time.monotonic() >= until:
                return
            if time.monotonic() > self._committed_at + _SECONDS_BETWEEN_SAVES:
                self._store.commit()
                self._committed_at = time.monotonic()

    def _save_if_due(self, selection: Selection) -> CrawlInfo | None:
        if time.monotonic() < self._saved_at + _SECONDS_BETWEEN_SAVES:
            return None
        info = describe(selection, self._frontier.listings)
        self._store.set_pages(selection.pages, info)
        self._saved_at = self._committed_at = time.monotonic()
        return info

    async def _fetch_missing_pages(self, selection: Selection) -> bool:
        """Get the bytes of kept pages that were judged without being stored. False if there are none."""
        requests = {
            kept.request.key: kept.request
            for kept in selection.kept
            if not self._store.has_records(kept.request.key)
        }
        were_missing = bool(requests)
        for stratum in {request.stratum for request in requests.values()}:
            if isinstance(stratum.source, Warc):
                for member, page in stratum.source.pages_in_file():
                    if not isinstance(page, str) and (
                        request := requests.pop(CrawlRequest(stratum, member).key, None)
                    ):
                        await self._visitor.visit(request, page)
        if requests:
            self._scheduler.replace(requests.values())
            await self._wait(float("inf"))
        return were_missing

    def _finish(self, plan: CrawlPlan, conflicts: set[str]) -> CrawlInfo:
        self._store.clear_rejections()
        selection = select(plan, self._store, conflicts, log=True)
        info = describe_finished(selection, self._frontier.listings)
        self._store.set_pages(selection.pages, info)
        pack(self._store)
        return info


def _needs_slow_hosts(selection: Selection) -> bool:
    """Whether passing them over has left a quota unfilled, or a source without a page."""
    tally = selection.tally
    return any(
        reasons["slow_host"] and not (tally.is_full(stratum) and tally.kept[stratum])
        for stratum, reasons in selection.rejected.items()
    )
