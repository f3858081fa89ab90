"""Inner products between pages. They use no label, so folds and co-training rounds share them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genrebench.encoders.hashed.encoder import Bags
from genrebench.encoders.hashed.view import view_matrix

_DENSE_SHARE = 0.025  # a slot that more pages use is multiplied faster by BLAS than sparsely


class PageSet:
    """Pages with each view's matrix and inner products, computed on first use."""

    def __init__(
        self, pages: Sequence[Bags], whole: "tuple[PageSet, NDArray[np.intp]] | None" = None
    ) -> None:
        self.pages = pages
        self._whole = whole
        self._matrices: dict[int, csr_array] = {}
        self._products: dict[int, NDArray[np.float32]] = {}

    def subset(self, rows: NDArray[np.intp]) -> "PageSet":
        """Some of the pages, drawing on what is computed for all."""
        return PageSet([self.pages[row] for row in rows], (self, rows))

    def apart(self, rows: NDArray[np.intp]) -> "PageSet":
        """Some of the pages, where all are too many to compute for."""
        return PageSet([self.pages[row] for row in rows])

    def matrix(self, view: int) -> csr_array:
        if self._whole:
            return self._whole[0].matrix(view)[self._whole[1]]
        if view not in self._matrices:
            self._matrices[view] = view_matrix(self.pages, view)
        return self._matrices[view]

    def products(self, view: int) -> NDArray[np.float32]:
        if self._whole:
            whole, rows = self._whole
            return whole.products(view).take(rows, axis=0).take(rows, axis=1)
        if view not in self._products:
            self._products[view] = _products(self.matrix(view))
        return self._products[view]


def _products(matrix: csr_array) -> NDArray[np.float32]:
    columns = matrix.tocsc()
    pages_using = np.diff(columns.indptr)
    common = pages_using > max(_DENSE_SHARE * matrix.shape[0], 20)
    dense, sparse = columns[:, common].toarray(), columns[:, ~common & (pages_using > 0)]
    return dense @ dense.T + (sparse.tocsr() @ sparse.T).toarray()
