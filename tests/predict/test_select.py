import json
from collections import Counter
from datetime import date
from itertools import product

import datasets
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from warcio import ArchiveIterator

import genrebench
from genrebench import InputError, Page, predict, read, select
from genrebench.api.select import IncompleteSelection
from genrebench.core import limits
from genrebench.document import main_text
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import write_rows
from tests.commands import run_python
from tests.predict.pages import ODD_PAGES, PAGES
from tests.processes import hang

OUTPUTS = [("a.parquet", None), ("a.jsonl.gz", None), ("a.warc", None), ("a.warc.gz", None)]
OUTPUTS += product(["folder"], ["parquet", "jsonl", "warc", "txt"])
LABELS = [["NA"], ["OP", "NA"], ["IN"], []]


def saved(tmp_path, pages=PAGES, name="labels.jsonl"):
    """Predictions of a multi-label palette, whose labels go round."""
    rows = []
    for page in pages:
        labels = LABELS[int(page.id) % 4]
        row = {"id": page.id, "palette": "registers", "label": next(iter(labels), None), "labels": labels}
        rows.append(row | {"confidence": 0.75, "reason": None if labels else "low_confidence"})
    write_rows(tmp_path / name, rows)
    return tmp_path / name


@pytest.fixture
def table(tmp_path):
    rows = [{"id": p.id, "url": f"https://s{int(p.id) % 3}.example/{p.id}", "html": p.html} for p in PAGES]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "pages.parquet", row_group_size=10)
    return tmp_path / "pages.parquet"


def test_the_kept_pages_are_those_that_predict_labels_so(model, inputs, tmp_path):
    labelled = [
        row for row in predict(inputs, tmp_path / "p.csv", models=model, precision=0.3) if row["label"]
    ]
    genre = labelled[0]["label"]
    expected = [(r["id"], genre, [genre], float(r["confidence"])) for r in labelled if r["label"] == genre]
    for options in ({"model": model, "precision": 0.3}, {"predictions": tmp_path / "p.csv"}):
        result = select(inputs, tmp_path / "a.parquet", keep=genre, **options)
        rows = read_rows(result.output)
        assert [(row["id"], row["label"], row["labels"], row["confidence"]) for row in rows] == expected
        assert result.kept + sum(result.dropped.values()) == result.pages == 40 > result.kept


@pytest.mark.parametrize(("name", "format"), OUTPUTS)
def test_every_format_reads_back_with_its_labels_marked_as_a_models(table, tmp_path, name, format):
    for keep in ("IN", "NA"):  # the second replaces the first
        result = select(table, tmp_path / name, predictions=saved(tmp_path), keep=keep, format=format)
    found = {page.id: (page.url, page.labels, page.label_origin) for page in read(result.output)}
    kept = [page for page in read(table) if int(page.id) % 4 < 2]
    assert found == {page.id: (page.url, set(LABELS[int(page.id) % 4]), "model") for page in kept}
    assert result.genres == {"NA": 20, "OP": 10} and result.dropped == {
        "other_genre": 10,
        "low_confidence": 10,
    }
    assert not list(tmp_path.rglob("*+*")) and not list(tmp_path.glob("folder/in~*"))


def test_build_marks_the_labels_as_predicted(tmp_path):
    words = [f"{a}{b}{c}" for a, b, c in product("bdfgklmnprst", "aeiou", "lmnrst")]
    pages = [Page(str(n), text=" ".join(words[n :: n + 1] * (n + 1)) + ".") for n in range(24)]
    select(pages, tmp_path / "a.parquet", predictions=saved(tmp_path, pages))
    info = genrebench.build(tmp_path / "a.parquet", tmp_path / "b", views=[], health=False).info
    assert info.label_origins == {"model": info.size}


