"""Accuracy and F1, with intervals that allow for pages of one site being alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest

LabelSets = NDArray[np.bool_]  # pages by genres, or repeats by pages by genres

PAGES_PER_CELL = 50

_RESAMPLES = 1000


@dataclass(frozen=True)
class GenreScore:
    precision: float
    recall: float
    f1: float
    pages: int


@dataclass(frozen=True)
class Scores:
    accuracy: float  # the share of pages that get exactly their own genres
    accuracy_interval: tuple[float, float]
    micro_f1: float
    micro_f1_interval: tuple[float, float]
    macro_f1: float
    macro_f1_interval: tuple[float, float]
    genres: list[str]
    per_genre: dict[str, GenreScore]
    # True genres by predicted genres, summed over repeats. A page counts on the diagonal for each genre that
    # was found, and beside it for each pair of a genre that was missed and one that was wrongly given.
    confusion: list[list[int]]
    confusion_pages: dict[str, dict[str, list[str]]]  # the ids of each cell's first pages


def score(
    truth: ArrayLike,
    predicted: ArrayLike,
    genres: Sequence[str],
    sites: ArrayLike | None = None,
    ids: Sequence[str] = (),
) -> Scores:
    """Score indices into `genres`. `predicted` may hold one row for each repeat, and -1 for no answer."""
    true, guesses = as_sets(truth, len(genres)), as_sets(np.atleast_2d(predicted), len(genres))
    return score_sets(true, guesses, genres, sites, ids)


def as_sets(places: ArrayLike, genres: int) -> LabelSets:
    return np.asarray(places)[..., None] == np.arange(genres)


def score_sets(
    truth: LabelSets,
    predicted: LabelSets,
    genres: Sequence[str],
    sites: ArrayLike | None = None,
    ids: Sequence[str] = (),
) -> Scores:
    """The 95% intervals come from resampling whole sites."""
    guesses = predicted.reshape(-1, *truth.shape)
    groups = np.arange(len(truth)) if sites is None else np.unique(sites, return_inverse=True)[1]
    found = guesses & truth
    by_page = np.hstack([found.sum(axis=0), guesses.sum(axis=0), truth * len(guesses)])
    counts = np.stack([np.bincount(groups, column) for column in by_page.T]).reshape(3, len(genres), -1)
    exact, pages = np.bincount(groups, (guesses == truth).all(axis=2).mean(axis=0)), np.bincount(groups)
    resampled = [(exact @ draw / (pages @ draw), *_f1s(counts @ draw)) for draw in site_resamples(len(pages))]
    low, high = np.percentile(np.array(resampled), [2.5, 97.5], axis=0).tolist()
    accuracy, totals = float(exact.sum() / len(truth)), counts.sum(axis=2)
    # Resampling cannot show errors that a small sample happens to lack, so Wilson's interval is the least.
    wilson = binomtest(round(accuracy * len(truth)), len(truth)).proportion_ci(method="wilson")
    micro_f1, macro_f1 = _f1s(totals)
    by_genre = zip(genres, *(part.tolist() for part in (*_per_genre(totals), truth.sum(axis=0))), strict=True)
    missed, extra = truth & ~guesses, guesses & ~truth
    confusion = np.tensordot(missed.astype(float), extra.astype(float), ((0, 1), (0, 1))) + np.diag(totals[0])
    confusion_pages: dict[str, dict[str, list[str]]] = {}
    for row, column in np.argwhere(confusion) if ids else ():
        in_cell = found[..., row] if row == column else missed[..., row] & extra[..., column]
        distinct = dict.fromkeys(ids[page] for page in np.flatnonzero(in_cell.any(axis=0)).tolist())
        confusion_pages.setdefault(genres[row], {})[genres[column]] = list(islice(distinct, PAGES_PER_CELL))
    return Scores(
        accuracy=accuracy,
        accuracy_interval=(min(low[0], float(wilson.low)), max(high[0], float(wilson.high))),
        micro_f1=micro_f1,
        micro_f1_interval=(low[1], high[1]),
        macro_f1=macro_f1,
        macro_f1_interval=(low[2], high[2]),
        genres=list(genres),
        per_genre={name: GenreScore(*figures) for name, *figures in by_genre},
        confusion=confusion.astype(int).tolist(),
        confusion_pages=confusion_pages,
    )


def confusion_among(scores: Scores, genres: Sequence[str]) -> list[list[int]]:
    places = [scores.genres.index(genre) for genre in genres]
    return [[scores.confusion[row][column] for column in places] for row in places]


def site_resamples(sites: int) -> Iterator[NDArray[np.intp]]:
    """How often each site is drawn, in each of a fixed series of bootstrap samples."""
    random = np.random.default_rng(0)
    for _ in range(_RESAMPLES):
        yield np.bincount(random.integers(sites, size=sites), minlength=sites)


def _per_genre(counts: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
    right, predicted, true = counts
    return right / predicted.clip(1), right / true.clip(1), 2 * right / (predicted + true).clip(1)


def _f1s(counts: NDArray[Any]) -> tuple[float, float]:
    """Micro and macro. The mean is over the genres that some page has."""
    right, predicted, true = counts
    return float(2 * right.sum() / (predicted + true).sum()), float(_per_genre(counts)[2][true > 0].mean())
