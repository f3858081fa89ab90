"""How widely each genre is drawn: over sites, sources and hosting platforms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from genrebench.benchmark.health.result import Finding, GenreSpread
from genrebench.benchmark.splits import splits_by_site
from genrebench.benchmark.spool import Drop
from genrebench.core.page import Page
from genrebench.core.provenance import PAGE_RULES, rule_of
from genrebench.core.sites import platform_of, site_of_url

_NEARLY_ALL, _MOST = 0.9, 0.5
_FEWEST_PAGES = 10  # of a genre, for a share of it to mean anything
_MIRRORS_NAMED = _SITES_NAMED = 10


def by_genre(pages: Sequence[Page]) -> dict[str, list[Page]]:
    genres: dict[str, list[Page]] = defaultdict(list)
    for page in pages:
        for genre in page.labels:
            genres[genre].append(page)
    return dict(sorted(genres.items()))


def spread_of(genre: str, pages: Sequence[Page]) -> GenreSpread:
    sites = Counter(str(page.site) for page in pages)
    platforms = Counter(platform_of(site_of_url(page.url)) for page in pages if page.url)
    platform, hosted = next((top for top in platforms.most_common() if top[0]), (None, 0))
    return GenreSpread(
        genre=genre,
        pages=len(pages),
        sites=len(sites),
        sources=len({page.source for page in pages if page.source}),
        largest_site_share=max(sites.values()) / len(pages),
        platform=platform,
        platform_share=hosted / len(pages),
    )


def narrow_genres(pages: Sequence[Page], spreads: Sequence[GenreSpread]) -> Iterator[Finding]:
    genres = by_genre(pages)
    source_sizes = Counter(page.source for page in pages)
    for spread in spreads:
        genre, own = spread.genre, genres[spread.genre]
        # A list whose pages must name their own genre vouches for nothing.
        vouched = Counter(
            page.source for page in own if page.source and rule_of(page.evidence) not in PAGE_RULES
        )
        for source, count in vouched.most_common(1):
            if count >= _NEARLY_ALL * len(own) and count > _MOST * source_sizes[source]:
                yield Finding(
                    "one_source",
                    f"{count / len(own):.0%} of the '{genre}' pages come from one portal or list, so a "
                    "model may learn that source and not the genre; add a second source.",
                    genre,
                    f"The source is {source}.",
                )
        if spread.pages >= _FEWEST_PAGES and spread.largest_site_share > _MOST:
            yield Finding(
                "one_site",
                f"{spread.largest_site_share:.0%} of the '{genre}' pages come from one site, which decides "
                "the genre's score; add sites, or build with --pages-per-site.",
                genre,
                f"The site is {Counter(page.site for page in own).most_common(1)[0][0]}.",
            )
        elsewhere = sum(s.pages * s.platform_share for s in spreads if s.platform == spread.platform)
        hosted = spread.pages * spread.platform_share
        if spread.pages >= _FEWEST_PAGES and spread.platform_share > _MOST and hosted > _MOST * elsewhere:
            yield Finding(
                "one_platform",
                f"{spread.platform_share:.0%} of the '{genre}' pages are on one hosting platform, so a "
                "model may learn its templates; add pages hosted elsewhere.",
                genre,
                f"The platform is {spread.platform}.",
            )


def crossing_sites(pages: Sequence[Page]) -> Iterator[Finding]:
    """Only splits that came with the input can divide a site."""
    crossing = {site: splits for site, splits in splits_by_site(pages).items() if len(splits) > 1}
    if not crossing:
        return
    tested = [page for page in pages if page.split == "test"]
    exposed = sum(page.site in crossing for page in tested)
    sizes = Counter(str(page.site) for page in pages)
    largest = sorted(crossing, key=lambda site: (-sizes[site], site))[:_SITES_NAMED]
    yield Finding(
        "crossing_sites",
        f"Sites with pages in more than one of the given splits: {len(crossing):,}. They hold {exposed:,} of "
        f"the {len(tested):,} test pages, so scores may reward knowing a site; --resplit splits by site.",
        details="Largest: " + "; ".join(f"{site} ({', '.join(crossing[site])})" for site in largest) + ".",
    )


def mirrors(pages: Sequence[Page], drops: Sequence[Drop]) -> Iterator[Finding]:
    """Two sites are mirrors if they share several pages, and those are half of the smaller one or more."""
    copies = [(str(drop.page.site), str(drop.because_of.site)) for drop in drops if drop.because_of]
    kept = Counter(str(page.site) for page in pages)
    sizes = kept + Counter(site for site, _ in copies)
    shared = Counter(frozenset(pair) for pair in copies if pair[0] != pair[1])
    split_of = {page.site: page.split for page in pages}
    pairs = [
        sorted(pair)
        for pair, count in shared.items()
        if count >= max(2, min(map(sizes.__getitem__, pair)) / 2)
    ]
    if not pairs:
        return
    apart = sum(len({split_of[site] for site in pair if site in split_of}) > 1 for pair in pairs)
    rest = (
        f"In {apart} of them the other pages lie in two splits; give both sites one name in a `site` column, "
        "or leave the mirror out."
        if apart
        else "What is left of them crosses no split."
    )
    yield Finding(
        "mirror",
        f"Pairs of sites that mirror each other: {len(pairs)}. Their shared pages were dropped. {rest}",
        details="Mirrors: " + "; ".join(" and ".join(pair) for pair in sorted(pairs)[:_MIRRORS_NAMED]) + ".",
    )
