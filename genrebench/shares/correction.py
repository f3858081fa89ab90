"""The shares that best explain a model's opinions, found by expectation maximisation, and their error."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.optimize import nnls

from genrebench.shares.error_model import ErrorModel
from genrebench.shares.opinions import Numbers

DRAWS = 400

_MOST_ROUNDS, _SETTLED = 200, 1e-5
# For each class, the shares are drawn towards the model's own average by so many pages, and so many a page.
_PRIOR_PAGES, _PRIOR_PER_PAGE = 0.12, 0.001
_PRIOR_PER_PAGE_OF_SEVERAL_LABELS = 0.012  # most sets of genres are known from a few pages only
# A corpus's pages of one genre differ from the held-out ones as a sample of so many of these would.
_UNLIKENESS_PAGES = 30
_SITE_CORRELATION = 0.5  # of the errors on two pages of one site
_UNSEEN_ERRORS = 1  # for each genre, beyond those among the held-out pages
_FIRMNESS = 1e3  # of the equation that says what the shares add up to


class _Blend(NamedTuple):
    """The mean posterior of any pages, as a linear function of their genres' shares."""

    terms: Numbers  # a row for each genre. For a multi-label palette, a last one is the constant
    residuals: Numbers  # of the held-out pages


def corrected_chances(
    errors: ErrorModel, likelihoods: Numbers, *, most_of_none: float, same_site: float, random: Generator
) -> tuple[Numbers, Numbers]:
    """Each page's chance of each genre, whose means are the shares, and draws of what those may be instead.

    `most_of_none` bounds the share of no genre. `same_site` is the chance that two of the pages share a site.
    """
    class_shares = _likeliest_shares(errors, likelihoods, most_of_none)
    chances = _chances(errors, likelihoods, class_shares)
    shares = chances.mean(axis=0)
    # With a share of zero, a genre's pages would leave no trace by which to tell how many there may be.
    generous = 0.9 * class_shares + 0.1 * errors.class_shares
    blend = _blend(errors, generous)
    noise = _covariance(errors, blend, generous @ errors.sets, pages=len(likelihoods), same_site=same_site)
    # Half of the draws trust the calibration, as the estimate does, and half only the held-out averages.
    explained = (np.append(shares, 1) if errors.is_multi_label else shares) @ blend.terms
    observed = _mean_posterior(likelihoods, generous) @ errors.sets
    centres = np.tile([explained, observed], (DRAWS // 2, 1))
    return chances, _solutions(blend, centres, noise, none=(shares[-1], most_of_none), random=random)


def _chances(errors: ErrorModel, likelihoods: Numbers, class_shares: Numbers) -> Numbers:
    return likelihoods @ (class_shares[:, None] * errors.sets) / (likelihoods @ class_shares)[:, None]


def _mean_posterior(likelihoods: Numbers, class_shares: Numbers) -> Numbers:
    return class_shares * (likelihoods.T @ (1 / (likelihoods @ class_shares))) / len(likelihoods)


def _likeliest_shares(errors: ErrorModel, likelihoods: Numbers, most_of_none: float) -> Numbers:
    (pages, classes), is_none = likelihoods.shape, errors.sets[:, -1] > 0
    start = _mean_posterior(likelihoods, errors.class_shares)
    per_page = _PRIOR_PER_PAGE_OF_SEVERAL_LABELS if errors.is_multi_label else _PRIOR_PER_PAGE
    shares, prior_pages = start, classes * (_PRIOR_PAGES + per_page * pages)
    for _ in range(_MOST_ROUNDS):
        before = shares
        expected = _mean_posterior(likelihoods, shares)
        shares = (pages * expected + prior_pages * start) / (pages + prior_pages)
        if (excess := expected[is_none].sum() / most_of_none) > 1:
            shares[is_none] = before[is_none] / excess
            shares /= shares.sum()
        if np.abs(shares - before).max() < _SETTLED:
            break
    return shares


def _blend(errors: ErrorModel, class_shares: Numbers) -> _Blend:
    posteriors, truth = (
        _chances(errors, errors.held_out_likelihoods, class_shares),
        errors.sets[errors.classes],
    )
    design = np.column_stack((truth, np.ones(len(truth)))) if errors.is_multi_label else truth
    weighted = design.T * errors.weights
    terms = np.linalg.lstsq(weighted @ design, weighted @ posteriors, rcond=None)[0]
    return _Blend(terms, posteriors - design @ terms)


def _covariance(errors: ErrorModel, blend: _Blend, shares: Numbers, pages: int, same_site: float) -> Numbers:
    """Of the mean posterior: from these pages, from the held-out ones, and from their being unlike."""
    truth, weights = errors.sets[errors.classes], errors.weights
    held_out_pages = weights @ truth
    doubt = 1 / held_out_pages + 1 / _UNLIKENESS_PAGES + _SITE_CORRELATION * same_site
    for_each_page = (shares / pages + shares**2 * doubt) / held_out_pages
    variances = weights * (truth @ for_each_page) / truth.sum(axis=1)
    genres = blend.terms[: len(shares)]
    mistakes = (genres[None, :] - genres[:, None]).reshape(-1, genres.shape[1])  # each genre for each other
    unseen = np.repeat(for_each_page * _UNSEEN_ERRORS / len(shares), len(shares))
    return (blend.residuals.T * variances) @ blend.residuals + (mistakes.T * unseen) @ mistakes


def _solutions(
    blend: _Blend, centres: Numbers, covariance: Numbers, *, none: tuple[float, float], random: Generator
) -> Numbers:
    """Disturb each mean posterior, and find the shares that give it.

    `none` is the mean and the spread of what is known beforehand of that share.
    """
    spreads, axes = np.linalg.eigh(covariance)
    whitening = axes / np.sqrt(spreads.clip(spreads.max() * 1e-4 + 1e-12))
    genres, unknowns = centres.shape[1], np.eye(len(blend.terms))
    equations = np.vstack(((blend.terms @ whitening).T, unknowns[genres - 1] / none[1]))
    sides = np.column_stack((centres @ whitening, np.full(len(centres), none[0] / none[1])))
    sides += random.standard_normal(sides.shape)
    adding_to_one = unknowns[-1] if len(unknowns) > genres else np.ones(genres)
    firmness = _FIRMNESS * np.abs(equations).max()
    equations = np.vstack((equations, firmness * adding_to_one))
    solutions = [nnls(equations, np.append(side, firmness), maxiter=100 * genres)[0] for side in sides]
    return np.array(solutions)[:, :genres].clip(max=1)