@pytest.mark.parametrize("route", ["file", "sample", "memory"])
def test_every_column_stays_with_its_name_and_type(tmp_path, route):
    own = {"ID": 0, "Day": date(2020, 1, 2), "meta": {"n": 1}, "Label": "mine", "evidence": "title: Blog"}
    rows = pa.Table.from_pylist([own | {"text": "my text", "html": "<nav>Home</nav><p>Words of the page."}])
    pq.write_table(rows, file := tmp_path / "in.parquet")
    given, sample = rows if route == "memory" else file, 5 if route == "sample" else None
    select(given, tmp_path / "out.parquet", predictions=saved(tmp_path), sample=sample)
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == [
        {"ID": 0, "Day": date(2020, 1, 2), "meta": {"n": 1}, "html": rows["html"][0].as_py()}
        | {"input_Label": "mine", "input_evidence": "title: Blog", "input_text": "my text"}
        | {"label": "NA", "labels": ["NA"], "confidence": 0.75, "label_origin": "model"}
        | {"text": "Words of the page.", "text_kind": "main"}
    ]


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl"])
def test_dropping_the_html_leaves_its_text(table, tmp_path, name):
    select([table, PAGES[0]], tmp_path / name, drop="HTML")
    select(table, tmp_path / f"b{name}", drop="html,url")
    assert not any("html" in row for row in read_rows(tmp_path / name))
    assert all(page.text and not page.url for page in read(tmp_path / f"b{name}"))


def test_without_a_model_every_page_is_kept_with_its_own_label(tmp_path, capsys):
    features = datasets.Features(
        {"html": datasets.Value("string"), "label": datasets.ClassLabel(names=["faq"])}
    )
    columns = {"html": ["<nav>Home</nav><p>Why?", "<nav>Home</nav>"], "label": [0, 0]}
    datasets.Dataset.from_dict(columns, features).to_parquet(tmp_path / "in.parquet")
    select(tmp_path / "in.parquet", tmp_path / "a.jsonl")
    found = [(row["label"], row["text"], row["text_kind"]) for row in read_rows(tmp_path / "a.jsonl")]
    assert found == [("faq", "Why?", "main"), ("faq", "Home", "visible")]
    assert "No main text was found in 1 page;" in capsys.readouterr().err
    select(tmp_path / "in.parquet", tmp_path / "a.jsonl", text="all")
    assert next(read_rows(tmp_path / "a.jsonl"))["text"] == "Home\nWhy?"


@pytest.mark.parametrize(("name", "format"), [*OUTPUTS[:3], ("folder", "txt")])
def test_odd_pages_stop_nothing(model, tmp_path, name, format):
    result = select(ODD_PAGES, tmp_path / name, model=model, format=format)
    assert result.kept == len(ODD_PAGES) and result.text_kinds["too_deep"] == result.text_kinds["robots"] == 1
    assert ODD_PAGES[2].text in [page.text for page in read(result.output)]


def test_columns_that_come_late_or_change_their_type_are_kept(tmp_path):
    rows = [{"text": "a", "n": 1, "meta": {"a": 1}, "tags": []}] * 1100
    rows += [{"text": "b", "n": "x", "meta": {"b": "c"}, "tags": ["t"], "late": 1.5, "odd": {}}] * 1100
    write_rows(tmp_path / "a.jsonl", [{"text": "z", "meta": {"a": 2}}] * 1024 + rows)
    select(tmp_path / "a.jsonl", tmp_path / "b.parquet")
    found = pq.read_table(tmp_path / "b.parquet", columns=["n", "meta", "tags", "late"]).to_pylist()
    assert found[1024] == {"n": "1", "meta": {"a": 1, "b": None}, "tags": [], "late": None}
    assert found[-1] == {"n": "x", "meta": {"a": None, "b": "c"}, "tags": ["t"], "late": 1.5}


def test_html_as_bytes_and_as_text_keep_their_letters_in_one_column(tmp_path):
    html = "<meta charset=iso-8859-1><p>café"
    write_rows(tmp_path / "a.jsonl", [{"html": html}])
    (tmp_path / "b.html").write_bytes(html.encode("latin-1"))
    for output in ("out.parquet", "out.jsonl", "out.warc"):
        select([tmp_path / "a.jsonl", tmp_path / "b.html"], tmp_path / output)
        assert [page.markup() for page in read(tmp_path / output)] == [html, html]


