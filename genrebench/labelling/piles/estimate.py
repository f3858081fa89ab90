"""How good the labels' model is, measured on the random stream, which it never learns from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from genrebench.benchmark.evaluation.precision import percent_range, wilson_interval
from genrebench.core.label_origins import PERSON, describe_origins
from genrebench.labelling.piles.learner import Learner
from genrebench.labelling.piles.workbench import Snapshot
from genrebench.models.scorer import Judgement, Scorer, sure_labels

_FIRST_POINT = 25  # of the learning curve; each further one has twice the labels
_ENOUGH_PAGES_OF_A_GENRE = 10


@dataclass(frozen=True)
class GenreEstimate:
    pages: int  # random pages of this genre
    predicted: int  # random pages that the model gives it
    right: int
    precision: float | None
    interval: tuple[float, float] | None
    recall: float | None

    @classmethod
    def of(cls, pages: int, predicted: int, right: int) -> "GenreEstimate":
        precision = right / predicted if predicted else None
        interval = None if precision is None else wilson_interval(precision, 1 / predicted)
        return cls(pages, predicted, right, precision, interval, right / pages if pages else None)


@dataclass(frozen=True)
class CurvePoint:
    labels: int
    macro_f1: float


@dataclass(frozen=True)
class Estimate:
    random_pages: int
    origins: dict[str, int]  # of their labels
    genres: dict[str, GenreEstimate]
    learning_curve: list[CurvePoint]

    def table(self) -> tuple[list[str], list[list[object]], str]:
        """Headers, rows and title."""
        rows: list[list[object]] = [
            [
                genre,
                row.pages,
                row.predicted,
                _percent(row.precision),
                row.interval and percent_range(row.interval),
                _percent(row.recall),
            ]
            for genre, row in self.genres.items()
        ]
        headers = ["Genre", "Pages", "Predicted", "Precision", "95% interval", "Recall"]
        return headers, rows, f"The model on {self.random_pages:,} random pages that it has not learnt from"

    def remarks(self) -> list[str]:
        remarks = []
        if self.origins.keys() != {PERSON}:
            remarks.append(
                f"These figures are agreement with labels that are {describe_origins(self.origins)}."
            )
        if thin := [genre for genre, row in self.genres.items() if row.pages < _ENOUGH_PAGES_OF_A_GENRE]:
            remarks.append(
                f"Fewer than {_ENOUGH_PAGES_OF_A_GENRE} random pages are {', '.join(thin)}, so the figures "
                "are rough. Label more random pages, or train a model and audit its predictions."
            )
        if len(self.learning_curve) > 1:
            last = self.learning_curve[-1]
            half = min(self.learning_curve[:-1], key=lambda point: abs(point.labels - last.labels / 2))
            remarks.append(
                f"From {half.labels:,} to {last.labels:,} chosen labels, macro-F1 went from "
                f"{half.macro_f1:.2f} to {last.macro_f1:.2f}. When it stops rising, more labels gain little."
            )
        return remarks


def estimate(labels: Snapshot, learner: Learner) -> Estimate | None:
    """None until there are random pages, and labels of two genres to learn from."""
    pages = learner.encode(labels.random)
    truth = [labels.random[page] for page in pages]
    points = [size for step in range(8) if (size := _FIRST_POINT * 2**step) < 0.8 * len(labels.training)]
    curve, genres = [], None
    for size in [*points, len(labels.training)] if pages else []:
        if scorer := learner.train(dict(islice(labels.training.items(), size)), labels.palette):
            predicted = predicted_genres(scorer, learner.judge(scorer, pages))
            genres = by_genre(labels.palette.names, [label.genres for label in truth], predicted)
            curve.append(CurvePoint(size, macro_f1(genres)))
    origins = dict(Counter(label.origin for label in truth))
    return Estimate(len(pages), origins, genres, curve) if genres else None


def predicted_genres(scorer: Scorer, judgement: Judgement) -> list[set[str]]:
    """At the default threshold."""
    answers = judgement.best_labels & ~judgement.abstains[:, None]
    given = sure_labels(answers, judgement.probabilities, judgement.confidence, scorer.threshold)
    return [{scorer.genres[at] for at in np.flatnonzero(row)} for row in given]


def by_genre(
    genres: Sequence[str], truth: Sequence[frozenset[str]], predicted: Sequence[set[str]]
) -> dict[str, GenreEstimate]:
    shared = [own & given for own, given in zip(truth, predicted, strict=True)]
    return {
        genre: GenreEstimate.of(*(sum(genre in each for each in sets) for sets in (truth, predicted, shared)))
        for genre in genres
    }


def macro_f1(genres: Mapping[str, GenreEstimate]) -> float:
    """Over the genres that occur."""
    scores = [2 * row.right / (row.pages + row.predicted) for row in genres.values() if row.pages]
    return float(np.mean(scores)) if scores else 0.0


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"
