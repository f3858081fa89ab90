"""Counts, and the rates that make pages of different lengths comparable."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def count_found(places: NDArray[np.int32], size: int) -> NDArray[np.intp]:
    """How often each place occurs, where -1 is none."""
    return np.bincount(places + 1, minlength=size + 1)[1:]


def per_thousand(counts: ArrayLike, total: int) -> NDArray[np.float64]:
    return np.multiply(counts, 1000 / max(1, total))
