"""Quality floors, just under the figures in docs/figures.md."""

import pytest

import genrebench
from benchmarks.corpora import corpus
from benchmarks.cotraining import accuracies
from benchmarks.own_palette import disadvantaged_shops, on_crawl
from benchmarks.page_forms import FORMS
from benchmarks.random_crawl import judge_on_crawl

pytestmark = pytest.mark.usefixtures("corpora")


@pytest.mark.parametrize(
    ("name", "split", "accuracy", "macro_f1"),
    [
        ("ki04", "site", 0.918, 0.918),
        ("ki04", "random", 0.92, 0.92),
        ("wcxb-dev", "site", 0.908, 0.865),
        ("santini7-text", "random", 0.987, 0.987),
    ],
)
def test_accuracy(name, split, accuracy, macro_f1):
    result = genrebench.evaluate(corpus(name), split=split, baselines=False)
    assert result.accuracy >= accuracy
    assert result.macro_f1 >= macro_f1
    assert result.calibration_error <= 0.028


@pytest.mark.parametrize(
    ("name", "form", "precision", "coverage"),
    [
        ("modern", "HTML", 0.94, 0.54),
        ("modern", "text alone", 0.91, 0.53),
        ("ki04", "HTML", 0.94, 0.53),
        ("santini7", "HTML", 0.82, 0.18),
        ("santini7", "text alone", 0.84, 0.11),
        ("formats", "HTML", 0.79, 0.3),
        ("registers", "HTML", 0.8, 0.12),
    ],
)
def test_random_crawl(name, form, precision, coverage):
    reached = judge_on_crawl(genrebench.load_model(name), FORMS[form])
    assert reached[0] >= precision
    assert reached[1] >= coverage


@pytest.mark.parametrize(
    ("name", "supervised", "co_trained"), [("ki04", 0.84, 0.885), ("wcxb-dev", 0.815, 0.85)]
)
def test_ten_labels_a_genre(name, supervised, co_trained):
    alone, together = accuracies(name, range(10)).mean(axis=0)
    assert alone >= supervised
    assert together >= co_trained


@pytest.mark.parametrize("genres", [("shop", "discussion"), None])
def test_an_own_model_on_a_crawl(genres):
    outcome = on_crawl("ki04", genres, knows_crawl=False)
    assert outcome.precision >= 0.8 and outcome.found >= 0.44
    assert on_crawl("ki04", genres, knows_crawl=False, co_trained=True) == outcome


@pytest.mark.parametrize("disadvantage", [{"count": 10}, {"as_text": True}])
def test_a_genre_at_a_disadvantage(disadvantage):
    outcome = disadvantaged_shops(0, **disadvantage)
    assert outcome.precision >= 0.8 and outcome.found >= 0.5
