"""What a model says of some pages, as far as their genre shares need it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.document.quality import DEFECTS
from genrebench.models.predictions import ModelColumns
from genrebench.models.scorer import FOREIGN

Numbers = NDArray[np.floating]


class Opinions(NamedTuple):
    probabilities: Numbers  # pages by genres, given that some genre fits
    confidence: Numbers
    best_labels: NDArray[np.bool_]  # pages by genres
    labels: NDArray[np.bool_]  # those that pass the threshold
    forms: NDArray[np.integer]
    is_contentless: NDArray[np.bool_]  # such as an error page, which has no genre
    is_unjudged: NDArray[np.bool_]  # unreadable, or in a language that is beyond the model

    @classmethod
    def of(cls, columns: ModelColumns) -> Self:
        is_contentless = np.isin(columns.reasons.astype(str), DEFECTS)
        has_no_say = (columns.best < 0) | (columns.reasons == "unknown_language")
        return cls(
            probabilities=columns.probabilities.astype(np.float32),
            confidence=columns.confidence.astype(np.float32),
            best_labels=columns.label_set("best_labels"),
            labels=columns.label_set("labels"),
            forms=columns.forms.astype(np.int8),
            is_contentless=is_contentless,
            is_unjudged=has_no_say & ~is_contentless,
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def only(self, chosen: Any) -> Self:
        return type(self)(*(field[chosen] for field in self))

    @property
    def pages(self) -> int:
        return len(self.forms)

    @property
    def is_foreign(self) -> NDArray[np.bool_]:
        """In a language that the model was not trained on."""
        return self.forms & FOREIGN > 0

    @property
    def labelled(self) -> Numbers:
        """The share of the pages that get each genre's label, and last of those that get none."""
        return np.append(self.labels.mean(axis=0), 1 - self.labels.any(axis=1).mean())


def chances_of_fitting(probabilities: Numbers, confidence: Numbers) -> Numbers:
    return (confidence / probabilities.max(axis=1).clip(1e-9)).clip(0, 1)
