"""The chance that a page of the open web fits a genre that it resembles.

A palette's own pages cannot show it, as they all fit. It is a logistic model that is the same for every
palette: `scripts/learn_fit_weights.py` learns it from many small ones, each tried on pages of all kinds.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from genrebench.encoders.encoder import NO_MARKUP, Features
from genrebench.encoders.web import NO_GENRE, WEB_VIEW, known_genre_chances, web_weights
from genrebench.models.multiview.background import Background
from genrebench.models.multiview.scorer import MultiViewScorer
from genrebench.models.multiview.training import Fitted, Training
from genrebench.models.multiview.web_fit import WebFit
from genrebench.models.scorer import Floats

# The least fit of a genre's median page: on the open web, and among pages that are known to be like it.
USUAL_FIT, USUAL_FIT_AMONG_LIKE_PAGES = 0.65, 0.93

_LEAST_PAGES = 3
_SOME_OUTSIDE_PAGES = 50  # count half as much as very many


class FitWeights(NamedTuple):
    """What each sign adds to the log-odds of fitting."""

    constant: float
    # Of the page:
    mean_score: float  # the views', for its best genre
    agreement: float  # of the known genres that are most like its best genre
    no_genre: float  # its likeness to log-in forms and the like
    # Of the palette:
    genres: float  # the more, the more of the web fits one
    usual_lead: float  # of a held-out page's mean score, over an even share for every genre
    markup: float  # whether it learnt that view
    outside_pages: float


WITH_THE_WEB = FitWeights(
    constant=-3.61,
    mean_score=3.99,
    agreement=2.23,
    no_genre=-1.28,
    genres=2.48,
    usual_lead=-0.89,
    markup=1.0,
    outside_pages=4.94,
)
WITHOUT_THE_WEB = FitWeights(
    constant=-6.42,
    mean_score=5.93,
    agreement=0.0,
    no_genre=0.0,
    genres=3.06,
    usual_lead=-1.72,
    markup=0.91,
    outside_pages=4.24,
)


def with_fit(
    fitted: Fitted, training: Training, features: Features, background: Background | None, weights: FitWeights
) -> MultiViewScorer:
    """The scorer, no longer sure that every page fits. `features` are those of the labelled pages."""
    scorer, members = fitted.scorer, training.given.indicators
    genres, outside_pages = max(int(members[:, :-1].any(axis=0).sum()), 1), members[:, -1].sum()
    even_share = 1 / max(genres + (outside_pages > 0), 2)
    inside = fitted.held_out.scores[fitted.held_out.classes < len(scorer.genres)]
    mean_scores = scorer.fusions[fitted.form].posterior(inside, scorer.parents).evidence[:, 1]
    usual_lead = (mean_scores.sum() / max(len(inside), 1) - even_share) / (1 - even_share)
    has_markup = any(view.absent_in & NO_MARKUP for view in np.array(scorer.views)[training.is_learnt])
    web_fit, outside_variety = None, 1.0
    if background:
        sums = members.T @ known_genre_chances(features.dense(WEB_VIEW))
        chances = sums / members.sum(axis=0).clip(1)[:, None] * background.is_known
        web_fit = _web_fit(chances[:-1], background, weights)
        # Log-in forms alone say little of what else the web holds.
        overlap = np.minimum(chances[-1], background.chances).sum() / max(background.chances.sum(), 1e-9)
        outside_variety = overlap**2
    constant = (
        weights.constant
        + weights.genres * np.log(genres)
        + weights.usual_lead * usual_lead
        + weights.markup * has_markup
        + weights.outside_pages * outside_pages / (outside_pages + _SOME_OUTSIDE_PAGES) * outside_variety
    )
    fit_weights = np.array([constant, weights.mean_score, 0])
    fusions = [fusion._replace(fit_weights=fit_weights) for fusion in scorer.fusions]
    return replace(scorer, fusions=fusions, web_fit=web_fit)


def lifts_for_usual_pages(fitted: Fitted, features: Features, least_fit: float) -> Floats:
    """By genre, what to add to the log-odds so that a page as typical as its median one has that fit.

    The public corpora may know nothing like a genre, and that must not silence it.
    """
    scorer, held_out = fitted.scorer, fitted.held_out
    fit_by_genre = scorer.fit_by_genre(features[held_out.rows])
    posterior = scorer.fusions[fitted.form].posterior(held_out.scores, scorer.parents, fit_by_genre)
    best, lifts = posterior.probabilities.argmax(axis=1), np.zeros(len(scorer.genres))
    for genre in range(len(lifts)):
        fits = posterior.fit[(best == genre) & (held_out.indicators[:, genre] > 0)]
        if len(fits) >= _LEAST_PAGES:
            lifts[genre] = max(logit(least_fit) - logit(np.median(fits).clip(1e-6)), 0)
    return lifts


def _web_fit(chances: Floats, background: Background, weights: FitWeights) -> WebFit:
    """`chances` are the palette's genres by the known ones."""
    excess = (chances - background.chances).clip(0) ** 2
    is_no_genre = (web_weights().genres == NO_GENRE) & background.is_known
    return WebFit(
        counterparts=np.ascontiguousarray((excess / excess.sum(axis=1, keepdims=True).clip(1e-12)).T),
        agreement_weight=np.array([weights.agreement], float),
        no_genre_weights=weights.no_genre * is_no_genre / max(is_no_genre.sum(), 1),
    )
