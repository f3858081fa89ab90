"""A trained multi-view scorer."""

import re
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.document.document import Document
from genrebench.document.language import are_foreign
from genrebench.encoders.encoder import FORMS, Features, View
from genrebench.encoders.web import SCORES, WEB_VIEW
from genrebench.encoders.weights import from_roots, times_roots
from genrebench.models.multiview.fusion import NO_PARENT, Fusion, Posterior
from genrebench.models.multiview.neighbours import Neighbours
from genrebench.models.multiview.scaling import Scaling, scaled
from genrebench.models.multiview.web_fit import WebFit
from genrebench.models.scorer import FOREIGN, Arrays, Floats, Judgement, Scorer

_CUES_WEIGHED, _CUES_SHOWN = 15, 4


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
    fusions: list[Fusion]  # one for each form of page, and as many again if it can judge foreign pages
    languages: tuple[str, ...] = ()  # a page in another is foreign
    parents: NDArray[np.intp] | None = None  # by genre, in a multi-label palette
    scalings: dict[View, Scaling] = field(default_factory=dict)
    neighbours: dict[View, Neighbours] = field(default_factory=dict)
    web_fit: WebFit | None = None
    fit_lifts: Floats | None = None  # by genre, in log-odds

    @property
    def judges_foreign_pages(self) -> bool:
        return len(self.fusions) > FORMS

    def judge(self, features: Features) -> Judgement:
        posterior = self.posterior(features)
        return Judgement(
            probabilities=posterior.probabilities,
            view_votes=posterior.votes,
            confidence=posterior.confidence,
            abstains=posterior.fit < 0.5,
            best_labels=posterior.best_labels,
        )

    def posterior(self, features: Features) -> Posterior:
        scores, fit_by_genre, forms = self._view_scores(features), self.fit_by_genre(features), features.forms
        if self.judges_foreign_pages:
            forms = forms + FOREIGN * are_foreign(features.languages, self.languages)
        parts = [
            self.fusions[form].posterior(scores[forms == form], self.parents, fit_by_genre[forms == form])
            for form in sorted(set(forms.tolist())) or [0]
        ]
        places = forms.argsort(kind="stable").argsort()
        return Posterior._make(np.concatenate(field)[places] for field in zip(*parts, strict=True))

    def _view_scores(self, features: Features) -> Floats:
        """Pages by views by classes."""
        features, scores = scaled(features, self.scalings), []
        for place, view in enumerate(self.views):
            if view.sharpness:
                scores.append(self.neighbours[view].scores(features.dense(view), view.sharpness))
            else:
                sums = times_roots(features.sparse(view), self._weights_of(place))
                scores.append(sums * self.units[place])
        return np.stack(scores, axis=1) + self.intercepts

    def fit_by_genre(self, features: Features) -> Floats:
        """What adds to the log-odds that a page fits, if that genre is its best."""
        log_odds = np.zeros((len(features), len(self.genres)))
        if self.web_fit is not None:
            log_odds += self.web_fit.log_odds(features.dense(WEB_VIEW))
        return log_odds if self.fit_lifts is None else log_odds + self.fit_lifts

    def cues(self, document: Document, features: Features, voter: int, genre: int) -> list[str]:
        view = self.views[voter]
        if view.sharpness:
            return ["likeness to training pages"]
        row = scaled(features, self.scalings).sparse(view)
        own = slice(row.starts[0], row.ends[0])
        columns, values = row.columns[own], row.values[own]
        weights = from_roots(self._weights_of(voter)[columns, :-1])
        pulls = values.clip(0) * (weights[:, genre] - weights.mean(axis=1))
        strongest = np.argsort(-pulls, kind="stable")[: min(_CUES_WEIGHED, np.count_nonzero(pulls > 0))]
        # Of the many levels of one count, or the many letters of one word, a reader needs only the first.
        distinct: dict[str, str] = {}
        for cue in view.encoder.describe(document, view, columns[strongest].tolist()):
            distinct.setdefault(re.sub(r"(?<=letters).*| at least .*|^[^“]*“", "", cue).lower(), cue)
        return list(distinct.values())[:_CUES_SHOWN]

    def state(self) -> tuple[dict[str, Any], Arrays]:
        arrays: Arrays = {"weights": self.weights, "units": self.units, "intercepts": self.intercepts}
        arrays |= dict(zip(Fusion._fields, map(np.array, zip(*self.fusions, strict=True)), strict=True))
        optional = {"parents": self.parents, "fit_lifts": self.fit_lifts}
        arrays |= {name: array for name, array in optional.items() if array is not None}
        for view, scaling in self.scalings.items():
            arrays[f"{view.name}_scaling"] = np.array(scaling)
        for view, neighbours in self.neighbours.items():
            arrays[f"{view.name}_landmarks"], arrays[f"{view.name}_weights"] = (
                neighbours.landmarks,
                neighbours.weights,
            )
        if self.web_fit is not None:
            arrays |= self.web_fit._asdict()
        return {"genres": self.genres, "languages": self.languages}, arrays

    @classmethod
    def from_state(cls, views: tuple[View, ...], settings: dict[str, Any], arrays: Arrays) -> Self:
        _check(views, len(settings["genres"]), arrays)
        has_web_fit = WebFit._fields[0] in arrays
        return cls(
            genres=tuple(settings["genres"]),
            views=views,
            weights=np.ascontiguousarray(arrays["weights"]),
            units=arrays["units"],
            intercepts=arrays["intercepts"],
            fusions=list(map(Fusion._make, zip(*(arrays[name] for name in Fusion._fields), strict=True))),
            languages=tuple(settings.get("languages", ())),
            parents=arrays.get("parents"),
            scalings={view: Scaling(*arrays[f"{view.name}_scaling"]) for view in views if view.is_raw},
            neighbours={
                view: Neighbours(arrays[f"{view.name}_landmarks"], arrays[f"{view.name}_weights"])
                for view in views
                if view.sharpness
            },
            web_fit=WebFit(*(arrays[name] for name in WebFit._fields)) if has_web_fit else None,
            fit_lifts=arrays.get("fit_lifts"),
        )

    def _weights_of(self, view: int) -> NDArray[np.int8]:
        first = sum(earlier.linear_width for earlier in self.views[:view])
        return self.weights[first : first + self.views[view].linear_width]


