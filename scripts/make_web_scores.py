"""Rebuild the web encoder's weights and the background: python -m scripts.make_web_scores

Stored models depend on the weights, so other ones need a new version of the encoder.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array, hstack

from genrebench.core.sites import site_of
from genrebench.encoders.encoder import Features
from genrebench.encoders.hashed.encoder import SUBWORD_CUES
from genrebench.encoders.hashed.signatures import TOO_SHORT, signatures_of
from genrebench.encoders.sparse import SparseRows
from genrebench.encoders.vectors import subword_vectors
from genrebench.encoders.web import NO_GENRE, SCORES, WEB_FILE, WebWeights, web_scores
from genrebench.encoders.weights import to_roots
from genrebench.models.corpus import EncodedPage, features_of, sites_of
from genrebench.models.multiview.background import BACKGROUND_FILE
from genrebench.models.multiview.exact import ExactRidge
from genrebench.models.multiview.ridge import STAYS, HoldOut, Singles, Targets
from scripts.model_data import CRAWL, HOME_CORPUS, encoded, encoded_form_pages, evaluation_sites, judged_pages

VIEWS = SUBWORD_CUES.views
_HTML_PALETTES = ("ki04", "modern", "santini7")
_PALETTES_OF = {
    "ki04": _HTML_PALETTES,
    "wcxb-dev": _HTML_PALETTES,
    CRAWL: _HTML_PALETTES,
    "formats": ("formats",),
    "registers": ("registers",),
}
_SAID_BY_OTHERS = {"santini7": ("eshop", "listing")}
# What every page has is learnt together, by these shares of the kernel. Markup and address are learnt apart,
# so that a page may lack them. Each part counts in a score by its weight.
_PARTS = (
    (1.0, {"text": 1.0, "style": 0.3, "title": 0.3, "subwords": 0.2}),
    (0.45, {"markup": 1.0}),
    (0.35, {"address": 1.0}),
)
_PAGE_WEIGHT = 0.5  # doubles the ridge's penalty
_KEPT_CUES, _KEPT_SUBWORDS, _LARGEST_ROOT = 70_000, 60_000, 24
_BACKGROUND_PAGES, _USUAL_BACKGROUND_PAGES = {"formats": 1400}, 700


@dataclass
class Scores:
    """Those that one corpus teaches for one palette."""

    corpus: str
    genres: list[str]
    weights: list[Singles]  # by view
    intercepts: Singles
    held_out: dict[str, Singles]  # by page id


def pages_of(name: str) -> list[EncodedPage]:
    return encoded(name, VIEWS) + encoded_form_pages(name, VIEWS)


@cache
def learn_scores(name: str, palette: str) -> Scores:
    judged = judged_pages(palette, name, encoded(name, VIEWS))
    home = judged_pages(palette, HOME_CORPUS[palette], encoded(HOME_CORPUS[palette], VIEWS))
    genres = sorted({genre for item in home for genre in item.genres} - set(_SAID_BY_OTHERS.get(palette, ())))
    invented = encoded_form_pages(name, VIEWS)
    pages = [item.page for item in judged] + invented
    sets = [item.genres for item in judged] + [[]] * len(invented)
    indicators = np.array([[genre in each for genre in genres] for each in sets], np.float32)
    if palette != "registers":
        indicators /= np.array([max(len(each), 1) for each in sets])[:, None]
    if palette == "modern":  # nearly every page with content fits this palette
        genres, indicators = [*genres, NO_GENRE], np.column_stack((indicators, [not each for each in sets]))

    features, rows = features_of(pages), np.arange(len(pages))
    targets = Targets(rows, np.zeros_like(rows), np.full(len(rows), _PAGE_WEIGHT), indicators)
    hold_out = HoldOut(np.unique(sites_of(pages), return_inverse=True)[1], targets.classes, rows * 0 + STAYS)
    weights = [np.zeros((view.width, len(genres)), np.float32) for view in VIEWS]
    intercepts, held_out = np.zeros((len(VIEWS), len(genres)), np.float32), np.zeros_like(indicators)
    for importance, shares in _PARTS:
        places = [place for place, view in enumerate(VIEWS) if view.name in shares]
        if not (has_part := features.has(VIEWS[places[0]])).any():
            continue
        blocks = [_block(features, place) * np.float32(shares[VIEWS[place].name] ** 0.5) for place in places]
        ridge = ExactRidge(SparseRows.of_scipy(csr_array(hstack(blocks))), len(genres))
        model = ridge.fit(targets.only(has_part), hold_out)
        mean = model.without_site.mean(axis=0)
        held_out[has_part] += importance * (model.without_site - mean)
        intercepts[places[0]] = importance * (model.intercepts - mean)
        by_view = np.split(model.weights, np.cumsum([block.shape[1] for block in blocks])[:-1])
        for place, own in zip(places, by_view, strict=True):
            weights[place] = own * np.float32(importance * shares[VIEWS[place].name] ** 0.5)
    intercepts[0] -= subword_vectors().centre @ weights[-1]
    weights[-1] = subword_vectors().column_weights(weights[-1])
    names = [genre if genre == NO_GENRE else f"{palette}/{genre}" for genre in genres]
    return Scores(
        name, names, weights, intercepts, {p.page.id: s for p, s in zip(pages, held_out, strict=True)}
    )


def _block(features: Features, place: int) -> csr_array:
    rows = features.sparse(VIEWS[place])
    return csr_array(subword_vectors().of_pages(rows)) if VIEWS[place].name == "subwords" else rows.to_scipy()


def pruned(parts: list[Scores]) -> WebWeights:
    """Keep the cues that move the scores most, and the subwords that are commonest in any language."""
    weights = np.vstack([np.hstack([part.weights[place] for part in parts]) for place in range(len(VIEWS))])
    energy = np.zeros(len(weights))
    for name in _PALETTES_OF:
        features = features_of(pages_of(name))
        energy += np.concatenate([features.sparse(view).to_scipy().power(2).mean(axis=0) for view in VIEWS])
    importance = energy * (weights**2).sum(axis=1)
    first_subword = len(weights) - VIEWS[-1].width
    importance[first_subword : first_subword + _KEPT_SUBWORDS] = np.inf
    kept = np.sort(np.argsort(-importance, kind="stable")[: _KEPT_CUES + _KEPT_SUBWORDS])
    rows = np.zeros(len(weights), np.int32)
    rows[kept] = np.arange(len(kept)) + 1
    roots, units = zip(*(to_roots(column.copy(), _LARGEST_ROOT) for column in weights[kept].T), strict=True)
    return WebWeights(
        rows=rows,
        roots=np.pad(np.column_stack(roots), ((1, 0), (0, 0))),
        units=np.array(units, np.float32),
        intercepts=np.hstack([part.intercepts for part in parts]),
        genres=np.array([genre for part in parts for genre in part.genres]),
        corpora=np.array([part.corpus for part in parts for _ in part.genres]),
        palette_starts=np.cumsum([0, *(len(part.genres) for part in parts[:-1])]),
    )


def background_of(name: str, weights: WebWeights) -> Singles:
    """A page for each of some sites."""
    usable = [
        page for page in pages_of(name) if not page.defect and site_of(page.page) not in evaluation_sites()
    ]
    random = np.random.default_rng(0)
    shuffled = [usable[place] for place in random.permutation(len(usable))]
    one_a_site = list(dict(zip(sites_of(shuffled), shuffled, strict=True)).values())
    size = _BACKGROUND_PAGES.get(name, _USUAL_BACKGROUND_PAGES)
    pages = [one_a_site[place] for place in random.permutation(len(one_a_site))[:size]]
    return held_out_scores(name, pages, weights)


def held_out_scores(name: str, pages: list[EncodedPage], weights: WebWeights) -> Singles:
    """The scores that some pages of a corpus would get if their sites had taught nothing."""
    scores, first = web_scores(features_of(pages), weights), weights.corpora.tolist().index(name)
    for part in (learn_scores(name, palette) for palette in _PALETTES_OF[name]):
        for row, page in enumerate(pages):
            if page.page.id in part.held_out:
                scores[row, first : first + len(part.genres)] = part.held_out[page.page.id]
        first += len(part.genres)
    return scores


def main() -> None:
    parts = [learn_scores(name, palette) for name, palettes in _PALETTES_OF.items() for palette in palettes]
    weights = pruned(parts)
    assert len(weights.genres) == SCORES, len(weights.genres)
    np.savez(WEB_FILE.path, **weights._asdict())

    by_corpus = {name: background_of(name, weights) for name in _PALETTES_OF}
    signatures = {
        f"signatures of {name}": np.setdiff1d(signatures_of(features_of(encoded(name, VIEWS))), [TOO_SHORT])
        for name in _PALETTES_OF
    }
    np.savez(
        BACKGROUND_FILE,
        pages=np.vstack(list(by_corpus.values())).astype(np.float16),
        page_corpora=np.repeat(list(by_corpus), list(map(len, by_corpus.values()))),
        **signatures,
    )


if __name__ == "__main__":
    main()
