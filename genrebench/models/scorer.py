"""What every trained method offers. Scorers need NumPy alone, so that `predict` starts quickly."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from types import MappingProxyType
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.document.document import Document
from genrebench.encoders.encoder import FORMS, Features, View
from genrebench.models.held_out import HeldOutPages
from genrebench.models.precision import PrecisionCurve

Floats = NDArray[np.float64]
Arrays = dict[str, NDArray[Any]]

FOREIGN = FORMS  # added to the form of a page in a language that the model was not trained on


@dataclass(frozen=True)
class Judgement:
    """A scorer's opinion of some pages."""

    probabilities: Floats  # pages by genres, given that some genre fits
    view_votes: NDArray[np.intp]  # pages by voters: the genre that each prefers, or -1 if it has no say
    confidence: Floats  # the chance that the best genre is right
    abstains: NDArray[np.bool_]  # for the method's own reason
    best_labels: NDArray[np.bool_]  # pages by genres: the likeliest set, with parents

    @classmethod
    def join(cls, parts: Sequence["Judgement"], order: NDArray[np.intp]) -> Self:
        """The pages of all parts, in another order."""
        return cls(*(np.concatenate([getattr(p, field.name) for p in parts])[order] for field in fields(cls)))

    @property
    def best(self) -> NDArray[np.intp]:
        return self.probabilities.argmax(axis=1)

    @property
    def votes(self) -> NDArray[np.intp]:
        return (self.view_votes == self.best[:, None]).sum(axis=1)


def only_best(probabilities: Floats) -> NDArray[np.bool_]:
    """The `best_labels` of a one-label palette."""
    return probabilities.argmax(axis=1)[:, None] == np.arange(probabilities.shape[1])


def sure_labels(
    best_labels: NDArray[np.bool_], probabilities: Floats, confidence: Floats, threshold: float | Floats
) -> NDArray[np.bool_]:
    """Those of the `best_labels` that pass the threshold, which is one for all pages or for each."""
    # A genre's own confidence is lower than that of the best as its probability is.
    of_best = probabilities / probabilities.max(axis=1, keepdims=True)
    return best_labels & (of_best * confidence[:, None] >= np.reshape(threshold, (-1, 1)))


class Scorer(ABC):
    method: ClassVar[str]
    reason_to_abstain: ClassVar[str]
    genres: tuple[str, ...]
    views: tuple[View, ...]  # what it needs of a page
    threshold: float = 0.0  # the least confidence that earns a label by default
    curve: PrecisionCurve | None = None  # measured on held-out training pages
    held_out: HeldOutPages | None = None
    note: str = ""  # what the user should know about the training
    scores: Mapping[str, Any] = MappingProxyType({})  # measured on held-out training pages

    @property
    def judges_foreign_pages(self) -> bool:
        """Whether its confidence holds in languages that it was not trained on."""
        return False

    @property
    def voters(self) -> tuple[str, ...]:
        """The names under which votes are shown."""
        return tuple(view.name for view in self.views)

    @abstractmethod
    def judge(self, features: Features) -> Judgement: ...

    @abstractmethod
    def cues(self, document: Document, features: Features, voter: int, genre: int) -> list[str]:
        """In words, what most draws a voter to a genre on one page."""

    @abstractmethod
    def state(self) -> tuple[dict[str, Any], Arrays]:
        """What the model file stores: JSON and arrays."""

    @classmethod
    @abstractmethod
    def from_state(cls, views: tuple[View, ...], settings: dict[str, Any], arrays: Arrays) -> Self: ...