def _check(views: tuple[View, ...], genres: int, arrays: Arrays) -> None:
    """Compiled code checks no index, so a crafted file must not get that far."""
    classes, forms = genres + 1, FORMS if len(arrays["biases"]) == FORMS else 2 * FORMS
    shapes: dict[str, tuple[int, ...]] = {
        "weights": (sum(view.linear_width for view in views), classes),
        "units": (len(views),),
        "intercepts": (len(views), classes),
        "view_weights": (forms, len(views)),
        "mixing": (forms, len(views), classes, classes),
        "biases": (forms, classes),
        "fit_weights": (forms, 3),
    }
    shapes |= {f"{view.name}_scaling": (len(Scaling._fields), view.width) for view in views if view.is_raw}
    for view in views:
        if view.sharpness:
            landmarks = len(arrays[f"{view.name}_landmarks"])
            shapes[f"{view.name}_landmarks"] = (landmarks, view.width)
            shapes[f"{view.name}_weights"] = (landmarks, classes)
    if "parents" in arrays:
        shapes["parents"] = (genres,)
        ancestors = np.arange(genres)
        for _ in range(genres):
            ancestors = arrays["parents"][ancestors[ancestors != NO_PARENT]]
        if (ancestors != NO_PARENT).any():
            raise ValueError("a genre is its own ancestor")
    if "fit_lifts" in arrays:
        shapes["fit_lifts"] = (genres,)
    if WEB_VIEW in views and WebFit._fields[0] in arrays:
        shapes |= dict(zip(WebFit._fields, ((SCORES, genres), (1,), (SCORES,)), strict=True))
    if {name: array.shape for name, array in arrays.items()} != shapes:
        raise ValueError("its arrays have the wrong shapes")
    if arrays["weights"].dtype != np.int8:
        raise ValueError("its weights are of the wrong type")
