"""A paired test between two systems that labelled the same pages."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from genrebench.benchmark.evaluation.scores import site_resamples

_PERMUTATIONS = 2000


@dataclass(frozen=True)
class Difference:
    gain: float  # the first system's accuracy minus the second's
    interval: tuple[float, float]
    p_value: float


def paired_test(first_right: ArrayLike, second_right: ArrayLike, sites: ArrayLike) -> Difference:
    """A two-sided permutation test and a 95% bootstrap interval, both over whole sites.

    Each system gives one row of right and wrong for each repeat.
    """
    gains = np.atleast_2d(first_right).mean(axis=0) - np.atleast_2d(second_right).mean(axis=0)
    groups = np.unique(sites, return_inverse=True)[1]
    by_site, pages = np.bincount(groups, gains), np.bincount(groups)
    low, high = np.percentile(
        [draw @ by_site / (draw @ pages) for draw in site_resamples(len(pages))], [2.5, 97.5]
    )
    differing, random = by_site[by_site != 0], np.random.default_rng(0)
    flipped = np.array([random.choice((-1, 1), len(differing)) @ differing for _ in range(_PERMUTATIONS)])
    as_extreme = np.count_nonzero(np.abs(flipped) >= abs(by_site.sum()) - 1e-9)
    return Difference(
        float(gains.mean()), (float(low), float(high)), float(as_extreme + 1) / (_PERMUTATIONS + 1)
    )
