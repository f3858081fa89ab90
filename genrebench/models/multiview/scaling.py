"""Raw dense views, made like the others: standardised, in rows of length one."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.encoders.encoder import Features, View, of_length_one


class Scaling(NamedTuple):
    centre: NDArray[np.float32]
    factors: NDArray[np.float32]  # zero for a column that the model does without
    floors: NDArray[np.float32]

    @classmethod
    def of(cls, pages: NDArray[Any], floor: float = -np.inf) -> Self:
        spreads = pages.std(axis=0)
        factors = 1 / (spreads + 0.1 * spreads.mean() + 1e-9)
        return cls(*np.array([pages.mean(axis=0), factors, np.full(len(factors), floor)], np.float32))

    def __call__(self, pages: NDArray[Any]) -> NDArray[np.float32]:
        return of_length_one(np.maximum((pages - self.centre) * self.factors, self.floors))


def scaled(features: Features, scalings: dict[View, Scaling]) -> Features:
    matrices = {view: scaling(features.dense(view)) for view, scaling in scalings.items()}
    return replace(features, matrices=features.matrices | matrices)
