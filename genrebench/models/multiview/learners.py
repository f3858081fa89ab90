"""The learners of all views, over one set of pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from genrebench.encoders.encoder import Features, View
from genrebench.encoders.sparse import SparseRows
from genrebench.models.multiview.dense import DenseRidge
from genrebench.models.multiview.exact import ExactRidge
from genrebench.models.multiview.iterative import IterativeRidge
from genrebench.models.multiview.kernel_ridge import KernelRidge
from genrebench.models.multiview.ridge import HoldOut, Ridge, Rows, Targets, ViewModel
from genrebench.models.multiview.scaling import Scaling, scaled

_DENSE_PENALTY = 1.0  # at the usual one, a few hundred columns would fit noise


@dataclass(frozen=True)
class Learners:
    """Nothing in them depends on a label, so folds and rounds of co-training share them."""

    views: tuple[View, ...]
    scalings: dict[View, Scaling]
    features: Features  # scaled
    ridges: list[Ridge]

    @classmethod
    def of(
        cls,
        features: Features,
        views: Sequence[View],
        scalings: dict[View, Scaling],
        *,
        classes: int,
        exactly: bool,
    ) -> Self:
        features, ridges = scaled(features, scalings), list[Ridge]()
        for view in views:
            matrix = features.matrices[view]
            if vectors := view.encoder.vectors(view):
                matrix = vectors.of_pages(features.sparse(view))
            if isinstance(matrix, SparseRows):
                ridges.append((ExactRidge if exactly else IterativeRidge)(matrix, classes))
            elif view.sharpness:
                ridges.append(KernelRidge(SparseRows.of_dense(matrix), classes, view.sharpness))
            else:
                solver = ExactRidge if exactly else DenseRidge
                ridges.append(solver(SparseRows.of_dense(matrix), classes, _DENSE_PENALTY))
        return cls(tuple(views), scalings, features, ridges)

    def of_pages(self, rows: Rows) -> Self:
        ridges = [ridge.of_pages(rows) for ridge in self.ridges]
        return replace(self, features=self.features[rows], ridges=ridges)

    def fit(self, place: int, targets: Targets, hold_out: HoldOut) -> ViewModel:
        """The model of one view, with a weight for each of its columns."""
        view, model = self.views[place], self.ridges[place].fit(targets, hold_out)
        if vectors := view.encoder.vectors(view):
            intercepts = model.intercepts - vectors.centre @ model.weights
            return model._replace(weights=vectors.column_weights(model.weights), intercepts=intercepts)
        return model
