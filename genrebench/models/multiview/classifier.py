"""Training the multi-view scorer."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager

import numpy as np
from threadpoolctl import threadpool_limits

from genrebench.core.errors import InputError
from genrebench.encoders.encoder import Features, View, join
from genrebench.encoders.hashed.encoder import UNICODE_CUES
from genrebench.models.estimator import Examples, GenreClassifier, most_unlabelled
from genrebench.models.folds import Fold
from genrebench.models.multiview.calibration import (
    USUAL_OUTSIDE_SHARE,
    estimate_outside_share,
    with_outside_share,
)
from genrebench.models.multiview.cotraining import CoTraining
from genrebench.models.multiview.scorer import MultiViewScorer
from genrebench.models.multiview.training import MAX_EXACT_PAGES, Fitted, Training, ridges_for

# A page of no genre would be taught as one, so the more unlike the pool, the less of it is used.
_LEFT_OUT_PER_UNLIKE = 1.6
# Most pages that look unlike the training pages are just from another time or kind of site.
_OUTSIDE_PER_UNLIKE = 0.25
_PAGES_WORTH_THREADS = 2000


class MultiViewClassifier(GenreClassifier):
    """Linear views, fused and calibrated. With `fit(..., unlabelled=)`, they teach each other.

    `views` may be sparse or dense, and of any encoders. By default they are the five hashed ones.
    """

    def __init__(self, random_state: int = 0, views: Sequence[View] | None = None) -> None:
        self.random_state = random_state
        self.views = views

    def needed_views(self) -> tuple[View, ...]:
        views = UNICODE_CUES.views if self.views is None else tuple(self.views)
        if all(view.absent_in for view in views):
            raise InputError("Give at least one view that every page has, such as `text`.")
        return views

    def learn(self, examples: Examples, unlabelled: Features | None = None) -> MultiViewScorer:
        with _suitable_threads(len(examples.labels), len(unlabelled or ())):
            training = self._training(examples, examples.features)
            fitted = training.fit()
            training.set_threshold(fitted)
            return self._co_trained(examples, unlabelled, training, fitted) if unlabelled else fitted.scorer

    def _co_trained(
        self, examples: Examples, unlabelled: Features, training: Training, fitted: Fitted
    ) -> MultiViewScorer:
        """Or the supervised scorer, if co-training loses. Both learn how much of the pool fits no genre."""
        scores = fitted.scorer.scores  # guessed labels would carry a trace of the held-out pages
        posterior = fitted.scorer.posterior(unlabelled)
        unlike = estimate_outside_share(posterior.fit) - USUAL_OUTSIDE_SHARE
        used = math.ceil(len(unlabelled) * (1 - _LEFT_OUT_PER_UNLIKE * unlike))
        surest = np.argsort(-posterior.confidence, kind="stable")[:used]
        drawn = np.random.default_rng(self.random_state).permutation(surest)[
            : most_unlabelled(len(examples.labels))
        ]

        with_pool = self._training(examples, join([examples.features, unlabelled[drawn]]))
        co_training = CoTraining(with_pool)
        alone, together = co_training.compare(self.random_state)
        points = 100 * (together - alone)
        change = f"changed cross-validated accuracy on their mix of genres by {points:+.1f} points"
        if together < alone or not together:
            note = f"Co-training was dropped: the unlabelled pages {change}."
        else:
            note = f"Co-trained on {len(drawn):,} unlabelled pages, which {change}."
            fitted = with_pool.fit(co_training.targets(with_pool.given))

        scorer, outside_share = fitted.scorer, USUAL_OUTSIDE_SHARE + _OUTSIDE_PER_UNLIKE * unlike
        scorer.fusions = [with_outside_share(f, USUAL_OUTSIDE_SHARE, outside_share) for f in scorer.fusions]
        training.set_threshold(fitted, outside_share)
        scorer.scores, scorer.note = scores, note
        return scorer

    def learn_folds(self, examples: Examples, folds: Iterable[Fold]) -> Iterator[MultiViewScorer]:
        views = self.needed_views()
        ridges = ridges_for(examples, examples.features, views)
        for train, _ in folds:
            part = examples.take(train)
            with _suitable_threads(len(examples.labels), unlabelled=0):
                fitted = Training(
                    part, part.features, views, [ridge.of_pages(train) for ridge in ridges]
                ).fit()
            yield fitted.scorer

    def _training(self, examples: Examples, features: Features) -> Training:
        views = self.needed_views()
        return Training(examples, features, views, ridges_for(examples, features, views))


def _suitable_threads(labelled: int, unlabelled: int) -> AbstractContextManager[object]:
    """Only a large exact solve keeps BLAS's threads busy. Otherwise they spin, and slow the work."""
    is_large_solve = labelled <= MAX_EXACT_PAGES and labelled + unlabelled > _PAGES_WORTH_THREADS
    return threadpool_limits(None if is_large_solve else 1, "blas")
