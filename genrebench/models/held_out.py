"""What a model said of pages whose sites it had not seen. It shows how the model errs."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

_MOST_PAGES = 3000  # of one form
_PREFIX = "held_out_"


class HeldOutPages(NamedTuple):
    truth: NDArray[np.bool_]  # pages by genres; a page of no genre has none
    probabilities: NDArray[np.floating]  # pages by genres
    confidence: NDArray[np.floating]
    forms: NDArray[np.integer]

    def sample(self) -> "HeldOutPages":
        """Few enough for a model file. It holds nothing of the pages themselves."""
        order = np.random.default_rng(0).permutation(len(self.forms))
        rows = np.concatenate(
            [order[self.forms[order] == form][:_MOST_PAGES] for form in np.unique(self.forms)]
        )
        types = (np.bool_, np.float32, np.float32, np.int8)
        return HeldOutPages._make(field[rows].astype(kind) for field, kind in zip(self, types, strict=True))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {_PREFIX + name: array for name, array in self._asdict().items()}

    @classmethod
    def taken_from(cls, arrays: dict[str, NDArray[Any]], genres: int) -> Self | None:
        """Removes its own from the arrays of a model file, if they are there."""
        if _PREFIX + "truth" not in arrays:
            return None
        pages = cls._make(arrays.pop(_PREFIX + name) for name in cls._fields)
        size = len(pages.forms)
        if [array.shape for array in pages] != [(size, genres), (size, genres), (size,), (size,)]:
            raise ValueError("its held-out pages do not fit its palette")
        return pages
