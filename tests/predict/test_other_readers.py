"""What genrebench writes has the same values in pandas, Polars, DuckDB and `datasets`."""

import json
import uuid
from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import genrebench
from genrebench import predict, read, select
from genrebench.io.readers.predictions import genres_of_predictions
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import write_rows
from tests.invented import as_rows, invented_pages
from tests.other_readers import assert_opens_everywhere, rows_by_reader
from tests.predict.pages import ODD_PAGES, PAGES

MODELS = ["modern", "ki04"]


def one_file_each(folder, *contents):
    """A list of rows becomes JSON Lines, and a dictionary of columns Parquet."""
    files = []
    for number, content in enumerate(contents):
        if isinstance(content, dict):
            files.append(folder / f"{number}.parquet")
            texts = ["Words."] * len(next(iter(content.values())))
            pq.write_table(pa.table({"text": texts} | content), files[-1])
        else:
            files.append(folder / f"{number}.jsonl")
            files[-1].write_text("".join(json.dumps({"text": "Words."} | row) + "\n" for row in content))
    return files


@pytest.mark.parametrize("name", ["p.parquet", "shards", "p.jsonl", "p.csv", "p.tsv"])
def test_predictions_of_several_palettes_open_everywhere(tmp_path, name):
    files = one_file_each(tmp_path, [{"html": PAGES[0].markup()}], [{"html": "<div>" * 20_000}])
    expected = list(predict(files, models=MODELS, explain=True))
    predict(files, tmp_path / name, models=MODELS, explain=True)
    columns = ("id", "palette", "label", "confidence", "reason", "votes", "fingerprint")
    for reader, rows in rows_by_reader(tmp_path / name, "parquet" if name == "shards" else None).items():
        for row, predicted in zip(rows, expected, strict=True):
            assert [row[c] for c in columns] == pytest.approx([predicted[c] for c in columns]), reader
            chances = json.loads(cell) if isinstance(cell := row["probabilities"], str) else cell
            own = chances and {genre: chance for genre, chance in chances.items() if chance is not None}
            assert own == pytest.approx(predicted["probabilities"]), reader


def test_each_row_keeps_the_genres_of_its_own_palette(tmp_path):
    expected = list(predict(PAGES[:2] + ODD_PAGES[-1:], models=MODELS))
    written = predict(PAGES[:2] + ODD_PAGES[-1:], tmp_path / "p.parquet", models=MODELS)
    assert list(written) == expected
    assert set(genres_of_predictions(written.output, "ki04")) == set(expected[1]["probabilities"])
    row = next(pd.read_parquet(written.output).itertuples())
    assert (
        dict(row.probabilities)[row.best]
        == row.probabilities[row.best]
        == max(expected[0]["probabilities"].values())
    )


@pytest.mark.parametrize("name", ["shards", "one.parquet"])
@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([{"x": 1}], [{"x": 0.4}], [1.0, 0.4]),
        ([{"x": None}], [{"x": 0.5}], [None, 0.5]),
        ([{}], [{"x": "cc-by"}], [None, "cc-by"]),
        ([{"x": {"a": 1}}], [{"x": {"b": []}}], [{"a": 1, "b": None}, {"a": None, "b": []}]),
        ([{"x": 2**53 + 1}], [{"x": 0.5}], ["9007199254740993", "0.5"]),
        ([{"x": [2**53 + 1]}], [{"x": [0.5]}], ["[9007199254740993]", "[0.5]"]),
        ({"x": pa.array([2**64 - 1], pa.uint64())}, [{"x": -1}], ["18446744073709551615", "-1"]),
        ({"x": pa.array([200], pa.uint8())}, {"x": pa.array([-1], pa.int8())}, [200, -1]),
        ({"x": [Decimal("0.12345678901234567891")]}, [{"x": 0.5}], ["0.12345678901234567891", "0.5"]),
        ([{"x": 1.5}, {"x": True}], [{"x": 2}], ["1.5", "True", "2"]),
        ([{"x": "a"}], [{"X": "b"}], ["a", "b"]),
    ],
)
def test_inputs_that_differ_keep_their_values_in_one_schema(tmp_path, name, first, second, expected):
    select(one_file_each(tmp_path, first, second), tmp_path / name, text="none")
    assert_opens_everywhere(tmp_path / name, [{"x": cell} for cell in expected], "parquet")


def test_types_that_a_reader_lacks_become_ones_that_all_have(tmp_path):
    key, pairs = uuid.uuid4(), pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int64()))
    files = one_file_each(tmp_path, {"map": pairs, "key": pa.array([key.bytes], pa.uuid())})
    select(files, tmp_path / "a.parquet")
    assert_opens_everywhere(tmp_path / "a.parquet", [{"map": {"a": 1}, "key": str(key)}])


def test_a_time_beside_a_day_keeps_its_hour(tmp_path):
    select(
        [{"text": "a", "x": at} for at in (date(2020, 1, 1), datetime(2020, 1, 1, 5))], tmp_path / "a.parquet"
    )
    assert [row["x"] for row in read_rows(tmp_path / "a.parquet")] == ["2020-01-01", "2020-01-01T05:00:00"]


