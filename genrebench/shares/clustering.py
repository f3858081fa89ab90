"""The error that a sample adds by taking its pages from some files, row groups or runs of records only."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from genrebench.shares.estimate import Estimate
from genrebench.shares.opinions import Numbers, Opinions, chances_of_fitting

_LEAST_CLARITY = 0.4
_UNSEEN_CLUSTERS = 2  # wholly of one genre, which the sample may have missed


def with_cluster_error(
    estimate: Estimate, opinions: Opinions, clusters: NDArray[np.object_], chances: Numbers, random: Generator
) -> Estimate:
    """By page, `clusters` names those that were read together, and `chances` says how likely that was."""
    if not (is_drawn := chances < 1).any():
        return estimate
    beliefs = _beliefs(opinions)
    shares, pages = beliefs.mean(axis=0), len(beliefs)
    # What is read for certain adds no error, and what is nearly certain adds little.
    weights = np.sqrt(1 - chances[is_drawn]) / pages
    deviations = (beliefs[is_drawn] - shares) * weights[:, None]
    places = np.unique(clusters[is_drawn], return_inverse=True)[1]
    totals = np.column_stack([np.bincount(places, column) for column in deviations.T])
    beyond_single_pages = ((totals**2).sum(axis=0) - (deviations**2).sum(axis=0)).clip(0)
    # A model that is unsure shows only a part of how much the clusters differ.
    clarity = (beliefs.var(axis=0) / (shares * (1 - shares)).clip(1e-9)).clip(_LEAST_CLARITY, 1)
    sizes = np.bincount(places, weights)
    unseen = _UNSEEN_CLUSTERS * ((sizes**2).sum() - (weights**2).sum()) / len(sizes)
    variances = beyond_single_pages / clarity**2 + max(unseen, 0)
    noise = random.standard_normal(estimate.draws.shape) * np.sqrt(variances)
    return replace(estimate, draws=estimate.draws + noise)


def _beliefs(opinions: Opinions) -> Numbers:
    """Pages by genres and none: the model's own chances, and nothing for a page that it cannot judge."""
    fit = chances_of_fitting(opinions.probabilities, opinions.confidence) * ~opinions.is_contentless
    beliefs = np.column_stack((opinions.probabilities * fit[:, None], 1 - fit))
    return np.where(opinions.is_unjudged[:, None], 0, np.nan_to_num(beliefs))
