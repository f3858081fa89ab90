"""Stored models must go on predicting as they did when their format was released."""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import genrebench
from benchmarks.corpora import corpus
from genrebench.core.fingerprints import fingerprint_of
from genrebench.encoders import web
from genrebench.encoders.hashed import encoder

STORED = Path(__file__).parent.parent / "stored" / "v1"
MODELS = ("modern", "ki04", "santini7", "santini-method")
INVENTED = "multilingual-pages"


def records_in(path):
    """By corpus and id: each model's `best` and `confidence`, for pages that had content."""
    rows = defaultdict(dict)
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        rows[row["corpus"]][row["id"]] = row
    return rows


@pytest.fixture(scope="module")
def recorded():
    return records_in(STORED / "released-predictions.jsonl")


@pytest.fixture(scope="module")
def real_pages_by_format(corpora, recorded):
    """Pages with their records. Each corpus is read once for all formats."""
    records = {"v1": recorded}
    records |= {path.parent.name: records_in(path) for path in STORED.parent.glob("*/user-predictions.jsonl")}
    found = defaultdict(list)
    for name in recorded.keys() - {INVENTED}:
        for page in genrebench.read(corpus(name)):
            for version, own in records.items():
                if page.id in own[name]:
                    found[version].append((page, own[name][page.id]))
    return found


@pytest.fixture
def real_pages(real_pages_by_format):
    return real_pages_by_format["v1"]


def share_unchanged(pages_and_records, model, tolerance=0.05, version="v1"):
    pages, records = zip(*pages_and_records, strict=True)
    rows = genrebench.predict(pages, models=STORED.parent / version / f"{model}.model", jobs=1)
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


@pytest.mark.parametrize(("version", "model"), [("v3", "user"), ("v3", "user-santini"), ("v4", "user")])
def test_a_users_model_on_real_pages(real_pages_by_format, version, model):
    """It was trained on 20 articles, forums and products each of `wcxb-dev`."""
    pages = real_pages_by_format[version]
    assert len(pages) > 200
    assert share_unchanged(pages, model, 0.01, version) >= 0.99


@pytest.mark.parametrize("version", ["v3", "v4"])
def test_the_records_notice_web_scores_in_another_order(real_pages_by_format, monkeypatch, version):
    weights = web.web_weights()
    reordered = weights._replace(
        roots=np.ascontiguousarray(weights.roots[:, ::-1]),
        units=weights.units[::-1],
        intercepts=weights.intercepts[:, ::-1],
    )
    monkeypatch.setattr(web, "web_weights", lambda: reordered)
    assert share_unchanged(real_pages_by_format[version], "user", version=version) < 0.5


def test_a_model_of_format_4_knows_its_training_pages_again(real_pages_by_format):
    pages, records = zip(*real_pages_by_format["v4"], strict=True)
    model = genrebench.load_model(STORED.parent / "v4" / "user.model")
    known = model.trained_pages.include([fingerprint_of(page) for page in pages]).tolist()
    assert known == [record["in_training"] for record in records]
    assert (sum(known), len(model.trained_pages.keys)) == (10, 60)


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
