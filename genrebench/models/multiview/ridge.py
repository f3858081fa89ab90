"""One view's linear model: ridge regression on genre indicators, solved in the dual.

Its inverse gives, at no further cost, each page's scores as if its site had been left out, and each
genre's as if that genre were unknown. Fusion and calibration learn from those.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve, lapack

from genrebench.encoders.hashed.encoder import SLOTS
from genrebench.models.multiview.similarity import PageSet

Matrix = NDArray[np.float32]
Rows = NDArray[np.intp]

MAX_EXACT_PAGES = 5000

_PENALTY = 0.2
_INTERCEPT = 0.1  # the square of a constant feature
_BLOCK_PAGES = 1500
_SWEEPS = 2


@dataclass(frozen=True)
class Lesson:
    """What one view is taught: pages of a PageSet, their classes, and how much each counts."""

    rows: Rows
    classes: Rows
    weights: NDArray[np.float64]

    def __add__(self, other: "Lesson") -> "Lesson":
        return Lesson(
            *(np.concatenate(pair) for pair in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def only(self, chosen: NDArray[Any]) -> "Lesson":
        return Lesson(self.rows[chosen], self.classes[chosen], self.weights[chosen])


@dataclass(frozen=True)
class ViewModel:
    weights: Matrix  # slots by classes
    intercepts: Matrix
    held_out_rows: Rows
    without_site: Matrix  # the scores of those pages
    without_genre: Matrix


def balancing_weights(classes: Rows) -> NDArray[np.float64]:
    """Most of the way to equal weight for all classes."""
    sizes = np.bincount(classes)
    return (sizes[sizes > 0].mean() / sizes[classes]) ** 0.75 if len(classes) else np.empty(0)


def quick_scores(products: Matrix, lesson: Lesson, width: int) -> Matrix:
    """The scores of all pages of a PageSet after a lesson, without building the weights."""
    similar = products.take(lesson.rows, axis=0) + np.float32(_INTERCEPT)
    factor = _factorise(similar.take(lesson.rows, axis=1), lesson)
    return similar.T @ cho_solve((factor, True), _targets(lesson, width), check_finite=False)


def fit_view(pages: PageSet, view: int, lesson: Lesson, sites: Rows, width: int) -> ViewModel:
    """Up to `MAX_EXACT_PAGES`, one exact solve. Beyond, the weights are fitted in blocks, in linear time.

    No block's solve can forget what the others taught, so the held-out scores then come from a sample.
    """
    if len(pages.pages) <= MAX_EXACT_PAGES:
        return _fit_exactly(pages.subset(lesson.rows), view, lesson, sites, width)
    places = np.random.default_rng(0).permutation(len(pages.pages))[lesson.rows]
    sample = lesson.only(places < MAX_EXACT_PAGES)  # the same pages for every view
    sampled = _fit_exactly(pages.apart(sample.rows), view, sample, sites, width)
    weights, intercepts = _fit_in_blocks(pages, view, lesson.only(np.argsort(places)), width)
    return replace(sampled, weights=weights, intercepts=intercepts)


def _fit_exactly(taught: PageSet, view: int, lesson: Lesson, sites: Rows, width: int) -> ViewModel:
    targets = _targets(lesson, width)
    if not len(lesson.rows):
        return ViewModel(*_no_weights(width), lesson.rows, targets, targets)
    factor = _factorise(taught.products(view) + np.float32(_INTERCEPT), lesson)
    duals = cho_solve((factor, True), targets, check_finite=False)
    inverse = lapack.spotri(factor, lower=True)[0]
    without_site, without_genre = (
        targets - _left_out(inverse, duals, groups) for groups in (sites[lesson.rows], lesson.classes)
    )
    weights, intercepts = taught.matrix(view).T @ duals, _INTERCEPT * duals.sum(axis=0)
    return ViewModel(weights, intercepts, lesson.rows, without_site, without_genre)


def _fit_in_blocks(pages: PageSet, view: int, shuffled: Lesson, width: int) -> tuple[Matrix, Matrix]:
    """Block Gauss-Seidel: each block of pages in turn learns what the weights so far get wrong."""
    weights, intercepts = _no_weights(width)
    duals = np.zeros((len(shuffled.rows), width), np.float32)
    for chosen in np.array_split(np.arange(len(duals)), max(len(duals) // _BLOCK_PAGES, 1)) * _SWEEPS:
        part = shuffled.only(chosen)
        block = pages.apart(part.rows)
        matrix = block.matrix(view)
        errors = _targets(part, width) - (matrix @ weights + intercepts)
        residuals = errors - duals[chosen] * (_PENALTY / part.weights[:, None])
        factor = _factorise(block.products(view) + np.float32(_INTERCEPT), part)
        step = cho_solve((factor, True), residuals.astype(np.float32), check_finite=False)
        duals[chosen] += step
        weights += matrix.T @ step
        intercepts += _INTERCEPT * step.sum(axis=0)
    return weights, intercepts


def _no_weights(width: int) -> tuple[Matrix, Matrix]:
    return np.zeros((SLOTS, width), np.float32), np.zeros(width, np.float32)


def _targets(lesson: Lesson, width: int) -> Matrix:
    return np.eye(width, dtype=np.float32)[lesson.classes]


def _factorise(similar: Matrix, lesson: Lesson) -> Matrix:
    similar[np.diag_indices_from(similar)] += _PENALTY / lesson.weights
    return cho_factor(similar.T, lower=True, overwrite_a=True, check_finite=False)[0]


def _left_out(inverse: Matrix, duals: Matrix, groups: Rows) -> Matrix:
    """The errors on each group of a model fitted without it. Only the lower triangle is read."""
    errors = duals / inverse.diagonal()[:, None]
    for rows in _members(groups):
        if len(rows) > 1:
            errors[rows] = lapack.sposv(inverse[np.ix_(rows, rows)], duals[rows], lower=True)[1]
    return errors


def _members(groups: Rows) -> Iterator[Rows]:
    order = np.argsort(groups, kind="stable")
    yield from np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
