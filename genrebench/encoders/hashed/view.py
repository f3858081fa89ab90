"""The hashed views as sparse matrices, and as a scikit-learn transformer."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin

from genrebench.core.errors import InputError, suggest
from genrebench.document.document import as_document
from genrebench.encoders.hashed.encoder import SLOTS, VIEWS, Bags, bags_of


def view_matrix(pages: Sequence[Bags], view: int) -> csr_array:
    slots, values = zip(*(page.features(view) for page in pages), strict=True)
    row_starts = np.cumsum([0, *map(len, slots)], dtype=np.int32)
    return csr_array((np.concatenate(values), np.concatenate(slots), row_starts), shape=(len(pages), SLOTS))


class HashedView(TransformerMixin, BaseEstimator):
    """One of the default scorer's views, for your own pipelines. It learns nothing in `fit`."""

    def __init__(self, view: str = "text") -> None:
        self.view = view

    def fit(self, X: Iterable[Any], y: Any = None) -> Self:
        if self.view not in VIEWS:
            raise InputError(f"There is no hashed view '{self.view}'; {suggest(self.view, VIEWS)}")
        self.view_ = VIEWS.index(self.view)
        return self

    def transform(self, X: Iterable[Any]) -> csr_array:
        return view_matrix([bags_of(as_document(item)) for item in X], self.view_)
