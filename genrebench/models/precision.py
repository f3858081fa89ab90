"""Precision at each confidence threshold."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

_POINTS = 200
_LEAST_PAGES = 5  # fewer say nothing about precision


@dataclass(frozen=True)
class PrecisionCurve:
    thresholds: list[float]  # falling
    precisions: list[float]
    coverages: list[float]
    within_palette: bool  # measured only on pages that fit some genre

    @classmethod
    def measure(
        cls,
        confidence: ArrayLike,
        right: ArrayLike,
        weights: ArrayLike | None = None,
        within_palette: bool = False,
    ) -> Self:
        order = np.argsort(-np.asarray(confidence, float), kind="stable")
        ranked = np.asarray(confidence, float)[order]
        weight = np.ones(len(order)) if weights is None else np.asarray(weights, float)[order]
        labelled, correct = weight.cumsum(), (weight * np.asarray(right)[order]).cumsum()
        cuts = np.flatnonzero(np.diff(ranked, append=-1))  # equal confidences fall on one side
        cuts = cuts[cuts >= min(_LEAST_PAGES, len(order)) - 1]
        cuts = cuts[np.linspace(0, len(cuts) - 1, min(_POINTS, len(cuts))).round().astype(int)]
        precisions, coverages = (correct / labelled)[cuts], labelled[cuts] / weight.sum()
        return cls(ranked[cuts].tolist(), precisions.tolist(), coverages.tolist(), within_palette)

    def threshold_for(self, precision: float) -> float | None:
        """The lowest threshold that reaches the precision, if any does."""
        points = zip(self.thresholds, self.precisions, strict=True)
        return min((threshold for threshold, reached in points if reached >= precision), default=None)


@dataclass(frozen=True)
class FormThreshold:
    """The default threshold for one form of page, and the curve that it was read from."""

    threshold: float
    curve: PrecisionCurve
