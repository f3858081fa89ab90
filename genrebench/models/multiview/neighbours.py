"""A dense view that scores a page by its nearness to the training pages, which no straight line can match."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.models.multiview.fusion import page_by_page
from genrebench.models.scorer import Floats

Singles = NDArray[np.float32]

_REACH = 8  # a byte spans so many times the usual size of a number in a row of length one
_PAGES_AT_ONCE = 64


@dataclass(frozen=True)
class Neighbours:
    landmarks: NDArray[np.int8]  # training pages, `in_steps`
    weights: Singles  # landmarks by classes

    def scores(self, pages: Singles, sharpness: float) -> Floats:
        parts = np.split(pages, range(_PAGES_AT_ONCE, len(pages), _PAGES_AT_ONCE))
        with _thread_pools().limit(limits=1, user_api="blas"):  # the workers have the other cores
            scores = [page_by_page(nearness(part, self._singles, sharpness), self.weights) for part in parts]
        return np.concatenate(scores).astype(float)

    @cached_property
    def _singles(self) -> Singles:
        return self.landmarks.astype(np.float32)


def in_steps(pages: Singles) -> Singles:
    """Whole numbers, whose products are exact, so that a page's score does not depend on its batch."""
    return np.rint(pages * _steps(pages)).clip(-127, 127)


def nearness(pages: Singles, landmarks: Singles, sharpness: float) -> Singles:
    """Pages by landmarks: a Gaussian kernel."""
    exponents = in_steps(pages) @ landmarks.T
    exponents *= np.float32(sharpness / _steps(pages) ** 2)
    exponents -= np.float32(sharpness)
    return np.exp(exponents, out=exponents)


def _steps(pages: Singles) -> float:
    return 127 * pages.shape[1] ** 0.5 / _REACH


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
