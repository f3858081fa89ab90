"""A trained multi-view scorer."""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import kernel
from genrebench.document.document import Document
from genrebench.encoders.encoder import FORMS, Features, View
from genrebench.encoders.sparse import SparseArrays
from genrebench.models.multiview.fusion import Fusion, Posterior
from genrebench.models.scorer import Arrays, Floats, Judgement, Scorer, only_best

_CUES_WEIGHED, _CUES_SHOWN = 15, 4


def to_roots(weights: NDArray[np.float32]) -> tuple[NDArray[np.int8], float]:
    """Weights as signed square roots in a byte each, and their unit. Most are tiny, and roots keep them."""
    sizes = np.abs(weights)
    unit = max(float(sizes.max()), 1e-9) / 127**2
    sizes /= unit
    return np.rint(np.copysign(np.sqrt(sizes, out=sizes), weights, out=sizes), out=sizes).astype(
        np.int8
    ), unit


@dataclass
class MultiViewScorer(Scorer):
    method = "multiview"
    reason_to_abstain = "outside_palette"

    genres: tuple[str, ...]
    views: tuple[View, ...]
    # The columns of all views, by classes: the genres, then "none of these". See `to_roots`.
    weights: NDArray[np.int8]
    units: Floats  # what a weight of one is worth in each view
    intercepts: Floats  # views by classes
    fusions: list[Fusion]  # one for each form of page

    def judge(self, features: Features) -> Judgement:
        posterior = self.posterior(features)
        return Judgement(
            posterior.probabilities,
            posterior.votes,
            posterior.confidence,
            posterior.fit < 0.5,
            only_best(posterior.probabilities),
        )

    def posterior(self, features: Features) -> Posterior:
        scores = self._view_scores(features)
        forms = sorted(set(features.forms.tolist())) or [0]
        parts = [self.fusions[form].posterior(scores[features.forms == form]) for form in forms]
        places = features.forms.argsort(kind="stable").argsort()
        return Posterior._make(np.concatenate(field)[places] for field in zip(*parts, strict=True))

    def cues(self, document: Document, features: Features, voter: int, genre: int) -> list[str]:
        view = self.views[voter]
        row = features.sparse(view)
        own = slice(row.starts[0], row.ends[0])
        columns, values = row.columns[own], row.values[own]
        roots = self._weights_of(voter)[columns, :-1].astype(float)
        weights = roots * np.abs(roots)
        pulls = values * (weights[:, genre] - weights.mean(axis=1))
        strongest = np.argsort(-pulls, kind="stable")[: min(_CUES_WEIGHED, np.count_nonzero(pulls > 0))]
        # Of the many levels of one count, or the many letters of one word, a reader needs only the first.
        distinct: dict[str, str] = {}
        for cue in view.encoder.describe(document, view, columns[strongest].tolist()):
            distinct.setdefault(re.sub(r"(?<=letters).*| at least .*|^[^“]*“", "", cue).lower(), cue)
        return list(distinct.values())[:_CUES_SHOWN]

    def state(self) -> tuple[dict[str, Any], Arrays]:
        arrays: Arrays = {"weights": self.weights, "units": self.units, "intercepts": self.intercepts}
        arrays |= dict(zip(Fusion._fields, map(np.array, zip(*self.fusions, strict=True)), strict=True))
        return {"genres": self.genres}, arrays

    @classmethod
    def from_state(cls, views: tuple[View, ...], settings: dict[str, Any], arrays: Arrays) -> Self:
        classes = len(settings["genres"]) + 1
        shapes = {
            "weights": (sum(view.width for view in views), classes),
            "units": (len(views),),
            "intercepts": (len(views), classes),
            "view_weights": (FORMS, len(views)),
            "mixing": (FORMS, len(views), classes, classes),
            "biases": (FORMS, classes),
            "fit_weights": (FORMS, 3),
        }
        # Compiled code checks no index, so a crafted file must not get that far.
        if {name: array.shape for name, array in arrays.items()} != shapes:
            raise ValueError("its arrays have the wrong shapes")
        if arrays["weights"].dtype != np.int8:
            raise ValueError("its weights are of the wrong type")
        return cls(
            genres=tuple(settings["genres"]),
            views=views,
            weights=np.ascontiguousarray(arrays["weights"]),
            units=arrays["units"],
            intercepts=arrays["intercepts"],
            fusions=[Fusion(*(arrays[name][form] for name in Fusion._fields)) for form in range(FORMS)],
        )

    def _view_scores(self, features: Features) -> Floats:
        """Pages by views by classes."""
        classes = self.weights.shape[1]
        sums = np.zeros((len(self.views), len(features), classes))
        for place, view in enumerate(self.views):
            rows = features.sparse(view)
            _multiply(rows.arrays, self._weights_of(place), sums[place].ravel())
        return sums.swapaxes(0, 1) * self.units[:, None] + self.intercepts

    def _weights_of(self, view: int) -> NDArray[np.int8]:
        first = sum(earlier.width for earlier in self.views[:view])
        return self.weights[first : first + self.views[view].width]


@kernel
def _multiply(rows: SparseArrays, roots: Any, sums: Any) -> int:
    """Sparse rows times the weights. In doubles every product is exact, so both modes give the same bits."""
    classes, fetched = roots.shape[1], 0
    for page in range(len(rows.starts)):
        start, end = rows.starts[page], rows.ends[page]
        columns, values, own_sums = rows.columns[start:end], rows.values[start:end], sums[page * classes :]
        # A loop this short has many rows fetched from memory at once, which the next then finds in the cache.
        for column in columns:
            fetched |= roots[column, 0]
        for at in range(len(columns)):
            column, value = columns[at], 1.0 * values[at]
            for place in range(classes):
                root = 1.0 * roots[column, place]
                own_sums[place] += root * abs(root) * value
    return fetched  # or the compiler would drop that loop
