from dataclasses import replace
from pathlib import Path

import numpy as np
from bs4 import BeautifulSoup
from lxml.html import fromstring
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import genrebench
from genrebench.core.mask import NO_MASK
from genrebench.core.palette import Palette
from genrebench.document.document import parse
from genrebench.encoders.hashed.counts_encoder import COUNTS
from genrebench.encoders.hashed.encoder import UNICODE_CUES
from genrebench.models.folds import make_folds
from genrebench.models.multiview import cotraining
from genrebench.models.training import TrainingPages, fit_model
from genrebench.scale.encoding import encode_pages
from genrebench.views.hashed_view import HashedView
from tests.invented import invented_pages

PAGES = invented_pages()
LABELS = [page.label for page in PAGES]
TEXT = 0


def test_a_model_holds_sparse_and_dense_views_of_several_encoders(tmp_path):
    views = [UNICODE_CUES.views[TEXT], *COUNTS.views]
    pages = TrainingPages(Palette("mixed", ()), encode_pages(PAGES, views, NO_MASK))
    fit_model(genrebench.MultiViewClassifier(views=views), pages).save(tmp_path / "mixed.model")
    fresh = invented_pages(count=3, first=100)
    for page, row in zip(
        fresh, genrebench.predict(fresh, models=tmp_path / "mixed.model", explain=True), strict=True
    ):
        assert [(each["view"], each["vote"]) for each in row["explanation"]] == [
            ("text", page.label),
            ("counts", page.label),
        ]


def test_pages_are_encoded_once_for_each_encoder_in_use(monkeypatch):
    versions, encode = [], type(UNICODE_CUES).encode
    own = genrebench.train(PAGES)
    monkeypatch.setattr(
        type(UNICODE_CUES), "encode", lambda self, pages: versions.append(self.version) or encode(self, pages)
    )
    stored = Path(__file__).parents[1] / "stored" / "v1"
    genrebench.predict(PAGES[:3], models=[stored / "modern.model", own, stored / "ki04.model"])
    assert versions == [1, 3]


def test_one_genre_in_a_rare_language_does_not_cost_the_others_their_words():
    german = "<p>Das ist ein langer deutscher Satz über das Wetter und die Berge im Süden des Landes.</p>" * 9
    pages = [page.markup() for page in PAGES]
    fitted = genrebench.MultiViewClassifier().fit([*pages, german], [*LABELS, "forecast"])
    assert fitted.classes_[fitted.judge(pages[:1]).view_votes[0, TEXT]] == "shop"
    assert (fitted.judge(pages[:1]).view_votes >= 0).sum() == 6


def test_it_is_a_scikit_learn_classifier_for_any_form_of_html():
    html = [page.markup() for page in PAGES]
    numbers = [{"shop": 2, "forum": 10, "blog": 1}[label] for label in LABELS]
    assert cross_val_score(genrebench.MultiViewClassifier(), html, numbers, cv=2).min() == 1
    fitted = genrebench.MultiViewClassifier().fit(html, LABELS)
    forms = [html[0], html[0].encode(), BeautifulSoup(html[0], "lxml"), fromstring(html[0])]
    assert list(fitted.predict(forms)) == ["shop"] * 4


def test_a_view_is_a_scikit_learn_transformer():
    assert (
        cross_val_score(make_pipeline(HashedView("markup"), RidgeClassifier()), PAGES, LABELS, cv=2).min()
        == 1
    )


def test_pages_without_address_or_markup_are_scored_on_the_views_they_have():
    fitted = genrebench.MultiViewClassifier().fit(PAGES, LABELS)
    page = invented_pages(["forum"], 1, first=100)[0]
    judgement = fitted.judge([page, replace(page, url=None), genrebench.Page("", text=parse(page).text)])
    assert (judgement.view_votes >= 0).sum(axis=1).tolist() == [7, 6, 5]
    assert set(fitted.classes_[judgement.best]) == {"forum"}


def test_co_training_is_dropped_when_it_loses(monkeypatch):
    honest = cotraining.CoTraining._guesses

    def misleading(*arguments):
        guesses = honest(*arguments)
        wrong = np.eye(4, dtype=np.float32)[(guesses.classes + 1) % 3]
        return replace(guesses, indicators=wrong, weights=guesses.weights * 50)

    few, pool = invented_pages(count=4), invented_pages(count=30, first=100)
    assert genrebench.train(few, unlabelled=pool).note.startswith("Co-trained")
    monkeypatch.setattr(cotraining.CoTraining, "_guesses", misleading)
    model = genrebench.train(few, unlabelled=pool)
    assert model.note.startswith("Co-training was dropped")
    assert np.abs(model.scorer.weights - genrebench.train(few).scorer.weights).max() <= 1


def test_folds_keep_sites_whole_and_spread_genres():
    random = np.random.default_rng(1)
    sites = random.integers(80, size=400)
    folds = list(make_folds(sites % 4, sites, 5))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(400))
    for train, test in folds:
        assert not set(sites[train]) & set(sites[test])
        assert np.bincount(sites[test] % 4, minlength=4).min() >= 12
