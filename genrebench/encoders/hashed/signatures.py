"""A few numbers by which a page is known again, also as plain text or under a mask."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import kernel
from genrebench.encoders.encoder import Features
from genrebench.encoders.hashed.channels import BITS, FIRST_COLUMNS, PHRASES, TEXT
from genrebench.encoders.hashed.encoder import SUBWORD_CUES
from genrebench.encoders.sparse import SparseArrays

TOO_SHORT = -1

_SIGNATURES, _BANDS = 2, 8  # each signature is the lowest slot of a phrase in each of its bands of slots
_FIRST_SLOT, _BAND_WIDTH = int(FIRST_COLUMNS[PHRASES]), 2 ** int(BITS[PHRASES]) // (_SIGNATURES * _BANDS)


def signatures_of(features: Features) -> NDArray[np.int64]:
    """Pages by signatures. Two pages that share one have much the same phrases."""
    lowest = np.full((len(features), _SIGNATURES * _BANDS), _BAND_WIDTH, np.int64)
    _find_lowest(features.sparse(SUBWORD_CUES.views[TEXT]).arrays, lowest)
    by_signature = lowest.reshape(len(features), _SIGNATURES, _BANDS)
    signatures = (by_signature * 131 ** np.arange(_BANDS)).sum(axis=2) % (2**47 - 1)
    return np.where((by_signature < _BAND_WIDTH).all(axis=2), signatures, TOO_SHORT)


@kernel
def _find_lowest(rows: SparseArrays, lowest: Any) -> None:
    for page in range(len(rows.starts)):
        for column in rows.columns[rows.starts[page] : rows.ends[page]]:
            band, slot = divmod(column - _FIRST_SLOT, _BAND_WIDTH)
            if 0 <= band < _SIGNATURES * _BANDS:
                lowest[page, band] = min(lowest[page, band], slot)
