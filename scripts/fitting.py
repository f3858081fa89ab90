"""Learn the chance that a page fits, where confidence is that chance times a known one."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from genrebench.models.scorer import Floats


def fit_weights(
    signs: Floats, chances: Floats, right: NDArray[np.bool_], shares: Floats, penalty: float
) -> Floats:
    """`signs` are pages by weights, and the pages' `shares` add up to one."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        fit = expit(signs @ weights)
        confidence = (chances * fit).clip(1e-6, 1 - 1e-6)
        surprise = -np.log(np.where(right, confidence, 1 - confidence))
        slopes = (confidence - right) * (1 - fit) / (1 - confidence)
        return shares @ surprise + penalty * weights @ weights / 2, (
            shares * slopes
        ) @ signs + penalty * weights

    return minimize(loss, np.zeros(signs.shape[1]), jac=True).x