def test_named_columns_stay_and_get_their_usual_names_too(tmp_path):
    write_rows(
        tmp_path / "a.jsonl", [row := {"key": "k", "doc": {"body": "Words.", "link": "example.org/a"}}]
    )
    with genrebench.column_names(id="key", text="doc.body", url="doc.link"):
        select(tmp_path / "a.jsonl", tmp_path / "b.jsonl")
    usual = {"id": "k", "text": "Words.", "url": "https://example.org/a"}
    assert next(read_rows(tmp_path / "b.jsonl")).items() >= (row | usual).items()


def test_other_tools_read_the_archive_and_a_page_cannot_write_its_headers(tmp_path):
    row = {"id": "a\r\nX: 1", "url": "https://example.org/é a\r\nX: 1", "html": "<p>Words.", "year": 2020}
    row["text"] = "Mine."
    select(row, tmp_path / "a.warc.gz")
    with (tmp_path / "a.warc.gz").open("rb") as file:
        records = [(r.rec_type, r.rec_headers["X"], r.content_stream().read()) for r in ArchiveIterator(file)]
    assert [record[:2] for record in records] == [("warcinfo", None), ("response", None), ("metadata", None)]
    assert records[1][2] == b"<p>Words."
    assert (
        json.loads(records[2][2]).items() >= {"year": 2020, "input_text": "Mine.", "text": "Words."}.items()
    )
    assert "html" not in json.loads(records[2][2])


def test_the_table_beside_text_files_keeps_the_inputs_own_label_text_and_file(tmp_path):
    row = {"id": "0", "html": "<p>Words.", "text": "Mine.", "label": "faq", "file": "a.htm"}
    select(row, tmp_path / "texts", predictions=saved(tmp_path), format="txt")
    (found,) = read_rows(tmp_path / "texts/metadata.csv")
    assert (found["input_text"], found["input_label"], found["input_file"]) == ("Mine.", "faq", "a.htm")
    assert (tmp_path / "texts" / found["file"]).read_text() == "Words.\n" and "html" not in found


def test_quotas_hold_across_shards_and_resuming(table, tmp_path):
    options = {"predictions": saved(tmp_path), "keep": "NA,IN", "pages_per_genre": 9, "pages_per_site": 5}
    whole = select(table, tmp_path / "a.parquet", **options)
    pages = list(read(whole.output))
    assert set(Counter(page.url[:10] for page in pages).values()) == {5} and whole.genres["NA"] == 9
    select(table, tmp_path / "shards", **options)
    sorted((tmp_path / "shards").glob("[!.]*.parquet"))[1].unlink()
    resumed = select(table, tmp_path / "shards", **options)
    assert (resumed.shards_reused, resumed.genres, resumed.dropped) == (1, whole.genres, whole.dropped)
    assert list(read(tmp_path / "shards")) == pages
    assert select(table, tmp_path / "shards", **options).shards_written == 0


def test_reading_ends_once_every_genre_has_its_quota(table, tmp_path):
    result = select(table, tmp_path / "shards", predictions=saved(tmp_path), keep="IN", pages_per_genre=2)
    assert (result.kept, result.pages) == (2, 10)


def test_pandas_opens_shards_of_which_the_first_kept_nothing(inputs, tmp_path):
    (inputs / "0.jsonl").write_text(json.dumps({"text": ODD_PAGES[2].text}))
    result = select([inputs / "0.jsonl", inputs / "a.warc.gz"], tmp_path / "shards", languages="en")
    assert result.dropped["other_language"] >= 1
    assert pd.read_parquet(tmp_path / "shards")["html"].notna().sum() == result.kept > 0


