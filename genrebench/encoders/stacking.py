"""Gather the features of a long stream of batches, with each in memory only once."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.encoders.encoder import Features, Matrix, View
from genrebench.encoders.sparse import SparseRows


class FeatureStack:
    """Joining the batches at the end would hold them twice. A bytearray grows in place."""

    def __init__(self) -> None:
        self._forms = [np.empty(0, np.intp)]
        self._languages = [np.empty(0, object)]
        self._dense: dict[View, list[NDArray[Any]]] = defaultdict(list)
        self._sparse: dict[View, _GrowingRows] = defaultdict(_GrowingRows)

    def add(self, features: Features) -> None:
        self._forms.append(features.forms)
        self._languages.append(features.languages)
        for view, matrix in features.matrices.items():
            if isinstance(matrix, SparseRows):
                self._sparse[view].add(matrix)
            else:
                self._dense[view].append(matrix)

    def features(self) -> Features:
        matrices: dict[View, Matrix] = {view: np.concatenate(parts) for view, parts in self._dense.items()}
        matrices |= {view: rows.finished(view.width) for view, rows in self._sparse.items()}
        return Features(np.concatenate(self._forms), matrices, np.concatenate(self._languages))


class _GrowingRows:
    def __init__(self) -> None:
        self._sizes = [np.zeros(1, np.int64)]
        self._columns, self._values = bytearray(), bytearray()

    def add(self, rows: SparseRows) -> None:
        rows = SparseRows.join([rows])
        self._sizes.append(rows.ends - rows.starts)
        self._columns += rows.columns.data
        self._values += rows.values.data

    def finished(self, width: int) -> SparseRows:
        bounds = np.concatenate(self._sizes).cumsum()
        columns, values = np.frombuffer(self._columns, np.int32), np.frombuffer(self._values, np.float32)
        return SparseRows(bounds[:-1], bounds[1:], columns, values, width)
