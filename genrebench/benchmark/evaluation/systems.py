"""Run methods and baselines on folds. `evaluate` and a benchmark's card both get their figures here."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from genrebench.benchmark.evaluation.baselines import baseline_predictions, four_gram_slots
from genrebench.benchmark.evaluation.crossval import out_of_fold
from genrebench.benchmark.evaluation.result import Answers
from genrebench.document.document import Document
from genrebench.models.estimator import Examples
from genrebench.models.folds import Fold
from genrebench.models.methods import new_classifier, scorer_type
from genrebench.scale.encoding import Encoder

DEFAULT_SEED = 0

_BASELINES = "baselines"


def encoder_for(methods: Iterable[str], baselines: bool, **others: Encoder) -> Encoder:
    """Encodes a page once for each of them, into a dictionary by name."""
    encoders = {method: scorer_type(method).encode for method in methods} | others
    return partial(_encode_with, encoders | ({_BASELINES: four_gram_slots} if baselines else {}))


def as_seen_by(name: str, examples: Examples) -> Examples:
    return replace(examples, encoded=[encodings[name] for encodings in examples.encoded])


def method_answers(
    method: str, examples: Examples, folds: Sequence[Fold], seed: int = DEFAULT_SEED
) -> Answers:
    judgement = out_of_fold(new_classifier(method, seed), as_seen_by(method, examples), folds)
    return Answers(judgement.best, judgement.confidence)


def baseline_answers(examples: Examples, folds: Sequence[Fold]) -> dict[str, Answers]:
    predictions = baseline_predictions(as_seen_by(_BASELINES, examples), folds)
    return {name: Answers(genres) for name, genres in predictions.items()}


def _encode_with(encoders: dict[str, Encoder], document: Document) -> dict[str, Any]:
    return {name: encode(document) for name, encode in encoders.items()}
