"""How well confidence matches the share of right answers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_BINS = 10


@dataclass(frozen=True)
class CalibrationBin:
    confidence: float
    accuracy: float
    pages: int


def calibration_bins(confidence: NDArray[np.float64], right: NDArray[np.bool_]) -> list[CalibrationBin]:
    """The occupied ones of ten bins of equal width. Answers whose confidence is NaN are in none."""
    is_known = ~np.isnan(confidence)
    confidence, right = confidence[is_known], right[is_known]
    places = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    members = (places == place for place in np.unique(places))
    return [
        CalibrationBin(float(confidence[m].mean()), float(right[m].mean()), int(m.sum())) for m in members
    ]


def calibration_error(bins: list[CalibrationBin]) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy."""
    return sum(abs(b.confidence - b.accuracy) * b.pages for b in bins) / sum(b.pages for b in bins)
