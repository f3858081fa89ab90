from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup
from lxml.html import fromstring
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import genrebench
from genrebench.document.document import parse
from genrebench.encoders.hashed.encoder import TEXT, bags_of
from genrebench.encoders.hashed.view import HashedView
from genrebench.models.folds import make_folds
from genrebench.models.multiview import classifier, ridge
from genrebench.models.multiview.similarity import PageSet
from tests.invented import invented_pages

PAGES = invented_pages()
LABELS = [page.label for page in PAGES]


def lesson_and_pages():
    classes = np.unique(LABELS, return_inverse=True)[1]
    lesson = ridge.Lesson(np.arange(len(PAGES)), classes, np.linspace(0.5, 2, len(PAGES)))
    return lesson, PageSet([bags_of(parse(page)) for page in PAGES])


def test_held_out_scores_equal_a_refit_without_the_site_or_genre():
    lesson, pages = lesson_and_pages()
    sites = lesson.rows % 7
    model = ridge.fit_view(pages, TEXT, lesson, sites, 4)
    for scores, left_out in ((model.without_site, sites == 3), (model.without_genre, lesson.classes == 1)):
        refit = ridge.quick_scores(pages.products(TEXT), lesson.only(~left_out), 4)
        assert scores[left_out] == pytest.approx(refit[left_out], abs=1e-3)


@pytest.fixture
def in_blocks(monkeypatch):
    monkeypatch.setattr(ridge, "MAX_EXACT_PAGES", 30)
    monkeypatch.setattr(ridge, "_BLOCK_PAGES", 15)


@pytest.mark.parametrize("sites", [None, np.arange(len(PAGES)) // 7], ids=["many sites", "large sites"])
def test_training_in_blocks_is_as_accurate_as_one_solve(in_blocks, sites):
    fresh = invented_pages(first=100)
    fitted = genrebench.MultiViewClassifier().fit(PAGES, LABELS, sites)
    assert fitted.score(fresh, [page.label for page in fresh]) == 1
    assert fitted.scorer_.scores["held_out_accuracy"] > 0.9


def test_in_blocks_a_genre_that_is_left_out_is_wholly_forgotten(in_blocks):
    lesson, pages = lesson_and_pages()
    model = ridge.fit_view(pages, TEXT, lesson, lesson.rows, 4)
    own = np.arange(len(model.held_out_rows)), lesson.classes[model.held_out_rows]
    assert model.without_genre[own] == pytest.approx(0, abs=1e-3)
    assert model.without_site[own].min() > 0.3


def test_one_genre_in_a_rare_language_does_not_cost_the_others_their_words():
    german = "<p>Das ist ein langer deutscher Satz über das Wetter und die Berge im Süden des Landes.</p>" * 9
    pages = [page.markup() for page in PAGES]
    fitted = genrebench.MultiViewClassifier().fit([*pages, german], [*LABELS, "forecast"])
    assert fitted.classes_[fitted.judge(pages[:1]).view_votes[0, TEXT]] == "shop"
    assert (fitted.judge(pages[:1]).view_votes >= 0).sum() == 4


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
    assert (judgement.view_votes >= 0).sum(axis=1).tolist() == [5, 4, 3]
    assert set(fitted.classes_[judgement.best]) == {"forum"}


def test_co_training_is_dropped_when_it_loses(monkeypatch):
    honest = classifier.CoTraining._guesses

    def misleading(*arguments):
        guesses = honest(*arguments)
        return replace(guesses, classes=(guesses.classes + 1) % 3, weights=guesses.weights * 50)

    few, pool = invented_pages(count=4), invented_pages(count=30, first=100)
    assert genrebench.train(few, unlabelled=pool).note.startswith("Co-trained")
    monkeypatch.setattr(classifier.CoTraining, "_guesses", misleading)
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
