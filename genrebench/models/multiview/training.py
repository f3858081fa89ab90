"""From labelled pages to a scorer: fit each view, fuse them, and choose where to abstain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.core.progress import track
from genrebench.encoders.encoder import FORMS, Features, View
from genrebench.models.estimator import OUTSIDE, Examples
from genrebench.models.folds import make_folds
from genrebench.models.multiview.calibration import (
    USUAL_OUTSIDE_SHARE,
    HeldOut,
    learn_fusion,
    with_outside_share,
)
from genrebench.models.multiview.exact import ExactRidge
from genrebench.models.multiview.fusion import Fusion
from genrebench.models.multiview.iterative import IterativeRidge
from genrebench.models.multiview.ridge import HoldOut, Ridge, Rows, Targets, balancing_weights
from genrebench.models.multiview.scorer import MultiViewScorer, to_roots
from genrebench.models.precision import PrecisionCurve
from genrebench.models.scorer import Floats

MAX_EXACT_PAGES = 3000  # labelled ones; beyond, descent is quicker

_LEAST_SITES = 3
_FUSION_FOLDS = 5

# The default threshold aims at this precision on a crawl of which this share fits no genre...
_AIMED_PRECISION, _CRAWL_OUTSIDE_SHARE = 0.9, 0.4
# ...but labels at least this share of the palette's own pages, and none that is more likely wrong.
_LEAST_COVERAGE, _LEAST_THRESHOLD = 0.75, 0.5


def ridges_for(examples: Examples, features: Features, views: Sequence[View]) -> list[Ridge]:
    """`features` are those of the examples, and after them of any unlabelled pages."""
    solver = ExactRidge if len(examples.labels) <= MAX_EXACT_PAGES else IterativeRidge
    return [solver(features.sparse(view), len(examples.palette.genres) + 1) for view in views]


class Fitted(NamedTuple):
    scorer: MultiViewScorer
    # The held-out pages of the commonest form, on which the scorer is measured.
    form: int
    held_out: HeldOut
    sites: Rows


class Training:
    """`features` and `ridges` hold the examples, and after them any unlabelled pages."""

    def __init__(
        self, examples: Examples, features: Features, views: Sequence[View], ridges: list[Ridge]
    ) -> None:
        self.views, self.ridges, self.forms = tuple(views), ridges, features.forms
        self.genres = examples.palette.names
        self.classes = len(self.genres) + 1
        classes = np.where(examples.labels == OUTSIDE, len(self.genres), examples.labels)
        self.given = Targets(np.arange(len(classes)), classes, balancing_weights(classes))
        self.unlabelled = np.arange(len(classes), len(features))
        self.has_examples = np.bincount(classes, minlength=self.classes) > 0
        self.hold_out = HoldOut(_groups_to_hold_out(examples.sites, classes, len(features)), classes)
        has_view = np.column_stack([features.has(view) for view in views])
        # A view that some genre wholly lacks would only teach how the pages were stored.
        by_class = [has_view[self.given.rows[classes == each]].any(axis=0) for each in np.unique(classes)]
        self.is_learnt = np.all(by_class, axis=0)
        self.has_view = has_view & self.is_learnt

    def fit(self, targets_by_view: list[Targets] | None = None) -> Fitted:
        weights = [np.zeros((view.width, self.classes), np.int8) for view in self.views]
        units, intercepts = np.zeros(len(self.views)), np.zeros((len(self.views), self.classes))
        scores = np.zeros((2, *self.has_view.shape, self.classes), np.float32)
        scored = np.zeros_like(self.has_view)
        for view in track(np.flatnonzero(self.is_learnt).tolist(), "Fitting the views"):
            targets = targets_by_view[view] if targets_by_view else self.given
            model = self.ridges[view].fit(targets.only(self.has_view[targets.rows, view]), self.hold_out)
            weights[view], units[view] = to_roots(model.weights)
            intercepts[view] = model.intercepts
            scores[:, model.held_out_rows, view] = model.without_site, model.without_genre
            scored[model.held_out_rows, view] = True
        rows = self.given.rows[scored[self.given.rows].any(axis=1)]
        held_out = HeldOut(self.given.classes[rows], *scores[:, rows].astype(float))
        scorer = MultiViewScorer(
            genres=self.genres,
            views=self.views,
            weights=np.concatenate(weights),
            units=units,
            intercepts=intercepts,
            fusions=self._fusions(held_out, scored[rows]),
        )
        form = int(np.bincount(self.forms[rows]).argmax())
        typical = self.forms[rows] == form
        return Fitted(scorer, form, held_out.only(typical), self.hold_out.sites[rows[typical]])

    def set_threshold(self, fitted: Fitted, outside_share: float = USUAL_OUTSIDE_SHARE) -> None:
        """Measure the scorer, with fusions that have not seen the pages that they judge."""
        scorer, held_out, fusion = fitted.scorer, fitted.held_out, fitted.scorer.fusions[fitted.form]
        best, confidence = np.empty(len(held_out.classes), np.intp), np.empty(len(held_out.classes))
        for train, test in make_folds(held_out.classes, fitted.sites, _FUSION_FOLDS):
            unaware = self._fusion(held_out.only(train), fusion.view_weights > 0)
            unaware = with_outside_share(unaware, USUAL_OUTSIDE_SHARE, outside_share)
            best[test], confidence[test] = _best_and_confidence(unaware, held_out.without_site[test])
        right, inside = best == held_out.classes, held_out.classes < len(self.genres)
        scorer.curve = PrecisionCurve.measure(confidence, right, within_palette=bool(inside.all()))
        scorer.scores = {"held_out_accuracy": float(right[inside].mean())} if inside.any() else {}
        outside = _best_and_confidence(fusion, held_out.simulated_outside())[1]
        sizes = (len(confidence), len(outside))
        shares = np.array((1 - _CRAWL_OUTSIDE_SHARE, _CRAWL_OUTSIDE_SHARE))
        on_crawl = PrecisionCurve.measure(
            np.concatenate((confidence, outside)),
            np.concatenate((right, np.zeros(len(outside), bool))),
            np.repeat(shares / np.maximum(sizes, 1), sizes),
        )
        highest = float(np.quantile(confidence[inside], 1 - _LEAST_COVERAGE)) if inside.any() else 0
        scorer.threshold = max(min(on_crawl.threshold_for(_AIMED_PRECISION) or 1, highest), _LEAST_THRESHOLD)

    def _fusions(self, held_out: HeldOut, scored: NDArray[np.bool_]) -> list[Fusion]:
        absent_in = np.array([view.absent_in for view in self.views])
        by_form = [tuple((self.is_learnt & (form & absent_in == 0)).tolist()) for form in range(FORMS)]
        learnt = {
            counted: self._fusion(
                held_out.only(np.flatnonzero(scored[:, counted].all(axis=1))), np.array(counted)
            )
            for counted in set(by_form)
        }
        return [learnt[counted] for counted in by_form]

    def _fusion(self, held_out: HeldOut, counted: NDArray[np.bool_]) -> Fusion:
        usual = np.array([view.usual_weight for view in self.views])
        # The fewer the views, the more each weighs.
        return learn_fusion(
            held_out, counted * usual * np.sqrt(usual.sum() / usual[counted].sum()), self.has_examples
        )


def _best_and_confidence(fusion: Fusion, scores: Floats) -> tuple[Rows, Floats]:
    posterior = fusion.posterior(scores)
    return posterior.probabilities.argmax(axis=1), posterior.confidence


def _groups_to_hold_out(sites: np.ndarray, classes: Rows, pages: int) -> Rows:
    """Sites, but single pages where a genre has too few sites to learn anything without one."""
    numbered = np.unique(sites, return_inverse=True)[1]
    sites_of_class = np.bincount(np.unique(np.column_stack((classes, numbered)), axis=0)[:, 0])
    groups = np.arange(pages) + len(numbered)
    by_site = np.flatnonzero(sites_of_class[classes] >= _LEAST_SITES)
    groups[by_site] = numbered[by_site]
    return groups
