"""Run methods and baselines on folds. `evaluate` and a benchmark's card both get their figures here."""

from collections.abc import Iterable, Sequence

from genrebench.benchmark.evaluation.baselines import FOUR_GRAM_VIEW, baseline_predictions
from genrebench.benchmark.evaluation.crossval import out_of_fold
from genrebench.benchmark.evaluation.result import Answers
from genrebench.benchmark.evaluation.scores import as_sets
from genrebench.encoders.encoder import View
from genrebench.models.estimator import Examples
from genrebench.models.folds import Fold
from genrebench.models.methods import new_classifier

DEFAULT_SEED = 0


def views_for(methods: Iterable[str], baselines: bool) -> list[View]:
    views = [view for method in methods for view in new_classifier(method).needed_views()]
    return [*views, FOUR_GRAM_VIEW] if baselines else views


def method_answers(
    method: str, examples: Examples, folds: Sequence[Fold], seed: int = DEFAULT_SEED
) -> Answers:
    judgement = out_of_fold(new_classifier(method, seed), examples, folds)
    best = as_sets(judgement.best, len(examples.palette.genres))
    return Answers(judgement.best_labels, judgement.confidence, best)


def baseline_answers(examples: Examples, folds: Sequence[Fold]) -> dict[str, Answers]:
    predictions = baseline_predictions(examples, folds)
    return {name: Answers(genres) for name, genres in predictions.items()}
