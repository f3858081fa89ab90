"""What `analyze explain` finds. Each list of rows is also written as a CSV file."""

from dataclasses import dataclass
from typing import Any

from genrebench.benchmark.evaluation.scores import Scores


@dataclass(frozen=True)
class ClassifierRow:
    """Held-out scores with untuned settings, averaged over genres. None if it could not be fitted."""

    classifier: str
    precision: float | None
    recall: float | None
    f1: float | None
    accuracy: float | None


@dataclass(frozen=True)
class TunedRow:
    classifier: str
    settings: dict[str, Any]  # as chosen on all texts
    inner_accuracy: float
    accuracy: float
    transfer_accuracy: float | None


@dataclass(frozen=True)
class GroupRow:
    group: str
    features: int
    classifier: str
    accuracy: float


@dataclass(frozen=True)
class ModelRow:
    model: str
    accuracy: float
    macro_f1: float
    transfer_accuracy: float | None
    transfer_macro_f1: float | None


@dataclass(frozen=True)
class CurveRow:
    method: str
    features: int
    added: str
    inner_accuracy: float


@dataclass(frozen=True)
class SelectedRow:
    feature: str
    description: str
    coefficient: float
    votes: int
    mean_importance: float
    folds_that_select_it: int
    correlation_with_length: float


@dataclass(frozen=True)
class WeightRow:
    genre: str
    feature: str
    weight: float
    folds_with_this_sign: int
    weight_per_1000_words: float
    mean: float
    mean_of_other_genres: float


@dataclass(frozen=True)
class Explanation:
    """`accuracy` is the main model's: in each fold, the tuned classifier that its training texts chose."""

    accuracy: float
    length_accuracy: float
    selected_accuracy: float
    transfer_accuracy: float | None
    classifier: str  # the one chosen on all texts, which is applied to the test input
    scores: Scores
    transfer: Scores | None
    protocol: dict[str, Any]
    median_words: dict[str, float]
    models: list[ModelRow]
    classifiers: list[ClassifierRow]
    tuned: list[TunedRow]
    groups: list[GroupRow]
    curves: list[CurveRow]
    selected: list[SelectedRow]
    weights: list[WeightRow]
