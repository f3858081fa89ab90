"""Store what the sources list, before any page is chosen."""

import asyncio
from dataclasses import asdict
from shutil import rmtree

from genrebench.core.sampling import CrawlOrder
from genrebench.core.sites import site_of_url
from genrebench.io.crawlstore.store import Store, Visit
from genrebench_crawler.crawl.visitor import Visitor
from genrebench_crawler.net.urls import page_key
from genrebench_crawler.net.web import Web
from genrebench_crawler.sampling.plan import Stratum
from genrebench_crawler.sampling.selection import CrawlRequest
from genrebench_crawler.sources.context import Downloads, ListingContext
from genrebench_crawler.sources.listing import Listing, members_of, note_of
from genrebench_crawler.sources.warc import Warc

_MEMBERS_BETWEEN_PAUSES = 1000


class Frontier:
    """A source that was read to its end is not read again, so its later changes cannot shift the sample."""

    def __init__(self, strata: tuple[Stratum, ...], seed: int, store: Store) -> None:
        self._strata, self._seed, self._store = {stratum.listing: stratum for stratum in strata}, seed, store
        self._known = {
            int(number): Listing(**stored) for number, stored in (store.state("listings") or {}).items()
        }
        self.listings = {number: self._known.setdefault(number, Listing()) for number in self._strata}

    async def fill(self, web: Web, visitor: Visitor) -> None:
        self._save()
        folder = self._store.folder / ".downloads"
        downloads = Downloads(web, folder)
        unread = [stratum for number, stratum in self._strata.items() if not self.listings[number].is_whole]
        await asyncio.gather(
            *(self._read(stratum, ListingContext(downloads, self._seed), visitor) for stratum in unread)
        )
        for number in self._known.keys() - self.listings.keys():
            self._store.forget_members(number)
            del self._known[number]
        self._save()
        rmtree(folder, ignore_errors=True)

    async def _read(self, stratum: Stratum, context: ListingContext, visitor: Visitor) -> None:
        listing, listed = self.listings[stratum.listing], 0
        async for member in members_of(stratum.source, context):
            rank = CrawlOrder(self._seed).rank(page_key(member.url, member.stamp))
            self._store.add_member(stratum.listing, rank, site_of_url(member.url), member)
            listing.members = listed = listed + 1
            if listed % _MEMBERS_BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)
        if isinstance(stratum.source, Warc):
            await self._judge_archive(stratum, stratum.source, visitor)
        listing.members = self._store.count_members(stratum.listing)
        listing.skipped = dict(+context.skipped) | (
            {"duplicate": listed - listing.members} if listed > listing.members else {}
        )
        listing.note = note_of(context, listing.members)
        listing.is_damaged = context.is_damaged
        listing.is_whole = context.is_whole and listing.members > 0
        self._save()

    async def _judge_archive(self, stratum: Stratum, archive: Warc, visitor: Visitor) -> None:
        for member, page in archive.pages_in_file():
            request = CrawlRequest(stratum, member)
            if self._store.visit(request.key):
                continue
            if isinstance(page, str):
                self._store.add_visit(request.key, Visit(page))
            else:
                await visitor.visit(request, page, store_page=False)
            await asyncio.sleep(0)

    def _save(self) -> None:
        self._store.set_state(
            "listings", {number: asdict(listing) for number, listing in self._known.items()}
        )
        self._store.commit()
