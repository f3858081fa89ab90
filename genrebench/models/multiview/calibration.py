"""Learn a fusion, and what "none of these" looks like, from held-out scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit, softmax

from genrebench.models.multiview.fusion import ABSENT, Fusion
from genrebench.models.scorer import Floats

# What the fusion falls back on when there are few pages to learn from.
_USUAL_FIT_WEIGHTS = np.array([-5.0, 10.0, 0.0])
USUAL_OUTSIDE_SHARE = 0.02  # assumed until unlabelled pages show more

_VIEW_PENALTY, _BIAS_PENALTY, _MIXING_PENALTY, _FIT_PENALTY = 0.3, 2.0, 2.0, 0.05
_LEAST_VIEW_WEIGHT = 0.05
_LEAST_PAGES = 3


@dataclass(frozen=True)
class HeldOut:
    """Labelled pages' scores, as pages by views by classes, from models that had not seen them."""

    classes: NDArray[np.intp]
    without_site: Floats
    without_genre: Floats

    def only(self, chosen: NDArray[Any]) -> "HeldOut":
        return HeldOut(self.classes[chosen], self.without_site[chosen], self.without_genre[chosen])

    def of_palette(self) -> "HeldOut":
        return self.only(self.classes < self.without_site.shape[2] - 1)

    def simulated_outside(self) -> Floats:
        """Scores such as a page of no genre gets: from a genre left out, or between two genres."""
        known = self.of_palette()
        random = np.random.default_rng(0)
        partners, shares = (
            random.permutation(len(known.classes)),
            random.uniform(0.5, 0.8, (len(known.classes), 1, 1)),
        )
        blends = shares * known.without_site + (1 - shares) * known.without_site[partners]
        blends = blends[known.classes != known.classes[partners]]
        # With one of two genres left out, the model would call everything the other.
        return known.without_genre if len(set(known.classes.tolist())) > 2 else blends


def learn_fusion(held_out: HeldOut, usual_weights: Floats, has_examples: NDArray[np.bool_]) -> Fusion:
    """`usual_weights` are by view, and zero for one that does not count. `has_examples` is by class."""
    # Left out, the one or two pages of a genre look like anything else, and would teach just that.
    held_out = held_out.only(np.bincount(held_out.classes)[held_out.classes] >= _LEAST_PAGES)
    fusion = _learn_mixture(held_out, usual_weights, has_examples)
    inside, outside = held_out.of_palette().without_site, held_out.simulated_outside()
    evidence = [fusion.posterior(scores).evidence for scores in (inside, outside)]
    return with_outside_share(fusion._replace(fit_weights=_learn_fit(*evidence)), 0.5, USUAL_OUTSIDE_SHARE)


def with_outside_share(fusion: Fusion, old: float, new: float) -> Fusion:
    """The fusion for pages of which another share fits no genre."""
    return fusion._replace(fit_weights=fusion.fit_weights + np.array([logit(old) - logit(new), 0, 0]))


def estimate_outside_share(chances_of_fit: Floats) -> float:
    """The share of unlabelled pages that fit no genre, by expectation-maximisation."""
    evidence = logit(chances_of_fit.clip(1e-6, 1 - 1e-6)) + logit(USUAL_OUTSIDE_SHARE)
    share = 0.2
    for _ in range(30):
        share = float(np.clip(expit(logit(share) - evidence).mean(), USUAL_OUTSIDE_SHARE, 0.5))
    return share


def _learn_mixture(held_out: HeldOut, usual_weights: Floats, has_examples: NDArray[np.bool_]) -> Fusion:
    """Multinomial logistic regression, drawn towards a plain weighted sum of the views."""
    views = usual_weights > 0
    scores = held_out.without_site[:, views]
    pages, count, width = scores.shape
    flat, truth = scores.reshape(pages, count * width), np.eye(width)[held_out.classes]
    sizes = (count, width, count * width * width)
    centre = np.concatenate((usual_weights[views], np.where(has_examples, 0, ABSENT), np.zeros(sizes[2])))
    penalties = np.repeat((_VIEW_PENALTY, _BIAS_PENALTY, _MIXING_PENALTY), sizes)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights, biases, mixing = np.split(parameters, np.cumsum(sizes[:2]))
        same_class = np.kron(weights[:, None], np.eye(width))
        probabilities = softmax(flat @ (mixing.reshape(-1, width) + same_class) + biases, axis=1)
        errors, distance = probabilities - truth, parameters - centre
        by_score = (flat.T @ errors).reshape(count, width, width)
        gradient = np.concatenate((by_score.trace(axis1=1, axis2=2), errors.sum(axis=0), by_score.ravel()))
        surprise = -np.log(probabilities[np.arange(pages), held_out.classes] + 1e-30).sum()
        return surprise + penalties @ distance**2 / 2, gradient + penalties * distance

    best = minimize(loss, centre, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    weights, biases, mixing = np.split(best, np.cumsum(sizes[:2]))
    view_weights, all_mixing = np.zeros(len(views)), np.zeros((len(views), width, width))
    view_weights[views], all_mixing[views] = (
        weights.clip(_LEAST_VIEW_WEIGHT),
        mixing.reshape(count, width, width),
    )
    return Fusion(view_weights, all_mixing, biases, _USUAL_FIT_WEIGHTS)


def _learn_fit(inside: Floats, outside: Floats) -> Floats:
    """Logistic regression with both sides weighted alike. More evidence never lowers the chance."""
    signed = np.vstack((inside, -outside))
    sizes = (len(inside), len(outside))
    weights = np.repeat(min(sizes) / np.maximum(sizes, 1), sizes)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        margins, distance = signed @ parameters, parameters - _USUAL_FIT_WEIGHTS
        gradient = _FIT_PENALTY * distance - (weights * expit(-margins)) @ signed
        return weights @ np.logaddexp(0, -margins) + _FIT_PENALTY * distance @ distance / 2, gradient

    return minimize(loss, _USUAL_FIT_WEIGHTS, jac=True, bounds=[(None, None), (0, None), (0, None)]).x
