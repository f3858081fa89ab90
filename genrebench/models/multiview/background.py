"""The rest of the web: some thousands of pages of public corpora, as their web scores alone."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.core.data import DATA_FOLDER
from genrebench.core.errors import InputError, suggest
from genrebench.encoders.encoder import Features
from genrebench.encoders.hashed.signatures import signatures_of
from genrebench.encoders.web import known_genre_chances, web_weights
from genrebench.models.multiview.scaling import Scaling

BACKGROUND_FILE = DATA_FOLDER / "web-background.npz"

# Where more of a genre's pages than this are a corpus's own, its scores would give their labels away.
_MOST_SHARED = 0.03
_MOST_CHECKED = 2000


@dataclass(frozen=True)
class Background:
    scaling: Scaling  # of the web view, without the scores of corpora that are held out
    is_known: NDArray[np.bool_]  # by score: whether its corpus is not held out
    chances: NDArray[np.float64]  # by score: the mean chance of its genre

    @classmethod
    def without(cls, corpora: Collection[str]) -> Self:
        stored, held_out = _stored(), checked_corpora(corpora)
        is_kept = ~np.isin(stored["page_corpora"], held_out)
        # With nothing left to know, the web view is all zeros, and any pages serve.
        is_kept |= not is_kept.any()
        pages = stored["pages"][is_kept].astype(np.float32)
        scaling = Scaling.of(pages, floor=0)  # the genres that a page is unlike only add noise
        is_known = ~np.isin(web_weights().corpora, held_out)
        chances = known_genre_chances(pages).mean(axis=0) * is_known
        return cls(scaling._replace(factors=scaling.factors * is_known), is_known, chances)


def known_corpora() -> list[str]:
    return sorted(set(_stored()["page_corpora"].tolist()))


def checked_corpora(names: Collection[str]) -> list[str]:
    known = known_corpora()
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"Models know no corpus '{unknown[0]}'; {suggest(unknown[0], known)}")
    return list(names)


def corpora_behind(features: Features, genres: NDArray[np.intp]) -> set[str]:
    """The known corpora that some genre's pages come from. `genres` numbers them, by page."""
    corpora = set()
    for genre in np.unique(genres):
        rows = np.flatnonzero(genres == genre)
        signatures = signatures_of(features[rows[:: 1 + len(rows) // _MOST_CHECKED]])
        for name in known_corpora():
            shared = np.isin(signatures, _stored()[f"signatures of {name}"]).any(axis=1)
            if shared.mean() > _MOST_SHARED:
                corpora.add(name)
    return corpora


@cache
def _stored() -> dict[str, NDArray[Any]]:
    with np.load(BACKGROUND_FILE) as stored:
        return dict(stored)
