"""Where to look for a genre that has few labels or none: its words, the shipped palettes, and clusters."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from genrebench.core.palette import Genre
from genrebench.io.label_folder.pile import Pile
from genrebench.labelling.piles.learner import Learner
from genrebench.models.model import Model
from genrebench.models.scorer import Floats

# Leads run out, so that a genre which the pile lacks does not take all of a person's time.
_LEADS_OF_EACH_KIND = 15
_CLUSTERS = 30
_SHORTEST_WORD, _STEM_LETTERS = 3, 6
_LEAST_LIKENESS = 0.5
_EMPTY_WORDS = {"page", "pages", "site", "web", "the", "and", "for", "with"}


def leads_by_words(genre: Genre, pile: Pile) -> list[str]:
    """Needs no model, and searches the whole pile."""
    phrases = [" ".join(_words(genre.name)), *genre.words]
    loose = _words(f"{genre.name} {genre.description}")
    found = interleaved(pile.search(each, _LEADS_OF_EACH_KIND) for each in (phrases, loose))
    return found[:_LEADS_OF_EACH_KIND]


class ShippedOpinions:
    """What the shipped palettes make of some pages."""

    def __init__(self, models: Sequence[Model], learner: Learner, pages: Sequence[str], seed: int) -> None:
        self.pages = pages
        self._genres = [genre for model in models for genre in model.palette.genres]
        self._chances: Floats = np.hstack(
            [learner.judge(model.scorer, pages).probabilities for model in models]
        )
        self.clusters = self._cluster(seed)

    def leads(self, genre: Genre) -> list[str]:
        """The pages of shipped genres that are named or described like this one."""
        likeness = np.array([_likeness(genre, shipped) for shipped in self._genres])
        if likeness.max() < _LEAST_LIKENESS:
            return []
        scores = self._chances @ np.where(likeness >= _LEAST_LIKENESS, likeness, 0) ** 2
        return [self.pages[place] for place in np.argsort(-scores, kind="stable")[:_LEADS_OF_EACH_KIND]]

    def _cluster(self, seed: int) -> list[list[str]]:
        """Each with its most typical page first."""
        points = np.sqrt(self._chances)
        count = min(_CLUSTERS, len(np.unique(points, axis=0)))
        with threadpool_limits(1):
            distances = KMeans(count, n_init=1, random_state=seed).fit_transform(points)
        clusters: list[list[str]] = [[] for _ in range(count)]
        for place in np.argsort(distances.min(axis=1), kind="stable"):
            clusters[distances[place].argmin()].append(self.pages[place])
        return sorted(filter(None, clusters), key=len, reverse=True)


def interleaved(rankings: Iterable[Sequence[str]]) -> list[str]:
    return list(dict.fromkeys(page for row in zip_longest(*rankings) for page in row if page))


def _likeness(genre: Genre, shipped: Genre) -> float:
    """From 0 to 2. A word of the shipped genre's name counts for more than one of its description."""
    name, shipped_name = _stems(genre.name), _stems(shipped.name)
    words = name | _stems(" ".join(genre.words))
    described = shipped_name | _stems(f"{shipped.description} {' '.join(shipped.words)}")
    by_name = len(words & shipped_name) / max(len(shipped_name), 1)
    return by_name + len(name & described) / max(len(name), 1)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM_LETTERS] for word in _words(text) if word not in _EMPTY_WORDS}


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    return [word for word in words if len(word) >= _SHORTEST_WORD or not word.isascii()] or words
