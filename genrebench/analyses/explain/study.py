"""The whole experiment, run once in each outer fold and once on all texts.

The folds give the held-out figures. The run on all texts gives the description, and the models to transfer.
"""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from joblib.externals.loky import get_reusable_executor
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from genrebench.analyses.explain.catalogue import GROUPS
from genrebench.analyses.explain.classifiers import CLASSIFIERS
from genrebench.analyses.explain.rankings import METHODS
from genrebench.analyses.explain.selection import Choice, choose, count_votes, new_explainer
from genrebench.analyses.explain.trials import LENGTH, RATES, Indices, Search, Split, Texts
from genrebench.analyses.explain.tuning import Candidate, answer, screen, shortlist, tune
from genrebench.core.progress import track
from genrebench.models.folds import make_folds

FOLDS = 5
MODELS = ("All features", "Selected features", "Counts per 1,000 words", "Length alone", "Largest genre")
MAIN, SELECTED, PER_1000_WORDS, LENGTH_ALONE, LARGEST_GENRE = MODELS


@dataclass
class SplitRun:
    """All that is learnt from one split's training texts, with the answers for its test texts."""

    split: Split
    test_rows: Indices
    screened: dict[str, Candidate] = field(default_factory=dict)
    tuned: dict[str, Candidate] = field(default_factory=dict)
    choices: dict[str, Choice] = field(default_factory=dict)
    by_group: dict[tuple[str, str], Indices] = field(default_factory=dict)  # by group and classifier
    by_model: dict[str, Indices] = field(default_factory=dict)

    @property
    def best(self) -> list[Candidate]:
        """This run's own shortlist, tuned, with the winner first."""
        candidates = [self.tuned[name] for name in shortlist(self.screened)]
        return sorted(candidates, key=lambda candidate: -candidate.inner_accuracy)

    @property
    def selected(self) -> list[int]:
        return [vote.column for vote in count_votes(self.choices.values())]


@dataclass(frozen=True)
class Study:
    texts: Texts
    test: Texts | None
    folds: list[SplitRun]
    whole: SplitRun

    def held_out(self, answers_by_fold: Iterable[Indices]) -> Indices:
        """Each text's answer from the fold that did not train on it."""
        answers = np.empty(len(self.texts.labels), np.intp)
        answers[np.concatenate([run.test_rows for run in self.folds])] = np.concatenate(list(answers_by_fold))
        return answers


class Call(NamedTuple):
    """A call for any process to make, and where its result belongs."""

    results: dict[Any, Any]
    key: Any
    function: Callable[..., Any]
    arguments: tuple[Any, ...]


def run_study(texts: Texts, test: Texts | None, search: Search) -> Study:
    try:
        return _study(texts, test, search)
    finally:
        if search.jobs != 1:  # joblib would keep its idle workers for five minutes
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def _study(texts: Texts, test: Texts | None, search: Search) -> Study:
    no_rows = np.empty(0, np.intp)
    whole = SplitRun(Split(texts, test or texts[no_rows], search), no_rows)
    folds = [
        SplitRun(Split(texts[train], texts[held_out], search), held_out)
        for train, held_out in make_folds(texts.labels, texts.groups, FOLDS, search.seed)
    ]
    runs = [*folds, whole]
    screening = [Call(run.screened, name, screen, (run.split, name)) for run in runs for name in CLASSIFIERS]
    _carry_out(screening, "Screening classifiers", search)
    # The tables follow the overall shortlist through every fold, but a fold chooses only from its own.
    listed = shortlist(whole.screened)
    tuning = [
        Call(run.tuned, name, tune, (run.split, name))
        for run in runs
        for name in dict.fromkeys([*listed, *shortlist(run.screened)])
    ]
    _carry_out(tuning, "Tuning the best", search)
    grouping = [
        Call(run.by_group, (group, name), answer, (run.split, run.tuned[name], columns))
        for run in folds
        for group, columns in GROUPS.items()
        for name in listed
    ]
    _carry_out(grouping, "Trying feature groups", search)
    selecting = [
        Call(run.choices, method, choose, (run.split, method, run.best)) for run in runs for method in METHODS
    ]
    _carry_out(selecting, "Selecting features", search)
    _carry_out([call for run in runs for call in _comparisons(run)], "Comparing with length", search)
    return Study(texts, test, folds, whole)


def _comparisons(run: SplitRun) -> list[Call]:
    predict, winner = run.split.outer.predict, run.best[0]
    run.by_model[MAIN] = winner.answers
    return [
        Call(run.by_model, SELECTED, predict, (new_explainer(run.split.search.seed), run.selected)),
        Call(run.by_model, PER_1000_WORDS, predict, (winner.estimator(run.split), RATES)),
        # Oversampling would cost these two accuracy, and so flatter the features.
        Call(run.by_model, LENGTH_ALONE, partial(predict, balanced=False), (LogisticRegression(), LENGTH)),
        Call(run.by_model, LARGEST_GENRE, partial(predict, balanced=False), (DummyClassifier(), LENGTH)),
    ]


def _carry_out(calls: list[Call], title: str, search: Search) -> None:
    deferred = (delayed(_quietly)(call.function, call.arguments) for call in calls)
    results = Parallel(n_jobs=search.jobs or -1, return_as="generator")(deferred)
    for result, call in zip(track(results, title, len(calls)), calls, strict=True):
        call.results[call.key] = result


def _quietly(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """A search meets constant columns and solvers that stop early; the accuracies already show the harm."""
    with warnings.catch_warnings(action="ignore"):
        return function(*arguments)