@pytest.mark.parametrize("quota", [None, 2])
def test_text_is_extracted_for_kept_pages_alone_and_a_hang_costs_one(tmp_path, monkeypatch, quota):
    extract = main_text._main_text

    def extract_or_hang(page):
        with (tmp_path / "seen").open("a") as seen:
            seen.write(page.markup().partition("<title>Page ")[2].partition("<")[0] + " ")
        return hang() if page.html == PAGES[2].html else extract(page)

    monkeypatch.setattr(main_text, "_main_text", extract_or_hang)
    monkeypatch.setattr(limits, "MAX_PAGE_SECONDS", 1)
    select(PAGES[:12], tmp_path / "a.jsonl", predictions=saved(tmp_path), keep="IN", pages_per_genre=quota)
    kinds = {row["id"]: row["text_kind"] for row in read_rows(tmp_path / "a.jsonl")}
    assert kinds == {"2": "timeout", "6": "main"} | ({} if quota else {"10": "main"})
    assert set((tmp_path / "seen").read_text().split()) == set(kinds)


def test_ids_that_recur_are_told_apart_by_their_input(tmp_path):
    for name in "ab":
        write_rows(tmp_path / f"{name}.jsonl", [{"id": 1, "text": name}])
    rows = [{"id": "1", "palette": "p", "label": name.upper(), "input": f"old/{name}.jsonl"} for name in "ab"]
    write_rows(tmp_path / "p.csv", rows)
    select(str(tmp_path / "*.jsonl"), tmp_path / "out.parquet", predictions=tmp_path / "p.csv", keep="B")
    assert [page.text for page in read(tmp_path / "out.parquet")] == ["b"]
    with pytest.raises(InputError, match="different labels to pages with the id '1'"):
        select({"id": 1, "text": "c"}, tmp_path / "out.parquet", predictions=tmp_path / "p.csv")


def test_a_cut_archive_gives_what_came_before_the_cut(inputs, tmp_path):
    archive = inputs / "a.warc.gz"
    archive.write_bytes(archive.read_bytes()[:-40])
    with pytest.raises(IncompleteSelection) as error:
        select(archive, tmp_path / "a.jsonl")
    assert error.value.selection.kept == len(list(read(tmp_path / "a.jsonl"))) == 19


@pytest.mark.parametrize("name", ["mine.parquet", "mine.jsonl", "mine.warc.gz", "texts"])
def test_what_the_user_made_or_added_is_never_replaced(inputs, tmp_path, name):
    format = "txt" if name == "texts" else None
    select(PAGES[:2], output := tmp_path / name, format=format)
    if format:
        (output / "unlabelled" / "notes.txt").write_text("mine")
    elif "warc" in name:
        output.write_bytes((inputs / "a.warc.gz").read_bytes())
    else:
        write_rows(output, [row | {"notes": "mine"} for row in read_rows(output)])
    with pytest.raises(InputError, match="would be lost"):
        select(PAGES[:2], output, format=format)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "modern", "keep": "forums"}, "did you mean 'forum'"),
        ({"precision": 0.9}, "needs a model"),
        ({"text": "body"}, "choose from all, main, none"),
        ({"format": "warc"}, "leave out --format"),
        ({"predictions": "labels.jsonl", "model": "modern"}, "only one"),
        ({"predictions": "others.jsonl"}, "No prediction is about a page"),
        ({"predictions": "all.parquet"}, "name one with --palette"),
    ],
)
def test_wrong_options_are_refused_and_nothing_is_written(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, PAGES[5:], "others.jsonl")
    predict(PAGES[:1], "all.parquet", models=["modern", "ki04"])
    with pytest.raises(InputError, match=message):
        select(PAGES[:2], "a.jsonl", **options)
    assert not list(tmp_path.glob("*a.jsonl"))


def test_the_command_finds_the_shipped_model_of_the_genres(table, tmp_path):
    output = tmp_path / "a.jsonl"
    done = run_python("-m", "genrebench", "select", table, "-o", output, "--keep", "forum,product", "--json")
    result = json.loads(done.stdout)
    assert (result["palette"], result["kept"]) == ("modern", len(list(read_rows(output))))
