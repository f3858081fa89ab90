"""Ridge regression by one solve in the dual, in time that grows with the cube of the pages.

The inverse gives, at no further cost, each page's scores as if its site, or its language, had been left out.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack

from genrebench.models.multiview.ridge import (
    INTERCEPT,
    STAYS,
    HoldOut,
    Ridge,
    Rows,
    Singles,
    Targets,
    ViewModel,
)

_DENSE_SHARE = 0.025  # a column that more pages use is multiplied faster by BLAS than sparsely


class ExactRidge(Ridge):
    @cached_property
    def products(self) -> Singles:
        """Between all pages. They use no label, so folds and rounds of co-training share them."""
        columns = self.pages.to_scipy().tocsc()
        pages_using = np.diff(columns.indptr)
        common = pages_using > max(_DENSE_SHARE * len(self.pages), 20)
        dense, sparse = columns[:, common].toarray(), columns[:, ~common & (pages_using > 0)]
        return dense @ dense.T + (sparse.tocsr() @ sparse.T).toarray() + np.float32(INTERCEPT)

    def of_pages(self, rows: Rows) -> Self:
        part = super().of_pages(rows)
        part.products = self._products_between(rows, rows)
        return part

    def fit(self, targets: Targets, hold_out: HoldOut) -> ViewModel:
        factor, duals = self._solve(targets)
        inverse = lapack.spotri(factor, lower=True)[0]
        languages = hold_out.languages[targets.rows]
        without_language = np.zeros_like(duals)
        if len(leaving := np.flatnonzero(languages != STAYS)):
            errors = _errors_without(languages[leaving], inverse[np.ix_(leaving, leaving)], duals[leaving])
            without_language[leaving] = targets.indicators[leaving] - errors
        return ViewModel(
            weights=self._weights(targets.rows, duals),
            intercepts=INTERCEPT * duals.sum(axis=0),
            held_out_rows=targets.rows,
            without_site=targets.indicators - _errors_without(hold_out.sites[targets.rows], inverse, duals),
            without_language=without_language,
        )

    def scores(self, targets: Targets, rows: Rows) -> Singles:
        return self._products_between(rows, targets.rows) @ self._solve(targets)[1]

    def _weights(self, rows: Rows, duals: Singles) -> Singles:
        return self.pages[rows].to_scipy().T @ duals

    def _products_between(self, first: Rows, second: Rows) -> Singles:
        return self.products.take(first, axis=0).take(second, axis=1)

    def _solve(self, targets: Targets) -> tuple[Singles, Singles]:
        """The Cholesky factor, and the dual weights."""
        system = self._products_between(targets.rows, targets.rows)
        system[np.diag_indices_from(system)] += self.penalty / targets.weights
        factor = cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)[0]
        return factor, cho_solve((factor, True), targets.indicators, check_finite=False)


def _errors_without(groups: Rows, inverse: Singles, duals: Singles) -> Singles:
    """The errors on each group of a model fitted without it. Only the lower triangle is read."""
    errors = duals / inverse.diagonal()[:, None]
    for rows in _members(groups):
        if len(rows) > 1:
            errors[rows] = lapack.sposv(inverse[np.ix_(rows, rows)], duals[rows], lower=True)[1]
    return errors


def _members(groups: Rows) -> Iterator[Rows]:
    order = np.argsort(groups, kind="stable")
    yield from np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
