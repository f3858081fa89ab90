"""A vector for each subword. A view is learnt through them, and so also weighs subwords that it never saw."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.data import DATA_FOLDER
from genrebench.core.knowledge import Knowledge
from genrebench.encoders.sparse import SparseRows
from genrebench.encoders.weights import from_roots, times_chosen_roots

VECTORS_FILE = Knowledge("subword-vectors.npz", DATA_FOLDER / "subword-vectors.npz")
# A number is stored in two bits, as one of these roots. Over a text's subwords the coarseness averages out.
ROOTS = np.array([-12, -7, 7, 12], np.int8)
SHIFTS = np.array([0, 2, 4, 6], np.uint8)

# The directions in which these differ were taken out of the vectors, so a model can carry over to them.
BRIDGED_LANGUAGES = tuple(
    """ar bg bn bs ca cs da de el en es fa fi fr he hi hr hu id is it ja ko lt lv mk ms nl no pl pt ro ru
    sk sl sr sv ta tl tr uk ur vi zh""".split()
)

_ROOTS_OF_A_BYTE = ROOTS[np.arange(256, dtype=np.uint8)[:, None] >> SHIFTS & 3]
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Vectors:
    packed: NDArray[np.uint8]  # a row for each of a view's columns
    units: NDArray[np.float32]  # by dimension
    centre: NDArray[np.float32]  # the vector of the mean page

    def of_pages(self, rows: SparseRows) -> NDArray[np.float32]:
        rows, is_used = SparseRows.join([rows]), np.zeros(len(self.packed), np.bool_)
        is_used[rows.columns] = True
        roots = _unpacked(self.packed[np.append(0, np.flatnonzero(is_used))], _ROOTS_OF_A_BYTE)
        sums = times_chosen_roots(rows, is_used.cumsum(dtype=np.int32), roots)
        return (sums * self.units - self.centre).astype(np.float32)

    def column_weights(self, by_dimension: NDArray[np.float32]) -> NDArray[np.float32]:
        """Weights that give a page's columns the scores that these give its vector, but for the centre."""
        scaled, numbers = (
            (by_dimension * self.units[:, None]).astype(np.float32),
            from_roots(_ROOTS_OF_A_BYTE),
        )
        parts = np.split(self.packed, range(_ROWS_AT_ONCE, len(self.packed), _ROWS_AT_ONCE))
        return np.concatenate([_unpacked(part, numbers) @ scaled for part in parts])


@cache
def subword_vectors() -> Vectors:
    with np.load(VECTORS_FILE.path_to_read()) as stored:
        return Vectors(**stored)


def _unpacked(packed: NDArray[np.uint8], of_a_byte: NDArray[Any]) -> NDArray[Any]:
    return of_a_byte.take(packed, axis=0).reshape(len(packed), -1)
