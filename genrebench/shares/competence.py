"""Which pages a model cannot judge, although it gives an opinion on them.

A model that makes up its mind on next to no page of some language knows nothing of the others either. Their
vague opinions would pass for those of the genre that it knows worst.
"""

import numpy as np
from numpy.typing import NDArray

from genrebench.models.scorer import FOREIGN
from genrebench.shares.opinions import Opinions, chances_of_fitting

_LEAST_DECIDED = 0.1  # of the pages of one language and form
_LEAST_PAGES = 30  # languages with fewer are tried together
_RARE = ""


def with_unjudged_languages(opinions: Opinions, languages: NDArray[np.object_]) -> Opinions:
    """Whole languages are set aside, since keeping only the sure pages would favour the plain genres."""
    is_unjudged, is_decided = opinions.is_unjudged.copy(), _are_decided(opinions)
    has_opinion = ~opinions.is_unjudged & ~opinions.is_contentless
    for form in np.unique(opinions.forms[has_opinion]):
        rows = np.flatnonzero(has_opinion & (opinions.forms == form))
        kinds = _with_rare_pooled(languages[rows].astype(str))
        for kind in np.unique(kinds):
            alike = rows[kinds == kind]
            # A few pages are no reason to doubt a model in a language that it was trained on.
            if len(alike) >= _LEAST_PAGES or form & FOREIGN:
                is_unjudged[alike] = is_decided[alike].mean() < _LEAST_DECIDED
    return opinions._replace(is_unjudged=is_unjudged)


def _are_decided(opinions: Opinions) -> NDArray[np.bool_]:
    """In a foreign language only a label counts: there, a page may seem to fit no genre for its language."""
    fits_none = chances_of_fitting(opinions.probabilities, opinions.confidence) < 0.5
    has_likely_answer = fits_none | (opinions.confidence >= 0.5)
    return opinions.labels.any(axis=1) | (has_likely_answer & ~opinions.is_foreign)


def _with_rare_pooled(languages: NDArray[np.str_]) -> NDArray[np.str_]:
    _, places, sizes = np.unique(languages, return_inverse=True, return_counts=True)
    return np.where(sizes[places] < _LEAST_PAGES, _RARE, languages)
