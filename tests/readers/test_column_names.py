import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.main import get_command

import genrebench
from genrebench.cli import make_app
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import write_rows
from tests.commands import run_python

TEXT = "Green tea is picked in spring, and it is dried at once so that it keeps its colour. " * 5
NAMES = {"text": "Doc.Body", "id": "key", "url": "meta.link", "label": "kind"}
ROWS = [
    {"key": f"k{n}", "id": n, "kind": "blog", "text": "a teaser", "Doc": {"Body": TEXT, "year": 2020}}
    | {"meta.link": f"https://example.org/{n}"}
    for n in range(3)
]


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "csv"])
def test_named_and_nested_columns_read_like_the_usual_ones(tmp_path, suffix):
    write_rows(file := tmp_path / f"a.{suffix}", ROWS)
    usual = [{"id": row["key"], "url": row["meta.link"], "text": TEXT} for row in ROWS]
    with genrebench.column_names(**NAMES):
        pages, rows = genrebench.read(file), genrebench.predict(file, models="ki04").rows
    first = next(pages)
    assert (first.id, first.text, first.url, first.label) == ("k0", TEXT, "https://example.org/0", "blog")
    assert first.columns["doc"] == {"year": 2020} and set(first.columns) == {"doc", "input_id"}
    assert [row | {"input": None} for row in rows] == genrebench.predict(usual, models="ki04").rows


def test_a_flat_column_of_parquet_wins_over_its_html(tmp_path):
    pq.write_table(pa.table({"Body": [TEXT], "html": ["<p>Other"], "n": [7]}), tmp_path / "a.parquet")
    with genrebench.column_names(text="body", id="n"):
        (row,) = genrebench.predict(tmp_path / "a.parquet", models="ki04")
    (expected,) = genrebench.predict({"id": "7", "text": TEXT}, models="ki04")
    assert row | {"input": None} == expected


def test_rows_in_memory_are_not_used_up_by_the_check():
    with genrebench.column_names(**NAMES):
        assert [page.id for page in genrebench.read(iter(ROWS))] == ["k0", "k1", "k2"]


def test_a_name_that_no_table_has_is_refused_with_those_that_there_are(tmp_path):
    write_rows(tmp_path / "a.jsonl", ROWS)
    with (
        genrebench.column_names(id="doc.key"),
        pytest.raises(genrebench.InputError, match=r"Doc\.Body.*--id-"),
    ):
        genrebench.read(tmp_path / "a.jsonl")


def test_a_table_without_the_named_column_goes_by_the_usual_one(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "usual"}))
    (tmp_path / "b.jsonl").write_text('{"text": "teaser"}\n{"text": "teaser", "body": "named"}')
    with genrebench.column_names(text="body"):
        assert [page.text for page in genrebench.read(tmp_path)] == ["usual", "", "named"]


def test_every_command_with_an_input_has_the_options():
    commands = get_command(make_app()).commands
    for name, command in (commands | commands["analyze"].commands).items():
        has_input = any(parameter.metavar == "INPUT" for parameter in command.params)
        assert has_input == any("--text-column" in parameter.opts for parameter in command.params), name


def test_features_carry_the_label_of_a_named_column(tmp_path):
    write_rows(tmp_path / "a.jsonl", [{"body": TEXT, "kind": kind} for kind in (["OP", "NA"], ["IN"], [])])
    options = ("--text-column", "body", "--label-column", "kind", "--view", "counts")
    for _ in range(2):  # the second run must know the table for its own
        assert (
            run_python(
                "-m", "genrebench", "features", tmp_path / "a.jsonl", "-o", tmp_path / "f.parquet", *options
            ).returncode
            == 0
        )
    found = [(row["label"], row["labels"]) for row in read_rows(tmp_path / "f.parquet")]
    assert found == [("NA", ["NA", "OP"]), ("IN", ["IN"]), (None, [])]


@pytest.mark.parametrize("sample", [None, 100])
def test_predictions_name_their_input(tmp_path, monkeypatch, sample):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pages").mkdir()
    for name in ("pages/a.html", "b.html"):
        (tmp_path / name).write_text(f"<p>{TEXT}")
    write_rows("c.parquet", [{"text": TEXT}])
    rows = genrebench.predict(["pages", "b.html", "*.parquet"], models="ki04", sample=sample)
    assert [row["input"] for row in rows] == ["pages", "b.html", "c.parquet"]


@pytest.mark.parametrize("name", ["labels.parquet", "labels.csv", "labels"])
@pytest.mark.parametrize("command", [genrebench.build, genrebench.train])
def test_bare_predictions_are_refused_with_the_command_that_joins_them(tmp_path, name, command):
    write_rows(tmp_path / "a.jsonl", [{"text": TEXT, "url": "https://example.org/"}])
    genrebench.predict(tmp_path / "a.jsonl", tmp_path / name, models="ki04")
    with pytest.raises(genrebench.InputError, match=r"select PAGES --predictions .* give that file\.$"):
        command(tmp_path / name, tmp_path / "out")
