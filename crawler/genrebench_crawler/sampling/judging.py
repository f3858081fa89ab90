"""Whether one page, taken alone, earns a label."""

from typing import NamedTuple

from genrebench.core.sites import site_of_url
from genrebench.io.crawlstore import UNLABELLED
from genrebench.io.crawlstore.store import Member, Visit
from genrebench_crawler.net.urls import is_home, is_redirector, page_key
from genrebench_crawler.recipes.recipe import Recipe
from genrebench_crawler.sampling.plan import Stratum


class Label(NamedTuple):
    genre: str
    evidence: str | None


def judge(recipe: Recipe, stratum: Stratum, member: Member, visit: Visit) -> list[Label] | str:
    """The page's labels, or the reason to reject it."""
    source = stratum.source
    if problem := visit.problem or recipe.crawl.heeded(visit.opt_outs):
        return problem
    if (stray := strayed(stratum, member, visit)) and stray != "redirected_home":
        return stray
    if member.must_leave and not source.admits(visit.chain[-1]):
        return "pattern_mismatch"
    if stratum.language and visit.language != stratum.language:
        return "other_language"
    if not source.rule:
        return [
            _label(recipe, source.genre, source.evidence(member)) if source.genre else Label(UNLABELLED, None)
        ]
    named = [_label(recipe, genre, evidence) for genre, evidence in recipe.rules[source.rule].matches(visit)]
    if len({label.genre for label in named}) > 1 and not recipe.genres.overlap:
        return "conflict"
    return named if any(label.genre in stratum.labels for label in named) else "no_rule_match"


def strayed(stratum: Stratum, member: Member, visit: Visit) -> str | None:
    """How a link ends somewhere other than at what its source vouched for."""
    start, end = member.url, visit.chain[-1]
    if start == end:
        return "portal_link" if member.must_leave else None
    site = site_of_url(start)
    if is_redirector(start) or (stratum.source.kind == "portal" and site == site_of_url(member.place)):
        # The member is where the portal's own redirect leads.
        start = next((url for url in visit.chain if site_of_url(url) != site), start)
        if member.must_leave and visit.site == site:
            return "portal_link"
    if not stratum.vouches or not is_home(end) or page_key(start) == page_key(end):
        return None
    if site_of_url(start) != visit.site:
        return "redirected_elsewhere"
    return None if is_home(start) else "redirected_home"


def _label(recipe: Recipe, genre: str, evidence: str) -> Label:
    label = str(recipe.genres.label_of(genre))
    return Label(label, evidence if label == genre else f"{evidence} (as {genre})")
