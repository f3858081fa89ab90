"""Learn how to fuse the views, from scores that pages got from models which had not seen them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, softmax

from genrebench.models.multiview.fusion import ABSENT, Fusion
from genrebench.models.multiview.ridge import Rows, Singles
from genrebench.models.scorer import Floats

EVERY_PAGE_FITS = np.array([30.0, 0.0, 0.0])  # as `fit_weights`

_VIEW_PENALTY, _BIAS_PENALTY, _MIXING_PENALTY = 0.3, 2.0, 2.0
_LEAST_VIEW_WEIGHT = 0.05
_LEAST_PAGES = 3
# Each genre of a multi-label palette is set against its absence, which halves the distance between scores.
_SEVERAL_LABELS_SCALE, _SEVERAL_LABELS_BIAS = 0.7, -4.5
_MOST_GAIN = 4.0
_MOST_OUTSIDE_WEIGHT = 4.0
_RARE_SHARE = 0.5  # of the mean genre's pages


@dataclass(frozen=True)
class HeldOut:
    rows: Rows
    classes: Rows
    indicators: Singles  # pages by classes
    scores: Floats  # pages by views by classes

    def only(self, chosen: NDArray[Any]) -> "HeldOut":
        return HeldOut(*(field[chosen] for field in vars(self).values()))


def gains_for_rare_genres(held_out: HeldOut, view_weights: Floats) -> Floats:
    """By class, the factor that makes its pages score as high as those of the others.

    Ridge regression shrinks a genre of few pages towards zero, so beside large genres it would never win.
    """
    sizes = held_out.indicators.sum(axis=0)[:-1]
    own_scores = ((view_weights @ held_out.scores) * held_out.indicators).sum(axis=0)[:-1]
    typical = own_scores / view_weights.sum() / sizes.clip(1)
    shortfall = (typical @ sizes / sizes.sum().clip(1) / typical.clip(1e-3)).clip(1, _MOST_GAIN)
    rarity = (1 - sizes / _rare_below(sizes)).clip(0) * (sizes >= _LEAST_PAGES)
    return np.append(shortfall**rarity, 1)


def learn_fusion(
    held_out: HeldOut, usual_weights: Floats, has_examples: NDArray[np.bool_], is_multi_label: bool
) -> Fusion:
    """Logistic regression, drawn towards a plain weighted sum of the views.

    `usual_weights` are by view, and zero for one that does not count. `has_examples` is by class.
    """
    sizes = np.bincount(held_out.classes, minlength=len(has_examples))
    # Left out, the one or two pages of a genre look like anything else, and would teach just that.
    held_out = held_out.only(sizes[held_out.classes] >= _LEAST_PAGES)
    views = usual_weights > 0
    pages, count, width = held_out.scores[:, views].shape
    flat = held_out.scores[:, views].reshape(pages, count * width).astype(np.float32)
    truth = held_out.indicators
    usual_biases = np.where(has_examples, _SEVERAL_LABELS_BIAS * is_multi_label, ABSENT)
    if is_multi_label:
        usual_weights, page_weights = usual_weights * _SEVERAL_LABELS_SCALE, np.ones((pages, 1), np.float32)
    else:
        # How few pages of a genre, or of none, someone found says little of how rare it is.
        for_outside = min(sizes[:-1].sum() / max(sizes[-1], 1), _MOST_OUTSIDE_WEIGHT)
        by_class = np.append(_rare_below(sizes[:-1]) / sizes[:-1].clip(1), for_outside).clip(1)
        page_weights = by_class[held_out.classes, None].astype(np.float32)
    lengths = (count, width, count * width * width)
    centre = np.concatenate((usual_weights[views], usual_biases, np.zeros(lengths[2])))
    penalties = np.repeat((_VIEW_PENALTY, _BIAS_PENALTY, _MIXING_PENALTY), lengths)
    # The few weights of the views move every score, so without smaller steps they would slow the rest.
    steps = np.repeat((0.3, 0.3, 1.0), lengths)

    def loss(position: Floats) -> tuple[float, Floats]:
        distance = position * steps
        weights, biases, mixing = np.split(centre + distance, np.cumsum(lengths[:2]))
        matrix = mixing.reshape(-1, width) + np.kron(weights[:, None], np.eye(width))
        logits = flat @ matrix.astype(np.float32) + biases.astype(np.float32)
        if is_multi_label:
            probabilities = expit(logits)
            surprise = -np.log(np.abs(1 - truth - probabilities) + 1e-30)
        else:
            probabilities = softmax(logits, axis=1)
            surprise = -np.log((probabilities * truth).sum(axis=1, keepdims=True) + 1e-30)
        errors = page_weights * (probabilities - truth)
        by_score = (flat.T @ errors).reshape(count, width, width)
        gradient = np.concatenate((by_score.trace(axis1=1, axis2=2), errors.sum(axis=0), by_score.ravel()))
        total = (page_weights * surprise).sum(dtype=float) + penalties @ distance**2 / 2
        return total, (gradient + penalties * distance) * steps

    found = minimize(loss, np.zeros(len(centre)), jac=True, method="L-BFGS-B", options={"ftol": 1e-5}).x
    weights, biases, mixing = np.split(centre + found * steps, np.cumsum(lengths[:2]))
    view_weights, all_mixing = np.zeros(len(views)), np.zeros((len(views), width, width))
    view_weights[views] = weights.clip(_LEAST_VIEW_WEIGHT)
    all_mixing[views] = mixing.reshape(count, width, width)
    return Fusion(view_weights, all_mixing, biases, EVERY_PAGE_FITS)


def _rare_below(sizes: NDArray[Any]) -> float:
    return max(_RARE_SHARE * float(sizes.sum()) / max(int(np.count_nonzero(sizes)), 1), 1.0)
