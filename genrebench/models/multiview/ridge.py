"""One view's linear model: ridge regression on genre indicators. `exact` and `iterative` solve it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.encoders.sparse import SparseRows
from genrebench.models.folds import make_folds

Singles = NDArray[np.float32]
Rows = NDArray[np.intp]

PENALTY = 0.2
INTERCEPT = 0.1  # the square of a constant feature

STAYS = -1
FOLDS = 4
_MOST_TESTED = 20_000  # more would hardly sharpen the fusion
_LEAST_TESTED_OF_A_CLASS = 100


@dataclass(frozen=True)
class Targets:
    """What one view is trained on: some of the pages, their classes, and how much each counts."""

    rows: Rows
    classes: Rows  # of a page with several, its rarest main genre
    weights: NDArray[np.float64]
    indicators: Singles  # pages by classes: the scores to learn

    def __add__(self, other: "Targets") -> "Targets":
        return Targets(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def only(self, chosen: NDArray[Any]) -> "Targets":
        return Targets(*(field[chosen] for field in vars(self).values()))


@dataclass(frozen=True)
class HoldOut:
    """What is left out together. All are by page, and the labelled pages come first."""

    sites: Rows
    classes: Rows  # of the labelled pages
    languages: Rows  # numbered, or STAYS for a page whose language is never left out

    @cached_property
    def folds(self) -> Rows:
        """Each page's fold by site. An unlabelled page is in none."""
        folds = np.full(len(self.sites), FOLDS)
        for fold, (_, test) in enumerate(make_folds(self.classes, self.sites[: len(self.classes)], FOLDS)):
            folds[test] = fold
        return folds

    @cached_property
    def is_tested(self) -> NDArray[np.bool_]:
        """Whether each page's held-out scores are wanted: all labelled ones, or a sample of every class."""
        sizes = np.bincount(self.classes)[self.classes]
        shares = np.maximum(_MOST_TESTED / len(self.classes), _LEAST_TESTED_OF_A_CLASS / sizes)
        is_tested = np.zeros(len(self.sites), np.bool_)
        is_tested[: len(shares)] = np.random.default_rng(0).random(len(shares)) < shares
        return is_tested


class ViewModel(NamedTuple):
    weights: Singles  # columns by classes
    intercepts: Singles
    held_out_rows: Rows
    without_site: Singles  # the scores of those pages, from models that had not seen their site
    without_language: Singles  # or their language; zeros where it stays
    landmarks: Singles | None = None  # if the weights are of these pages, and not of columns


class Ridge(ABC):
    """One view of a fixed set of pages, on any of which it can be trained."""

    def __init__(self, pages: SparseRows, classes: int, penalty: float = PENALTY) -> None:
        self.pages, self.classes, self.penalty = pages, classes, penalty

    def of_pages(self, rows: Rows) -> Self:
        return type(self)(self.pages[rows], self.classes, self.penalty)

    @abstractmethod
    def fit(self, targets: Targets, hold_out: HoldOut) -> ViewModel: ...

    @abstractmethod
    def scores(self, targets: Targets, rows: Rows) -> Singles:
        """The scores that some pages would get after training."""


def balancing_weights(classes: Rows) -> NDArray[np.float64]:
    """Most of the way to equal weight for all classes."""
    sizes = np.bincount(classes)
    return (sizes[sizes > 0].mean() / sizes[classes]) ** 0.75 if len(classes) else np.empty(0)
