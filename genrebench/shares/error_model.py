"""How a model errs, learnt from the pages that it judged without having seen their sites."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit, softmax

from genrebench.encoders.encoder import NO_ADDRESS, NO_MARKUP
from genrebench.models.held_out import HeldOutPages
from genrebench.models.scorer import FOREIGN
from genrebench.shares.opinions import Numbers, chances_of_fitting

_LEAST_CHANCE, _LEAST_DOUBT = 1e-4, 0.1
_SHARPENING_PENALTY, _MIXING_PENALTY, _BIAS_PENALTY = 10.0, 300.0, 0.01
_LEAST_PAGES = 15  # of each genre
_LEAST_PAGES_OF_A_SET = 5
_LEAST_PAGES_OF_A_FORM, _STAND_INS = 100, 300


@dataclass(frozen=True)
class ErrorModel:
    """Its classes are the sets of genres that occur. In a table of genres, the last column is "none"."""

    sets: Numbers  # classes by genres: the share of the class's pages that have each
    is_multi_label: bool
    knows_no_genre: bool  # whether enough real held-out pages are of no genre
    # The held-out pages.
    evidence: Numbers
    classes: NDArray[np.intp]
    weights: Numbers
    # A multinomial logistic regression from evidence to class.
    mixing: Numbers
    biases: Numbers

    @classmethod
    def learn(cls, held_out: HeldOutPages, form: int, is_multi_label: bool) -> Self:
        truth = np.column_stack((held_out.truth, ~held_out.truth.any(axis=1)))
        rows = _rows_for(form, truth, held_out.forms)
        evidence = _evidence(held_out.probabilities[rows], held_out.confidence[rows], is_multi_label)
        truth, evidence, weights = _with_stand_ins(truth[rows], evidence)
        sets, classes = _classes(truth, weights)
        mixing, biases = _regression(evidence, sets, classes, weights)
        return cls(
            sets=sets,
            is_multi_label=is_multi_label,
            knows_no_genre=int((~held_out.truth[rows].any(axis=1)).sum()) >= _LEAST_PAGES,
            evidence=evidence,
            classes=classes,
            weights=weights,
            mixing=mixing,
            biases=biases,
        )

    @cached_property
    def class_shares(self) -> Numbers:
        """Among the held-out pages."""
        return np.bincount(self.classes, self.weights) / self.weights.sum()

    def excess_doubt(self, probabilities: Numbers, shares: Numbers) -> float:
        """How much less sure the model is of some pages than of held-out ones with these shares of genres.

        It is 0 within chance, and 1 for twice the doubt.
        """
        truth, top = self.sets[self.classes], self.evidence[:, :-1].max(axis=1)
        usual, observed = (
            1 - (expit(top) if self.is_multi_label else np.exp(top)),
            1 - probabilities.max(axis=1),
        )
        weights = self.weights * (truth @ (shares / (self.weights @ truth))) / truth.sum(axis=1)
        weights /= weights.sum()
        expected = weights @ usual
        by_chance = np.sqrt(weights @ (usual - expected) ** 2 * (1 / len(observed) + weights @ weights))
        return max(float(observed.mean() - expected - 2 * by_chance) / max(expected, _LEAST_DOUBT), 0)

    def likelihoods(self, probabilities: Numbers, confidence: Numbers) -> Numbers:
        """Pages by classes: how likely each class is to draw this opinion, up to a factor for each page."""
        return self._likelihoods(_evidence(probabilities, confidence, self.is_multi_label))

    @cached_property
    def held_out_likelihoods(self) -> Numbers:
        return self._likelihoods(self.evidence)

    def _likelihoods(self, evidence: Numbers) -> Numbers:
        return softmax(evidence @ self.mixing @ self.sets.T + self.biases, axis=1) / self.class_shares


def _evidence(probabilities: Numbers, confidence: Numbers, is_multi_label: bool) -> Numbers:
    """Pages by genres, on the scale of log-odds."""
    chances = np.column_stack((probabilities, 1 - chances_of_fitting(probabilities, confidence)))
    chances = chances.astype(float).clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
    genres = logit(chances[:, :-1]) if is_multi_label else np.log(chances[:, :-1])
    return np.column_stack((genres, logit(chances[:, -1])))


def nearest_form(form: int, known: NDArray[np.integer]) -> int:
    """Among those of which there are enough pages."""
    forms, sizes = np.unique(known, return_counts=True)
    common = forms[sizes >= min(_LEAST_PAGES_OF_A_FORM, sizes.max())]
    return int(common[_distances(form, common).argmin()])


def _distances(form: int, others: NDArray[np.integer]) -> NDArray[np.integer]:
    """Markup matters most, then the language, then the address."""
    differs = others ^ form
    return 4 * (differs & NO_MARKUP > 0) + 2 * (differs & FOREIGN > 0) + (differs & NO_ADDRESS > 0)


def _rows_for(form: int, truth: NDArray[np.bool_], forms: NDArray[np.integer]) -> NDArray[np.bool_]:
    """The pages of this form, and of the nearest others for the genres that are rare among those."""
    rows, by_distance = forms == form, _distances(form, forms).argsort(kind="stable")
    for is_of_genre in truth.T:
        rows[by_distance[is_of_genre[by_distance]][:_LEAST_PAGES]] = True
    return rows


def _with_stand_ins(
    truth: NDArray[np.bool_], evidence: Numbers
) -> tuple[NDArray[np.bool_], Numbers, Numbers]:
    """Truth, evidence and weights. Often no held-out page is of no genre.

    If the model is calibrated, such pages look like the others, drawn by their odds of being one.
    """
    parts, random = [(truth, evidence, np.ones(len(truth)))], np.random.default_rng(0)
    wanted = np.append(np.ones(truth.shape[1] - 1), _LEAST_PAGES)
    for genre, lacking in enumerate(wanted - truth.sum(axis=0)):
        if lacking > 0:
            rows = random.choice(len(truth), _STAND_INS, p=softmax(evidence[:, genre]))
            as_genre = np.tile(np.arange(truth.shape[1]) == genre, (_STAND_INS, 1))
            parts.append((as_genre, evidence[rows], np.full(_STAND_INS, lacking / _STAND_INS)))
    truth, evidence, weights = map(np.concatenate, zip(*parts, strict=True))
    return truth, evidence, weights


def _classes(truth: NDArray[np.bool_], weights: Numbers) -> tuple[Numbers, NDArray[np.intp]]:
    """A rare set of several genres joins the nearest common one, or it would draw every odd page."""
    sets, places = np.unique(truth, axis=0, return_inverse=True)
    sizes = np.bincount(places, weights)
    is_kept = (sizes >= _LEAST_PAGES_OF_A_SET) | (sets.sum(axis=1) == 1)
    is_kept[np.where(sets, sizes[:, None], 0).argmax(axis=0)] = True  # each genre's commonest
    distances = (sets[:, None] != sets[is_kept]).sum(axis=2, dtype=float)
    distances[sets[:, -1:] != sets[is_kept, -1]] = np.inf
    classes = distances.argmin(axis=1)[places]
    members = (classes == np.arange(is_kept.sum())[:, None]) * weights
    return members @ truth / members.sum(axis=1, keepdims=True), classes


def _regression(
    evidence: Numbers, sets: Numbers, classes: NDArray[np.intp], weights: Numbers
) -> tuple[Numbers, Numbers]:
    """Drawn towards the model's own probabilities, of which it is free to change the sharpness."""
    width, own = evidence.shape[1], (np.arange(len(classes)), classes)
    mean = weights @ evidence / weights.sum()
    centred = evidence - mean
    # Steps of like effect on the loss, without which the search takes many times as long.
    steps = np.concatenate(
        (
            np.full(1 + width * width, 1 / np.sqrt(_MIXING_PENALTY + weights.sum() / width)),
            1 / np.sqrt(1 + np.bincount(classes, weights) / 3),
        )
    )

    def parts(position: Numbers) -> tuple[float, Numbers, Numbers]:
        sharpening, change, biases = np.split(position * steps, [1, 1 + width * width])
        return sharpening[0], change.reshape(width, width), biases

    def loss(position: Numbers) -> tuple[float, Numbers]:
        sharpening, change, biases = parts(position)
        mixing = (1 + sharpening) * np.eye(width) + change
        errors = softmax((centred @ mixing + mean) @ sets.T + biases, axis=1)
        surprise = -weights @ np.log(errors[own] + 1e-300)
        errors[own] -= 1
        errors *= weights[:, None]
        by_mixing = centred.T @ (errors @ sets)
        gradient = (
            [by_mixing.trace() + _SHARPENING_PENALTY * sharpening],
            (by_mixing + _MIXING_PENALTY * change).ravel(),
            errors.sum(axis=0) + _BIAS_PENALTY * biases,
        )
        penalty = _SHARPENING_PENALTY * sharpening**2 + _MIXING_PENALTY * (change**2).sum()
        penalty += _BIAS_PENALTY * biases @ biases
        return surprise + penalty / 2, np.concatenate(gradient) * steps

    found = minimize(loss, np.zeros(len(steps)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    sharpening, change, biases = parts(found.x)
    mixing = (1 + sharpening) * np.eye(width) + change
    return mixing, biases + (mean - mean @ mixing) @ sets.T
