"""The ways from a source's members to its pages. Each yields whenever it has taken a place."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache

from genrebench.core.sampling import CrawlOrder
from genrebench.core.sites import site_of_url
from genrebench.io.crawlstore import UNLABELLED
from genrebench.io.crawlstore.store import Member, Store
from genrebench_crawler.net.urls import page_key
from genrebench_crawler.sampling.judging import strayed
from genrebench_crawler.sampling.plan import CrawlPlan, Stratum
from genrebench_crawler.sampling.selection import CrawlRequest, Selection
from genrebench_crawler.sources.random_walk import RandomWalk

Turns = Iterator[bool]

_LEAST_WANTED_AT_ONCE = 4000
_TRIES_PER_PAGE_OF_A_SITE = 10
_TRIES_PER_PAGE_OF_A_QUOTA = 100
_NO_PAGE = re.compile(
    r"\.(jpe?g|png|gif|svg|webp|pdf|zip|gz|exe|dmg|mp[34]|css|js|docx?|xml|rss)$", re.IGNORECASE
)

_site_of = lru_cache(2**17)(site_of_url)


def select(plan: CrawlPlan, store: Store, conflicts: Set[str] = frozenset(), log: bool = False) -> Selection:
    """Sources take turns, so that a long list does not crowd a short one out. Labelled pages go first."""
    selection = Selection(plan, store, conflicts, log)
    for unlabelled in (False, True):
        walks = [
            _walk(selection, stratum)
            for stratum in plan.strata
            if (stratum.group == UNLABELLED) == unlabelled
        ]
        # Looking further ahead as the crawl grows keeps the number of walks small.
        while walks and len(selection.wanted) < _LEAST_WANTED_AT_ONCE + selection.tally.tried.total() // 4:
            walks = [walk for walk in walks if next(walk, False)]
    return selection


def _walk(selection: Selection, stratum: Stratum) -> Turns:
    source, members = stratum.source, selection.store.members(stratum.listing)
    if isinstance(source, RandomWalk):
        yield from _wander(selection, stratum, members, source.depth)
        return
    lists_pages = source.lists_pages
    for site, member in members:
        if selection.tally.is_full(stratum):
            return
        if not selection.admits(stratum, site):
            continue
        if not lists_pages or (source.pick == "home" and member.must_leave):
            yield from _through_member(selection, CrawlRequest(stratum, member, source.pick), site)
        elif not selection.consider(CrawlRequest(stratum, member), site)[1]:
            yield True


def _through_member(selection: Selection, request: CrawlRequest, site: str) -> Turns:
    """The member is a feed or a page that leads to the pages."""
    stratum, member, pick = request
    visit = selection.answer(request, site)
    if visit is None:
        yield True
        return
    links = [url for url in visit.links if stratum.source.admits(url)]
    stray = not visit.problem and strayed(stratum, member, visit)
    if (
        reason := visit.problem
        or stray
        or (not links and ("no_entries" if pick == "entries" else "pattern_mismatch"))
    ):
        selection.tally.tried[stratum] += 1
        selection.reject(stratum, member.url, reason)
        return
    for url in CrawlOrder(selection.seed).shuffled(links)[: _TRIES_PER_PAGE_OF_A_SITE * stratum.per_site]:
        if selection.tally.is_full(stratum):
            return
        page = CrawlRequest(stratum, Member(url, member.place))
        if (
            selection.tally.has_room(stratum, _site_of(url))
            and not selection.consider(page, _site_of(url))[1]
        ):
            yield True


def _wander(
    selection: Selection, stratum: Stratum, starts: Iterable[tuple[str, Member]], most_depth: int
) -> Turns:
    """Breadth first, each level in random order. A maze such as a calendar uses up its site's tries."""
    seen, tries, level = set[str](), Counter[str](), starts
    most_tries = _TRIES_PER_PAGE_OF_A_QUOTA * sum(selection.plan.quotas[label] for label in stratum.labels)
    for depth in range(most_depth + 1):
        links: set[str] = set()
        for site, member in level:
            if selection.tally.is_full(stratum) or len(seen) >= most_tries:
                return
            key, request = page_key(member.url), CrawlRequest(stratum, member, "links")
            if key in seen or tries[site] >= _TRIES_PER_PAGE_OF_A_SITE * stratum.per_site:
                continue
            if selection.admits(stratum, site):
                visit, reason = selection.consider(request, site)
            elif depth == 0:  # a start page leads on, even if it cannot be kept
                visit, reason = selection.answer(request, site), None
            else:
                continue
            seen.add(key)
            tries[site] += 1
            if visit and (depth == 0 or reason != "other_language"):
                links.update(
                    url for url in visit.links if stratum.source.admits(url) and not _NO_PAGE.search(url)
                )
            if not reason:
                yield True
        level = ((_site_of(url), Member(url)) for url in CrawlOrder(selection.seed).shuffled(links))
