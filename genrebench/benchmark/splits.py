"""Splits by site. A site's split depends on its name and the seed alone, so new pages move no site."""

from collections import defaultdict
from collections.abc import Iterable

from genrebench.core.page import Page
from genrebench.core.sampling import uniform
from genrebench.io.readers.benchmark_folder import SPLITS

SHARES = dict(zip(SPLITS, (0.7, 0.15, 0.15), strict=True))
ENOUGH_SITES = 25  # a genre with so many is in every split with 97 seeds of 100

_SEEDS_TRIED = 300


def split_of(site: str, seed: int) -> str:
    place = uniform(site, seed, "split")
    return "train" if place < SHARES["train"] else "validation" if place < 1 - SHARES["test"] else "test"


def split_warnings(pages: Iterable[Page], seed: int) -> list[str]:
    """A sentence for each genre that is missing from a split, with the remedy."""
    sites: dict[str, set[str]] = defaultdict(set)
    for page in pages:
        sites[str(page.label)].add(str(page.site))
    gaps = {genre: missing for genre in sorted(sites) if (missing := _missing_splits(sites[genre], seed))}
    if not gaps:
        return []
    curable = sorted((names for names in sites.values() if len(names) >= len(SPLITS)), key=len)
    better = next((s for s in range(_SEEDS_TRIED) if not any(_missing_splits(n, s) for n in curable)), None)
    warnings = []
    for genre, missing in gaps.items():
        count = len(sites[genre])
        cause, remedy = f"has {count} sites, but by chance", "add pages from more sites"
        if count < ENOUGH_SITES:
            cause = f"has too few sites ({count}) and so"
            remedy += f" (about {ENOUGH_SITES} a genre are usually enough)"
        if better is not None and count >= len(SPLITS):
            remedy += f", or build with --seed {better}, which deals the sites anew"
        warnings.append(f"The genre '{genre}' {cause} no page in {' or '.join(missing)}; {remedy}.")
    return warnings


def _missing_splits(sites: Iterable[str], seed: int) -> list[str]:
    missing = dict.fromkeys(SPLITS)
    for site in sites:
        missing.pop(split_of(site, seed), None)
        if not missing:
            break
    return list(missing)
