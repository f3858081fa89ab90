"""Accuracy and F1, with intervals that allow for pages of one site being alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array
from scipy.stats import binomtest

_RESAMPLES = 1000


@dataclass(frozen=True)
class GenreScore:
    precision: float
    recall: float
    f1: float
    pages: int


@dataclass(frozen=True)
class Scores:
    accuracy: float
    accuracy_interval: tuple[float, float]
    macro_f1: float
    macro_f1_interval: tuple[float, float]
    genres: list[str]
    per_genre: dict[str, GenreScore]
    confusion: list[list[int]]  # true genres by predicted genres, summed over repeats


def score(
    truth: ArrayLike, predicted: ArrayLike, genres: Sequence[str], sites: ArrayLike | None = None
) -> Scores:
    """Score indices into `genres`. `predicted` may hold one row for each repeat, and -1 for no answer.

    The 95% intervals come from resampling whole sites.
    """
    true, guesses = np.asarray(truth), np.atleast_2d(predicted)
    size = len(genres) + 1  # the last column collects missing answers
    groups = np.arange(len(true)) if sites is None else np.unique(sites, return_inverse=True)[1]
    cells = (true * size + guesses % size).ravel()
    by_site = coo_array(
        (np.ones(len(cells)), (cells, np.tile(groups, len(guesses)))), shape=(size * size, groups.max() + 1)
    ).tocsr()
    confusion = by_site.sum(axis=1).reshape(size, size)
    resampled = [
        _summarise((by_site @ draw).reshape(size, size)) for draw in site_resamples(groups.max() + 1)
    ]
    low, high = np.percentile(resampled, [2.5, 97.5], axis=0).tolist()
    accuracy, macro_f1 = _summarise(confusion)
    # Resampling cannot show errors that a small sample happens to lack, so Wilson's interval is the least.
    wilson = binomtest(round(accuracy * len(true)), len(true)).proportion_ci(method="wilson")
    precision, recall, f1 = (values.tolist() for values in _per_genre(confusion))
    pages = np.bincount(true, minlength=size).tolist()
    return Scores(
        accuracy=accuracy,
        accuracy_interval=(min(low[0], float(wilson.low)), max(high[0], float(wilson.high))),
        macro_f1=macro_f1,
        macro_f1_interval=(low[1], high[1]),
        genres=list(genres),
        per_genre={
            name: GenreScore(precision[i], recall[i], f1[i], pages[i]) for i, name in enumerate(genres)
        },
        confusion=confusion[:-1, :-1].astype(int).tolist(),
    )


def site_resamples(sites: int) -> Iterator[NDArray[np.intp]]:
    """How often each site is drawn, in each of a fixed series of bootstrap samples."""
    random = np.random.default_rng(0)
    for _ in range(_RESAMPLES):
        yield np.bincount(random.integers(sites, size=sites), minlength=sites)


def _per_genre(confusion: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
    right, predicted, true = confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1)
    return right / predicted.clip(1), right / true.clip(1), 2 * right / (predicted + true).clip(1)


def _summarise(confusion: NDArray[np.float64]) -> tuple[float, float]:
    present = confusion.sum(axis=1) > 0
    return float(confusion.trace() / confusion.sum()), float(_per_genre(confusion)[2][present].mean())
