"""Weights in a byte each, and their product with sparse rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import fetch_soon, kernel
from genrebench.encoders.sparse import SparseArrays, SparseRows

# Values are rounded to so many steps. A row has length one, so the sums stay within 63 and 31 bits.
_FINE_STEPS, _COARSE_STEPS = 2**30, 2**11
_ROWS_AHEAD = 24  # the weights are far larger than the cache, so most of the time goes on waiting for them


def to_roots(weights: NDArray[np.float32], largest: int = 127) -> tuple[NDArray[np.int8], float]:
    """Weights as signed square roots up to `largest`, and their unit. Most are tiny, and roots keep them."""
    sizes = np.abs(weights)
    unit = max(float(sizes.max()), 1e-9) / largest**2
    sizes /= unit
    roots = np.copysign(np.sqrt(sizes, out=sizes), weights, out=sizes)
    return np.rint(roots, out=roots).astype(np.int8), unit


def from_roots(roots: NDArray[np.int8]) -> NDArray[np.float32]:
    singles = roots.astype(np.float32)
    return singles * np.abs(singles)


def times_roots(rows: SparseRows, roots: NDArray[np.int8]) -> NDArray[np.float64]:
    """The rows times the weights that the roots stand for, in their unit."""
    sums = np.zeros((len(rows), roots.shape[1]), np.int64)
    _multiply(rows.arrays, roots, _FINE_STEPS, sums.ravel())
    return sums / _FINE_STEPS


def times_chosen_roots(
    rows: SparseRows, chosen: NDArray[np.int32], roots: NDArray[np.int8]
) -> NDArray[np.float64]:
    """The same where each column has the row of `roots` that `chosen` gives it, and 0 stands for none.

    It is for wide tables, and rounds more coarsely, which takes twice the columns at a step.
    """
    kept = SparseRows.with_room(len(rows), int((rows.ends - rows.starts).sum()) + 1, len(roots))
    _renumber(rows.arrays, chosen, kept.arrays)
    sums = np.zeros((len(rows), roots.shape[1]), np.int32)
    _multiply(kept.arrays, roots, _COARSE_STEPS, sums.ravel())
    return sums / _COARSE_STEPS


@kernel
def _renumber(rows: SparseArrays, chosen: Any, kept: SparseArrays) -> None:
    size = 0
    for page in range(len(rows.starts)):
        kept.starts[page] = size
        for at in range(rows.starts[page], rows.ends[page]):
            row = chosen[rows.columns[at]]
            kept.columns[size], kept.values[size] = row, rows.values[at]
            size += row > 0
        kept.ends[page] = size


@kernel
def _multiply(rows: SparseArrays, roots: Any, steps: int, sums: Any) -> None:
    """In integers, which give the same bits in both modes."""
    width = roots.shape[1]
    for page in range(len(rows.starts)):
        start, end = rows.starts[page], rows.ends[page]
        columns, values, own_sums = rows.columns[start:end], rows.values[start:end], sums[page * width :]
        for at in range(-_ROWS_AHEAD, len(columns)):
            if at + _ROWS_AHEAD < len(columns):
                coming = columns[at + _ROWS_AHEAD]
                fetch_soon(roots, coming, 0)
                fetch_soon(roots, coming, width // 2)
                fetch_soon(roots, coming, width - 1)
            if at >= 0:
                column, value = columns[at], round(1.0 * values[at] * steps)
                for place in range(width):
                    root = roots[column, place]
                    own_sums[place] += root * abs(root) * value
