"""A recipe's sources and quotas, worked out for one shard."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from genrebench.core.sampling import CrawlOrder
from genrebench.io.crawlstore import BY_RULE, UNLABELLED
from genrebench.io.crawlstore.store import Store
from genrebench_crawler.recipes.recipe import Recipe
from genrebench_crawler.sampling.shards import CrawlShard
from genrebench_crawler.sources.base import Source
from genrebench_crawler.sources.random_walk import RandomWalk
from genrebench_crawler.sources.warc import Warc

_UNLABELLED_PAGES = 1000


@dataclass(frozen=True, eq=False)
class Stratum:
    """One source's part of the sample."""

    source: Source
    name: str
    listing: int  # equal for sources that list the same members
    group: str  # where its rejections are counted: a genre, BY_RULE or UNLABELLED
    labels: tuple[str, ...]  # the quotas that it can fill
    per_site: int
    language: str | None

    @property
    def vouches(self) -> bool:
        """Whether being listed is what labels a page."""
        return bool(self.source.genre) and not self.source.rule


@dataclass(frozen=True)
class CrawlPlan:
    recipe: Recipe
    shard: CrawlShard
    strata: tuple[Stratum, ...]
    quotas: dict[str | Stratum, int]  # by label, and for each source that has its own


def strata_of(recipe: Recipe) -> tuple[Stratum, ...]:
    strata, names = [], Counter[str]()
    for source in recipe.sources:
        name = source.name or source.public_url
        names[name] += 1
        genres = [source.genre] if source.genre else recipe.rules[source.rule].patterns if source.rule else []
        labels = tuple(dict.fromkeys(str(recipe.genres.label_of(genre)) for genre in genres)) or (UNLABELLED,)
        strata.append(
            Stratum(
                source=source,
                name=name if names[name] == 1 else f"{name} ({names[name]})",
                listing=_listing_of(source, recipe),
                group=BY_RULE if source.rule and not source.genre else labels[0],
                labels=labels,
                per_site=source.pages_per_site or recipe.crawl.pages_per_site,
                language=recipe.language_of(source),
            )
        )
    return tuple(strata)


def make_plan(recipe: Recipe, strata: tuple[Stratum, ...], shard: CrawlShard, store: Store) -> CrawlPlan:
    def supply(among: Iterable[Stratum]) -> Iterator[tuple[str, int]]:
        for stratum in among:
            if not isinstance(stratum.source, RandomWalk):
                for site, members in store.members_by_site(stratum.listing):
                    yield site, min(members, stratum.per_site)

    # A parent with no source of its own gets its pages through its subgenres.
    headings = set(recipe.palette.parents.values()).difference(*(stratum.labels for stratum in strata))
    wanted = {name: recipe.crawl.pages_per_genre for name in recipe.palette.names if name not in headings}
    if any(stratum.group == UNLABELLED for stratum in strata):
        wanted[UNLABELLED] = recipe.crawl.unlabelled_pages or max(
            _UNLABELLED_PAGES, recipe.crawl.pages_per_genre
        )
    quotas: dict[str | Stratum, int] = {
        label: shard.share(pages, supply(stratum for stratum in strata if label in stratum.labels))
        for label, pages in wanted.items()
    }
    quotas |= {
        stratum: shard.share(stratum.source.pages, supply([stratum]))
        for stratum in strata
        if stratum.source.pages
    }
    return CrawlPlan(recipe, shard, strata, quotas)


def _listing_of(source: Source, recipe: Recipe) -> int:
    facts: list[object] = [source.model_dump(exclude=source.later_keys, exclude_defaults=True)]
    if source.path:
        status = source.path.stat()
        facts += [status.st_size, status.st_mtime_ns]
    if isinstance(source, Warc):
        facts.append(recipe.crawl.ignore_opt_outs)
    return CrawlOrder(recipe.crawl.seed).rank(json.dumps(facts, sort_keys=True))
