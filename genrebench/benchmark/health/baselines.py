"""The scores to beat on `test`: those of `evaluate --split benchmark`, and one that needs no content."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genrebench.benchmark.evaluation.baselines import FOUR_GRAMS, MAJORITY, majority_predictions
from genrebench.benchmark.evaluation.protocols import benchmark_fold
from genrebench.benchmark.evaluation.scores import LabelSets, as_sets, score_sets
from genrebench.benchmark.evaluation.systems import baseline_answers, method_answers
from genrebench.benchmark.features import BASELINE_VIEW
from genrebench.benchmark.health.result import Baseline
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.io.readers.benchmark_folder import read_config
from genrebench.models.estimator import Examples
from genrebench.models.folds import Fold
from genrebench.models.methods import DEFAULT_METHOD


def simple_baselines(folder: Path, pages: Sequence[Page], palette: Palette) -> list[Baseline]:
    """On every page. The card prints the code of the second, and must stay in step with it."""
    truth = np.array([[genre in page.labels for genre in palette.names] for page in pages])
    if not (fold := _usable_fold(pages, truth)):
        return []
    counts = np.array([_features(row) for row in read_config(folder, BASELINE_VIEW)])
    table = np.log1p(np.nan_to_num(counts))
    guesses = {
        MAJORITY: majority_predictions(truth, fold),
        f"logistic regression on {BASELINE_VIEW}": _by_regression(table, truth, fold, palette),
    }
    return _scored(guesses, fold, truth, sites=np.array([page.site for page in pages], object))


def model_baselines(pages: Sequence[Page], examples: Examples) -> list[Baseline]:
    """The examples are the whole benchmark, encoded for the default method and the baselines."""
    if not (fold := _usable_fold(pages, examples.memberships)):
        return []
    guesses = {
        FOUR_GRAMS: baseline_answers(examples, [fold])[FOUR_GRAMS].labels,
        DEFAULT_METHOD: method_answers(DEFAULT_METHOD, examples, [fold]).labels,
    }
    return _scored(guesses, fold, examples.memberships, examples.sites)


def _by_regression(table: NDArray[np.float64], truth: LabelSets, fold: Fold, palette: Palette) -> LabelSets:
    train, test = fold
    regression = LogisticRegression(max_iter=1000)
    if not palette.multi_label:
        model = make_pipeline(StandardScaler(), regression).fit(table[train], truth[train].argmax(axis=1))
        return as_sets(model.predict(table[test]), len(palette.genres))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Label .* is present in all training examples")
        model = make_pipeline(StandardScaler(), OneVsRestClassifier(regression))
        return model.fit(table[train], truth[train]).predict(table[test]).astype(bool)


def _features(row: dict[str, Any]) -> NDArray[np.float64]:
    return np.array([value for name, value in row.items() if name not in ("id", "label", "split")], float)


def _usable_fold(pages: Sequence[Page], truth: LabelSets) -> Fold | None:
    train, test = benchmark_fold(pages)
    return (train, test) if len(test) and len(np.unique(truth[train], axis=0)) > 1 else None


def _scored(
    guesses: dict[str, LabelSets], fold: Fold, truth: LabelSets, sites: NDArray[Any]
) -> list[Baseline]:
    train, test = fold
    genres = [str(number) for number in range(truth.shape[1])]
    scored = {name: score_sets(truth[test], given, genres, sites[test]) for name, given in guesses.items()}
    return [
        Baseline(
            method=name,
            accuracy=scores.accuracy,
            accuracy_interval=scores.accuracy_interval,
            macro_f1=scores.macro_f1,
            train_pages=len(train),
            test_pages=len(test),
            micro_f1=scores.micro_f1,
            micro_f1_interval=scores.micro_f1_interval,
        )
        for name, scores in scored.items()
    ]
