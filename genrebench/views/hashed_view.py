"""A hashed view as a scikit-learn transformer."""

from collections.abc import Iterable
from typing import Any, Self

from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin

from genrebench.core.errors import InputError, suggest
from genrebench.encoders.encoder import encode_objects
from genrebench.encoders.hashed.encoder import UNICODE_CUES


class HashedView(TransformerMixin, BaseEstimator):
    """One of the default scorer's views, for your own pipelines. It learns nothing in `fit`."""

    def __init__(self, view: str = "text") -> None:
        self.view = view

    def fit(self, X: Iterable[Any], y: Any = None) -> Self:
        views = {view.name: view for view in UNICODE_CUES.views}
        if self.view not in views:
            raise InputError(f"There is no hashed view '{self.view}'; {suggest(self.view, views)}")
        self.view_ = views[self.view]
        return self

    def transform(self, X: Iterable[Any]) -> csr_array:
        return encode_objects(X, [self.view_]).sparse(self.view_).to_scipy()
