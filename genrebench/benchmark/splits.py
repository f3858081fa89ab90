"""A page keeps the split that it came with. Any other gets that of its site.

A site's split depends on its name and the seed alone, so new pages move no site.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.sampling import uniform
from genrebench.core.sites import OWN_SITE
from genrebench.io.readers.benchmark_folder import SPLITS
from genrebench.io.readers.cells import as_split

SHARES = dict(zip(SPLITS, (0.7, 0.15, 0.15), strict=True))
ENOUGH_SITES = 25  # a genre with so many is in every split with 97 seeds of 100

_SEEDS_TRIED = 300


def split_of(site: str, seed: int) -> str:
    place = uniform(site.removeprefix(OWN_SITE), seed, "split")
    return "train" if place < SHARES["train"] else "validation" if place < 1 - SHARES["test"] else "test"


def with_known_splits(pages: Iterable[Page], other_remedy: str) -> Iterator[Page]:
    """Refuse a split such as "fold2", whose pages might be meant for testing."""
    for page in pages:
        if page.label and page.split is not None and page.split not in SPLITS:
            split = as_split(page.split)
            if split is not None and split not in SPLITS:
                raise InputError(
                    f"Page {page.id} is in the split '{split}'; call it train, validation or test, "
                    f"or {other_remedy}."
                )
            page = replace(page, split=split)
        yield page


def are_dealt(pages: Iterable[Page], seed: int) -> bool:
    """Whether every page that has a split is where this seed sends its site."""
    return all(page.split in (None, split_of(str(page.site), seed)) for page in pages)


def splits_by_site(pages: Iterable[Page]) -> dict[str, list[str]]:
    """The splits that each site's pages are in, from `train` to `test`."""
    found: dict[str, set[str]] = defaultdict(set)
    for page in pages:
        if page.split:
            found[str(page.site)].add(page.split)
    return {site: [split for split in SPLITS if split in splits] for site, splits in found.items()}


def with_split(page: Page, given: dict[str, list[str]], seed: int) -> Page:
    """A new page of a site that is tested on must not be trained on, whatever the hash says."""
    if page.split:
        return page
    site = str(page.site)
    return replace(page, split=given[site][-1] if site in given else split_of(site, seed))


def split_warnings(pages: Sequence[Page], seed: int) -> list[str]:
    """A sentence for each genre that is missing from a split, with the remedy."""
    return _gaps_in_dealt_splits(pages, seed) if are_dealt(pages, seed) else _gaps_in_given_splits(pages)


def _gaps_in_given_splits(pages: Sequence[Page]) -> list[str]:
    """A corpus may well have no `validation` at all."""
    filled = {(genre, page.split) for page in pages for genre in page.labels}
    used = [split for split in SPLITS if any(split == other for _, other in filled)]
    return [
        f"The genre '{genre}' has no page in {' or '.join(missing)}; add some, or build with --resplit."
        for genre in sorted({genre for genre, _ in filled})
        if (missing := [split for split in used if (genre, split) not in filled])
    ]


def _gaps_in_dealt_splits(pages: Iterable[Page], seed: int) -> list[str]:
    sites: dict[str, set[str]] = defaultdict(set)
    for page in pages:
        for genre in page.labels:
            sites[genre].add(str(page.site))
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
