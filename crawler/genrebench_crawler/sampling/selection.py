"""One walk through the sources, with the answers known so far."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from genrebench.core.palette import Palette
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


@dataclass
class Kept:
    request: CrawlRequest  # the first that found it
    key: str
    url: str
    site: str
    fetched_at: str
    keys: set[str] = field(default_factory=set)  # all that it is known by
    strata: dict[str, Stratum] = field(default_factory=dict)  # that took it, by the quota that it fills
    evidence: dict[str, str | None] = field(default_factory=dict)  # by genre

    def add_labels(self, labels: Iterable[Label]) -> None:
        for genre, evidence in labels:
            if genre != UNLABELLED:
                self.evidence.setdefault(genre, evidence)

    def page(self, palette: Palette) -> KeptPage:
        evidence = next(iter(self.evidence.values()), None)
        if len(self.evidence) > 1:
            evidence = " and ".join(f"{text} (as {genre})" for genre, text in self.evidence.items())
        genres = palette.with_ancestors(self.evidence) if palette.multi_label else self.evidence
        return KeptPage(
            id=sha256(self.key.encode()).hexdigest()[:16],
            url=self.url,
            site=self.site,
            labels=tuple(sorted(genres)),
            source=self.request.stratum.name,
            evidence=evidence,
            fetched_at=self.fetched_at,
            request=self.request.key,
        )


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
        self._keeper_of: dict[str, Kept] = {}
        self._vouching = [
            stratum for stratum in plan.strata if stratum.vouches and stratum.source.lists_pages
        ]
        self._overlap = plan.recipe.genres.overlap

    @property
    def kept(self) -> Iterator[Kept]:
        return (kept for kept in self._kept if self.conflicts.isdisjoint(kept.keys))

    @property
    def pages(self) -> Iterator[KeptPage]:
        return (kept.page(self.plan.recipe.palette) for kept in self.kept)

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
            labels = judge(self.plan.recipe, stratum, member, visit)
            reason = labels if isinstance(labels, str) else self._keep(request, visit, labels, key)
        if reason:
            self.reject(stratum, member.url, reason)
        return visit, reason

    def reject(self, stratum: Stratum, url: str, reason: str) -> None:
        self.rejected[stratum][reason] += 1
        if self._log:
            self.store.add_rejection(stratum.group, stratum.name, url, reason)

    def _keep(self, request: CrawlRequest, visit: Visit, labels: list[Label], listed_key: str) -> str | None:
        stratum, member, _ = request
        keys = tuple({listed_key, visit.key, visit.digest})
        wanted = [label.genre for label in labels if label.genre in stratum.labels]
        genre = min(wanted, key=lambda name: self.tally.is_full(stratum, name))  # whose quota it fills
        if reason := self._clash(genre, keys) or strayed(stratum, member, visit):
            if reason == "conflict":
                self.conflicts.update(keys)
            return reason
        # Where genres overlap, another may have kept the page. It gains these labels, whatever the quota.
        kept = next(iter(self._keepers(keys)), None)
        if kept:
            kept.add_labels(labels)
        if self.tally.is_full(stratum, genre):
            return "genre_quota"
        if not self.tally.has_room(stratum, visit.site, genre):
            return "site_quota"
        self.tally.take(stratum, visit.site, genre)
        if not kept:
            self._kept.append(kept := Kept(request, visit.key, visit.chain[-1], visit.site, visit.fetched_at))
            kept.add_labels(labels)
        kept.strata[genre] = stratum
        kept.keys.update(keys)
        self._keeper_of.update(dict.fromkeys(keys, kept))
        if self._overlap and genre != UNLABELLED:
            kept.add_labels(self._labels_by_listing(keys, visit))
        return None

    def _clash(self, genre: str, keys: tuple[str, ...]) -> str | None:
        """A genre claims a page by keeping it, or just by listing it: chance must not decide a label."""
        owners = {owner for kept in self._keepers(keys) for owner in kept.strata}
        if self._overlap:
            return "duplicate" if genre in owners or (owners and genre == UNLABELLED) else None
        if genre != UNLABELLED and owners - {genre}:
            self.conflicts.update(keys)
        rivals = [stratum.listing for stratum in self._vouching if genre not in (stratum.group, UNLABELLED)]
        if not self.conflicts.isdisjoint(keys) or (
            rivals and self.store.lists_any(rivals, self._ranks(keys))
        ):
            return "conflict"
        return "duplicate" if owners else None

    def _labels_by_listing(self, keys: tuple[str, ...], visit: Visit) -> Iterator[Label]:
        """Of every source that lists the page, also of those whose samples never reach it."""
        for stratum in self._vouching:
            member = self.store.member(stratum.listing, self._ranks(keys))
            if member and stratum.language in (None, visit.language):
                yield Label(stratum.group, stratum.source.evidence(member))

    def _keepers(self, keys: tuple[str, ...]) -> list[Kept]:
        return [self._keeper_of[key] for key in sorted(keys) if key in self._keeper_of]

    def _ranks(self, keys: tuple[str, ...]) -> list[int]:
        return [CrawlOrder(self.seed).rank(key) for key in keys]
