"""Judge each page with a model that was trained without it."""

from collections.abc import Iterable

import numpy as np

from genrebench.core.progress import track
from genrebench.models.estimator import Examples, GenreClassifier
from genrebench.models.folds import Fold, in_row_order
from genrebench.models.scorer import Judgement


def out_of_fold(classifier: GenreClassifier, examples: Examples, folds: Iterable[Fold]) -> Judgement:
    """The judgements of the folds' test rows, in the order of the rows.

    Folds of several repeats may follow each other; the result then holds one repeat after another.
    """
    folds = list(folds)
    scorers = track(classifier.learn_folds(examples, folds), "Cross-validating", len(folds))
    parts = [
        scorer.judge(examples.take(test).encoded) for scorer, (_, test) in zip(scorers, folds, strict=True)
    ]
    order = in_row_order(folds)
    reasons = [reason for part in parts for reason in part.reasons]
    return Judgement(
        np.concatenate([part.probabilities for part in parts])[order],
        np.concatenate([part.view_votes for part in parts])[order],
        np.concatenate([part.confidence for part in parts])[order],
        [reasons[row] for row in order],
    )
