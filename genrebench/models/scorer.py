"""What every trained method offers. Scorers need NumPy alone, so that `predict` starts quickly."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.document.document import Document
from genrebench.models.precision import PrecisionCurve

Floats = NDArray[np.float64]
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Judgement:
    """A scorer's opinion of some pages."""

    probabilities: Floats  # pages by genres, given that some genre fits
    view_votes: NDArray[np.intp]  # pages by views: the genre that each view prefers, or -1 without a view
    confidence: Floats  # the chance that the best genre is right
    reasons: list[str | None]  # why the method itself abstains

    @property
    def best(self) -> NDArray[np.intp]:
        return self.probabilities.argmax(axis=1)

    @property
    def votes(self) -> NDArray[np.intp]:
        return (self.view_votes == self.best[:, None]).sum(axis=1)


class Scorer(ABC):
    method: ClassVar[str]
    views: ClassVar[tuple[str, ...]]
    genres: tuple[str, ...]
    threshold: float = 0.0  # the least confidence that earns a label by default
    curve: PrecisionCurve | None = None  # measured on held-out training pages
    note: str = ""  # what the user should know about the training
    scores: Mapping[str, float] = MappingProxyType({})  # measured on held-out training pages

    @staticmethod
    @abstractmethod
    def encode(document: Document) -> Any:
        """All that the method needs of a page. It depends on no training, so folds and models share it."""

    @abstractmethod
    def judge(self, encoded: Sequence[Any]) -> Judgement: ...

    @abstractmethod
    def cues(self, document: Document, view: int, genre: int) -> list[str]:
        """In words, what most draws a view to a genre on this page."""

    @abstractmethod
    def state(self) -> tuple[dict[str, Any], Arrays]:
        """What the model file stores: JSON and arrays."""

    @classmethod
    @abstractmethod
    def from_state(cls, settings: dict[str, Any], arrays: Arrays) -> Self: ...
