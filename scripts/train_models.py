"""Rebuild the shipped models and their cards: python -m scripts.train_models [NAME]...

With --corpus, one model learns from that input in place of its own corpus, such as the whole of it.
Thresholds come from cross-validation, for each form of page. The crawl's 300 evaluation pages and their
sites take no part in training or in any choice.
"""

import argparse
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import StrictUndefined, Template

from benchmarks.page_forms import FORMS
from benchmarks.web_shares import FORMAT_SHARES
from genrebench.core.data import DATA_FOLDER
from genrebench.core.palette import Genre, Palette
from genrebench.core.progress import track
from genrebench.encoders.encoder import View
from genrebench.encoders.meaning import MEANING
from genrebench.encoders.weights import from_roots, to_roots
from genrebench.models.folds import Fold, make_folds
from genrebench.models.model import SHIPPED, Model
from genrebench.models.multiview.calibration import EVERY_PAGE_FITS
from genrebench.models.multiview.classifier import DEFAULT_VIEWS, MultiViewClassifier
from genrebench.models.multiview.scorer import MultiViewScorer
from genrebench.models.training import TrainingPages, fit_model
from scripts.form_thresholds import with_thresholds
from scripts.held_out_forms import Opinions
from scripts.model_data import HOME_CORPUS, HTML_CORPORA, Judged, encoded, encoded_form_pages, judged_pages

HERE = Path(__file__).parent

_FOLDS, _MAX_EXACT_PAGES, _MOST_TESTED = 8, 12_000, 20_000
_LARGEST_ROOT = 24  # weights so coarse score alike, and take half the room in the wheel
_LEAST_PAGES_OF_A_LANGUAGE = 200
# `formats` learns from equal shares. Its priors go this far towards the web's, which suits both.
_TOWARDS_WEB_SHARES = 0.35


class ShippedPalette:
    def __init__(self, name: str, facts: dict[str, Any], corpus: str | None) -> None:
        self.name, self.home, self.is_of_texts = name, corpus or HOME_CORPUS[name], "views" in facts
        known = {view.name: view for view in (*DEFAULT_VIEWS, *MEANING.views)}
        self.views: tuple[View, ...] = (
            tuple(map(known.get, facts["views"])) if self.is_of_texts else DEFAULT_VIEWS
        )
        parents = facts.get("parents", {})
        genres = (
            Genre(genre, meaning, parent=parents.get(genre)) for genre, meaning in facts["genres"].items()
        )
        self.palette = Palette(name, tuple(genres), multi_label=bool(parents))

    def judged(self, form: int, *, for_training: bool = True) -> list[Judged]:
        """The palette's own corpus, and the model-labelled pages of others.

        A palette of texts learns only from its own, and the others show how it does on HTML.
        """
        needed = MultiViewClassifier(views=self.views).needed_views()
        names = [self.home] if for_training else []
        if for_training != self.is_of_texts:
            names += [name for name in HTML_CORPORA if name != HOME_CORPUS[self.name]]
        pages = [
            item
            for name in names
            for item in judged_pages(self.name, name, encoded(name, needed, form), self.home)
        ]
        return sorted(pages, key=lambda item: (not item.genres, item.corpus, item.page.page.id))

    def training_pages(self) -> TrainingPages:
        judged, kept = self.judged(form=0), slice(None if self.palette.multi_label else 1)
        labelled = [
            item.page._replace(page=replace(item.page.page, labels=frozenset(item.genres[kept])))
            for item in judged
            if item.genres
        ]
        invented = (
            [] if self.is_of_texts else [page for name in HTML_CORPORA for page in encoded_form_pages(name)]
        )
        return TrainingPages(
            self.palette, labelled, [item.page for item in judged if not item.genres] + invented[::2]
        )

    def finished(self, scorer: MultiViewScorer) -> MultiViewScorer:
        """With its priors, and sure that every page fits until its thresholds are set."""
        shares = [
            FORMAT_SHARES.get(genre, 1) if self.name == "formats" else 1 for genre in (*scorer.genres, "")
        ]
        priors = _TOWARDS_WEB_SHARES * np.log(shares)
        fusions = [
            each._replace(biases=each.biases + priors, fit_weights=EVERY_PAGE_FITS) for each in scorer.fusions
        ]
        return replace(scorer, fusions=fusions, web_fit=None, fit_lifts=None)


