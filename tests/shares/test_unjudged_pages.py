"""No share rests on pages that the model cannot judge."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from pydantic import TypeAdapter

import genrebench
from genrebench.report.shares import write_comparison
from genrebench.shares import competence, wording
from genrebench.shares.competence import with_unjudged_languages
from genrebench.shares.result import Comparison
from tests.shares.test_estimates import estimated, estimator, opinions_on


@pytest.fixture(scope="module")
def texts(corpora):
    pages = list(genrebench.read(corpora / "text/registers.parquet", sample=2000))
    return {code: [page for page in pages if page.columns["language"] == code] for code in ("en", "tr", "id")}


@pytest.fixture(scope="module")
def by_language(texts):
    pages = [page for own in texts.values() for page in own]
    return genrebench.compare(pages, models=["santini7", "modern", "registers"], by="language", jobs=1)


def test_a_language_in_which_a_model_abstains_gets_no_share_and_no_difference(by_language):
    with_shares = {(share.palette, share.group) for share in by_language.shares}
    multilingual = {("registers", code) for code in ("en", "tr", "id")}
    assert with_shares - {("modern", "id")} == {("santini7", "en"), ("modern", "en"), *multilingual}
    assert not [each for each in by_language.differences if each.palette == "santini7"]
    assert {(basis.palette, basis.group) for basis in by_language.bases if basis.has_shares} == with_shares


def test_the_table_and_the_report_say_so(by_language, tmp_path):
    headers, rows, _ = wording.shares_table(by_language, "santini7")
    turkish = {row[0]: row[headers.index("tr")].strip() for row in rows}
    assert turkish["blog"] == "-" and turkish["(cannot judge)"].endswith("so no shares")
    report = write_comparison(tmp_path / "r.html", by_language, "comparison").read_text("utf-8")
    assert "santini7 cannot judge tr, id" in report


def test_such_pages_are_set_aside_in_a_mixed_input_too(texts, tmp_path):
    inputs = {"mixed": texts["en"][:450] + texts["tr"][:150], "turkish": texts["tr"]}
    comparison = genrebench.compare(inputs, models="santini7", jobs=1)
    shares = {share.genre: share for share in comparison.shares}
    assert {share.input for share in comparison.shares} == {"mixed"} and shares["blog"].share < 0.15
    assert comparison.bases[0].unjudged == pytest.approx(0.25, abs=0.02)
    assert sum(share.share for share in shares.values()) == pytest.approx(0.75, abs=0.02)
    assert all(share.interval[1] > share.share + 0.2 for share in shares.values())
    genrebench.compare(texts["tr"], tmp_path / "r.html", models="santini7", jobs=1)
    assert "gives no shares there" in (tmp_path / "r.html").read_text("utf-8")


def test_splitting_by_language_is_advised_only_where_it_helps(texts):
    mixed, turkish = (
        genrebench.compare(pages, models="santini7", jobs=1)
        for pages in (texts["en"][:60] + texts["tr"][:60], texts["tr"][:60])
    )
    assert "--by language" in " ".join(wording.remarks(mixed))
    assert "not trained on, use another model" in " ".join(wording.remarks(turkish))


def test_a_weak_model_is_told_to_learn_more(texts, monkeypatch):
    pages = [replace(page, labels={"ab"[at % 2]}) for at, page in enumerate(texts["en"][:12])]
    model = genrebench.train(pages, jobs=1)
    monkeypatch.setattr(competence, "_are_decided", lambda opinions: np.zeros(opinions.pages, bool))
    comparison = genrebench.compare({"many": texts["en"][:60], "few": pages}, models=model, jobs=1)
    said = " ".join(wording.remarks(comparison))
    assert "in a language that it was trained on" in said and "--by language" not in said
    assert "were held out to measure the errors" in said and not comparison.palettes[0].corrected


def test_a_foreign_language_with_few_labels_is_judged_only_if_the_known_errors_hold():
    known, languages = estimator(opinions_on([500] * 3, seed=9)), np.full(900, "tr", object)
    for sizes, is_judged in (([300] * 3, True), ([900], False)):
        opinions = opinions_on(sizes, form=4)[0]
        few_labels = opinions._replace(labels=opinions.best_labels & (np.arange(900) < 150)[:, None])
        assert (with_unjudged_languages(few_labels, languages, known).is_unjudged != is_judged).all()


def test_errors_of_other_languages_make_no_large_correction():
    known = estimator(opinions_on([500] * 3, seed=9))
    own, foreign = (estimated(known, opinions_on([1000], form=form)[0]) for form in (0, 4))
    assert own[0].uncorrected == 0 and foreign[0].uncorrected == 1
    assert np.mean(foreign[2] - foreign[1]) > np.mean(own[2] - own[1])


def test_the_shares_of_a_released_run_still_open(by_language):
    stored = asdict(by_language)
    for basis in stored["bases"]:
        del basis["has_shares"], basis["foreign"], basis["unsure"]
    for palette in stored["palettes"]:
        del palette["held_out_pages"]
    for key, name in (("bases", "palette"), ("shares", "palette"), ("palettes", "name")):
        stored[key] = [row for row in stored[key] if row[name] == "registers"]
    opened = TypeAdapter(Comparison).validate_json(json.dumps(stored))
    assert wording.shares_table(opened, "registers") == wording.shares_table(by_language, "registers")
