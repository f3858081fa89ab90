"""From the views' scores to probabilities and confidence."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import kernel
from genrebench.encoders.hashed.encoder import ADDRESS, MARKUP, VIEWS, Bags
from genrebench.models.scorer import Floats

ABSENT = -50.0  # the bias of a class with no training page

# A page's situation says which views count. Each situation has a fusion of its own.
_NO_MARKUP, _NO_ADDRESS = 1, 2
SITUATIONS = 4


def situation_of(page: Bags) -> int:
    return _NO_MARKUP * (not page.views[MARKUP]) + _NO_ADDRESS * (not page.views[ADDRESS])


def views_by_situation() -> NDArray[np.bool_]:
    situations = np.arange(SITUATIONS)
    counted = np.ones((SITUATIONS, len(VIEWS)), bool)
    counted[:, MARKUP] = situations & _NO_MARKUP == 0
    counted[:, ADDRESS] = situations & _NO_ADDRESS == 0
    return counted


class Opinion(NamedTuple):
    probabilities: Floats  # pages by genres, given that one fits
    votes: NDArray[np.intp]  # pages by views
    # What tells a page of the palette from one that merely resembles some genre most: a constant, the
    # views' mean score for the best genre (near 1 for a typical page of it), and the lack of doubt.
    evidence: Floats
    fit: Floats  # the chance that some genre fits
    confidence: Floats

    @classmethod
    def blank(cls, pages: int, genres: int) -> "Opinion":
        votes = np.empty((pages, len(VIEWS)), np.intp)
        return cls(np.empty((pages, genres)), votes, np.empty((pages, 3)), np.empty(pages), np.empty(pages))


class Fusion(NamedTuple):
    view_weights: Floats  # zero for a view that does not count
    mixing: Floats  # views by classes by classes: small corrections between genres
    biases: Floats
    fit_weights: Floats  # a logistic model of the evidence

    def opinion(self, scores: Floats) -> Opinion:
        """`scores` are pages by views by classes: the genres, then "none of these"."""
        opinion = Opinion.blank(len(scores), len(self.biases) - 1)
        self.fill(opinion, np.ascontiguousarray(scores), 0, len(scores))
        return opinion

    def fill(self, opinion: Opinion, scores: Floats, first: int, end: int) -> None:
        _fuse(*self, scores, first, end, np.empty(len(self.biases)), *opinion)


@kernel
def _fuse(
    view_weights: Any, mixing: Any, biases: Any, fit_weights: Any, scores: Any, first: int, end: int,
    odds: Any, probabilities: Any, votes: Any, evidence: Any, fit: Any, confidence: Any,
) -> None:  # fmt: skip
    genres = len(biases) - 1
    for page in range(first, end):
        best = 0
        for genre in range(genres + 1):
            odds[genre] = biases[genre]
            for view in range(len(view_weights)):
                odds[genre] += view_weights[view] * scores[page, view, genre]
                for other in range(genres + 1):
                    odds[genre] += scores[page, view, other] * mixing[view, other, genre]
            if genre < genres and odds[genre] > odds[best]:
                best = genre
        highest, inside = odds[best], 0.0
        for genre in range(genres):
            inside += math.exp(odds[genre] - highest)
        for genre in range(genres):
            probabilities[page, genre] = math.exp(odds[genre] - highest) / inside
        best_of_all = 1 / (inside + math.exp(odds[genres] - highest))

        strength = weight = 0.0
        for view in range(len(view_weights)):
            strength += view_weights[view] * scores[page, view, best]
            weight += view_weights[view]
            vote = 0
            for genre in range(genres):
                if scores[page, view, genre] > scores[page, view, vote]:
                    vote = genre
            votes[page, view] = vote if view_weights[view] > 0 else -1
        evidence[page, 0] = 1.0
        evidence[page, 1] = min(max(strength / weight, 0.0), 1.0)
        evidence[page, 2] = -math.log(1.001 - best_of_all)
        log_odds = 0.0
        for place in range(3):
            log_odds += evidence[page, place] * fit_weights[place]
        confidence[page] = best_of_all / (1 + math.exp(-log_odds))
        fit[page] = confidence[page] * inside
