"""Which pages a model learnt labels from. It is right on those by heart, so an audit leaves them out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from genrebench.models.scorer import Arrays

_ARRAY = "trained_pages"
_DIGITS_KEPT = 16


@dataclass(frozen=True)
class TrainedPages:
    keys: NDArray[np.uint64]  # the starts of their fingerprints, in order

    @classmethod
    def of(cls, fingerprints: Iterable[str | None]) -> Self:
        return cls(np.unique(_keys_of(filter(None, fingerprints))))

    def include(self, fingerprints: Sequence[str | None]) -> NDArray[np.bool_]:
        keys = _keys_of(fingerprints)
        return self.keys.searchsorted(keys, "right") > self.keys.searchsorted(keys, "left")

    def to_arrays(self) -> Arrays:
        return {_ARRAY: self.keys}

    @classmethod
    def taken_from(cls, arrays: Arrays) -> Self | None:
        return cls(arrays.pop(_ARRAY)) if _ARRAY in arrays else None


def _keys_of(fingerprints: Iterable[str | None]) -> NDArray[np.uint64]:
    return np.array([int(each[:_DIGITS_KEPT], 16) if each else 0 for each in fingerprints], np.uint64)
