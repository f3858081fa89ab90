"""A labelled collection, with each text reduced to what an analysis needs of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.analyses.cache import FeatureCache
from genrebench.benchmark.hierarchy import rolled_up_page
from genrebench.core.errors import InputError, UnreadablePage
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.progress import say, track
from genrebench.core.sites import has_site, site_of
from genrebench.document.document import Document
from genrebench.document.main_text import VISIBLE, TextChoice, fallback_message, parse_text
from genrebench.report.stored_pages import LONGEST_QUOTATION
from genrebench.scale.workers import map_pages

FEWEST_GROUPS = 3  # one to test on, and two to choose settings with

_GENRES_NAMED = 8
_TO_SHOW_A_CUT = 100  # characters beyond those that a report quotes
_NO_LABEL = "without a label"


@dataclass(frozen=True)
class AnalysisInput:
    """An input, opened."""

    name: str
    pages: Iterable[Page]
    mask: Mask
    palette: Palette = field(default_factory=lambda: Palette("", ()))
    text: TextChoice = "main"


@dataclass(frozen=True)
class Extractor:
    """`function` is picklable and returns what JSON can hold, or raises `UnreadablePage(reason)`.

    `signature` is its name in the cache, and must change whenever its results would.
    """

    signature: str
    function: Callable[[Document], Any]
    seconds: float | None = None  # for one text, where the usual limit is too tight


@dataclass(frozen=True)
class Corpus:
    """One entry for each usable text."""

    name: str
    genres: list[str]
    pages: list[Page]  # with one genre each, and of their content only the opening that a report may quote
    features: list[Any]
    left_out: dict[str, int]  # by reason

    def __len__(self) -> int:
        return len(self.pages)

    @property
    def labels(self) -> NDArray[np.intp]:
        """Indices into `genres`."""
        return np.array([self.genres.index(page.label or "") for page in self.pages], np.intp)

    @property
    def ids(self) -> list[str]:
        return [page.id for page in self.pages]

    @property
    def groups(self) -> NDArray[np.str_]:
        return np.array([site_of(page) for page in self.pages])

    def keeping(self, kept: Sequence[bool], reason: str) -> "Corpus":
        """Without the other texts, which count as left out for this reason."""
        left_out = Counter(self.left_out) + Counter({reason: len(self) - sum(kept)})
        pages, features = list(compress(self.pages, kept)), list(compress(self.features, kept))
        return Corpus(
            name=self.name, genres=self.genres, pages=pages, features=features, left_out=dict(left_out)
        )


def load_corpus(given: AnalysisInput, extractor: Extractor, folder: Path, jobs: int | None = None) -> Corpus:
    """The texts to learn from."""
    return for_training(extract(given, extractor, folder, jobs))


def load_test_corpus(
    given: AnalysisInput, extractor: Extractor, folder: Path, training: Corpus, jobs: int | None = None
) -> Corpus:
    """The texts to transfer to, numbered by the training corpus's genres."""
    corpus = extract(given, extractor, folder, jobs)
    if not set(corpus.genres) & set(training.genres):
        raise InputError(
            f"{given.name} shares no genre with {training.name}; "
            f"label its texts with {', '.join(training.genres)}."
        )
    named_groups = {site_of(page) for page in corpus.pages if has_site(page)}
    if shared := len(named_groups & set(training.groups)):
        say(f"{given.name} shares {shared:,} sites or groups with {training.name}, which flatters transfer.")
    return _with_genres(corpus, training.genres, "of a genre not in training")


