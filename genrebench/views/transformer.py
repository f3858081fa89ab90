"""A view with named columns, as a scikit-learn transformer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from genrebench.core.palette import Palette
from genrebench.document.document import as_document
from genrebench.encoders.columns import Training
from genrebench.views.table import definition_of


@dataclass(frozen=True)
class Encoded:
    """A page that a view has read. `set1`, `set2` and `set3` can use each other's."""

    value: Any


class View(TransformerMixin, BaseEstimator):
    """Takes Pages, HTML as `str`, `bytes`, BeautifulSoup or lxml, or what `encode` made of them."""

    def __init__(self, name: str = "set1", palette: Palette | None = None) -> None:
        self.name = name
        self.palette = palette

    def encode(self, page: Any) -> Encoded:
        """Do the costly work on a page once. It needs no fitting, so all folds can share the result."""
        return (
            page if isinstance(page, Encoded) else Encoded(definition_of(self.name).encode(as_document(page)))
        )

    def fit(self, X: Iterable[Any], y: Any = None, groups: Any = None) -> Self:
        """Learn the vocabulary. With `groups`, the pages of one site count as one."""
        training = Training((self.encode(page).value for page in X), y, groups)
        self.columns_ = definition_of(self.name).columns(self.palette, training)
        self.learnt_columns_ = list(self.columns_.learnt)
        return self

    def transform(self, X: Iterable[Any]) -> NDArray[np.float64]:
        check_is_fitted(self)
        rows = [self.columns_.row(self.encode(page).value) for page in X]
        return np.reshape(rows, (len(rows), len(self.columns_.names)))

    def fit_transform(self, X: Iterable[Any], y: Any = None, groups: Any = None) -> NDArray[np.float64]:
        encoded = [self.encode(page) for page in X]
        return self.fit(encoded, y, groups).transform(encoded)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.columns_.names, object)
