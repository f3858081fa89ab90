"""The scores to beat on `test`: those of `evaluate --split benchmark`, and one that needs no content."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genrebench.benchmark.evaluation.baselines import FOUR_GRAMS, MAJORITY, majority_predictions
from genrebench.benchmark.evaluation.protocols import benchmark_fold
from genrebench.benchmark.evaluation.scores import score
from genrebench.benchmark.evaluation.systems import baseline_answers, method_answers
from genrebench.benchmark.features import BASELINE_VIEW
from genrebench.benchmark.health.result import Baseline
from genrebench.core.page import Page
from genrebench.io.readers.benchmark_folder import read_config
from genrebench.models.estimator import Examples
from genrebench.models.folds import Fold
from genrebench.models.methods import DEFAULT_METHOD


def simple_baselines(folder: Path, pages: Sequence[Page]) -> list[Baseline]:
    """On every page. The card prints the code of the second, and must stay in step with it."""
    labels = np.unique([str(page.label) for page in pages], return_inverse=True)[1]
    if not (fold := _usable_fold(pages, labels)):
        return []
    train, test = fold
    counts = np.array([_features(row) for row in read_config(folder, BASELINE_VIEW)])
    table = np.log1p(np.nan_to_num(counts))
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(
        table[train], labels[train]
    )
    guesses = {
        MAJORITY: majority_predictions(labels, fold),
        f"logistic regression on {BASELINE_VIEW}": model.predict(table[test]),
    }
    return _scored(guesses, fold, labels, sites=np.array([page.site for page in pages], object))


def model_baselines(pages: Sequence[Page], examples: Examples) -> list[Baseline]:
    """The examples are the whole benchmark, encoded for the default method and the baselines."""
    if not (fold := _usable_fold(pages, examples.labels)):
        return []
    guesses = {
        FOUR_GRAMS: baseline_answers(examples, [fold])[FOUR_GRAMS].genres,
        DEFAULT_METHOD: method_answers(DEFAULT_METHOD, examples, [fold]).genres,
    }
    return _scored(guesses, fold, examples.labels, examples.sites)


def _features(row: dict[str, Any]) -> NDArray[np.float64]:
    return np.array([value for name, value in row.items() if name not in ("id", "label", "split")], float)


def _usable_fold(pages: Sequence[Page], labels: NDArray[np.intp]) -> Fold | None:
    train, test = benchmark_fold(pages)
    return (train, test) if len(test) and len(set(labels[train])) > 1 else None


def _scored(
    guesses: dict[str, NDArray[np.intp]], fold: Fold, labels: NDArray[np.intp], sites: NDArray[Any]
) -> list[Baseline]:
    train, test = fold
    genres = [str(number) for number in range(labels.max() + 1)]
    scored = {name: score(labels[test], guessed, genres, sites[test]) for name, guessed in guesses.items()}
    return [
        Baseline(
            method=name,
            accuracy=scores.accuracy,
            accuracy_interval=scores.accuracy_interval,
            macro_f1=scores.macro_f1,
            train_pages=len(train),
            test_pages=len(test),
        )
        for name, scores in scored.items()
    ]
