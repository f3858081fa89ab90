"""From the views' scores to probabilities and confidence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.models.scorer import Floats

ABSENT = -50.0  # the bias of a class with no training page


class Posterior(NamedTuple):
    probabilities: Floats  # pages by genres, given that one fits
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

    def posterior(self, scores: Floats) -> Posterior:
        """`scores` are pages by views by classes: the genres, then "none of these"."""
        pages, views, classes = scores.shape
        summed = self.view_weights @ scores
        # A product for each page: one for all would wake BLAS's threads, and depend on the batch's size.
        corrections = scores.reshape(pages, 1, views * classes) @ self.mixing.reshape(-1, classes)
        logits = summed + corrections[:, 0] + self.biases
        best = np.arange(pages), logits[:, :-1].argmax(axis=1)
        odds_to_best = np.exp(logits - logits[best][:, None])
        inside = odds_to_best[:, :-1].sum(axis=1)
        chance_of_best = 1 / (inside + odds_to_best[:, -1])
        mean_score = (summed[best] / self.view_weights.sum()).clip(0, 1)
        evidence = np.column_stack((np.ones(pages), mean_score, -np.log(1.001 - chance_of_best)))
        confidence = chance_of_best / (1 + np.exp(-evidence @ self.fit_weights))
        return Posterior(
            probabilities=odds_to_best[:, :-1] / inside[:, None],
            votes=np.where(self.view_weights > 0, scores[:, :, :-1].argmax(axis=2), -1),
            evidence=evidence,
            fit=confidence * inside,
            confidence=confidence,
        )
