"""A trained multi-view scorer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import kernel
from genrebench.document.document import Document
from genrebench.encoders.hashed.encoder import (
    CHANNEL_VIEWS,
    COUNT_VALUES,
    FIRST_SLOTS,
    SLOTS,
    VIEWS,
    Bags,
    bags_of,
    describe_slots,
)
from genrebench.models.multiview.fusion import SITUATIONS, Fusion, Opinion, situation_of
from genrebench.models.scorer import Arrays, Floats, Judgement, Scorer

_CUES_WEIGHED, _CUES_SHOWN = 15, 4
_ROOTS = np.arange(256).astype(np.int8).astype(float)
_SQUARES = _ROOTS * np.abs(_ROOTS)


def to_roots(weights: NDArray[np.float32]) -> tuple[NDArray[np.int8], float]:
    """Weights as signed square roots in a byte each, and their unit. Most are tiny, and roots keep them."""
    unit = max(float(np.abs(weights).max()), 1e-9) / 127**2
    return np.rint(np.copysign(np.sqrt(np.abs(weights) / unit), weights)).astype(np.int8), unit


@dataclass
class MultiViewScorer(Scorer):
    method = "multiview"
    views = VIEWS

    genres: tuple[str, ...]
    weights: NDArray[np.int8]  # see `to_roots`; slots by classes: the genres, then "none of these"
    units: Floats  # what a weight of one is worth in each view
    intercepts: Floats  # views by classes
    fusions: list[Fusion]  # one for each situation

    @staticmethod
    def encode(document: Document) -> Bags:
        return bags_of(document)

    def judge(self, encoded: Sequence[Bags]) -> Judgement:
        opinion = self.opinion(encoded)
        reasons = ["outside_palette" if chance < 0.5 else None for chance in opinion.fit.tolist()]
        return Judgement(opinion.probabilities, opinion.votes, opinion.confidence, reasons)

    def opinion(self, encoded: Sequence[Bags]) -> Opinion:
        scores = np.zeros((len(encoded), *self.intercepts.shape))
        opinion = Opinion.blank(len(encoded), len(self.genres))
        for place, page in enumerate(encoded):
            cues = (
                page.slots,
                page.counts,
                page.bounds,
                page.scales,
                COUNT_VALUES,
                FIRST_SLOTS,
                CHANNEL_VIEWS,
            )
            _score_views(*cues, self.weights, _SQUARES, self.units, self.intercepts, scores[place])
            self.fusions[situation_of(page)].fill(opinion, scores, place, place + 1)
        return opinion

    def cues(self, document: Document, view: int, genre: int) -> list[str]:
        slots, values = bags_of(document).features(view)
        weights = _SQUARES[self.weights[slots, :-1]]
        pulls = values * (weights[:, genre] - weights.mean(axis=1))
        strongest = np.argsort(-pulls, kind="stable")[: min(_CUES_WEIGHED, np.count_nonzero(pulls > 0))]
        # Of the many levels of one count, or the many letters of one word, a reader needs only the first.
        distinct: dict[str, str] = {}
        for cue in describe_slots(document, slots[strongest].tolist()):
            distinct.setdefault(re.sub(r"(?<=letters).*| at least .*|^[^“]*“", "", cue).lower(), cue)
        return list(distinct.values())[:_CUES_SHOWN]

    def state(self) -> tuple[dict[str, Any], Arrays]:
        arrays: Arrays = {"weights": self.weights, "units": self.units, "intercepts": self.intercepts}
        arrays |= dict(zip(Fusion._fields, map(np.array, zip(*self.fusions, strict=True)), strict=True))
        return {"genres": self.genres}, arrays

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        width, views = len(settings["genres"]) + 1, len(VIEWS)
        shapes = {
            "weights": (SLOTS, width),
            "units": (views,),
            "intercepts": (views, width),
            "view_weights": (SITUATIONS, views),
            "mixing": (SITUATIONS, views, width, width),
            "biases": (SITUATIONS, width),
            "fit_weights": (SITUATIONS, 3),
        }
        # Compiled code checks no index, so a crafted file must not get that far.
        if {name: array.shape for name, array in arrays.items()} != shapes:
            raise ValueError("its arrays have the wrong shapes")
        fusions = [Fusion(*(arrays[name][at] for name in Fusion._fields)) for at in range(SITUATIONS)]
        genres = tuple(settings["genres"])
        return cls(genres, arrays["weights"], arrays["units"], arrays["intercepts"], fusions)


@kernel
def _score_views(
    slots: Any, counts: Any, bounds: Any, scales: Any, count_values: Any, first_slots: Any, views: Any,
    weights: Any, squares: Any, units: Any, intercepts: Any, scores: Any,
) -> None:  # fmt: skip
    for channel in range(len(views)):
        # The mask tells the compiler that no index is negative, which spares it a test for each.
        view, first_slot = views[channel], first_slots[channel] & 0xFFFFFFF
        own_slots = slots[bounds[channel] : bounds[channel + 1]]
        own_counts = counts[bounds[channel] : bounds[channel + 1]]
        # Column by column, the loop is short enough for many rows to be fetched from memory at once.
        for column in range(weights.shape[1]):
            total = 0.0
            for cue in range(len(own_slots)):
                root = weights[first_slot + own_slots[cue], column]
                total += squares[root & 255] * count_values[own_counts[cue]]
            scores[view, column] += total * scales[channel] * units[view]
    for view in range(len(units)):
        for column in range(weights.shape[1]):
            scores[view, column] += intercepts[view, column]
