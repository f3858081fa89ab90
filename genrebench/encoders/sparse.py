"""Rows of a sparse matrix, in NumPy alone, of which any selection shares the arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class SparseArrays(NamedTuple):
    """`SparseRows` as kernels take them."""

    starts: Any
    ends: Any
    columns: Any
    values: Any


@dataclass(frozen=True)
class SparseRows:
    """Row `i` has `values[starts[i] : ends[i]]` in those of `columns`."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]
    width: int

    @classmethod
    def of_dense(cls, matrix: NDArray[Any]) -> Self:
        pages, width = matrix.shape
        bounds = np.arange(pages + 1) * width
        columns = np.tile(np.arange(width, dtype=np.int32), pages)
        return cls(bounds[:-1], bounds[1:], columns, matrix.astype(np.float32).ravel(), width)

    @classmethod
    def of_scipy(cls, matrix: "csr_array") -> Self:
        bounds, columns = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
        return cls(bounds[:-1], bounds[1:], columns, matrix.data.astype(np.float32), matrix.shape[1])

    @classmethod
    def with_room(cls, rows: int, values: int, width: int) -> Self:
        """For a kernel to fill."""
        starts, ends = np.empty((2, rows), np.int64)
        return cls(starts, ends, np.empty(values, np.int32), np.empty(values, np.float32), width)

    @classmethod
    def join(cls, parts: Sequence["SparseRows"]) -> Self:
        """The rows of all parts, in order, and nothing else of their arrays."""
        bounds = np.concatenate([[0], *(part.ends - part.starts for part in parts)]).cumsum()
        columns, values = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.float32)
        size = 0
        for part in parts:
            _copy_rows(part.starts, part.ends, part.values.view(np.int32), values[size:].view(np.int32))
            size += _copy_rows(part.starts, part.ends, part.columns, columns[size:])
        return cls(bounds[:-1], bounds[1:], columns, values, parts[0].width)

    @property
    def arrays(self) -> SparseArrays:
        return SparseArrays(self.starts, self.ends, self.columns, self.values)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, starts=self.starts[rows].copy(), ends=self.ends[rows].copy())

    def to_dense(self) -> NDArray[np.float32]:
        return self.to_scipy().toarray()

    def to_scipy(self) -> "csr_array":
        from scipy.sparse import csr_array

        rows = SparseRows.join([self])
        bounds = np.append(0, rows.ends).astype(np.int32 if len(rows.values) < 2**31 else np.int64)
        return csr_array((rows.values, rows.columns, bounds), shape=(len(self), self.width))


@kernel
def _copy_rows(starts: Any, ends: Any, source: Any, target: Any) -> int:
    size = 0
    for row in range(len(starts)):
        items, copies = source[starts[row] : ends[row]], target[size:]
        for at in range(len(items)):
            copies[at] = items[at]
        size += len(items)
    return size
