"""Fetch given addresses with the crawler's manners and guards."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from genrebench.core.page import Page
from genrebench_crawler.net.guard import AddressGuard
from genrebench_crawler.net.manners import Manners
from genrebench_crawler.runner.parent import run_spider


def fetch(
    urls: Iterable[str],
    *,
    contact: str | None = None,
    allow_networks: Iterable[str] = (),
    typed: bool = False,
    archived: bool = False,
    delay: float = 1.0,
    in_order: bool = True,
) -> Iterator[Page]:
    """One page for each URL, with the URL as its `id`. To come `in_order`, pages wait in memory.

    A page that was not fetched, or that opts out, has the reason as its `problem`. With `typed`, the user
    gave these URLs in person, so their own addresses are allowed even if they are private.
    With `archived`, they replay captures: `fetched_at` is the time that the archive states, or else None.
    """
    manners = Manners(contact, delay, guard=AddressGuard(allow_networks))
    urls = list(urls)
    if not urls:
        return iter(())
    pages = run_spider("fetch", urls=urls, manners=manners, typed=typed, archived=archived)
    return _ordered(pages, urls) if in_order else pages


def _ordered(pages: Generator[Page, None, None], urls: list[str]) -> Iterator[Page]:
    early = defaultdict[str, list[Page]](list)
    with closing(pages):
        for url in urls:
            while not early[url]:
                page = next(pages)
                early[page.id].append(page)
            yield early[url].pop()
