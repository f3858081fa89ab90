"""Learn a view that is scored by its `Neighbours`."""

from functools import cached_property
from typing import Self

import numpy as np

from genrebench.encoders.sparse import SparseRows
from genrebench.models.multiview.exact import ExactRidge
from genrebench.models.multiview.neighbours import in_steps, nearness
from genrebench.models.multiview.ridge import INTERCEPT, HoldOut, Rows, Singles, Targets, ViewModel

_MOST_LANDMARKS = 12_000  # each costs every prediction time, and their square costs training memory


class KernelRidge(ExactRidge):
    """Its model has a weight for each landmark. Of more pages than can be landmarks, it learns a sample."""

    def __init__(self, pages: SparseRows, classes: int, sharpness: float) -> None:
        super().__init__(pages, classes)
        self.sharpness = sharpness

    @cached_property
    def matrix(self) -> Singles:
        return self.pages.to_dense()

    def of_pages(self, rows: Rows) -> Self:
        return type(self)(self.pages[rows], self.classes, self.sharpness)

    def fit(self, targets: Targets, hold_out: HoldOut) -> ViewModel:
        targets = _sample(targets, first=hold_out.is_tested[targets.rows])
        return super().fit(targets, hold_out)._replace(landmarks=in_steps(self.matrix[targets.rows]))

    def scores(self, targets: Targets, rows: Rows) -> Singles:
        return super().scores(_sample(targets, first=np.ones(len(targets.rows), np.bool_)), rows)

    def _weights(self, rows: Rows, duals: Singles) -> Singles:
        return duals

    def _products_between(self, first: Rows, second: Rows) -> Singles:
        products = nearness(self.matrix[first], in_steps(self.matrix[second]), self.sharpness)
        return np.add(products, INTERCEPT, out=products)


def _sample(targets: Targets, first: np.ndarray) -> Targets:
    order = np.argsort(np.random.default_rng(0).random(len(first)) - first)
    return targets.only(np.sort(order[:_MOST_LANDMARKS]))
