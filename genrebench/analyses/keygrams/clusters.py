"""A t-SNE map of the vectors that the network learnt for the key n-grams."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE
from sklearn.metrics import silhouette_score

from genrebench.analyses.keygrams.profiles import RankedNgram

_FEWEST_POINTS, _MOST_POINTS = 8, 240


@dataclass(frozen=True, eq=False)
class Map:
    entries: list[RankedNgram]
    points: NDArray[np.float32]
    clusters: NDArray[np.int32]


def make_map(entries: list[RankedNgram], word_vectors: NDArray[np.float32], seed: int) -> Map | None:
    """The entries have one length. The number of clusters is the one with the best silhouette."""
    shown = sorted(entries, key=lambda entry: entry.rank)[:_MOST_POINTS]
    if len(shown) < _FEWEST_POINTS:
        return None
    vectors = word_vectors[np.array([entry.words for entry in shown])].reshape(len(shown), -1)
    perplexity = min(30, len(shown) / 4)
    points = TSNE(perplexity=perplexity, metric="cosine", random_state=seed).fit_transform(vectors)
    genres = len({entry.genre for entry in shown})
    most = min(2 * genres + 1, len(shown) // 2)
    tried = [
        KMeans(count, n_init=3, random_state=seed).fit_predict(points)
        for count in range(min(max(2, genres), most), most + 1)
    ]
    return Map(shown, points, max(tried, key=lambda clusters: silhouette_score(points, clusters)))
