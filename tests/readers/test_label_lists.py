"""A list of labels is a set, however it was saved."""

import csv

import datasets
import pandas as pd
import pytest

import genrebench
from genrebench.core.errors import InputError

SETS = [{"NA", "OP"}, {"NA"}, set()]


def labels_of(table):
    return [page.labels for page in genrebench.read(table)]


def sheet(folder, *cells, column="label"):
    with (folder / "t.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("text", column), *(("a", cell) for cell in cells)])
    return folder / "t.csv"


@pytest.mark.parametrize(
    "cell",
    ['["OP","NA"]', "['OP', 'NA']", "['OP' 'NA']", "[“OP”, “NA”]", "[OP, NA]", "{'OP', 'NA'}", "('OP', 'NA')",
     'c("OP", "NA")', "[np.str_('OP'), np.str_('NA')]", ' [ "OP", "NA", "OP", ] ', '["OP", null, "NA"]'],
)  # fmt: skip
def test_a_list_in_a_cell(cell, tmp_path):
    assert labels_of(sheet(tmp_path, cell, '["NA"]', "[]")) == SETS


@pytest.mark.parametrize("name", ["NA", "how-to (recipe)", "(other)", "news, opinion", "[draft] letter"])
def test_a_name_is_no_list(name, tmp_path):
    assert labels_of(sheet(tmp_path, name)) == [{name}]


def test_what_pandas_saves(tmp_path):
    frame = pd.DataFrame({"text": "a", "label": [sorted(labels) for labels in SETS]})
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_json(tmp_path / "t.jsonl", orient="records", lines=True)
    frame.to_csv(tmp_path / "lists.csv")
    pd.read_parquet(tmp_path / "t.parquet").to_csv(tmp_path / "arrays.csv")
    for table in (frame, *tmp_path.iterdir()):
        assert labels_of(table) == SETS


def test_a_list_of_class_labels_gives_their_names(tmp_path):
    kinds = {"text": datasets.Value("string"), "labels": [datasets.ClassLabel(names=["NA", "OP"])]}
    columns = {"text": ["a"] * 3, "labels": [[0, 1], [0], []]}
    dataset = datasets.Dataset.from_dict(columns, datasets.Features(kinds))
    dataset.to_parquet(tmp_path / "t.parquet")
    assert labels_of(dataset) == labels_of(tmp_path / "t.parquet") == SETS


def test_labels_count_beside_a_label_only_if_they_hold_it():
    rows = [{"text": "a", "label": label, "labels": ["NA", "OP"]} for label in ("OP", "IN", None)]
    assert labels_of(rows) == [{"NA", "OP"}, {"IN"}, set()]


def test_a_cut_list_is_refused_and_joined_names_are_pointed_out(tmp_path, capsys):
    with pytest.raises(InputError, match=r"t.csv:2 has the label \[.NA"):
        labels_of(sheet(tmp_path, "OP", '["NA", "OP"'))
    labels_of(sheet(tmp_path, "NA|OP", "OP", "NA"))
    assert 'write it as ["NA","OP"]' in capsys.readouterr().err


def test_the_origin_of_a_label():
    rows = [{"text": "a", "label_origin": cell} for cell in ("source", " Person", "model-labelled", "", "NA")]
    assert [page.label_origin for page in genrebench.read(rows)] == ["source", "person", "model", None, None]
    with pytest.raises(InputError, match="'crowd' is no label_origin"):
        list(genrebench.read([{"text": "a", "label_origin": "crowd"}]))
