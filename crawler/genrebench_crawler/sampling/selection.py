"""One walk through the sources, with the answers known so far."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from hashlib import sha256
from typing import NamedTuple

from genrebench.core.sampling import CrawlOrder
from genrebench.io.crawlstore import UNLABELLED
from genrebench.io.crawlstore.store import KeptPage, Member, Store, Visit
from genrebench_crawler.net.urls import page_key
from genrebench_crawler.sampling.judging import Label, judge, strayed
from genrebench_crawler.sampling.plan import CrawlPlan, Stratum
from genrebench_crawler.sampling.tally import QuotaTally


class CrawlRequest(NamedTuple):
    """An answer that is needed. `purpose` is "page", or what else to find there."""

    stratum: Stratum
    member: Member
    purpose: str = "page"

    @property
    def key(self) -> str:
        return f"{self.purpose} {self.member.url} {self.member.stamp}".rstrip()


class Kept(NamedTuple):
    page: KeptPage
    request: CrawlRequest
    keys: tuple[str, ...]


class Selection:
    """`conflicts` are pages that an earlier walk found claimed twice after it had kept them."""

    def __init__(
        self, plan: CrawlPlan, store: Store, conflicts: Set[str] = frozenset(), log: bool = False
    ) -> None:
        self.plan, self.store, self._log = plan, store, log
        self.seed = plan.recipe.crawl.seed
        self.conflicts = set(conflicts)
        self.tally = QuotaTally(plan)
        self.wanted: dict[str, CrawlRequest] = {}
        self.rejected: defaultdict[Stratum, Counter[str]] = defaultdict(Counter)
        self._kept: list[Kept] = []
        self._owners: dict[str, str] = {}
        self._claims: defaultdict[int, set[str]] = defaultdict(set)
        for stratum in plan.strata:
            if stratum.vouches and stratum.source.lists_pages:
                self._claims[stratum.listing].add(stratum.group)

    @property
    def kept(self) -> Iterator[Kept]:
        return (kept for kept in self._kept if self.conflicts.isdisjoint(kept.keys))

    def admits(self, stratum: Stratum, site: str) -> bool:
        if not self.plan.shard.owns(site):
            return False
        has_room = self.tally.has_room(stratum, site)
        if not has_room:
            self.rejected[stratum]["site_quota"] += 1
        return has_room

    def answer(self, request: CrawlRequest, site: str) -> Visit | None:
        """What the request found. If it is yet to be made, it is wanted and holds a place."""
        visit = self.store.visit(key := request.key)
        if visit is None:
            self.wanted[key] = request
            self.tally.reserve(request.stratum, site)
        return visit

    def consider(self, request: CrawlRequest, site: str) -> tuple[Visit | None, str | None]:
        """Keep, reject or want a page. Returns its answer, and the reason if it is rejected."""
        stratum, member, _ = request
        key, visit = page_key(member.url, member.stamp), None
        reason = None if stratum.source.rule else self._clash(stratum.group, (key,))
        if not reason and (visit := self.answer(request, site)):
            self.tally.tried[stratum] += 1
            label = judge(self.plan.recipe, stratum, member, visit)
            reason = label if isinstance(label, str) else self._keep(request, visit, label, key)
        if reason:
            self.reject(stratum, member.url, reason)
        return visit, reason

    def reject(self, stratum: Stratum, url: str, reason: str) -> None:
        self.rejected[stratum][reason] += 1
        if self._log:
            self.store.add_rejection(stratum.group, stratum.name, url, reason)

    def _keep(self, request: CrawlRequest, visit: Visit, label: Label, listed_key: str) -> str | None:
        stratum, member, _ = request
        keys = tuple({listed_key, visit.key, visit.digest})
        if reason := self._clash(label.genre, keys) or strayed(stratum, member, visit):
            if reason == "conflict":
                self.conflicts.update(keys)
            return reason
        if self.tally.is_full(stratum, label.genre):
            return "genre_quota"
        if not self.tally.has_room(stratum, visit.site, label.genre):
            return "site_quota"
        self.tally.take(stratum, visit.site, label.genre)
        self._owners.update(dict.fromkeys(keys, label.genre))
        page = KeptPage(
            id=sha256(visit.key.encode()).hexdigest()[:16],
            url=visit.chain[-1],
            site=visit.site,
            label=None if label.genre == UNLABELLED else label.genre,
            source=stratum.name,
            evidence=label.evidence,
            fetched_at=visit.fetched_at,
            request=request.key,
        )
        self._kept.append(Kept(page, request, keys))
        return None

    def _clash(self, genre: str, keys: tuple[str, ...]) -> str | None:
        """A genre claims a page by keeping it, or just by listing it: chance must not decide a label."""
        owners = {self._owners[key] for key in keys if key in self._owners}
        if genre != UNLABELLED and owners - {genre}:
            self.conflicts.update(keys)
        rivals = [
            listing for listing, genres in self._claims.items() if genres != {genre} and genre != UNLABELLED
        ]
        if not self.conflicts.isdisjoint(keys) or (
            rivals and self.store.lists_any(rivals, [CrawlOrder(self.seed).rank(key) for key in keys])
        ):
            return "conflict"
        return "duplicate" if owners else None
