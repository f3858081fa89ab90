"""The scikit-learn face that all methods share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from genrebench.core.errors import InputError
from genrebench.core.palette import Palette
from genrebench.encoders.encoder import Features, View, encode_objects
from genrebench.models.folds import Fold
from genrebench.models.scorer import Floats, Judgement, Scorer

OUTSIDE = -1  # the label of a page known to fit no genre; only the multi-view method takes such pages
MOST_TAUGHT = 20_000  # unlabelled pages on which a pretrained encoder teaches


def most_unlabelled(labelled: int) -> int:
    """How many unlabelled pages training can use: half as many as the labelled, from 2,500 to 25,000."""
    return min(max(labelled // 2, 2500), 25_000)


@dataclass(frozen=True)
class Examples:
    """Labelled pages, encoded."""

    features: Features
    # Indices into the palette's genres. Of a page with several, its rarest main genre, which folds go by.
    labels: NDArray[np.intp]
    sites: NDArray[Any]
    palette: Palette
    label_sets: NDArray[np.bool_] | None = None  # pages by genres, for a multi-label palette

    @property
    def memberships(self) -> NDArray[np.bool_]:
        """Pages by genres, for any palette."""
        if self.label_sets is not None:
            return self.label_sets
        return self.labels[:, None] == np.arange(len(self.palette.genres))

    def take(self, rows: NDArray[np.intp]) -> "Examples":
        return Examples(
            features=self.features[rows],
            labels=self.labels[rows],
            sites=self.sites[rows],
            palette=self.palette,
            label_sets=None if self.label_sets is None else self.label_sets[rows],
        )


class GenreClassifier(ClassifierMixin, BaseEstimator, ABC):
    """Takes Pages, or HTML as `str`, `bytes`, BeautifulSoup or lxml."""

    @abstractmethod
    def needed_views(self) -> tuple[View, ...]:
        """What pages must be encoded for."""

    @abstractmethod
    def learn(self, examples: Examples, unlabelled: Features | None = None) -> Scorer:
        """Train on encoded pages. In a fold, a genre of the palette may have no example."""

    def learn_folds(self, examples: Examples, folds: Iterable[Fold]) -> Iterator[Scorer]:
        """A scorer for each fold's training rows. A method may share work that uses no label."""
        for train, _ in folds:
            yield self.learn(examples.take(train))

    def fit(
        self,
        X: Iterable[Any],
        y: Iterable[Any],
        groups: Iterable[Any] | None = None,
        unlabelled: Iterable[Any] = (),
    ) -> Self:
        self.classes_, labels = np.unique(list(y), return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("Training needs pages of at least two genres.")
        sites = np.arange(len(labels)) if groups is None else np.array(list(groups))
        # Places stand in for names, which keeps the order of classes that are numbers.
        palette = Palette("", ()).for_labels(f"{place:06}" for place in range(len(self.classes_)))
        self.scorer_ = self.learn(Examples(self._encode(X), labels, sites, palette), self._encode(unlabelled))
        return self

    def judge(self, X: Iterable[Any]) -> Judgement:
        check_is_fitted(self)
        return self.scorer_.judge(self._encode(X))

    def predict_proba(self, X: Iterable[Any]) -> Floats:
        return self.judge(X).probabilities

    def predict(self, X: Iterable[Any]) -> NDArray[Any]:
        best = self.judge(X).best
        return self.classes_[best]

    def _encode(self, items: Iterable[Any]) -> Features:
        return encode_objects(items, self.needed_views())
