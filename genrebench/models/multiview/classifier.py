"""Training the multi-view scorer."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from genrebench.encoders.hashed.encoder import Bags
from genrebench.models.estimator import Examples, GenreClassifier
from genrebench.models.folds import Fold
from genrebench.models.multiview.calibration import (
    USUAL_OUTSIDE_SHARE,
    estimate_outside_share,
    with_outside_share,
)
from genrebench.models.multiview.cotraining import CoTraining
from genrebench.models.multiview.ridge import MAX_EXACT_PAGES, Lesson
from genrebench.models.multiview.scorer import MultiViewScorer
from genrebench.models.multiview.similarity import PageSet
from genrebench.models.multiview.training import Training

_MAX_UNLABELLED = 2500
# A page of no genre would be taught as one, so the stranger the pool, the less of it is used.
_LEFT_OUT_PER_UNLIKE = 1.6
# Most pages that look unlike the training pages are just from another time or kind of site.
_OUTSIDE_PER_UNLIKE = 0.25


class MultiViewClassifier(GenreClassifier):
    """Five linear views, fused and calibrated. With `fit(..., unlabelled=)`, they teach each other."""

    scorer_type = MultiViewScorer

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def learn(self, examples: Examples, unlabelled: Sequence[Bags] = ()) -> MultiViewScorer:
        training = Training(examples, PageSet(examples.encoded))
        supervised = training.scorer()
        training.set_threshold(supervised)
        if not len(unlabelled):
            return supervised
        opinion = supervised.opinion(unlabelled)
        unlike = estimate_outside_share(opinion.fit) - USUAL_OUTSIDE_SHARE
        used = math.ceil(len(unlabelled) * (1 - _LEFT_OUT_PER_UNLIKE * unlike))
        surest = np.argsort(-opinion.confidence, kind="stable")[:used]
        room = min(_MAX_UNLABELLED, max(MAX_EXACT_PAGES - len(examples.labels), 0))
        drawn = np.random.default_rng(self.random_state).permutation(surest)[:room]
        pool = [unlabelled[row] for row in drawn]
        scorer, note = supervised, f"Co-training is not tried beyond {MAX_EXACT_PAGES:,} labelled pages."
        if pool:
            training = Training(examples, PageSet([*examples.encoded, *pool]))
            lessons, note = self._co_train(training)
            scorer = training.scorer(lessons)
        outside_share = USUAL_OUTSIDE_SHARE + _OUTSIDE_PER_UNLIKE * unlike
        scorer.fusions = [with_outside_share(f, USUAL_OUTSIDE_SHARE, outside_share) for f in scorer.fusions]
        training.set_threshold(scorer, outside_share)
        scorer.scores, scorer.note = supervised.scores, note  # guessed labels carry a trace of held-out pages
        return scorer

    def learn_folds(self, examples: Examples, folds: Iterable[Fold]) -> Iterator[MultiViewScorer]:
        pages = PageSet(examples.encoded)
        part_of = pages.subset if len(examples.labels) <= MAX_EXACT_PAGES else pages.apart
        for train, _ in folds:
            yield Training(examples.take(train), part_of(train)).scorer()

    def _co_train(self, training: Training) -> tuple[list[Lesson] | None, str]:
        """Each view's lesson, unless cross-validation shows a loss, and a note that says which."""
        given = training.given
        unlabelled = np.arange(len(given.rows), len(training.has_view))
        teaching = CoTraining(training.pages, training.has_view, unlabelled, training.width)
        alone, together = teaching.compare(given, training.sites, self.random_state)
        figures = f"cross-validated accuracy was {together:.1%} with it and {alone:.1%} without"
        if together < alone or not together:
            return None, f"Co-training was dropped: {figures}."
        return teaching.lessons(given), f"Co-trained on {len(unlabelled):,} unlabelled pages: {figures}."
