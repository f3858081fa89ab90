"""How typical of the pile each page is. A model is least sure of oddities, which teach it little."""

import numpy as np
from numpy.typing import NDArray

from genrebench.models.scorer import Floats

_PAGES_COMPARED, _NEIGHBOURS = 3000, 20
_PAGES_AT_ONCE = 500


def typicality_of(vectors: NDArray[np.float32]) -> Floats:
    """Each page's rank, from near 0 to 1, by its nearness to its nearest neighbours."""
    others = vectors[:_PAGES_COMPARED]
    count = min(_NEIGHBOURS + 1, len(others))
    parts = np.split(vectors, range(_PAGES_AT_ONCE, len(vectors), _PAGES_AT_ONCE))
    # The nearest of all may be the page itself.
    nearness = np.concatenate([np.sort(part @ others.T)[:, -count:-1].sum(axis=1) for part in parts])
    return (nearness.argsort(kind="stable").argsort() + 1) / len(nearness)
