"""Which pages a model cannot judge, although it gives an opinion on them.

A model that makes up its mind on next to no page of some language knows nothing of the others either. Their
vague opinions would pass for those of the genre that it knows worst.
"""

import numpy as np
from numpy.typing import NDArray

from genrebench.shares.estimate import Estimator
from genrebench.shares.opinions import Opinions, chances_of_fitting

# Of the pages of one language and form.
_LEAST_DECIDED, _LEAST_DECIDED_WITH_UNKNOWN_ERRORS = 0.1, 0.25
_LEAST_PAGES = 30  # languages with fewer are tried together
_RARE = ""


def with_unjudged_languages(
    opinions: Opinions, languages: NDArray[np.object_], estimator: Estimator
) -> Opinions:
    """Whole languages are set aside, since keeping only the sure pages would favour the plain genres."""
    is_unjudged, has_opinion = opinions.is_unjudged.copy(), ~opinions.is_unjudged & ~opinions.is_contentless
    for form in np.unique(opinions.forms[has_opinion]):
        rows = np.flatnonzero(has_opinion & (opinions.forms == form))
        kinds = _with_rare_pooled(languages[rows].astype(str))
        for kind in np.unique(kinds):
            alike = rows[kinds == kind]
            is_unjudged[alike] = not _can_judge(estimator, opinions.only(alike))
    return opinions._replace(is_unjudged=is_unjudged)


def _can_judge(estimator: Estimator, alike: Opinions) -> bool:
    decided = float(_are_decided(alike).mean())
    if not alike.is_foreign.any():  # a few pages are no reason to doubt it in a language of its training
        return decided >= _LEAST_DECIDED or alike.pages < _LEAST_PAGES
    if _LEAST_DECIDED <= decided < _LEAST_DECIDED_WITH_UNKNOWN_ERRORS:
        return bool(estimator.estimate(alike, 0, np.random.default_rng(0)).uncorrected < 0.5)
    return decided >= _LEAST_DECIDED


def _are_decided(opinions: Opinions) -> NDArray[np.bool_]:
    """In a foreign language only a label counts: there, a page may seem to fit no genre for its language."""
    fits_none = chances_of_fitting(opinions.probabilities, opinions.confidence) < 0.5
    has_likely_answer = fits_none | (opinions.confidence >= 0.5)
    return opinions.labels.any(axis=1) | (has_likely_answer & ~opinions.is_foreign)


def _with_rare_pooled(languages: NDArray[np.str_]) -> NDArray[np.str_]:
    _, places, sizes = np.unique(languages, return_inverse=True, return_counts=True)
    return np.where(sizes[places] < _LEAST_PAGES, _RARE, languages)
