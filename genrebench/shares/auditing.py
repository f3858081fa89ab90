"""Mend shares by an audit, which shows how many of each genre's labels are right on these very pages."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from genrebench.core.palette import Palette
from genrebench.ledger.annotations import NO_GENRE, Verdict
from genrebench.shares.estimate import Estimate
from genrebench.shares.opinions import Numbers

_MODELS_VERDICTS = 4  # what the model's own idea of a label's precision is worth
_SCATTER = 2.0  # the smaller, the more often all the wrongly labelled pages are of one genre


def audited(
    estimate: Estimate, labelled: Numbers, verdicts: Sequence[Verdict], *, palette: Palette, random: Generator
) -> Estimate:
    """`labelled` is by genre the share of pages with that label. Each verdict is right or wrong."""
    before = np.vstack((estimate.shares, estimate.draws))  # the estimate is mended just as its draws are
    after = before.copy()
    for genre, name in enumerate(palette.names):
        own = [verdict for verdict in verdicts if verdict.label == name]
        if not own or not labelled[genre]:
            continue
        recall = estimate.rightly_labelled[genre] / max(estimate.shares[genre], 1e-9)
        expected = (before[:, genre] * recall / labelled[genre]).clip(0.01, 0.99)
        precision = _precisions(expected, own, random)
        # If many labelled pages only look like the genre, so do many of those that just missed the label.
        unlabelled = before[:, genre] * (1 - recall) * np.minimum(precision / expected, 1)
        lost = before[:, genre] - labelled[genre] * precision - unlabelled
        after[:, genre] -= lost
        after += lost[:, None] * _heirs(estimate, genre, own, palette=palette, random=random)
    after = after.clip(0, 1)
    if palette.multi_label:
        for child in palette.names:
            lineage = np.isin([*palette.names, NO_GENRE], list(palette.with_ancestors([child])))
            after[:, palette.names.index(child)] = after[:, lineage].min(axis=1)
    else:
        after /= after.sum(axis=1, keepdims=True)
    return replace(estimate, shares=after[0], draws=after[1:])


def _precisions(expected: Numbers, verdicts: Sequence[Verdict], random: Generator) -> Numbers:
    """The mean for the first of those expected, and a draw for each other."""
    right = sum(verdict.verdict == "right" for verdict in verdicts) + _MODELS_VERDICTS * expected
    total = len(verdicts) + _MODELS_VERDICTS
    return np.append(right[0] / total, random.beta(right[1:], total - right[1:]))


def _heirs(
    estimate: Estimate, genre: int, verdicts: Sequence[Verdict], *, palette: Palette, random: Generator
) -> Numbers:
    """How a genre's false pages divide among the others: the mean, and then draws.

    They go as the corrections say, and otherwise half to none and half to the larger genres.
    """
    names = [*palette.names, NO_GENRE]
    corrections = np.array([sum(v.correct_label == name for v in verdicts) for name in names], float)
    if palette.multi_label:  # a page that loses a genre need not gain one
        return corrections / max(sum(verdict.verdict == "wrong" for verdict in verdicts), 1)
    guess = estimate.shares + 0.01
    guess[-1] += guess.sum()
    guess[genre] = 0
    weights = corrections + _SCATTER * guess / guess.sum()
    return np.vstack((weights / weights.sum(), random.dirichlet(weights, len(estimate.draws))))
