"""Words that state the label in a title, heading or address, and that no mask hides."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from genrebench.benchmark.health.result import Finding
from genrebench.core.page import Page
from genrebench.document.document import Document

_WORD = re.compile(r"[^\W\d_]{2,}")
# The least share of a genre's sites, and the most of the others'. Only a rule comes near 100%, but genres
# often name themselves: four in five of KI-04's download sites do.
_INSIDE, _OUTSIDE = 0.9, 0.1
_FEWEST_SITES = 8
_WORDS_NAMED = 5

_WordsBySite = dict[str | None, set[str]]


@dataclass(frozen=True)
class Naming:
    """The words by which a masked page names itself."""

    title: set[str]  # with the main heading
    address: set[str]


def words_in(text: str | None) -> set[str]:
    return {word.removesuffix("s") if len(word) > 3 else word for word in _WORD.findall((text or "").lower())}


def naming_of(document: Document) -> Naming:
    path = (document.url or "").partition("://")[2].partition("/")[2]
    return Naming(words_in(f"{document.title} {document.main_heading}"), words_in(path))


def word_leaks(pages: Sequence[Page], namings: Sequence[Naming]) -> Iterator[Finding]:
    titles, addresses = [naming.title for naming in namings], [naming.address for naming in namings]
    for kind, place, words in (
        ("title_leak", "title or main heading", titles),
        ("url_leak", "address", addresses),
    ):
        for genre, (share, scope, leaked) in _leaks(pages, words).items():
            yield Finding(
                kind,
                f"One word is in the {place} on {share:.0%} of the '{genre}' sites{scope} and on hardly any "
                "other, so scores may measure that word and not the genre; hide it with --mask WORD.",
                genre,
                f"Words: {', '.join(leaked[:_WORDS_NAMED])}.",
            )


def _leaks(pages: Sequence[Page], words: Sequence[set[str]]) -> dict[str, tuple[float, str, list[str]]]:
    """Sites are counted, not pages: a site's name is in all its titles, and says nothing of a rule.

    A rule may have labelled only one source of a genre, so each source is tried too.
    """
    groups: dict[tuple[str, str], _WordsBySite] = defaultdict(lambda: defaultdict(set))
    by_labels: dict[frozenset[str], _WordsBySite] = defaultdict(lambda: defaultdict(set))
    for page, own in zip(pages, words, strict=True):
        by_labels[page.labels][page.site] |= own
        for key in product(page.labels, {"", page.source or ""}):
            groups[key][page.site] |= own
    counts = {labels: _sites_with(sites) for labels, sites in by_labels.items()}
    found: dict[str, tuple[float, str, list[str]]] = {}
    for (genre, source), sites in sorted(groups.items()):
        others = [labels for labels in by_labels if genre not in labels]
        if genre in found or len(sites) < _FEWEST_SITES or not others:
            continue
        most_outside = _OUTSIDE * sum(len(by_labels[key]) for key in others)
        shares = {
            word: count / len(sites)
            for word, count in sorted(_sites_with(sites).items())
            if count >= _INSIDE * len(sites) and sum(counts[key][word] for key in others) <= most_outside
        }
        if shares:
            scope = " of one source" if source else ""
            found[genre] = max(shares.values()), scope, sorted(shares, key=shares.__getitem__, reverse=True)
    return found


def _sites_with(sites: _WordsBySite) -> Counter[str]:
    return Counter(word for own in sites.values() for word in own)
