"""Fetch given addresses with the crawler's manners and guards."""

from collections.abc import Iterable, Iterator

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
) -> Iterator[Page]:
    """One page for each URL and in their order, with the URL as its `id`.

    A page that was not fetched, or that opts out, has the reason as its `problem`. With `typed`, the user
    gave these URLs in person, so their own addresses are allowed even if they are private.
    With `archived`, they replay captures: `fetched_at` is the time that the archive states, or else None.
    """
    manners = Manners(contact, delay, guard=AddressGuard(allow_networks))
    urls = list(urls)
    return (
        run_spider("fetch", urls=urls, manners=manners, typed=typed, archived=archived) if urls else iter(())
    )
