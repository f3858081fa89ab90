"""One walk through the sources, with the answers known so far."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from hashlib import sha256
from typing import NamedTuple

from genrebench.io.crawlstore import UNLABELLED
from genrebench.io.crawlstore.store import KeptPage, Member, Store, Visit
from genrebench_crawler.net.urls import page_key, rank_of
from genrebench_crawler.sampling.judging import Label, judge, strayed
from genrebench_crawler.sampling.plan import Draw, Plan
from genrebench_crawler.sampling.tally import Tally


class Want(NamedTuple):
    """An answer that is needed. `purpose` is "page", or what else to find there."""

    draw: Draw
    member: Member
    purpose: str = "page"

    @property
    def request(self) -> str:
        return f"{self.purpose} {self.member.url} {self.member.stamp}".rstrip()


class Kept(NamedTuple):
    page: KeptPage
    want: Want
    keys: tuple[str, ...]


class Selection:
    """`conflicts` are pages that an earlier walk found claimed twice after it had kept them."""

    def __init__(
        self, plan: Plan, store: Store, conflicts: Set[str] = frozenset(), log: bool = False
    ) -> None:
        self.plan, self.store, self._log = plan, store, log
        self.seed = plan.recipe.crawl.seed
        self.conflicts = set(conflicts)
        self.tally = Tally(plan)
        self.wanted: dict[str, Want] = {}
        self.rejected: defaultdict[Draw, Counter[str]] = defaultdict(Counter)
        self._kept: list[Kept] = []
        self._owners: dict[str, str] = {}
        self._claims: defaultdict[int, set[str]] = defaultdict(set)
        for draw in plan.draws:
            if draw.vouches and draw.source.lists_pages:
                self._claims[draw.listing].add(draw.group)

    @property
    def kept(self) -> Iterator[Kept]:
        return (kept for kept in self._kept if self.conflicts.isdisjoint(kept.keys))

    def admits(self, draw: Draw, site: str) -> bool:
        if not self.plan.shard.owns(site):
            return False
        has_room = self.tally.has_room(draw, site)
        if not has_room:
            self.rejected[draw]["site_quota"] += 1
        return has_room

    def answer(self, want: Want, site: str) -> Visit | None:
        """What the request found. If it is yet to be made, it is wanted and holds a place."""
        visit = self.store.visit(request := want.request)
        if visit is None:
            self.wanted[request] = want
            self.tally.reserve(want.draw, site)
        return visit

    def consider(self, want: Want, site: str) -> tuple[Visit | None, str | None]:
        """Keep, reject or want a page. Returns its answer, and the reason if it is rejected."""
        draw, member, _ = want
        key, visit = page_key(member.url, member.stamp), None
        reason = None if draw.source.rule else self._clash(draw.group, (key,))
        if not reason and (visit := self.answer(want, site)):
            self.tally.tried[draw] += 1
            label = judge(self.plan.recipe, draw, member, visit)
            reason = label if isinstance(label, str) else self._keep(want, visit, label, key)
        if reason:
            self.reject(draw, member.url, reason)
        return visit, reason

    def reject(self, draw: Draw, url: str, reason: str) -> None:
        self.rejected[draw][reason] += 1
        if self._log:
            self.store.add_rejection(draw.group, draw.name, url, reason)

    def _keep(self, want: Want, visit: Visit, label: Label, listed_key: str) -> str | None:
        draw, member, _ = want
        keys = tuple({listed_key, visit.key, visit.digest})
        if reason := self._clash(label.genre, keys) or strayed(draw, member, visit):
            if reason == "conflict":
                self.conflicts.update(keys)
            return reason
        if self.tally.is_full(draw, label.genre):
            return "genre_quota"
        if not self.tally.has_room(draw, visit.site, label.genre):
            return "site_quota"
        self.tally.take(draw, visit.site, label.genre)
        self._owners.update(dict.fromkeys(keys, label.genre))
        page = KeptPage(
            id=sha256(visit.key.encode()).hexdigest()[:16],
            url=visit.chain[-1],
            site=visit.site,
            label=None if label.genre == UNLABELLED else label.genre,
            source=draw.name,
            evidence=label.evidence,
            fetched_at=visit.fetched_at,
            request=want.request,
        )
        self._kept.append(Kept(page, want, keys))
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
            rivals and self.store.lists_any(rivals, [rank_of(key, self.seed) for key in keys])
        ):
            return "conflict"
        return "duplicate" if owners else None
