"""Ridge regression on a view of a few hundred dense columns, by one solve over the columns."""

from functools import cached_property

import numpy as np
from scipy.linalg import solve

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


class DenseRidge(Ridge):
    """For many pages. Descent would be slow to settle on such columns, which rise and fall together."""

    @cached_property
    def matrix(self) -> Singles:
        """With the constant column."""
        return np.hstack((self.pages.to_dense(), np.full((len(self.pages), 1), INTERCEPT**0.5, np.float32)))

    def fit(self, targets: Targets, hold_out: HoldOut) -> ViewModel:
        whole, tested = self._moments(targets), hold_out.is_tested[targets.rows]
        languages = hold_out.languages[targets.rows]
        without_site, without_language = np.zeros((2, len(targets.rows), self.classes), np.float32)
        for scores, groups, staying in (
            (without_site, hold_out.folds[targets.rows], FOLDS),
            (without_language, languages, STAYS),
        ):
            for group in np.unique(groups[groups != staying]):
                unseen = targets.only(groups == group)
                scores[groups == group] = self.matrix[unseen.rows] @ self._solved(
                    whole - self._moments(unseen)
                )
        weights = self._solved(whole)
        return ViewModel(
            weights=weights[:-1],
            intercepts=weights[-1] * INTERCEPT**0.5,
            held_out_rows=targets.rows[tested],
            without_site=without_site[tested],
            without_language=without_language[tested],
        )

    def scores(self, targets: Targets, rows: Rows) -> Singles:
        return self.matrix[rows] @ self._solved(self._moments(targets))

    def _moments(self, targets: Targets) -> Singles:
        """The columns' products with each other, and beside them those with the indicators."""
        pages = self.matrix[targets.rows]
        weighted = pages * targets.weights[:, None].astype(np.float32)
        return np.hstack((weighted.T @ pages, weighted.T @ targets.indicators))

    def _solved(self, moments: Singles) -> Singles:
        products, sums = np.hsplit(moments.astype(float), [len(moments)])
        return solve(products + self.penalty * np.eye(len(products)), sums, assume_a="pos").astype(np.float32)
