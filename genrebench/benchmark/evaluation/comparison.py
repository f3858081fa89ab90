"""A paired test between two systems that labelled the same pages."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from genrebench.benchmark.evaluation.scores import LabelSets, site_resamples

_PERMUTATIONS = 2000

Fractions = NDArray[np.float64]  # a score's numerator and denominator, each by page


@dataclass(frozen=True)
class Difference:
    gain: float  # the first system's accuracy minus the second's; for a multi-label palette, its micro-F1
    interval: tuple[float, float]
    p_value: float


def paired_test(first_right: ArrayLike, second_right: ArrayLike, sites: ArrayLike) -> Difference:
    """Of accuracy. Each system gives one row of right and wrong for each repeat."""
    shares = (np.atleast_2d(right).mean(axis=0) for right in (first_right, second_right))
    first, second = (np.stack([share, np.ones(len(share))]) for share in shares)
    return _compare(first, second, sites)


def paired_micro_f1_test(
    truth: LabelSets, first: LabelSets, second: LabelSets, sites: ArrayLike
) -> Difference:
    """Each system's labels go by repeat, page and genre."""

    def fractions(given: LabelSets) -> Fractions:
        found, claimed = (given & truth).sum(axis=2), given.sum(axis=2)
        return np.stack([2 * found.mean(axis=0), claimed.mean(axis=0) + truth.sum(axis=1)])

    return _compare(fractions(first), fractions(second), sites)


def _compare(first: Fractions, second: Fractions, sites: ArrayLike) -> Difference:
    """A two-sided permutation test and a 95% bootstrap interval, both over whole sites."""
    groups = np.unique(sites, return_inverse=True)[1]
    ours, theirs = (np.stack([np.bincount(groups, part) for part in side]) for side in (first, second))
    resampled = [_gain(ours @ draw, theirs @ draw) for draw in site_resamples(groups.max() + 1)]
    low, high = np.percentile(resampled, [2.5, 97.5])
    our_total, their_total = ours.sum(axis=1), theirs.sum(axis=1)
    gain, random = _gain(our_total, their_total), np.random.default_rng(0)
    leads = (ours - theirs)[:, ~np.isclose(ours, theirs).all(axis=0)]
    swaps = (leads @ (random.choice((-1, 1), leads.shape[1]) < 0) for _ in range(_PERMUTATIONS))
    as_extreme = sum(abs(_gain(our_total - swap, their_total + swap)) >= abs(gain) - 1e-12 for swap in swaps)
    return Difference(gain, (float(low), float(high)), (as_extreme + 1) / (_PERMUTATIONS + 1))


def _gain(ours: NDArray[Any], theirs: NDArray[Any]) -> float:
    return float(ours[0] / ours[1] - theirs[0] / theirs[1])
