"""From labelled pages to a scorer: fit each view, fuse them, and choose where to abstain."""

import numpy as np
from numpy.typing import NDArray

from genrebench.encoders.hashed.encoder import CHANNEL_VIEWS, FIRST_SLOTS, SLOTS, VIEWS
from genrebench.models.estimator import OUTSIDE, Examples
from genrebench.models.folds import make_folds
from genrebench.models.multiview.calibration import (
    USUAL_OUTSIDE_SHARE,
    HeldOut,
    learn_fusion,
    with_outside_share,
)
from genrebench.models.multiview.fusion import Fusion, situation_of, views_by_situation
from genrebench.models.multiview.ridge import Lesson, Rows, balancing_weights, fit_view
from genrebench.models.multiview.scorer import MultiViewScorer, to_roots
from genrebench.models.multiview.similarity import PageSet
from genrebench.models.precision import PrecisionCurve
from genrebench.models.scorer import Floats

_LEAST_SITES = 3
_FUSION_FOLDS = 5

# The default threshold aims at this precision on a crawl of which this share fits no genre...
_AIMED_PRECISION, _CRAWL_OUTSIDE_SHARE = 0.9, 0.4
# ...but labels at least this share of the palette's own pages, and none that is more likely wrong.
_LEAST_COVERAGE, _LEAST_THRESHOLD = 0.75, 0.5


class Training:
    """`pages` holds the examples, and after them any unlabelled pages."""

    def __init__(self, examples: Examples, pages: PageSet) -> None:
        self.pages = pages
        self.genres = examples.palette.names
        self.width = len(self.genres) + 1
        classes = np.where(examples.labels == OUTSIDE, len(self.genres), examples.labels)
        self.given = Lesson(np.arange(len(classes)), classes, balancing_weights(classes))
        self.taught_classes = np.bincount(classes, minlength=self.width) > 0
        self.sites = _groups_to_hold_out(examples.sites, classes, len(pages.pages))
        self.situations = np.array([situation_of(page) for page in pages.pages])
        has_view = np.array([page.views for page in pages.pages])
        # A view that some genre wholly lacks would only teach how the pages were stored.
        self.taught_views = np.all(
            [has_view[self.given.rows[classes == c]].any(axis=0) for c in set(classes)], axis=0
        )
        self.has_view = has_view & self.taught_views

    def scorer(self, lessons: list[Lesson] | None = None) -> MultiViewScorer:
        weights = np.zeros((SLOTS, self.width), np.int8)
        units, intercepts = np.zeros(len(VIEWS)), np.zeros((len(VIEWS), self.width))
        scores = np.zeros((2, *self.has_view.shape, self.width))
        scored = np.zeros_like(self.has_view)
        for view in np.flatnonzero(self.taught_views).tolist():
            lesson = lessons[view] if lessons else self.given
            model = fit_view(
                self.pages, view, lesson.only(self.has_view[lesson.rows, view]), self.sites, self.width
            )
            slots = slice(*FIRST_SLOTS[np.searchsorted(CHANNEL_VIEWS, (view, view + 1))])
            weights[slots], units[view] = to_roots(model.weights[slots])
            intercepts[view] = model.intercepts
            scores[:, model.held_out_rows, view] = model.without_site, model.without_genre
            scored[model.held_out_rows, view] = True
        rows = self.given.rows[scored[self.given.rows].any(axis=1)]
        held_out = HeldOut(self.given.classes[rows], scores[0, rows], scores[1, rows])
        fusions = self._fusions(held_out, scored[rows])
        scorer = MultiViewScorer(self.genres, weights, units, intercepts, fusions)
        self._commonest = np.bincount(self.situations[rows]).argmax()
        typical = self.situations[rows] == self._commonest
        self._held_out, self._held_out_sites = held_out.only(typical), self.sites[rows[typical]]
        return scorer

    def set_threshold(self, scorer: MultiViewScorer, outside_share: float = USUAL_OUTSIDE_SHARE) -> None:
        """Measure the latest scorer, with fusions that have not seen the pages that they judge."""
        held_out, fusion = self._held_out, scorer.fusions[self._commonest]
        best, confidence = np.empty(len(held_out.classes), np.intp), np.empty(len(held_out.classes))
        for train, test in make_folds(held_out.classes, self._held_out_sites, _FUSION_FOLDS):
            unaware = learn_fusion(held_out.only(train), fusion.view_weights > 0, self.taught_classes)
            unaware = with_outside_share(unaware, USUAL_OUTSIDE_SHARE, outside_share)
            best[test], confidence[test] = _best_and_confidence(unaware, held_out.without_site[test])
        right, inside = best == held_out.classes, held_out.classes < len(self.genres)
        scorer.curve = PrecisionCurve.measure(confidence, right, within_palette=bool(inside.all()))
        scorer.scores = {"held_out_accuracy": float(right[inside].mean())} if inside.any() else {}
        strangers = _best_and_confidence(fusion, held_out.strangers())[1]
        sizes = (len(confidence), len(strangers))
        on_crawl = PrecisionCurve.measure(
            np.concatenate((confidence, strangers)),
            np.concatenate((right, np.zeros(len(strangers), bool))),
            np.repeat(
                np.array((1 - _CRAWL_OUTSIDE_SHARE, _CRAWL_OUTSIDE_SHARE)) / np.maximum(sizes, 1), sizes
            ),
        )
        highest = float(np.quantile(confidence[inside], 1 - _LEAST_COVERAGE)) if inside.any() else 0
        scorer.threshold = max(min(on_crawl.threshold_for(_AIMED_PRECISION) or 1, highest), _LEAST_THRESHOLD)

    def _fusions(self, held_out: HeldOut, scored: NDArray[np.bool_]) -> list[Fusion]:
        wanted = [tuple(views) for views in (views_by_situation() & self.taught_views).tolist()]
        learnt = {}
        for views in set(wanted):
            having_all = held_out.only(np.flatnonzero(scored[:, views].all(axis=1)))
            learnt[views] = learn_fusion(having_all, np.array(views), self.taught_classes)
        return [learnt[views] for views in wanted]


def _best_and_confidence(fusion: Fusion, scores: Floats) -> tuple[Rows, Floats]:
    opinion = fusion.opinion(scores)
    return opinion.probabilities.argmax(axis=1), opinion.confidence


def _groups_to_hold_out(sites: np.ndarray, classes: Rows, pages: int) -> Rows:
    """Sites, but single pages where a genre has too few sites to learn anything without one."""
    numbered = np.unique(sites, return_inverse=True)[1]
    sites_of_class = np.bincount(np.unique(np.column_stack((classes, numbered)), axis=0)[:, 0])
    groups = np.arange(pages) + len(numbered)
    by_site = np.flatnonzero(sites_of_class[classes] >= _LEAST_SITES)
    groups[by_site] = numbered[by_site]
    return groups
