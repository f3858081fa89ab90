"""From the views' scores to probabilities and confidence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.models.scorer import Floats, only_best

ABSENT = -50.0  # the bias of a class with no training page
NO_PARENT = -1

# For F1 the best cut is about half of the F1 that can be reached, not one half.
_LEAST_CHANCE_OF_A_LABEL = 0.37
_BELOW_PARENT = 0.999  # so that the likeliest genre is always a main one


class Posterior(NamedTuple):
    probabilities: Floats  # pages by genres, given that one fits
    best_labels: NDArray[np.bool_]
    votes: NDArray[np.intp]  # pages by views
    # What tells a page of the palette from one that merely resembles some genre most: a constant, the
    # views' mean score for the best genre (near 1 for a typical page of it), and the lack of doubt.
    evidence: Floats
    fit: Floats  # the chance that some genre fits
    confidence: Floats


class Fusion(NamedTuple):
    view_weights: Floats  # zero for a view that does not count
    mixing: Floats  # views by classes by classes: small corrections between genres
    biases: Floats
    fit_weights: Floats  # a logistic model of the evidence

    def posterior(
        self, scores: Floats, parents: NDArray[np.intp] | None, fit_by_genre: Floats | None = None
    ) -> Posterior:
        """`scores` are pages by views by classes: the genres, then "none of these".

        A multi-label palette has `parents`, by genre. `fit_by_genre` adds to each page's log-odds of fitting.
        """
        pages, views, classes = scores.shape
        summed = self.view_weights @ scores
        logits = summed + page_by_page(scores.reshape(pages, views * classes), self.mixing) + self.biases
        choice = _one_label(logits) if parents is None else _several_labels(logits, parents)
        best = np.arange(pages), choice.probabilities.argmax(axis=1)
        mean_score = (summed[best] / self.view_weights.sum()).clip(0, 1)
        chance_of_best = choice.probabilities[best] * choice.inside
        evidence = np.column_stack((np.ones(pages), mean_score, -np.log(1.001 - chance_of_best)))
        fit_logits = (evidence * self.fit_weights).sum(axis=1)
        typical = _logistic(fit_logits if fit_by_genre is None else fit_logits + fit_by_genre[best])
        is_main = True if parents is None else parents == NO_PARENT
        preferred = np.where(is_main, scores[:, :, :-1], -np.inf).argmax(axis=2)
        return Posterior(
            probabilities=choice.probabilities,
            best_labels=choice.best_labels,
            votes=np.where(self.view_weights > 0, preferred, -1),
            evidence=evidence,
            fit=choice.inside * typical,
            confidence=chance_of_best * typical,
        )


def page_by_page(rows: NDArray[np.floating], matrix: NDArray[np.floating]) -> Floats:
    """Their product. One for all pages would wake BLAS's threads, and depend on the batch's size."""
    return (rows[:, None, :] @ matrix.reshape(rows.shape[1], -1))[:, 0]


class _Choice(NamedTuple):
    probabilities: Floats
    best_labels: NDArray[np.bool_]
    inside: Floats  # the chance that the page is not like the training pages of no genre


def _one_label(logits: Floats) -> _Choice:
    odds_to_best = np.exp((logits - logits[:, :-1].max(axis=1, keepdims=True)).clip(max=700))
    inside = odds_to_best[:, :-1].sum(axis=1)
    probabilities = odds_to_best[:, :-1] / inside[:, None]
    return _Choice(probabilities, only_best(probabilities), inside / (inside + odds_to_best[:, -1]))


def _several_labels(logits: Floats, parents: NDArray[np.intp]) -> _Choice:
    chances = _logistic(logits[:, :-1])
    children = np.flatnonzero(parents != NO_PARENT)
    ancestors = parents[children]
    while len(children):
        chances[:, children] = np.minimum(chances[:, children], _BELOW_PARENT * chances[:, ancestors])
        goes_on = parents[ancestors] != NO_PARENT
        children, ancestors = children[goes_on], parents[ancestors[goes_on]]
    return _Choice(chances, only_best(chances) | (chances >= _LEAST_CHANCE_OF_A_LABEL), np.ones(len(logits)))


def _logistic(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-logits.clip(-700)))
