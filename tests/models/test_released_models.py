"""Stored models must go on predicting as they did when their format was released."""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

import genrebench
from benchmarks.corpora import corpus
from genrebench.encoders.hashed import encoder

STORED = Path(__file__).parent.parent / "stored" / "v1"
MODELS = ("modern", "ki04", "santini7", "santini-method")
INVENTED = "multilingual-pages"


@pytest.fixture(scope="module")
def recorded():
    """By corpus and id: each model's `best` and `confidence`, for pages that had content."""
    rows = defaultdict(dict)
    for row in map(json.loads, (STORED / "released-predictions.jsonl").read_text("utf-8").splitlines()):
        rows[row["corpus"]][row["id"]] = row
    return rows


@pytest.fixture(scope="module")
def real_pages(corpora, recorded):
    return [
        (page, recorded[name][page.id])
        for name in recorded.keys() - {INVENTED}
        for page in genrebench.read(corpus(name))
        if page.id in recorded[name]
    ]


def share_unchanged(pages_and_records, model, tolerance=0.05):
    pages, records = zip(*pages_and_records, strict=True)
    rows = genrebench.predict(pages, models=STORED / f"{model}.model", jobs=1)
    unchanged = [
        row["best"] == record[model][0] and abs(row["confidence"] - record[model][1]) <= tolerance
        for row, record in zip(rows, records, strict=True)
    ]
    return sum(unchanged) / len(unchanged)


@pytest.mark.parametrize("model", MODELS)
def test_real_pages(real_pages, model):
    assert len(real_pages) > 450
    assert share_unchanged(real_pages, model) >= 0.99


@pytest.mark.parametrize("model", MODELS)
def test_pages_in_nine_languages(recorded, model):
    pages = [(page, recorded[INVENTED][page.id]) for page in genrebench.read(STORED / f"{INVENTED}.jsonl")]
    assert share_unchanged(pages, model, tolerance=1e-4) == 1


@pytest.mark.parametrize("edit", [{"furniture_names": ""}, {"max_words": 1000}])
def test_the_records_notice_a_change_to_the_encoder(real_pages, monkeypatch, edit):
    monkeypatch.setattr(encoder, "BYTE_CUES", replace(encoder.BYTE_CUES, **edit))
    assert share_unchanged(real_pages, "modern") < 0.97


@pytest.mark.parametrize(("version", "name"), [("v2", "model"), ("v3", "model"), ("v3", "sets-model")])
def test_a_later_model_predicts_as_when_it_was_stored(version, name):
    """It was trained on these very pages, so that it has a weight on every cue that they show."""
    records = STORED.parent / version / f"{name}-predictions.jsonl"
    expected = list(map(json.loads, records.read_text("utf-8").splitlines()))
    rows = genrebench.predict(records, models=records.with_name(name.replace("model", "tiny") + ".model"))
    for row, stored in zip(rows, expected, strict=True):
        assert (row["model"], row["best"]) == (stored["model"], stored["best"])
        assert row["probabilities"] == pytest.approx(stored["probabilities"], abs=1e-5)
        assert row["confidence"] == pytest.approx(stored.get("confidence", row["confidence"]), abs=1e-5)
