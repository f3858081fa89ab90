"""Judge each page with a model that was trained without it."""

from collections.abc import Iterable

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
    parts = [scorer.judge(examples.features[test]) for scorer, (_, test) in zip(scorers, folds, strict=True)]
    return Judgement.join(parts, in_row_order(folds))