@pytest.mark.parametrize("format", ["parquet", "jsonl"])
def test_a_folder_opens_after_other_commands_and_with_shards_that_kept_nothing(tmp_path, format):
    german, english = ({"text": page.text, "n": n} for n, page in enumerate((ODD_PAGES[2], ODD_PAGES[1])))
    files = one_file_each(tmp_path, [german | {"own": 1}], [english], [english | {"n": 2}])
    select(files, tmp_path / "out", format=format)
    for reused in (0, 3):
        result = select(files, tmp_path / "out", format=format, languages="en")
        assert (result.shards_reused, result.kept, result.dropped) == (reused, 2, {"other_language": 1})
    assert_opens_everywhere(tmp_path / "out", [{"n": 1}, {"n": 2}], format)
    assert select(files, tmp_path / "out", format=format).shards_reused == 3


def test_a_shard_that_comes_later_widens_those_that_are_finished(tmp_path):
    files = one_file_each(tmp_path, [{"x": 1}], [{"x": 0.4, "url": "https://example.org/"}])
    select(files[0], tmp_path / "out")
    assert select(files, tmp_path / "out").shards_reused == 1
    expected = [{"x": 1.0, "url": None}, {"x": 0.4, "url": "https://example.org/"}]
    assert_opens_everywhere(tmp_path / "out", expected, "parquet")


def test_a_folder_that_kept_nothing_is_an_empty_table(tmp_path):
    select(one_file_each(tmp_path, [{"text": ODD_PAGES[2].text}]), tmp_path / "out", languages="en")
    assert "labels" in pd.read_parquet(tmp_path / "out")


@pytest.mark.parametrize("files", [1, 150])
def test_nested_keys_that_vary_become_json_and_not_a_field_each(tmp_path, files):
    cells = [{f"k{n}": n, "url": f"https://example.org/{n}"} for n in range(150)]
    inputs = one_file_each(
        tmp_path, *([{"metadata": cell} for cell in cells[n::files]] for n in range(files))
    )
    select(inputs, tmp_path / "a.parquet", text="none")
    assert [json.loads(row["metadata"]) for row in read_rows(tmp_path / "a.parquet")] == cells
    assert [page.url for page in read(tmp_path / "a.parquet")] == [cell["url"] for cell in cells]


def test_many_nested_keys_that_every_row_has_stay_fields(tmp_path):
    cell = {f"k{n}": n for n in range(150)}
    select(one_file_each(tmp_path, [{"x": cell}], [{"x": cell | {"more": 1}}]), tmp_path / "a.parquet")
    assert [row["x"]["k149"] for row in read_rows(tmp_path / "a.parquet")] == [149, 149]


def test_the_table_of_text_files_keeps_negative_numbers_and_one_spelling(tmp_path):
    write_rows(tmp_path / "a.jsonl", [{"text": "Words.", "x": "-0.5"}, {"text": "More.", "X": "-1e-3"}])
    select(tmp_path / "a.jsonl", tmp_path / "texts", format="txt")
    assert_opens_everywhere(tmp_path / "texts/metadata.csv", [{"x": -0.5}, {"x": -0.001}])


@pytest.mark.parametrize("name", ["f.parquet", "f.csv", "f.jsonl"])
def test_features_open_everywhere(tmp_path, name):
    views = ["set1", "set2", "set3", "counts"]
    genrebench.features(PAGES[:2], tmp_path / "expected.parquet", views, jobs=1)
    genrebench.features(PAGES[:2], tmp_path / name, views, jobs=1)
    rows = pq.read_table(tmp_path / "expected.parquet").drop_columns(["id", "labels"]).to_pylist()
    assert_opens_everywhere(tmp_path / name, rows)


def test_a_benchmarks_other_columns_and_exported_table_open_everywhere(tmp_path):
    rows = as_rows(invented_pages(count=35))
    rows = [row | {"meta": {f"k{n}": n}, "x": 1.5 if n < 100 else True} for n, row in enumerate(rows)]
    genrebench.build(rows, tmp_path, views=[], health=False, export_text=True, jobs=1)
    given = {row["id"]: (row["meta"], str(row["x"])) for row in rows}
    for reader, found in rows_by_reader(tmp_path / "data/default/train-00000.parquet").items():
        assert found and all((json.loads(r["meta"]), r["x"]) == given[r["id"]] for r in found), reader
    listed = [
        {"id": row["id"], "words": int(row["words"])} for row in read_rows(tmp_path / "texts/metadata.csv")
    ]
    assert_opens_everywhere(tmp_path / "texts/metadata.csv", listed)


def test_shards_named_like_splits_are_all_loaded(tmp_path):
    for name in ("dev-blog", "news", "train"):
        write_rows(tmp_path / f"{name}.jsonl", [{"id": name, "text": "Words."}])
    select(sorted(tmp_path.glob("*.jsonl")), tmp_path / "shards")
    for reader, rows in rows_by_reader(tmp_path / "shards", "parquet").items():
        assert {row["id"] for row in rows} == {"dev-blog", "news", "train"}, reader


def test_a_nested_boolean_stays_one_beside_a_fraction(tmp_path):
    select(one_file_each(tmp_path, [{"meta": {"a": True}}, {"meta": {"a": 2.5}}]), tmp_path / "a.parquet")
    assert pq.read_table(tmp_path / "a.parquet")["meta"].to_pylist() == ['{"a":true}', '{"a":2.5}']
