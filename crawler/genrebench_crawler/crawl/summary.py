"""Sum a selection up."""

from collections import Counter, defaultdict
from dataclasses import replace

from genrebench.core.sites import platform_of
from genrebench.io.crawlstore import UNLABELLED, CrawlInfo, SourceInfo
from genrebench_crawler.recipes.recipe import Recipe
from genrebench_crawler.sampling.plan import Stratum
from genrebench_crawler.sampling.selection import Selection
from genrebench_crawler.sources.listing import Listing, commonest

_REMEDIES = {
    "blocked_address": "; a private or loopback address must be in allow_networks",
    "portal_link": "; if the portal hosts its members, set hosts_members = true",
}


def describe_sources(recipe: Recipe, strata: tuple[Stratum, ...], listings: dict[int, Listing]) -> CrawlInfo:
    """A crawl that has not chosen any page yet."""
    sources = tuple(
        SourceInfo(
            name=stratum.name,
            kind=stratum.source.kind,
            url=stratum.source.public_url,
            genre=stratum.group if stratum.source.genre else None,
            rule=stratum.source.rule,
            listed=listings[stratum.listing].members + sum(listings[stratum.listing].skipped.values()),
            note=listings[stratum.listing].note,
            is_damaged=listings[stratum.listing].is_damaged,
        )
        for stratum in strata
    )
    rules = [
        f"A page is {stratum.group} if it is in {stratum.name} ({stratum.source.kind})."
        for stratum in strata
        if stratum.vouches
    ]
    rules += [
        f"A page is {recipe.genres.label_of(genre)} if {rule.wording} {' or '.join(map(repr, patterns))}."
        for rule in recipe.rules.values()
        for genre, patterns in rule.patterns.items()
    ]
    return CrawlInfo(recipe.palette, recipe.mask, sources, tuple(rules), quotas={})


def describe(selection: Selection, listings: dict[int, Listing]) -> CrawlInfo:
    plan = selection.plan
    info = describe_sources(plan.recipe, plan.strata, listings)
    quotas = {label: quota for label, quota in plan.quotas.items() if isinstance(label, str)}
    pages = list(selection.pages)
    by_label = Counter(label for page in pages for label in page.labels or [UNLABELLED])
    by_source = Counter(stratum.name for kept in selection.kept for stratum in set(kept.strata.values()))
    rejected: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for stratum in plan.strata:
        rejected[stratum.group] += selection.rejected[stratum] + Counter(listings[stratum.listing].skipped)
    return replace(
        info,
        sources=tuple(replace(source, kept=by_source[source.name]) for source in info.sources),
        quotas=quotas,
        kept={label: by_label[label] for label in (*info.palette.names, *quotas)},
        labelled=len(pages) - by_label[UNLABELLED],
        rejected={group: dict(reasons.most_common()) for group, reasons in rejected.items()},
        first_fetched_at=min((page.fetched_at for page in pages), default=None),
        last_fetched_at=max((page.fetched_at for page in pages), default=None),
        shard=str(plan.shard) if plan.shard.total > 1 else None,
    )


def describe_finished(selection: Selection, listings: dict[int, Listing]) -> CrawlInfo:
    info = describe(selection, listings)
    sites: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for page in selection.pages:
        for label in page.labels or [UNLABELLED]:
            sites[label][page.site] += 1
    sources = tuple(
        source if source.kept or source.note else replace(source, note=_why_nothing(selection, stratum))
        for source, stratum in zip(info.sources, selection.plan.strata, strict=True)
    )
    return replace(
        info,
        sources=sources,
        sites={label: len(sites[label]) for label in info.kept},
        platforms={label: _platforms(sites[label]) for label in info.kept},
        shortfalls={
            label: _why_short(selection, label)
            for label, quota in info.quotas.items()
            if info.kept[label] < quota
        },
        finished=True,
    )


def _platforms(sites: Counter[str]) -> dict[str, int]:
    return dict(Counter(filter(None, map(platform_of, sites.elements()))).most_common())


def _why_nothing(selection: Selection, stratum: Stratum) -> str:
    if rejected := selection.rejected[stratum]:
        remedy = next((text for reason, text in _REMEDIES.items() if rejected[reason]), "")
        return f"all its pages were rejected ({commonest(rejected)}){remedy}"
    return (
        "the quota was filled without it"
        if selection.kept and selection.tally.is_full(stratum)  # an empty shard's quota is 0, and so full
        else "none of its sites is in this shard"
    )


def _why_short(selection: Selection, label: str) -> str:
    strata = [stratum for stratum in selection.plan.strata if label in stratum.labels]
    if not strata:
        return "no source gives this genre; add one"
    rejected = sum((selection.rejected[stratum] for stratum in strata), Counter())
    remedies = ["add a source"]
    if rejected["site_quota"]:
        remedies.append("raise pages_per_site")
    if any(stratum in selection.plan.quotas and selection.tally.is_full(stratum) for stratum in strata):
        remedies.append("raise a source's `pages`")
    reasons = f" (rejected: {commonest(rejected)})" if rejected else ""
    return f"its sources have no more{reasons}; {' or '.join(remedies)}"
