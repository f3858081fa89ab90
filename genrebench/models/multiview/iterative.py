"""Ridge regression by dual coordinate descent, in time and memory that grow in step with the pages.

Descent cannot forget a page, so held-out scores come from folds. The last one then takes its own pages in.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from genrebench.core.kernels import compiled, inlined
from genrebench.encoders.sparse import SparseArrays
from genrebench.models.multiview.ridge import (
    FOLDS,
    INTERCEPT,
    STAYS,
    HoldOut,
    Ridge,
    Rows,
    Singles,
    Targets,
    ViewModel,
)

# For each pass over the pages: the share of the exact step that it takes. The short ones settle the noise.
_STEPS = (1.0, 0.8, 0.5, 0.25)
_STEPS_OF_A_FOLD = (1.0, 0.6, 0.25)


class IterativeRidge(Ridge):
    def fit(self, targets: Targets, hold_out: HoldOut) -> ViewModel:
        tested = hold_out.is_tested[targets.rows]
        languages = hold_out.languages[targets.rows]
        without_site, without_language = np.zeros((2, len(targets.rows), self.classes), np.float32)
        for scores, folds in (
            (without_language, np.where(languages == STAYS, FOLDS, languages % FOLDS)),
            (without_site, hold_out.folds[targets.rows]),
        ):
            for fold in np.unique(folds[folds < FOLDS]):
                descent, unseen = _Descent(self, targets), folds == fold
                descent.learn(~unseen, _STEPS_OF_A_FOLD)
                scores[unseen & tested] = descent.scores(targets.rows[unseen & tested])
        descent.learn(np.ones(len(targets.rows), bool), _STEPS)
        weights, intercepts = descent.model()
        return ViewModel(
            weights, intercepts, targets.rows[tested], without_site[tested], without_language[tested]
        )

    def scores(self, targets: Targets, rows: Rows) -> Singles:
        descent = _Descent(self, targets)
        descent.learn(np.ones(len(targets.rows), bool), _STEPS)
        return descent.scores(rows)


class _Model(NamedTuple):
    weights: Singles
    intercepts: Singles


class _Descent:
    def __init__(self, ridge: Ridge, targets: Targets) -> None:
        self._pages, self._rows, self._classes = ridge.pages, targets.rows, ridge.classes
        # A class without pages scores zero, and would only slow every step.
        self._present = np.flatnonzero(targets.indicators.any(axis=0))
        self._indicators = np.ascontiguousarray(targets.indicators[:, self._present])
        self._penalties = ridge.penalty / targets.weights
        self._duals = np.zeros((len(targets.rows), len(self._present)), np.float32)
        weights = np.zeros((ridge.pages.width, len(self._present)), np.float32)
        self._model = _Model(weights, np.zeros(len(self._present), np.float32))
        self._random = np.random.default_rng(0)

    def learn(self, chosen: Any, steps: Sequence[float]) -> None:
        """Go on from where the model is. `chosen` must hold every target that was chosen before."""
        for step in steps:
            order = self._random.permutation(np.flatnonzero(chosen))
            _pass(
                self._pages[self._rows].arrays,
                order,
                (self._indicators, self._penalties),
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


@compiled
def _pass(pages: SparseArrays, order: Any, targets: Any, step: float, duals: Any, model: _Model) -> None:
    indicators, penalties = targets
    change = np.empty_like(model.intercepts)
    for page in order:
        squares = _score_page(pages, page, model, change)
        rate = step / (squares + INTERCEPT + penalties[page])
        for place in range(len(change)):
            error = indicators[page, place] - change[place] - penalties[page] * duals[page, place]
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
