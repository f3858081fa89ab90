import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genrebench
from genrebench import InputError, Page, predict
from genrebench.api.predict import IncompletePredictions
from genrebench.io.readers.rows import read_rows
from genrebench.models.model import SHIPPED
from tests.predict.pages import ODD_PAGES, PAGES
from tests.readers.warcs import packed, response

FIELDS = {
    "id",
    "url",
    "palette",
    "best",
    "confidence",
    "votes",
    "label",
    "reason",
    "probabilities",
    "language",
}
ALL_PAGES = PAGES + ODD_PAGES


@pytest.fixture(scope="module")
def models():
    return [genrebench.load_model(name) for name in SHIPPED]


@pytest.fixture(scope="module")
def alone(models):
    """Each page's rows when it is the only one."""
    return {page.id: predict(page, models=models).rows for page in ALL_PAGES}


@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(order=st.permutations(ALL_PAGES), count=st.integers(0, len(ALL_PAGES)), jobs=st.integers(1, 3))
def test_rows_do_not_depend_on_order_batch_or_jobs(models, alone, order, count, jobs):
    pages = order[:count]
    assert predict(pages, models=models, jobs=jobs).rows == [row for page in pages for row in alone[page.id]]


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.lists(st.binary(max_size=300) | st.text(max_size=300), max_size=5))
def test_every_page_has_one_row_for_each_model(models, contents):
    pages = [Page(str(i), **{"html" if isinstance(c, bytes) else "text": c}) for i, c in enumerate(contents)]
    result = predict(pages, models=models)
    assert [(row["id"], row["palette"]) for row in result] == [
        (p.id, name) for p in pages for name in SHIPPED
    ]
    assert all(
        (row["label"] is None) != (row["reason"] is None) and row["reason"] != "error" for row in result
    )
    assert result.pages == len(pages)


def test_pages_that_cannot_be_read_have_their_reason(alone):
    assert [alone[name][0]["reason"] for name in ("deep", "unfetched")] == ["too_deep", "robots"]
    assert alone["german"][0]["best"] and alone["german"][0]["language"] == "de"


@pytest.mark.parametrize("name", ["out.parquet", "out.jsonl", "out.csv"])
def test_each_format_holds_the_rows(model, tmp_path, name):
    expected = predict(ALL_PAGES, models=model)
    written = predict(ALL_PAGES, tmp_path / name, models=model)
    assert written.palettes == expected.palettes and written.rows == []
    rows = list(written)
    assert all(FIELDS | {"model", "file", "offset", "record_id"} <= set(row) for row in rows)
    assert [(row["label"], row["reason"]) for row in rows] == [(r["label"], r["reason"]) for r in expected]
    assert float(rows[0]["confidence"]) == expected.rows[0]["confidence"]


def test_one_page_gives_a_table_and_loads_nothing_heavy(tmp_path):
    (tmp_path / "page.html").write_bytes(PAGES[0].html)
    command = [sys.executable, "-X", "importtime", "-m", "genrebench", "predict", "page.html"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True)
    header, _rule, *lines = done.stdout.splitlines()
    assert header.split() == ["palette", "label", "best", "confidence", "votes", "reason", "page"]
    assert [(line.split()[0], line.split()[-1]) for line in lines] == [
        (name, "page.html") for name in SHIPPED
    ]
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    heavy = {"sklearn", "scipy", "pyarrow", "numba", "scrapy", "tldextract", "rich", "fsspec", "pandas"}
    assert "numpy" in loaded and not loaded & heavy


def test_json_is_one_object(cli, model, inputs, tmp_path):
    printed = json.loads(cli("predict", inputs, "-m", "modern", "--json").stdout)
    assert printed["rows"] == predict(inputs, models=model).rows and printed["pages"] == 40
    assert printed["skipped"] == {"responses without status 200": 1}
    (summary,) = printed["palettes"]
    assert summary["labelled"] == sum(row["label"] is not None for row in printed["rows"])
    assert summary["labelled"] + sum(summary["reasons"].values()) == 40
    assert json.loads(cli("predict", inputs / "b.warc.gz", "--json").stdout)["rows"] == []


def test_a_cut_archive_is_written_up_to_the_cut(cli, model, tmp_path):
    archive = tmp_path / "cut.warc.gz"
    archive.write_bytes(packed(response(page.html, page.url) for page in PAGES[:3])[:-100])
    done = cli("predict", archive, "-m", "modern", "-o", tmp_path / "out.jsonl", status=1)
    assert "cut.warc.gz is cut off" in done.stderr and "coverage" in done.stdout
    assert [row["url"] for row in read_rows(tmp_path / "out.jsonl")] == [page.url for page in PAGES[:2]]
    with pytest.raises(IncompletePredictions) as raised:
        predict(archive, models=model)
    assert [row["file"] for row in raised.value.predictions] == [str(archive)] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "out.xlsx"}, "names no output format"),
        ({"output": "in/d.parquet"}, "choose another output"),
        ({"output": "in"}, "choose another output"),
        ({"output": "notes"}, "no genrebench predictions"),
        ({"precision": 90}, "a share such as 0.9"),
        ({"verdicts": "v.csv"}, "add the precision"),
        ({"jobs": 0}, "give 1 or more"),
        ({"models": "modrn"}, "modern"),
    ],
)
def test_a_wrong_request_is_refused(inputs, monkeypatch, options, message):
    monkeypatch.chdir(inputs.parent)
    (inputs.parent / "notes").mkdir()
    (inputs.parent / "notes/mine.txt").touch()
    with pytest.raises(InputError, match=message):
        predict("in", **options)
