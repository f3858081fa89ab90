"""Train the paper's three SVMs, in the manner of Weka's SMO with logistic models."""

import warnings
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from genrebench.core.errors import InputError
from genrebench.encoders.encoder import Features, View
from genrebench.encoders.santini.encoder import PROFILE, profiles_in
from genrebench.encoders.santini.sets import SETS, FeatureSet
from genrebench.encoders.santini.vocabulary import learn_vocabulary
from genrebench.models.enough_pages import are_enough_in_all
from genrebench.models.estimator import Examples, GenreClassifier
from genrebench.models.folds import make_folds
from genrebench.models.precision import PrecisionCurve
from genrebench.models.santini.pairwise import PairwiseSvm, centred, logistic, values_of
from genrebench.models.santini.scorer import SantiniScorer, sure_votes, sureness
from genrebench.models.scorer import Floats

_CALIBRATION_FOLDS = 3
_NEWTON_STEPS = 50


class SantiniClassifier(GenreClassifier):
    """Unlabelled pages teach it nothing but which genres need the 2-of-3 fallback."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def needed_views(self) -> tuple[View, ...]:
        return (PROFILE,)

    def learn(self, examples: Examples, unlabelled: Features | None = None) -> SantiniScorer:
        scorer = self.learn_sets(examples)
        held_out = self._held_out_opinions(examples)
        is_right = held_out.mean(axis=1).argmax(axis=1) == examples.labels
        # The paper falls back to two votes for the genres that got three on no page of its crawl.
        # Deciding that here keeps a page's label independent of the pages predicted with it.
        seen = scorer.opinions(unlabelled) if unlabelled else held_out
        unanimous = (sure_votes(seen) == len(SETS)).any(axis=0)
        scorer.needed_votes = np.where(unanimous, len(SETS), len(SETS) - 1)
        if not unanimous.all():
            fallback = ", ".join(np.array(scorer.genres)[~unanimous])
            scorer.note = f"Two sets of three suffice for {fallback}, on which three never agreed."
        scorer.calibration = _fit_logistic(sureness(held_out), is_right)
        if are_enough := are_enough_in_all(len(is_right), len(scorer.genres)):
            scorer.curve = PrecisionCurve.measure(scorer.confidence(held_out), is_right, within_palette=True)
        scorer.scores = {"held_out_accuracy": float(is_right.mean()) if are_enough else None}
        return scorer

    def learn_sets(self, examples: Examples) -> SantiniScorer:
        """The three SVMs alone, with no fallback and no calibration."""
        if examples.palette.multi_label:
            raise InputError(
                "The method 'santini' takes one label a page; leave out --method for sets of labels."
            )
        genres = examples.palette.names
        labels = np.array(genres)[examples.labels]
        profiles = profiles_in(examples.features)
        vocabulary = learn_vocabulary(profiles, labels, examples.sites, examples.palette)
        machines = tuple(
            self._fit_pairs(values_of(profiles, FeatureSet(name, vocabulary)), examples.labels)
            for name in SETS
        )
        return SantiniScorer(
            genres, vocabulary, machines, np.full(len(genres), len(SETS)), np.array([1.0, 0.0])
        )

    def _held_out_opinions(self, examples: Examples) -> Floats:
        genre_count = len(examples.palette.genres)
        opinions = np.full((len(examples.labels), len(SETS), genre_count), 1 / genre_count)
        # A genre of one site could never be recognised with that site held out.
        by_site = all(
            len(set(examples.sites[examples.labels == genre])) > 1 for genre in set(examples.labels)
        )
        sites = examples.sites if by_site else None
        for train, test in make_folds(examples.labels, sites, _CALIBRATION_FOLDS, self.random_state):
            if len(train):
                opinions[test] = self.learn_sets(examples.take(train)).opinions(examples.features[test])
        return opinions

    def _fit_pairs(self, values: Floats, labels: NDArray[np.intp]) -> PairwiseSvm:
        centre = np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0).clip(1)
        scaled = centred(values, centre)
        ranges = np.ptp(scaled, axis=0)
        scales = np.divide(1, ranges, out=np.zeros_like(ranges), where=ranges > 1e-9)
        scaled *= scales
        genres = np.unique(labels)
        pairs = list(combinations(genres, 2))
        weights, biases = np.empty((len(centre), len(pairs))), np.empty(len(pairs))
        for place, pair in enumerate(pairs):
            rows = np.isin(labels, pair)
            weights[:, place], biases[place] = self._fit_pair(scaled[rows], labels[rows] == pair[0])
        return PairwiseSvm(genres, centre, weights * scales[:, None], biases)

    def _fit_pair(self, values: Floats, is_first: NDArray[np.bool_]) -> tuple[Floats, float]:
        svm = LinearSVC(C=1, loss="hinge", tol=0.05, random_state=self.random_state)
        # Pages that look alike but differ in label slow the last digits, which do not matter.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(values, is_first)
        weights, bias = svm.coef_[0], svm.intercept_[0]
        slope, intercept = _fit_logistic(values @ weights + bias, is_first)
        return slope * weights, slope * bias + intercept


def _fit_logistic(scores: Floats, outcomes: NDArray[np.bool_]) -> Floats:
    """Slope and intercept. Platt's softened targets keep them finite if the outcomes are separable."""
    targets = np.where(outcomes, 1 - 1 / (outcomes.sum() + 2), 1 / ((~outcomes).sum() + 2))
    design = np.column_stack([scores, np.ones(len(scores))])
    fitted = np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        chances = logistic(design @ fitted)
        curvature = design.T * (chances * (1 - chances)) @ design + 1e-6 * np.eye(2)
        step = np.linalg.solve(curvature, design.T @ (targets - chances))
        fitted += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    return fitted