def for_training(corpus: Corpus) -> Corpus:
    """Leave out the genres that have too few groups to be cross-validated. Two must remain."""
    groups = defaultdict(set)
    for page in corpus.pages:
        groups[page.label].add(site_of(page))
    if len(groups) == 1:
        raise InputError(
            f"{corpus.name} has usable texts of only one genre, '{corpus.pages[0].label}'"
            f"{_why(corpus.left_out)}; give at least two."
        )
    genres = [genre for genre in corpus.genres if len(groups[genre]) >= FEWEST_GROUPS]
    scarce = [f"'{genre}'" for genre in corpus.genres if genre not in genres]
    named = ", ".join(scarce[:_GENRES_NAMED]) + (" and more" if len(scarce) > _GENRES_NAMED else "")
    if len(genres) < 2:
        raise InputError(
            f"{corpus.name} has fewer than {FEWEST_GROUPS} sites or groups for {named}, too few to hold some "
            f"out{_why(corpus.left_out)}; add texts from others, or give a finer 'group' column."
        )
    return _with_genres(corpus, genres, f"of a genre with under {FEWEST_GROUPS} groups ({named})")


def extract(given: AnalysisInput, extractor: Extractor, folder: Path, jobs: int | None) -> Corpus:
    """Every labelled text that the extractor accepts."""
    left_out: Counter[str] = Counter()
    keyed: list[tuple[str, Page]] = []
    failures: dict[str, str] = {}
    with closing(FeatureCache(folder, f"{extractor.signature}, {given.text} text")) as cache:

        def uncached() -> Iterator[Page]:
            for page in given.pages:
                if reason := _NO_LABEL if not page.label else page.problem:
                    left_out[reason] += 1
                    continue
                key = cache.key(page, given.mask)
                keyed.append((key, replace(page, html=None, text=None)))
                if key not in cache:
                    yield page

        features_of = partial(_features_of, extractor.function, given.text, given.mask)
        work = map_pages(features_of, uncached(), jobs, extractor.seconds)
        for page, result in track(work, f"Reading {given.name}"):
            if isinstance(result, UnreadablePage):
                failures[cache.key(page, given.mask)] = result.reason
            else:
                cache[cache.key(page, given.mask)] = result
        left_out.update(failures[key] for key, _ in keyed if key in failures)
        palette = given.palette.for_label_sets(page.labels for _, page in keyed)
        pages, features, fallbacks = [], [], 0
        for key, page in (item for item in keyed if item[0] not in failures):
            genres = rolled_up_page(page, palette).labels if palette.multi_label else page.labels
            if len(genres) > 1:  # each method sets one genre against the others
                left_out["with several main genres"] += 1
                continue
            opening, kind, found = cache[key]
            fallbacks += given.text == "main" and kind == VISIBLE
            pages.append(replace(page, labels=genres, text=opening))
            features.append(found)
    if fallbacks:
        say(fallback_message(fallbacks))
    if not pages and set(left_out) <= {_NO_LABEL}:
        raise InputError(
            f"{given.name} has no labelled text; give a table with a 'label' column, "
            "or a folder with a subfolder for each genre."
        )
    if not pages:
        raise InputError(f"{given.name} has no usable text{_why(left_out)}; give other texts.")
    return Corpus(
        name=given.name,
        genres=sorted({page.label or "" for page in pages}),
        pages=pages,
        features=features,
        left_out=dict(left_out),
    )


def _features_of(function: Callable[[Document], Any], text: TextChoice, mask: Mask, page: Page) -> Any:
    document, kind = parse_text(page, text, mask)
    if not document.text:
        raise UnreadablePage("empty")
    return document.text[: LONGEST_QUOTATION + _TO_SHOW_A_CUT], kind, function(document)


def _with_genres(corpus: Corpus, genres: Sequence[str], reason: str) -> Corpus:
    corpus = corpus.keeping([page.label in genres for page in corpus.pages], reason)
    say(f"{corpus.name}: {len(corpus):,} texts{_why(corpus.left_out)}.")
    return replace(corpus, genres=list(genres))


def describe_left_out(left_out: dict[str, int]) -> str:
    return "; ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in left_out.items())


def _why(left_out: dict[str, int]) -> str:
    return f" (left out: {describe_left_out(left_out)})" if left_out else ""
