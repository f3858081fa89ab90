"""What is settled before a model is trained: its pages, its views, and what it may know of the web."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, Self

from threadpoolctl import threadpool_limits

from genrebench.encoders.encoder import Features, View, join
from genrebench.encoders.web import WEB_VIEW
from genrebench.models.estimator import Examples
from genrebench.models.multiview.background import Background, corpora_behind
from genrebench.models.multiview.fit import (
    USUAL_FIT,
    WITH_THE_WEB,
    WITHOUT_THE_WEB,
    lifts_for_usual_pages,
    with_fit,
)
from genrebench.models.multiview.fusion import Posterior
from genrebench.models.multiview.learners import Learners
from genrebench.models.multiview.measuring import held_out_posterior, measure
from genrebench.models.multiview.ridge import Targets
from genrebench.models.multiview.scaling import Scaling
from genrebench.models.multiview.scorer import MultiViewScorer
from genrebench.models.multiview.training import Training

MAX_EXACT_PAGES = 3000  # labelled ones; beyond, descent is quicker

_MAX_EXACT_UNLABELLED = 3000
_PAGES_WORTH_THREADS = 2000


class Trained(NamedTuple):
    scorer: MultiViewScorer
    held_out: Posterior  # of the labelled pages that fit some genre


@dataclass(frozen=True)
class Plan:
    examples: Examples
    views: tuple[View, ...]
    background: Background | None
    held_out_corpora: list[str]
    max_exact_pages: int
    usual_fit: float = USUAL_FIT

    @classmethod
    def for_examples(
        cls, examples: Examples, views: tuple[View, ...], hold_out: Sequence[str], max_exact_pages: int
    ) -> Self:
        if WEB_VIEW not in views:
            return cls(examples, views, None, [], max_exact_pages)
        corpora = sorted({*hold_out, *corpora_behind(examples.features, examples.labels)})
        return cls(examples, views, Background.without(corpora), corpora, max_exact_pages)

    def supervised(self) -> Trained:
        return self.trained(self.training())

    def training(self, unlabelled: Features | None = None) -> Training:
        features = join([self.examples.features, unlabelled]) if unlabelled else self.examples.features
        return Training(self.examples, self.learners(features))

    def trained(self, training: Training, targets_by_view: list[Targets] | None = None) -> Trained:
        with self.suitable_threads(len(training.unlabelled)):
            fitted = training.fit(targets_by_view)
            features, weights = self.examples.features, WITH_THE_WEB if self.background else WITHOUT_THE_WEB
            fitted = fitted._replace(scorer=with_fit(fitted, training, features, self.background, weights))
            fitted.scorer.fit_lifts = lifts_for_usual_pages(fitted, features, self.usual_fit)
            posterior = held_out_posterior(fitted, training, features)
        measure(fitted, posterior)
        if self.held_out_corpora:
            fitted.scorer.scores = {**fitted.scorer.scores, "held_out_corpora": self.held_out_corpora}
        is_inside = fitted.held_out.classes < len(training.genres)
        return Trained(fitted.scorer, Posterior._make(field[is_inside] for field in posterior))

    def learners(self, features: Features) -> Learners:
        """`features` are those of the examples, and after them of any unlabelled pages."""
        scalings = {view: self._scaling_of(view) for view in self.views if view.is_raw}
        is_exact = self._is_exact(unlabelled=len(features) - len(self.examples.labels))
        classes = len(self.examples.palette.genres) + 1
        return Learners.of(features, self.views, scalings, classes=classes, exactly=is_exact)

    def suitable_threads(self, unlabelled: int = 0) -> AbstractContextManager[object]:
        """Only a large exact solve keeps BLAS's threads busy. Otherwise they spin, and slow the work."""
        is_large = len(self.examples.labels) + unlabelled > _PAGES_WORTH_THREADS
        return threadpool_limits(None if is_large and self._is_exact(unlabelled) else 1, "blas")

    def _is_exact(self, unlabelled: int) -> bool:
        return len(self.examples.labels) <= self.max_exact_pages and unlabelled <= _MAX_EXACT_UNLABELLED

    def _scaling_of(self, view: View) -> Scaling:
        if view == WEB_VIEW and self.background:
            return self.background.scaling
        return Scaling.of(self.examples.features.dense(view))