def train_shipped(shipped: ShippedPalette, facts: dict[str, Any]) -> Model:
    pages = shipped.training_pages()
    model = fit_model(MultiViewClassifier(views=shipped.views, max_exact_pages=_MAX_EXACT_PAGES), pages)
    assert isinstance(model.scorer, MultiViewScorer)
    model = replace(model, scorer=_coarser(shipped.finished(model.scorer)))
    opinions = Opinions.join(_held_out_opinions(shipped, pages, model.scorer))
    return with_thresholds(model, opinions, shipped.home, facts["aimed_precision"])


def _held_out_opinions(
    shipped: ShippedPalette, pages: TrainingPages, final: MultiViewScorer
) -> Iterator[Opinions]:
    examples = pages.examples()
    if shipped.is_of_texts:
        yield Opinions.of(final, shipped.judged(form=0, for_training=False))
    forms = [
        form for form in FORMS.values() if (examples.features.forms | form != examples.features.forms).any()
    ]
    by_form = [shipped.judged(form) for form in (0, *forms)]
    by_site = list(make_folds(examples.labels, examples.sites, _FOLDS))
    folds = by_site[: max(_FOLDS * _MOST_TESTED // len(examples.labels), 1)]
    folds += _language_folds(examples.features.languages) if shipped.palette.multi_label else []
    scorers = MultiViewClassifier(views=shipped.views, max_exact_pages=4000).learn_folds(examples, folds)
    for scorer, (_, test) in zip(track(scorers, "Cross-validating", len(folds)), folds, strict=True):
        real = test[test < len(by_form[0])]  # the invented pages come last
        tested = [judged[row] for judged in by_form for row in real]
        # A page that is the same in two forms counts once.
        distinct = {
            (item.corpus, item.page.page.id, item.page.features.forms[item.page.row]): item for item in tested
        }
        yield Opinions.of(shipped.finished(scorer), list(distinct.values()))


def _language_folds(languages: np.ndarray) -> list[Fold]:
    """Each language but the commonest is left out in turn."""
    names, sizes = np.unique(languages, return_counts=True)
    left_out = names[(sizes >= _LEAST_PAGES_OF_A_LANGUAGE) & (sizes < sizes.max())]
    kin = np.where(languages == "ms", "id", languages)
    return [(np.flatnonzero(kin != name), np.flatnonzero(kin == name)[:_MOST_TESTED]) for name in left_out]


def _coarser(scorer: MultiViewScorer) -> MultiViewScorer:
    bounds = np.cumsum([view.linear_width for view in scorer.views])[:-1]
    parts = [
        to_roots(from_roots(part), _LARGEST_ROOT) if len(part) else (part, 0)
        for part in np.split(scorer.weights, bounds)
    ]
    weights, units = zip(*parts, strict=True)
    return replace(scorer, weights=np.concatenate(weights), units=scorer.units * units)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=SHIPPED, metavar="NAME")
    parser.add_argument("--corpus", metavar="INPUT", help="labelled pages, as `genrebench train` takes them")
    parser.add_argument("--output", "-o", type=Path, default=DATA_FOLDER, metavar="FOLDER")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SHIPPED):
        parser.error(f"no shipped model is called {unknown.pop()}; choose from {', '.join(SHIPPED)}")
    if options.corpus and len(options.names) != 1:
        parser.error("--corpus is for one model; name it")
    palettes = tomllib.loads((HERE / "shipped_models.toml").read_text("utf-8"))
    options.output.mkdir(parents=True, exist_ok=True)
    for name in options.names:
        model = train_shipped(ShippedPalette(name, palettes[name], options.corpus), palettes[name])
        model.save(options.output / f"{name}.model")
        if not options.corpus:
            (options.output / f"{name}.md").write_text(card_of(model, palettes[name]), "utf-8")
        print(name, model.digest, model.scores)


def card_of(model: Model, facts: dict[str, Any]) -> str:
    card = Template((HERE / "model_card.md.j2").read_text("utf-8"), undefined=StrictUndefined)
    return card.render(model=model, corpus=HOME_CORPUS[model.palette.name], **facts) + "\n"


if __name__ == "__main__":
    main()
