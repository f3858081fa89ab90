"""What a source would yield, judging by its first page and, under a rule, by a sample of its members."""

from collections import Counter

from genrebench.core.sites import site_of_url
from genrebench.io.crawlstore.store import Member
from genrebench_crawler.crawl.previews import MOST_COUNTED, Preview, Trial
from genrebench_crawler.crawl.trials import try_out
from genrebench_crawler.net.robots import RobotsFiles
from genrebench_crawler.net.urls import page_key
from genrebench_crawler.net.web import Web
from genrebench_crawler.recipes.recipe import Recipe
from genrebench_crawler.sampling.plan import Stratum
from genrebench_crawler.sources.context import ListingContext
from genrebench_crawler.sources.listing import members_of, note_of
from genrebench_crawler.sources.random_walk import RandomWalk

_EXAMPLES = 10


async def preview(
    recipe: Recipe, stratum: Stratum, context: ListingContext, web: Web, robots: RobotsFiles
) -> Preview:
    found: dict[str, Member] = {}
    async for member in members_of(stratum.source, context):
        found.setdefault(page_key(member.url, member.stamp), member)
        if len(found) == MOST_COUNTED:
            break
    trial = await try_out(recipe, stratum, found, web, robots) if stratum.source.rule and found else None
    if trial and not trial.tried:
        context.note = context.note or "no member answered in time, so what its rule keeps is not known"
    examples = trial.kept if trial else [f"{member.url} {member.stamp}".rstrip() for member in found.values()]
    return Preview(
        name=stratum.name,
        kind=stratum.source.kind,
        genre=stratum.group,
        members=len(found),
        examples=examples[:_EXAMPLES],
        skipped=dict(+context.skipped),
        note=note_of(context, len(found)),
        pages=_pages(stratum, list(found.values()), trial),
        trial=trial,
    )


def _pages(stratum: Stratum, members: list[Member], trial: Trial | None) -> int | None:
    """Within the caps of the sites and of the source. None where the members do not tell."""
    source = stratum.source
    if isinstance(source, RandomWalk) or not (trial.tried if trial else source.lists_pages):
        return None
    share = len(trial.kept) / trial.tried if trial else 1
    # Each link through a portal's redirect, and each feed at a feed service, may lead to a site of its own.
    is_own_site = source.pick in ("entries", "feed_home")
    sites = Counter(
        member.url if member.must_leave or is_own_site else site_of_url(member.url) for member in members
    )
    pages = round(sum(min(count * share, stratum.per_site * len(stratum.labels)) for count in sites.values()))
    return min(pages, source.pages or pages)
