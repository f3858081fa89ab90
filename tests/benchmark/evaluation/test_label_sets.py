"""Scores where pages have several genres, and where gold labels have several origins."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score

import genrebench
from genrebench.benchmark.evaluation.comparison import paired_micro_f1_test
from genrebench.benchmark.evaluation.scores import score_sets
from genrebench.cli.evaluate import evaluate as evaluate_command
from genrebench.core.errors import InputError
from genrebench.io.tables import write_rows
from tests.benchmark.pages import hybrid, overlapping

PAGES = [replace(page, split="test") for page in overlapping(5)]


def scored(folder, columns, name="theirs.csv", pages=PAGES, **options):
    write_rows(folder / name, [{"id": page.id, **columns(page)} for page in pages])
    return genrebench.evaluate(pages, predictions=folder / name, jobs=1, **options)


def test_the_figures_are_those_of_scikit_learn():
    draw = np.random.default_rng(0)
    truth = draw.random((200, 4)) < (0.6, 0.4, 0.2, 0.1)
    given = truth ^ (draw.random(truth.shape) < 0.15)
    scores = score_sets(truth, given, list("abcd"))
    assert scores.accuracy == pytest.approx(accuracy_score(truth, given))
    assert scores.micro_f1 == pytest.approx(f1_score(truth, given, average="micro"))
    assert scores.macro_f1 == pytest.approx(f1_score(truth, given, average="macro"))
    assert [s.f1 for s in scores.per_genre.values()] == pytest.approx(f1_score(truth, given, average=None))
    assert scores.micro_f1_interval[0] < scores.micro_f1 < scores.micro_f1_interval[1]


def test_the_paired_test_finds_a_real_lead_and_no_other():
    draw = np.random.default_rng(1)
    truth = draw.random((300, 4)) < 0.4
    good, as_good, poor = ((truth ^ (draw.random(truth.shape) < slips))[None] for slips in (0.1, 0.1, 0.2))
    lead = paired_micro_f1_test(truth, good, poor, np.arange(300))
    expected = f1_score(truth, good[0], average="micro") - f1_score(truth, poor[0], average="micro")
    assert (lead.gain, lead.p_value < 0.01) == (pytest.approx(expected), True)
    assert paired_micro_f1_test(truth, good, as_good, np.arange(300)).p_value > 0.05


@pytest.mark.parametrize("name", ["theirs.csv", "theirs.jsonl", "theirs.parquet"])
def test_lists_are_scored_as_sets_with_their_parents(name, tmp_path):
    answers = {"h1": ["ne"], "h2": ["OP", "IN"]}
    result = scored(tmp_path, lambda page: {"labels": answers.get(page.id[:2], sorted(page.labels))}, name)
    assert result.genres == ["IN", "NA", "OP", "ne"]
    assert (result.accuracy, result.micro_f1) == pytest.approx((25 / 30, 35 / 40))
    assert result.confusion[1] == [5, 10, 0, 0]
    assert sorted(result.confusion_pages["NA"]["IN"]) == [f"h2x{n}" for n in range(5)]


def test_a_file_from_predict_is_scored_by_best_labels_and_calibrated_by_best(tmp_path):
    def row(page):
        best = min(page.labels)
        return {"best": best, "label": None, "confidence": 1, "best_labels": [best], "labels": []}

    result = scored(tmp_path, row)
    assert result.protocol.predictions[0].column == "best_labels"
    assert (result.micro_f1, result.calibration_error) == pytest.approx((60 / 70, 0))
    both = genrebench.evaluate(PAGES, predictions=tmp_path / "theirs.csv", columns=["best_labels", "labels"])
    assert [rival.difference.gain for rival in both.comparison.values()] == [result.micro_f1]


def test_an_unknown_name_in_a_list_is_named(tmp_path):
    with pytest.raises(InputError, match="unknown genre 'op'"):
        scored(tmp_path, lambda page: {"prediction": ["NA", "op"]})


def test_a_renamed_parent_does_not_come_back(tmp_path):
    folder = genrebench.build(overlapping(5), tmp_path / "b", views=[], health=False, jobs=1).folder
    result = genrebench.evaluate(folder, mapping={"NA": "story", "IN": ""}, folds=2, jobs=1)
    assert (result.genres, result.main_genres, result.pages) == (["OP", "ne", "story"], ["OP", "story"], 25)


def test_scores_are_given_for_each_origin_of_the_gold_labels(tmp_path, capsys):
    pages = [replace(page, label_origin="model" if "IN" in page.labels else "person") for page in PAGES]
    result = scored(
        tmp_path, lambda page: {"prediction": sorted(page.labels - {"IN"}) or ["OP"]}, pages=pages
    )
    assert result.label_origins == {"person": 25, "model": 5}
    assert {origin: scores.micro_f1 for origin, scores in result.by_origin.items()} == {
        "person": 1,
        "model": 0,
    }

    folder = genrebench.build(pages, tmp_path / "b", views=[], health=False, jobs=1).folder
    evaluate_command(str(folder), predictions=[tmp_path / "theirs.csv"], jobs=1)
    printed = capsys.readouterr().out
    assert "gold labels are of mixed origin: 25 given by a person, 5 model-labelled" in printed
    assert "agreement with that model" in printed
    assert "By the labels' origin" in printed


def test_another_corpus_is_scored_on_the_genres_that_were_trained(capsys):
    other = [hybrid("a", ["NA", "LY"]), hybrid("b", ["LY"]), hybrid("c", ["OP"])]
    result = genrebench.evaluate(overlapping(3), test=other, jobs=1)
    assert {genre: score.pages for genre, score in result.per_genre.items() if score.pages} == {
        "NA": 1,
        "OP": 1,
    }
    assert "Left out 1 test pages of LY, and those labels of 1 hybrids" in capsys.readouterr().err
