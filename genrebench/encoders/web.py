"""A page as the genres of public corpora see it: a score from each genre that each corpus knows.

Each corpus taught its own scores, so a model can do without those of a corpus that it is tested on.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.core.data import DATA_FOLDER
from genrebench.core.knowledge import Knowledge
from genrebench.document.document import Document
from genrebench.encoders.encoder import DerivedEncoder, Features, Matrix, View
from genrebench.encoders.hashed.encoder import SUBWORD_CUES
from genrebench.encoders.weights import times_chosen_roots

WEB_FILE = Knowledge("web.npz", DATA_FOLDER / "web.npz")
SCORES = 112
NO_GENRE = "no genre"  # the name of some

_SHARPNESS = 9.0  # turns scores into log-odds


class WebWeights(NamedTuple):
    # For the columns of all the base's views: their row in `roots`, or 0 for the many that hardly matter.
    rows: NDArray[np.int32]
    roots: NDArray[np.int8]
    units: NDArray[np.float32]  # by score
    intercepts: NDArray[np.float32]  # views by scores; a view's counts only if the page has the view
    genres: NDArray[Any]  # by score
    corpora: NDArray[Any]
    palette_starts: NDArray[np.int64]  # the first score of each palette of each corpus


@cache
def web_weights() -> WebWeights:
    with np.load(WEB_FILE.path_to_read()) as stored:
        return WebWeights(**{name: stored[name] for name in WebWeights._fields})


class WebEncoder(DerivedEncoder):
    @property
    def views(self) -> tuple[View, ...]:
        return (View("web", self, SCORES, usual_weight=4.0, is_raw=True),)

    @property
    def knowledge(self) -> tuple[Knowledge, ...]:
        return (*self.base.knowledge, WEB_FILE)

    def derive(self, features: Features) -> Sequence[Matrix]:
        return [web_scores(features, web_weights())]

    def describe(self, document: Document, view: View, columns: list[int]) -> list[str]:
        weights = web_weights()
        return [f"likeness to “{weights.genres[column]}” in {weights.corpora[column]}" for column in columns]


def web_scores(features: Features, weights: WebWeights) -> NDArray[np.float32]:
    scores, first = np.zeros((len(features), SCORES)), 0
    for view, intercepts in zip(SUBWORD_CUES.views, weights.intercepts, strict=True):
        rows = weights.rows[first : first + view.width]
        scores += times_chosen_roots(features.sparse(view), rows, weights.roots) * weights.units
        scores += features.has(view)[:, None] * intercepts
        first += view.width
    return scores.astype(np.float32)


def known_genre_chances(scores: NDArray[np.float32]) -> NDArray[np.float64]:
    """Each score as the chance of its genre, among those of its palette."""
    starts = web_weights().palette_starts
    odds = np.exp(_SHARPNESS * scores.astype(float).clip(-10, 10))
    return odds / np.add.reduceat(odds, starts, axis=1).repeat(np.diff(starts, append=SCORES), axis=1)


WEB = WebEncoder("web", 1, SUBWORD_CUES)
WEB_VIEW = WEB.views[0]
