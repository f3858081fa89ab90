"""What a shipped model says of pages that it has not seen, in each form that they may come in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from genrebench.document.language import are_foreign
from genrebench.models.corpus import features_of
from genrebench.models.multiview.scorer import MultiViewScorer
from genrebench.models.scorer import FOREIGN, Floats
from scripts.model_data import Judged


@dataclass(frozen=True)
class Opinions:
    """A row for each page in each form."""

    forms: NDArray[np.intp]  # with FOREIGN
    corpora: NDArray[np.str_]
    languages: NDArray[np.object_]
    acceptable: NDArray[np.bool_]  # pages by genres
    first_genres: NDArray[np.intp]  # -1 for none
    probabilities: Floats
    best_labels: NDArray[np.bool_]
    chances: Floats  # that the best genre is right, as far as the fusion knows
    evidence: Floats

    @classmethod
    def of(cls, scorer: MultiViewScorer, judged: Sequence[Judged]) -> Self:
        """The scorer must take every page to fit."""
        features = features_of([item.page for item in judged])
        posterior = scorer.posterior(features)
        return cls(
            forms=features.forms + FOREIGN * are_foreign(features.languages, scorer.languages),
            corpora=np.array([item.corpus for item in judged]),
            languages=features.languages,
            acceptable=np.array([[genre in item.genres for genre in scorer.genres] for item in judged]),
            first_genres=np.array(
                [scorer.genres.index(item.genres[0]) if item.genres else -1 for item in judged]
            ),
            probabilities=posterior.probabilities,
            best_labels=posterior.best_labels,
            chances=posterior.confidence,
            evidence=posterior.evidence,
        )

    @classmethod
    def join(cls, parts: Iterator[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def only(self, chosen: NDArray[np.bool_]) -> Self:
        return type(self)(*(field[chosen] for field in vars(self).values()))

    def __len__(self) -> int:
        return len(self.forms)

    @property
    def right(self) -> NDArray[np.bool_]:
        return self.acceptable[np.arange(len(self)), self.probabilities.argmax(axis=1)]

    @property
    def micro_f1(self) -> float:
        return float(
            2 * (self.best_labels & self.acceptable).sum() / (self.best_labels.sum() + self.acceptable.sum())
        )
