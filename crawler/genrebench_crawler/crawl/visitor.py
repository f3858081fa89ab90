"""Make the requests that the sampling wants, and store what they find."""

import re
from dataclasses import replace

from genrebench.core.sites import site_of_url
from genrebench.io.crawlstore.records import Capture, to_warc
from genrebench.io.crawlstore.store import Store, Visit
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.net.robots import RobotsFiles
from genrebench_crawler.net.urls import home_of, page_key
from genrebench_crawler.net.web import Web
from genrebench_crawler.parsing.extraction import (
    MOST_LINKS,
    facts_and_links_of,
    facts_of,
    feeds_announced_by,
    inner_links_of,
)
from genrebench_crawler.parsing.isolation import faults_as_refusals, isolated
from genrebench_crawler.parsing.navigation import Getter, follow_refreshes, open_page
from genrebench_crawler.parsing.opt_outs import TdmFiles
from genrebench_crawler.recipes.recipe import Recipe
from genrebench_crawler.sampling.judging import judge
from genrebench_crawler.sampling.selection import CrawlRequest
from genrebench_crawler.sources.feed import read_feed
from genrebench_crawler.sources.xml_files import UnusableXml

_FEED_START = re.compile(rb"<(?:rss|feed|rdf:RDF)\b")


class Visitor:
    def __init__(self, recipe: Recipe, web: Web, robots: RobotsFiles, store: Store) -> None:
        self._recipe, self._web, self._robots, self._store = recipe, web, robots, store
        self._tdm_files = TdmFiles(web)

    async def visit(
        self, request: CrawlRequest, capture: Capture | None = None, store_page: bool = True
    ) -> None:
        """A `capture` that is at hand stands in for the member's request."""

        async def get(url: str) -> Capture:
            if url != request.member.url:
                return await request.stratum.source.capture(
                    request.member._replace(url=url, locator=""), self._web
                )
            return capture or await request.stratum.source.capture(request.member, self._web)

        find = self._page if request.purpose in ("page", "links") else self._leads
        try:
            with self._web.budget.visit(), faults_as_refusals():
                visit, page = await find(request, get)
        except Refused as refusal:
            visit, page = Visit(refusal.reason), None
        is_useful = (
            page
            and store_page
            and not isinstance(judge(self._recipe, request.stratum, request.member, visit), str)
        )
        self._store.add_visit(request.key, visit, to_warc(page) if page and is_useful else None)

    async def _page(self, request: CrawlRequest, get: Getter) -> tuple[Visit, Capture | None]:
        inspect = facts_and_links_of if request.purpose == "links" else facts_of
        capture, page = await open_page(request.member.url, get, inspect)
        visit = page.found
        if visit.problem:
            return visit, None
        opt_outs = page.opt_outs + await self._robots.opt_outs(capture)
        if not self._recipe.crawl.heeded(opt_outs):
            opt_outs = opt_outs + await self._tdm_files.opt_outs(page.undecided)
        if opt_out := self._recipe.crawl.heeded(opt_outs):
            return Visit(opt_out, links=visit.links), None
        return replace(visit, opt_outs=opt_outs), capture

    async def _leads(self, request: CrawlRequest, get: Getter) -> tuple[Visit, None]:
        if request.purpose in ("entries", "feed_home"):
            capture, links = await self._feed_links(request)
        else:
            capture, page = await follow_refreshes(request.member.url, get, inner_links_of)
            links = [home_of(capture.url)] if request.purpose == "home" else [capture.url, *page.found]
        return Visit(chain=list(capture.chain), site=site_of_url(capture.url), links=links[:MOST_LINKS]), None

    async def _feed_links(self, request: CrawlRequest) -> tuple[Capture, list[str]]:
        """The member is a feed, or a page that announces one."""
        member = feed = await self._web.get(request.member.url)
        if not _FEED_START.search(member.body, 0, 2000):
            if request.purpose == "feed_home":
                return member, [member.url]
            announced = await isolated(feeds_announced_by, member)
            if not announced:
                raise Refused("no_feed")
            feed = await self._web.get(announced[0])
        try:
            home, entries = await isolated(read_feed, feed.body, feed.url)
        except UnusableXml:
            raise Refused("bad_feed") from None
        if not home or page_key(home) == page_key(feed.url):
            home = home_of(member.url)
        # A link blog's entries lead to other people's pages, for which nobody vouched.
        sites = {site_of_url(home), site_of_url(member.url)}
        own = [url for url, _ in entries if url and site_of_url(url) in sites]
        return member, [home] if request.purpose == "feed_home" else own
