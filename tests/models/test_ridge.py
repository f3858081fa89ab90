"""The iterative solver, which large trainings use, beside one exact solve."""

import numpy as np
import pytest

import genrebench
from genrebench.encoders.encoder import encode_objects
from genrebench.encoders.hashed.encoder import UNICODE_CUES
from genrebench.encoders.sparse import SparseRows
from genrebench.models.multiview import iterative, plan
from genrebench.models.multiview.dense import DenseRidge
from genrebench.models.multiview.exact import ExactRidge
from genrebench.models.multiview.iterative import IterativeRidge
from genrebench.models.multiview.ridge import HoldOut, Targets
from tests.invented import WORDS, invented_pages

PAGES = invented_pages(WORDS, count=15)
CLASSES = np.unique([page.label for page in PAGES], return_inverse=True)[1]
ROWS = np.arange(len(PAGES))
TARGETS = Targets(ROWS, CLASSES, np.linspace(0.5, 2, len(PAGES)), np.eye(5, dtype=np.float32)[CLASSES])
HOLD_OUT = HoldOut(ROWS % 7, CLASSES, languages=ROWS % 3 - 1)


@pytest.fixture(scope="module")
def text():
    view = UNICODE_CUES.views[0]
    return encode_objects(PAGES, [view]).sparse(view)


def distance(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def test_exact_held_out_scores_equal_a_refit_without_the_site_or_language(text):
    ridge = ExactRidge(text, 5)
    model = ridge.fit(TARGETS, HOLD_OUT)
    for scores, left_out in (
        (model.without_site, HOLD_OUT.sites == 3),
        (model.without_language, HOLD_OUT.languages == 1),
    ):
        assert scores[left_out] == pytest.approx(
            ridge.scores(TARGETS.only(~left_out), ROWS[left_out]), abs=1e-3
        )


def test_descent_comes_close_to_one_solve_and_a_quarter_of_the_pages_does_not(text):
    exact = ExactRidge(text, 5).fit(TARGETS, HOLD_OUT).weights
    assert distance(IterativeRidge(text, 5).fit(TARGETS, HOLD_OUT).weights, exact) < 0.1
    assert distance(IterativeRidge(text, 5).fit(TARGETS.only(ROWS[::4]), HOLD_OUT).weights, exact) > 0.4


def test_with_passes_enough_descent_equals_one_solve_on_each_fold(text, monkeypatch):
    for name in ("_STEPS", "_STEPS_OF_A_FOLD"):
        monkeypatch.setattr(iterative, name, (1.0,) * 100)
    exact, model = ExactRidge(text, 5), IterativeRidge(text, 5).fit(TARGETS, HOLD_OUT)
    assert distance(model.weights, exact.fit(TARGETS, HOLD_OUT).weights) < 1e-3
    fold, language = HOLD_OUT.folds == 2, HOLD_OUT.languages == 1
    assert distance(model.without_site[fold], exact.scores(TARGETS.only(~fold), ROWS[fold])) < 1e-3
    assert (
        distance(model.without_language[language], exact.scores(TARGETS.only(~language), ROWS[language]))
        < 1e-3
    )


def test_a_solve_over_dense_columns_equals_one_over_pages():
    rows = SparseRows.of_dense(np.random.default_rng(0).normal(size=(len(PAGES), 20)) / 5)
    exact, model = ExactRidge(rows, 5), DenseRidge(rows, 5).fit(TARGETS, HOLD_OUT)
    expected, fold = exact.fit(TARGETS, HOLD_OUT), HOLD_OUT.folds == 2
    for field in ("weights", "intercepts", "without_language"):
        assert distance(getattr(model, field), getattr(expected, field)) < 1e-3
    assert distance(model.without_site[fold], exact.scores(TARGETS.only(~fold), ROWS[fold])) < 1e-3


@pytest.mark.parametrize("genres", [("shop", "forum"), ("shop", "forum", "blog")])
def test_a_large_training_co_trains_and_abstains_as_a_small_one(monkeypatch, genres):
    monkeypatch.setattr(plan.Plan, "_is_exact", lambda self, unlabelled: False)
    model = genrebench.train(invented_pages(genres), unlabelled=invented_pages(genres, first=200))
    assert model.note.startswith("Co-trained") and model.scores["held_out_accuracy"] > 0.9
    fresh = invented_pages(genres, 10, first=100)
    assert [row["label"] for row in genrebench.predict(fresh, models=model)] == [page.label for page in fresh]
    assert not any(row["label"] for row in genrebench.predict(invented_pages(["recipe"]), models=model))


def test_in_a_large_training_every_genre_is_tested_however_few_its_sites_or_pages():
    classes = np.append(np.arange(200_000) % 24, np.full(30, 24))
    hold_out = HoldOut(classes * 3 + np.arange(len(classes)) // 24 % 3, classes, languages=classes * 0 - 1)
    tested = np.bincount(classes[hold_out.is_tested & (hold_out.folds < iterative.FOLDS)], minlength=25)
    assert tested[:24].min() > 700 and tested[24] == 30 and tested.sum() < 21_000
