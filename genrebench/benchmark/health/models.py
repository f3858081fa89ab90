"""The checks that train a model: labels that it doubts, and sources that it cannot do without."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import fisher_exact

from genrebench.benchmark.evaluation.crossval import out_of_fold
from genrebench.benchmark.health.result import Finding, HeldOutSource, Suspect
from genrebench.core.label_sets import label_cell
from genrebench.core.page import Page
from genrebench.models.estimator import Examples, GenreClassifier
from genrebench.models.scorer import Floats

_FEWEST_SITES = 3  # with fewer, a model that has not seen a page's site hardly knows its genre
_DOUBT = 3  # how many times likelier than a page's label another genre must be
_FEWEST_PAGES = 10  # of a source, and of its genre without it
_ROUNDS = 3
_LOSS, _SIGNIFICANCE = 0.25, 0.01


def suspects_among(pages: Sequence[Page], examples: Examples, probabilities: Floats) -> list[Suspect]:
    """A page with several genres is doubted if all its main ones are."""
    palette, labels = examples.palette, examples.labels
    genres, probabilities = palette.names, probabilities * np.isin(palette.names, palette.main_names)
    sites = Counter(label for label, _ in set(zip(labels, examples.sites, strict=True)))
    own = (probabilities * examples.memberships).max(axis=1)
    best, highest = probabilities.argmax(axis=1), probabilities.max(axis=1)
    return [
        Suspect(
            id=pages[row].id,
            url=pages[row].url,
            label=label_cell(pages[row].labels, palette),
            likely=genres[best[row]],
            probability=round(highest[row].item(), 3),
        )
        for row in np.argsort(own / highest, kind="stable")
        if highest[row] > _DOUBT * own[row] and sites[labels[row]] >= _FEWEST_SITES
    ]


def hold_out_sources(
    classifier: GenreClassifier, pages: Sequence[Page], examples: Examples, usually_right: NDArray[np.bool_]
) -> list[HeldOutSource]:
    """Each round holds out one source of every genre that has others, starting with the largest."""
    results = []
    for sources in _rounds(pages, examples.palette.main_names):
        members = {(genre, source): _members(pages, genre, source) for genre, source in sources}
        is_held = np.logical_or.reduce(list(members.values()))
        train = np.flatnonzero(~np.isin(examples.sites, examples.sites[is_held]))
        if len(set(examples.labels[train])) < 2:
            continue
        right = np.zeros(len(pages), bool)
        judged = out_of_fold(classifier, examples, [(train, np.flatnonzero(is_held))])
        right[is_held] = examples.memberships[is_held, judged.best]
        for (genre, source), own in members.items():
            accuracies = (round(float(hits[own].mean()), 4) for hits in (right, usually_right))
            results.append(HeldOutSource(genre, source, int(own.sum()), *accuracies))
    return sorted(results, key=lambda result: (result.genre, result.source))


def _members(pages: Sequence[Page], genre: str, source: str) -> NDArray[np.bool_]:
    return np.array([genre in page.labels and page.source == source for page in pages])


def _rounds(pages: Sequence[Page], genres: Sequence[str]) -> list[list[tuple[str, str]]]:
    labelled = [(genre, page.source) for page in pages for genre in genres if genre in page.labels]
    totals = Counter(genre for genre, _ in labelled)
    sizes = Counter((genre, source) for genre, source in labelled if source)
    rounds: list[list[tuple[str, str]]] = [[] for _ in range(_ROUNDS)]
    taken: Counter[str] = Counter()
    for (genre, source), size in sizes.most_common():
        if min(size, totals[genre] - size) >= _FEWEST_PAGES and taken[genre] < _ROUNDS:
            rounds[taken[genre]].append((genre, source))
            taken[genre] += 1
    return [sources for sources in rounds if sources]


def source_effects(held_out: Sequence[HeldOutSource]) -> Iterator[Finding]:
    for source in held_out:
        unseen, seen = (round(share * source.pages) for share in (source.accuracy, source.usual_accuracy))
        chance = fisher_exact([[unseen, source.pages - unseen], [seen, source.pages - seen]], "less").pvalue
        if source.usual_accuracy - source.accuracy >= _LOSS and chance < _SIGNIFICANCE:
            yield Finding(
                "source_effect",
                f"Accuracy on one source of '{source.genre}' falls from {source.usual_accuracy:.0%} to "
                f"{source.accuracy:.0%} when training sees none of it, so the genre's sources disagree and "
                "scores will not carry over to new ones; audit them, or add more.",
                source.genre,
                f"The source is {source.source}.",
            )
