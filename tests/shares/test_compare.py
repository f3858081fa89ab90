import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

import genrebench
from genrebench.io.readers import sample_parts, samples
from genrebench.io.tables import write_rows
from genrebench.shares import sample
from tests.benchmark.pages import page


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "made-up.model"
    genrebench.train(pages_of("known", blog=20, faq=20, shop=20), path, name="made-up", jobs=1)
    return path


def pages_of(name="new", **sizes):
    """With enough English among their made-up words to pass for it."""
    pages = [page(f"{name}{genre}{n}", genre) for genre, size in sizes.items() for n in range(size)]
    english = b" and this is what they have to do with it for you</"
    return [replace(each, html=each.html.replace(b"</", english)) for each in pages]


def shares_in(comparison, **chosen):
    rows = (row for row in comparison.shares if all(getattr(row, key) == chosen[key] for key in chosen))
    return {row.genre: row.share for row in rows}


def test_the_command_gives_shares_differences_and_a_report(cli, model, tmp_path):
    inputs = {
        tmp_path / "old.jsonl": pages_of(blog=45, faq=5),
        tmp_path / "new.jsonl": pages_of(shop=45, faq=5),
    }
    for path, pages in inputs.items():
        write_rows(path, ({"url": each.url, "html": each.markup()} for each in pages))
    result = json.loads(cli("compare", *inputs, "-m", model, "--json", "-o", tmp_path / "r.html").stdout)
    old = {row["genre"]: row for row in result["shares"] if row["input"].endswith("old.jsonl")}
    assert old.keys() == {"blog", "faq", "shop", None} and old["blog"]["palette"] == "made-up"
    assert old["blog"]["interval"][0] < 0.9 < old["blog"]["interval"][1]
    assert old["blog"]["share"] == pytest.approx(0.9, abs=0.08)
    assert {each["genre"] for each in result["differences"]} == {"blog", "shop"}
    report = (tmp_path / "r.html").read_text("utf-8")
    assert "<svg" in report and "Real differences" in report
    assert "Real differences" in cli("compare", *inputs, "-m", model).stdout


@pytest.mark.parametrize(
    ("by", "facts", "group"),
    [
        ("year", {"fetched_at": "2019-05-01T00:00:00Z"}, "2019"),
        ("year", {"columns": {"metadata": {"dump": "CC-MAIN-2013-20"}}}, "2013"),
        ("site", {"url": "https://www.one.org/a"}, "one.org"),
        ("language", {"columns": {"language": "tlh"}}, "tlh"),
        ("Meta.Shelf", {"columns": {"meta": {"Shelf": 7}}}, "7"),
    ],
)
def test_pages_are_split_by_any_column(model, by, facts, group):
    pages = [replace(each, **facts) for each in pages_of(blog=10)] + pages_of(shop=6)
    comparison = genrebench.compare(pages, models=model, by=by, groups=2, jobs=1)
    assert {corpus.group: corpus.pages for corpus in comparison.corpora}[group] == 10
    assert sum(corpus.pages for corpus in comparison.corpora) == 16
    assert shares_in(comparison, group=group)["blog"] > 0.8


def test_a_large_input_is_sampled_and_small_groups_are_pooled(model, monkeypatch, tmp_path):
    monkeypatch.setattr(sample, "MOST_PAGES", 60)
    pages = [
        replace(each, site=f"<b>{number // 20}") for number, each in enumerate(pages_of(blog=120, shop=80))
    ]
    comparison = genrebench.compare(pages, tmp_path / "r.html", models=model, by="site", groups=5, jobs=1)
    assert [corpus.pages for corpus in comparison.corpora] == [20] * 5 + [100]
    assert "<b>" not in (tmp_path / "r.html").read_text("utf-8")
    assert shares_in(comparison, group="(other)")["shop"] == pytest.approx(0.8, abs=0.2)


def test_error_pages_and_foreign_pages_are_told_apart(model):
    finnish = {
        "text": "Tämä on suomenkielinen teksti, jossa kerrotaan kesäisestä matkasta järven rannalle. " * 5
    }
    missing = "<title>404 Not Found</title><h1>Not Found</h1>"
    comparison = genrebench.compare({"fi": [finnish] * 30, "404": [missing] * 30}, models=model, jobs=1)
    none = {row.input: (row.share, row.interval[0] > 0.9) for row in comparison.shares if row.genre is None}
    assert none == {"404": (1, True)} and not comparison.differences
    assert [(basis.unjudged, basis.has_shares) for basis in comparison.bases] == [(1, False), (0, True)]


def test_verdicts_correct_the_shares(model, tmp_path):
    pages = pages_of(blog=40)
    rows = [{"id": each.id, "verdict": "wrong", "correct_label": "none"} for each in pages[:20]]
    write_rows(tmp_path / "verdicts.csv", rows + [{"id": each.id, "verdict": "right"} for each in pages[20:]])
    shares = shares_in(genrebench.compare(pages, models=model, verdicts=tmp_path / "verdicts.csv", jobs=1))
    assert (shares["blog"], shares[None]) == pytest.approx((0.5, 0.5), abs=0.12)


def test_released_models_are_taken_at_face_value():
    models = sorted((Path(__file__).parents[1] / "stored/v1").rglob("*.model"))
    comparison = genrebench.compare(pages_of(blog=3), models=models, jobs=1)
    assert len(comparison.palettes) == len(models) > 0
    for palette in comparison.palettes:
        assert not palette.corrected
        assert sum(shares_in(comparison, palette=palette.name).values()) == pytest.approx(1, abs=1e-3)


def test_wrong_requests_are_explained(model, tmp_path):
    (tmp_path / "mine.html").write_text("mine")
    pages = [page("a", columns={"topic": "cats"})]
    for options, message in [
        ({"by": "topik"}, "topic"),
        ({"by": "year"}, "No page of pages has a year"),
        ({"output": tmp_path / "shares.csv"}, "end it in .html"),
        ({"output": tmp_path / "mine.html"}, "would be lost"),
    ]:
        with pytest.raises(genrebench.InputError, match=message):
            genrebench.compare(pages, models=model, jobs=1, **options)


def test_intervals_allow_for_a_sample_that_comes_from_some_files_only(model, tmp_path, monkeypatch):
    monkeypatch.setattr(samples, "MOST_BYTES_READ_WHOLE", 0)
    monkeypatch.setattr(sample_parts, "_PLACES", 10)
    rows = {
        genre: [{"html": each.markup()} for each in pages_of(**{genre: 60})] for genre in ("blog", "shop")
    }
    for number in range(60):
        write_rows(tmp_path / f"{number}.jsonl", rows[random.Random(number).choice(["blog", "shop"])])
    part, whole = (genrebench.compare(tmp_path, models=model, sample=n, jobs=1) for n in (300, 3600))
    (low, high), truth = part.shares[0].interval, whole.shares[0]
    assert low < truth.share < high and high - low > 0.45 > 1.5 * (truth.interval[1] - truth.interval[0])
