"""The scores to beat, from `train` to `test`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genrebench.benchmark.evaluation.baselines import FOUR_GRAMS, MAJORITY, baseline_predictions
from genrebench.benchmark.evaluation.crossval import out_of_fold
from genrebench.benchmark.evaluation.scores import score
from genrebench.benchmark.features import BASELINE_VIEW
from genrebench.benchmark.health.result import Baseline
from genrebench.core.page import Page
from genrebench.io.readers.benchmark_folder import read_config
from genrebench.models.estimator import Examples, GenreClassifier
from genrebench.models.folds import Fold
from genrebench.models.methods import DEFAULT_METHOD


def simple_baselines(folder: Path, pages: Sequence[Page]) -> list[Baseline]:
    """On every page. The card prints the code of the second, and must stay in step with it."""
    labels = np.unique([str(page.label) for page in pages], return_inverse=True)[1]
    if not (fold := _official_fold(pages, labels)):
        return []
    train, test = fold
    counts = np.array([_features(row) for row in read_config(folder, BASELINE_VIEW)])
    table = np.log1p(np.nan_to_num(counts))
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(
        table[train], labels[train]
    )
    guesses = {
        MAJORITY: np.full(len(test), np.bincount(labels[train]).argmax()),
        f"logistic regression on {BASELINE_VIEW}": model.predict(table[test]),
    }
    return [_scored(name, pages, fold, labels, guessed) for name, guessed in guesses.items()]


def model_baselines(
    classifier: GenreClassifier, pages: Sequence[Page], examples: Examples, four_grams: Examples
) -> list[Baseline]:
    if not (fold := _official_fold(pages, examples.labels)):
        return []
    guesses = {
        FOUR_GRAMS: baseline_predictions(four_grams, [fold])[FOUR_GRAMS],
        DEFAULT_METHOD: out_of_fold(classifier, examples, [fold]).best,
    }
    return [_scored(name, pages, fold, examples.labels, guessed) for name, guessed in guesses.items()]


def _features(row: dict[str, Any]) -> NDArray[np.float64]:
    return np.array([value for name, value in row.items() if name not in ("id", "label", "split")], float)


def _official_fold(pages: Sequence[Page], labels: NDArray[np.intp]) -> Fold | None:
    train, test = (np.flatnonzero([page.split == split for page in pages]) for split in ("train", "test"))
    return (train, test) if len(test) and len(set(labels[train])) > 1 else None


def _scored(
    name: str, pages: Sequence[Page], fold: Fold, labels: NDArray[np.intp], guesses: NDArray[np.intp]
) -> Baseline:
    train, test = fold
    genres = [str(number) for number in range(labels.max() + 1)]
    scores = score(labels[test], guesses, genres, [str(pages[row].site) for row in test])
    return Baseline(name, scores.accuracy, scores.accuracy_interval, scores.macro_f1, len(train), len(test))
