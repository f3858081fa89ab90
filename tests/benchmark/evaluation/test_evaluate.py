import json
import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score

import genrebench
from genrebench.benchmark.evaluation.calibration import calibration_bins, calibration_error
from genrebench.benchmark.evaluation.comparison import paired_test
from genrebench.benchmark.evaluation.scores import score
from genrebench.core.errors import InputError
from genrebench.io.tables import write_rows
from tests.invented import as_rows, invented_pages

PAGES = invented_pages()
TEST = [replace(page, split="test") for page in invented_pages(count=4, first=100)]


def test_scores_match_scikit_learn():
    truth, guesses = np.random.default_rng(0).integers(3, size=(2, 200))
    scores = score(truth, guesses, ["a", "b", "c"])
    assert scores.macro_f1 == pytest.approx(f1_score(truth, guesses, average="macro"))
    assert (
        scores.accuracy_interval[0]
        < scores.accuracy
        == (truth == guesses).mean()
        < scores.accuracy_interval[1]
    )


def test_intervals_widen_when_sites_are_few_and_never_claim_certainty():
    truth, sites = np.zeros(200, int), np.arange(200) // 20
    by_page, by_site = (
        np.ptp(score(truth, sites < 3, ["a", "b"], s).accuracy_interval) for s in (None, sites)
    )
    assert by_site > 3 * by_page
    assert score(truth[:20], truth[:20], ["a", "b"]).accuracy_interval[0] < 0.9


def test_the_paired_test_counts_sites_and_not_pages():
    first, second = np.ones(40, bool), np.arange(40) >= 20
    assert paired_test(first, second, np.arange(40)).p_value < 0.001
    assert paired_test(first, second, np.arange(40) // 20).p_value == 1


def test_calibration_error():
    bins = calibration_bins(np.array([0.95, 0.95, 0.5, 0.5]), np.array([True, False, True, False]))
    assert calibration_error(bins) == pytest.approx(0.225)


def test_folds_by_site_expose_labels_that_only_follow_the_site():
    draw = random.Random(0)
    templates = [(page, draw.choice("ab")) for page in invented_pages(["blog"], 30)]
    pages = [
        replace(page, id=f"{page.id}-{n}", html=page.html + b"<p>%d" % n, label=label)
        for page, label in templates
        for n in range(4)
    ]
    assert genrebench.evaluate(pages, split="random", folds=4, repeats=3, baselines=False).accuracy > 0.8
    assert genrebench.evaluate(pages, folds=4, baselines=False).accuracy < 0.7


def test_the_json_has_the_promised_fields(cli, tmp_path):
    write_rows(tmp_path / "pages.jsonl", as_rows(PAGES))
    arguments = ("evaluate", tmp_path / "pages.jsonl", "--folds", 3, "--repeats", 2, "--compare", "santini")
    result = json.loads(cli(*arguments, "--json").stdout)
    assert result["accuracy"] == result["macro_f1"] == result["per_genre"]["shop"]["f1"] == 1
    assert np.trace(result["confusion"]) == 2 * len(PAGES)
    assert (result["protocol"]["split"], len(result["data_digest"])) == ("site", 16)
    assert result["baselines"]["majority"]["accuracy"] == pytest.approx(1 / 3, abs=0.05)
    assert result["baselines"]["majority"]["difference"]["p_value"] < 0.01
    assert result["comparison"]["santini"]["accuracy"] > 0.8
    assert "character 4-grams" in cli(*arguments[:4]).stdout


def test_across_corpora_through_a_mapping():
    other = [replace(page, label={"shop": "eshop"}.get(page.label, page.label)) for page in TEST + PAGES[:3]]
    assert genrebench.evaluate(PAGES, test=other).pages == 8
    mapped = genrebench.evaluate(PAGES, test=other, mapping={"eshop": "shop"})
    assert (mapped.pages, mapped.accuracy) == (12, 1)
    with pytest.raises(InputError, match="did you mean 'eshop'"):
        genrebench.evaluate(PAGES, test=other, mapping={"eshops": "shop"})


def test_another_systems_predictions(tmp_path):
    lines = [f"{page.id};{'blog' if page.label == 'forum' else page.label}" for page in TEST[1:] + PAGES]
    path = tmp_path / "theirs.csv"
    path.write_text("\ufeffID;Label\r\n" + "\r\n".join(lines), "utf-8", newline="")
    result = genrebench.evaluate(PAGES + TEST, predictions=path)
    assert (result.pages, result.accuracy) == (12, 7 / 12)
    with pytest.raises(InputError, match="lacks a train or a test split"):
        genrebench.evaluate(PAGES, predictions=path)
    path.write_text(f"id,label\n{TEST[0].id},shops\n")
    with pytest.raises(InputError, match="did you mean 'shop'"):
        genrebench.evaluate(PAGES + TEST, predictions=path)


@pytest.mark.parametrize("mapping", [{}, {"blog": "weblog"}, {"blog": ""}, {"blog": "forum"}])
def test_class_numbers_keep_their_meaning_under_a_mapping(tmp_path, mapping):
    numbers = {"blog": 0, "forum": 1, "shop": 2}
    write_rows(tmp_path / "theirs.csv", ({"id": page.id, "label": numbers[page.label]} for page in TEST))
    result = genrebench.evaluate(PAGES + TEST, predictions=tmp_path / "theirs.csv", mapping=mapping)
    assert result.accuracy == 1


def test_our_own_predictions_score_like_the_benchmark_split(tmp_path):
    genrebench.predict(TEST, tmp_path / "ours.parquet", models=[genrebench.train(PAGES + TEST), "modern"])
    theirs = genrebench.evaluate(PAGES + TEST, predictions=tmp_path / "ours.parquet")
    assert theirs.confusion == genrebench.evaluate(PAGES + TEST, split="benchmark").confusion
