"""A linear SVM for each pair of genres, whose logistic outputs are coupled into one distribution."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genrebench.encoders.santini.profile import Profile
from genrebench.encoders.santini.sets import MARKUP_FAMILIES, FeatureSet
from genrebench.models.scorer import Floats

_SUREST = 1e-7  # keeps the coupling's equations solvable


@dataclass(frozen=True)
class PairwiseSvm:
    genres: NDArray[np.intp]  # those that had examples; pairs follow `np.triu_indices`
    centre: Floats  # by column: the mean of the training pages
    weights: Floats  # columns by pairs, towards the log odds of each pair's first genre
    biases: Floats

    def probabilities(self, values: Floats, genre_count: int) -> Floats:
        """Pages by genres."""
        wins = logistic(centred(values, self.centre) @ self.weights + self.biases)
        probabilities = np.zeros((len(values), genre_count))
        probabilities[:, self.genres] = _couple(wins.clip(_SUREST, 1 - _SUREST), len(self.genres))
        return probabilities

    def direction(self, genre: int) -> Floats:
        """By column, how much a rise favours this genre over the others."""
        first, second = self.genres[np.array(np.triu_indices(len(self.genres), 1))]
        return self.weights @ ((first == genre).astype(float) - (second == genre))


def values_of(profiles: Sequence[Profile], features: FeatureSet) -> Floats:
    """Pages by columns, with NaN for what a page without markup cannot have.

    Roots keep a tiny page, whose rates are extreme, from setting a column's scale.
    """
    values = np.sqrt(features.matrix(profiles))
    of_markup = np.array([family in MARKUP_FAMILIES for family, _ in features.columns])
    values[np.outer([not profile.has_markup for profile in profiles], of_markup).astype(bool)] = np.nan
    return values


def centred(values: Floats, centre: Floats) -> Floats:
    """A missing value counts as the mean, so it favours no genre."""
    return np.nan_to_num(values - centre)


def logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def _couple(wins: Floats, count: int) -> Floats:
    """The distribution that best fits the pairs: the second method of Wu, Lin & Weng (2004)."""
    first, second = np.triu_indices(count, 1)
    beats = np.zeros((len(wins), count, count))
    beats[:, first, second], beats[:, second, first] = wins, 1 - wins
    system = np.ones((len(wins), count + 1, count + 1))
    system[:, :count, :count] = -beats * beats.transpose(0, 2, 1)
    system[:, range(count), range(count)] = (beats**2).sum(axis=1)
    system[:, count, count] = 0
    solution = np.linalg.solve(system, np.eye(count + 1)[count])[:, :count].clip(0)
    return solution / solution.sum(axis=1, keepdims=True)
