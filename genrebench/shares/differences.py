"""Which shares differ by more than chance and the model's errors explain."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
from scipy.special import ndtr, ndtri

from genrebench.core.palette import Palette
from genrebench.shares.estimate import Estimate
from genrebench.shares.result import Corpus, ShareDifference

Estimates = Mapping[Corpus, Estimate]

MOST_COMPARED = 50

_LEVEL = 0.05


def comparable_pairs(corpora: Sequence[Corpus]) -> list[tuple[Corpus, Corpus]]:
    """Two groups of one input, or one group in two inputs."""
    largest = sorted(corpora, key=lambda corpus: -corpus.pages)[:MOST_COMPARED]
    return [(a, b) for a, b in combinations(largest, 2) if a.input == b.input or a.group == b.group]


def real_differences(estimates: Estimates, name: str, palette: Palette) -> Iterator[ShareDifference]:
    """By Holm's method, the chance that any of them is false is at most 5%."""
    pairs = comparable_pairs(list(estimates))
    tests = len(pairs) * (len(palette.names) + 1)
    ordered_pairs = [*pairs, *((b, a) for a, b in pairs)]
    leads = [lead for pair in ordered_pairs for lead in _leads(pair, estimates, name, palette)]
    for rank, lead in enumerate(sorted(leads, key=lambda lead: lead.p_value)):
        if lead.p_value * (tests - rank) > _LEVEL:
            return
        yield lead


def _leads(
    pair: tuple[Corpus, Corpus], estimates: Estimates, name: str, palette: Palette
) -> Iterator[ShareDifference]:
    """Those of the first over the second that would be real if nothing else were tested."""
    ours, theirs = (estimates[corpus] for corpus in pair)
    pooled = np.average([ours.shares, theirs.shares], axis=0, weights=[ours.pages, theirs.pages]).clip(0, 1)
    by_chance = pooled * (1 - pooled) * (1 / ours.pages + 1 / theirs.pages)
    error = np.sqrt(by_chance + ours.variances + theirs.variances).clip(1e-9)
    gap = ours.shares - theirs.shares
    least = gap - ours.slack_below - theirs.slack_above
    most = gap + ours.slack_above + theirs.slack_below
    # Half a page less on each side, as counts are whole.
    p_values = 2 * ndtr(-(least - 0.5 / ours.pages - 0.5 / theirs.pages) / error)
    margin = ndtri(1 - _LEVEL / 2) * error
    for genre in np.flatnonzero(p_values <= _LEVEL).tolist():
        yield ShareDifference(
            palette=name,
            genre=[*palette.names, None][genre],
            higher=pair[0],
            lower=pair[1],
            difference=float(gap[genre]),
            interval=(float((least - margin)[genre]), min(float((most + margin)[genre]), 1.0)),
            p_value=float(p_values[genre]),
        )
