"""Ridge regression by dual coordinate descent, in time and memory that grow in step with the pages.

Descent cannot forget a page, but it can take more in. So each fold first learns without a quarter of the
genres and scores their pages, then adds them, and scores the sites that it has never seen.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from genrebench.core.kernels import compiled, inlined
from genrebench.encoders.sparse import SparseArrays, SparseRows
from genrebench.models.multiview.ridge import (
    FOLDS,
    INTERCEPT,
    PENALTY,
    HoldOut,
    Ridge,
    Rows,
    Singles,
    Targets,
    ViewModel,
)

# For each pass over the pages: the share of the exact step that it takes. The short ones settle the noise.
_STEPS = (1.0, 0.8, 0.5, 0.25)
_STEPS_WITHOUT_SITES = (0.9, 0.6, 0.25)
_STEPS_WITHOUT_GENRES = (0.8, 0.3)


class IterativeRidge(Ridge):
    def fit(self, targets: Targets, hold_out: HoldOut) -> ViewModel:
        site_folds = hold_out.folds[targets.rows]
        is_genre = targets.classes < self.classes - 1
        # With one of two genres left out, calibration has no use for the scores.
        leaves_genres_out = len(np.unique(targets.classes[is_genre])) > 2
        genre_folds = np.where(is_genre & leaves_genres_out, _ranks(targets.classes) % FOLDS, FOLDS)
        tested = hold_out.is_tested[targets.rows]
        without_site, without_genre = np.zeros((2, len(targets.rows), self.classes), np.float32)
        for fold in range(FOLDS):
            descent = _Descent(self.pages, targets, self.classes)
            unseen_sites, unseen_genres = site_folds == fold, genre_folds == fold
            if unseen_genres.any():
                descent.learn(~unseen_sites & ~unseen_genres, _STEPS_WITHOUT_GENRES)
                without_genre[unseen_genres & tested] = descent.scores(targets.rows[unseen_genres & tested])
            descent.learn(~unseen_sites, _STEPS_WITHOUT_SITES)
            without_site[unseen_sites & tested] = descent.scores(targets.rows[unseen_sites & tested])
        descent.learn(np.ones(len(targets.rows), bool), _STEPS)
        weights, intercepts = descent.model()
        return ViewModel(
            weights, intercepts, targets.rows[tested], without_site[tested], without_genre[tested]
        )

    def scores(self, targets: Targets, rows: Rows) -> Singles:
        descent = _Descent(self.pages, targets, self.classes)
        descent.learn(np.ones(len(targets.rows), bool), _STEPS)
        return descent.scores(rows)


class _Model(NamedTuple):
    weights: Singles
    intercepts: Singles


class _Descent:
    def __init__(self, pages: SparseRows, targets: Targets, classes: int) -> None:
        self._pages, self._rows, self._classes = pages, targets.rows, classes
        # A class without pages scores zero, and would only slow every step.
        self._present, self._labels = np.unique(targets.classes, return_inverse=True)
        self._penalties = PENALTY / targets.weights
        self._duals = np.zeros((len(targets.rows), len(self._present)), np.float32)
        weights = np.zeros((pages.width, len(self._present)), np.float32)
        self._model = _Model(weights, np.zeros(len(self._present), np.float32))
        self._random = np.random.default_rng(0)

    def learn(self, chosen: Any, steps: Sequence[float]) -> None:
        """Go on from where the model is. `chosen` must hold every target that was chosen before."""
        for step in steps:
            order = self._random.permutation(np.flatnonzero(chosen))
            _pass(
                self._pages[self._rows].arrays,
                order,
                (self._labels, self._penalties),
                step,
                self._duals,
                self._model,
            )

    def scores(self, rows: Rows) -> Singles:
        return self._widened(_scores(self._pages[rows].arrays, self._model))

    def model(self) -> tuple[Singles, Singles]:
        return self._widened(self._model.weights), self._widened(self._model.intercepts)

    def _widened(self, by_present_class: Singles) -> Singles:
        by_class = np.zeros((*by_present_class.shape[:-1], self._classes), np.float32)
        by_class[..., self._present] = by_present_class
        return by_class


def _ranks(classes: Rows) -> Rows:
    return np.unique(classes, return_inverse=True)[1]


@compiled
def _pass(pages: SparseArrays, order: Any, targets: Any, step: float, duals: Any, model: _Model) -> None:
    labels, penalties = targets
    change = np.empty_like(model.intercepts)
    for page in order:
        squares = _score_page(pages, page, model, change)
        rate = step / (squares + INTERCEPT + penalties[page])
        for place in range(len(change)):
            error = (place == labels[page]) - change[place] - penalties[page] * duals[page, place]
            change[place] = rate * error
            duals[page, place] += change[place]
            model.intercepts[place] += INTERCEPT * change[place]
        _update_weights(pages, page, change, model.weights)


@compiled
def _scores(pages: SparseArrays, model: _Model) -> Singles:
    scores = np.empty((len(pages.starts), len(model.intercepts)), np.float32)
    for page in range(len(scores)):
        _score_page(pages, page, model, scores[page])
    return scores


def _score_page(pages: SparseArrays, page: int, model: _Model, scores: Any) -> float:
    """Fill `scores`, and return the page's squared length."""
    for place in range(len(scores)):
        scores[place] = model.intercepts[place]
    columns, values = _row_of(pages, page)
    squares = 0.0
    for at in range(len(columns)):
        _add_times(scores, model.weights[np.uint32(columns[at])], values[at])
        squares += values[at] * values[at]
    return squares


def _update_weights(pages: SparseArrays, page: int, change: Any, weights: Any) -> None:
    columns, values = _row_of(pages, page)
    for at in range(len(columns)):
        _add_times(weights[np.uint32(columns[at])], change, values[at])


@inlined
def _row_of(pages: SparseArrays, page: int) -> tuple[Any, Any]:
    start, end = pages.starts[page], pages.ends[page]
    return pages.columns[start:end], pages.values[start:end]


@inlined
def _add_times(total: Any, vector: Any, factor: float) -> None:
    for place in range(len(total)):
        total[place] += vector[place] * factor
