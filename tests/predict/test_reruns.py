"""A rerun replaces an earlier output, also one of version 0.1, but never a column of the user's."""

import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import genrebench
from genrebench import InputError, predict, read, select
from genrebench.io.readers.predictions import genres_of_predictions
from genrebench.io.readers.rows import read_rows, rows_as_written
from genrebench.io.tables import write_rows
from tests.invented import invented_pages
from tests.other_readers import assert_opens_everywhere
from tests.predict.pages import PAGES

ROWS = [{"id": name, "text": "Some words.", "licence": "cc-by", "file": "a.txt"} for name in "ab"]
OUTPUTS = [("a.parquet", None), ("a.jsonl", None), ("a.jsonl.gz", None), ("texts", "txt")]


def table_of(output):
    return output / "metadata.csv" if output.is_dir() else output


@pytest.mark.parametrize("column", ["notes", "split", "label_origin"])
@pytest.mark.parametrize(("name", "format"), OUTPUTS)
def test_a_column_that_the_user_added_is_never_lost(tmp_path, name, format, column):
    table = table_of(select(ROWS, tmp_path / name, format=format).output)
    write_rows(table, [{column: "mine"} | row for row in rows_as_written(table)])
    with pytest.raises(InputError, match=f"'{column}', which is not the input's"):
        select(ROWS, tmp_path / name, format=format)
    assert next(read_rows(table))[column] == "mine"


def test_nor_are_labels_that_the_user_filled_in(tmp_path):
    select(ROWS, output := tmp_path / "a.parquet")
    pd.read_parquet(output).assign(label="mine").to_parquet(output)
    with pytest.raises(InputError, match="'label', which is not the input's"):
        select(ROWS, output)


def test_a_table_without_a_checksum_may_have_a_models_labels(tmp_path):
    select(PAGES, output := tmp_path / "a.parquet", model="modern", jobs=1)
    pd.read_parquet(output).to_parquet(output)
    assert select(PAGES, output, jobs=1).kept == len(PAGES)


def test_nor_is_one_added_by_a_program_that_keeps_the_metadata(tmp_path):
    select(ROWS, output := tmp_path / "a.parquet")
    pq.write_table(pq.read_table(output).add_column(0, "notes", [["a", "b"]]), output)
    with pytest.raises(InputError, match="would be lost"):
        select(ROWS, output)


@pytest.mark.parametrize("command", [select, predict])
def test_nor_is_a_note_typed_into_one_later_line(tmp_path, command):
    command(ROWS, output := tmp_path / "a.jsonl")
    output.write_text(output.read_text().replace('"id":"b",', '"id":"b","note":"mine",'))
    with pytest.raises(InputError, match="would be lost"):
        command(ROWS, output)


def test_nor_is_one_in_a_benchmarks_exported_table(tmp_path):
    options = {"views": [], "health": False, "export_text": True, "jobs": 1}
    genrebench.build(invented_pages(count=4), tmp_path, **options)
    table = tmp_path / "texts/metadata.csv"
    pd.read_csv(table).assign(notes="mine").to_csv(table, index=False)
    with pytest.raises(InputError, match="your column 'notes'"):
        genrebench.build(invented_pages(count=4), tmp_path, **options)


def test_nor_is_one_in_a_shard_whose_quota_is_counted_again(tmp_path):
    for row in ROWS:
        write_rows(tmp_path / "in" / f"{row['id']}.jsonl", [row])
    select(tmp_path / "in", tmp_path / "out", pages_per_site=5)
    first, second = sorted((tmp_path / "out").glob("[!.]*.parquet"))
    pd.read_parquet(second).assign(notes="mine").to_parquet(second)
    first.unlink()
    assert select(tmp_path / "in", tmp_path / "out", pages_per_site=5).shards_written == 2
    assert ["notes" in pq.read_schema(file).names for file in tmp_path.rglob("*.old")] == [True]


@pytest.mark.parametrize(("name", "format"), OUTPUTS)
def test_an_untouched_selection_is_replaced_whatever_its_input_was(tmp_path, name, format):
    select([*ROWS, {"text": "More.", "late": 1}], tmp_path / name, format=format)
    select({"id": "c", "text": "Other."}, tmp_path / name, format=format)
    assert [page.id for page in read(tmp_path / name)] == ["c"]


@pytest.mark.parametrize(("name", "format"), OUTPUTS)
def test_a_selection_without_a_seal_is_replaced_if_its_columns_are_the_inputs(tmp_path, name, format):
    rows = [row | {"html": "<p>Words.", "input_year": 2020} for row in ROWS]
    table = table_of(select(rows, tmp_path / name, format=format).output)
    write_rows(table, list(rows_as_written(table)))
    table.with_name(".columns").unlink(missing_ok=True)
    assert select(iter(rows), tmp_path / name, format=format, drop="licence").kept == 2
    assert "licence" not in next(read_rows(table))


def test_a_folder_of_version_0_1_is_read_and_then_replaced(tmp_path):
    write_rows(tmp_path / "in.jsonl", ROWS)
    out, shard = tmp_path / "out", "in.jsonl-00000-0123456789abcdef.parquet"
    for name in (shard, f".empty.{shard}", f"_set-aside/{shard}"):
        write_rows(out / name, [{"id": "old", "text": "Old words.", "text_kind": "as_given"}])
    (out / "_set-aside" / shard).rename(out / "_set-aside" / f"other-{shard}.old")
    (out / ".genrebench").write_text("selection\n")
    (out / ".counts").mkdir()
    (out / ".counts" / f"{shard}.counts").write_text(json.dumps({"pages": {"kept": 1}}))
    assert [page.id for page in read(out)] == ["old"]
    select(tmp_path / "in.jsonl", out)
    assert_opens_everywhere(out, ROWS, "parquet")
    assert len(list(tmp_path.glob("out_set-aside/*.old"))) == 2
    assert "old" not in {page.id for page in read(tmp_path)}
    with pytest.raises(InputError, match="no genrebench predictions"):
        predict(tmp_path / "in.jsonl", out, models="modern")


def test_predictions_with_a_map_are_read_and_then_replaced(tmp_path):
    rows = list(predict(PAGES[:1], models=["modern", "ki04"]))
    chances = pa.array([row["probabilities"] for row in rows], pa.map_(pa.string(), pa.float64()))
    table = pa.Table.from_pylist(rows).drop_columns("probabilities").append_column("probabilities", chances)
    pq.write_table(table, output := tmp_path / "p.parquet")
    assert genres_of_predictions(output, "ki04") == list(rows[1]["probabilities"])
    predict(PAGES[:1], output, models="modern")
    assert_opens_everywhere(output, [{"probabilities": rows[0]["probabilities"]}])


@pytest.mark.parametrize("drop", ["spam", "html,spam", "confidence"])
def test_dropping_what_is_no_column_of_the_input_is_refused(inputs, tmp_path, drop):
    for given in (inputs, ROWS, PAGES[0]):
        with pytest.raises(InputError, match=f"--keep. The input has no column '{drop.split(',')[-1]}'"):
            select(given, tmp_path / "out", drop=drop)
    assert not (tmp_path / "out").exists()


def test_a_column_can_be_dropped_that_only_a_late_row_of_a_later_input_has(tmp_path):
    write_rows(tmp_path / "a.jsonl", [{"text": "a"}] * 1100 + [{"text": "b", "Late": 1}])
    assert select([ROWS, tmp_path / "a.jsonl"], tmp_path / "b.jsonl", drop="late,html").kept == 1103
    assert not any("late" in row for row in read_rows(tmp_path / "b.jsonl"))
