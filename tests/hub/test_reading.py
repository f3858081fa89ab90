"""Datasets on the Hub as inputs. The client reads its address as it loads, so it runs in another process."""

import io
import json
from itertools import combinations

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.commands import run_python
from tests.hub.stand_in import Repo, running_hub

CARD = b"""---
configs:
- config_name: en
  data_files:
  - {split: train, path: en/train-*}
  - {split: test, path: en/test-*}
- config_name: de
  data_files: de/*
- config_name: mixed
  data_files:
  - {split: german, path: de/*}
  - {split: full, path: [de/*, en/test-*]}
---
"""
CSV_CARD = b"""---
configs:
- {config_name: default, data_files: '*.csv', sep: '@'}
dataset_info:
  features:
  - {name: text, dtype: string}
  - {name: label, dtype: {class_label: {names: {'0': blog, '1': shop}}}}
---
"""
PROGRAM = """
import json, sys, genrebench
from pathlib import Path
found = {}
for name in sys.argv[1:]:
    try:
        pages = genrebench.read(f"hf://datasets/lab/{name}")
        found[name] = [(page.id, page.text, page.split, page.label) for page in pages]
    except genrebench.InputError as error:
        found[name] = str(error)
for folder, name in {"web": "web?config=en", "sheets": "sheets"}.items():
    runs = []
    for _ in range(2):
        result = genrebench.predict(f"hf://datasets/lab/{name}", folder, models="ki04", jobs=2)
        runs.append((result.pages, result.shards_written, result.shards_reused))
        min(Path(folder).glob("*.parquet")).unlink()
    found[f"shards of {folder}"] = runs
found["sample"] = [page.text for page in genrebench.read("hf://datasets/lab/web?config=en", sample=3)]
print(json.dumps(found))
"""
REFUSALS = {
    "web": "has several configs; add ?config=NAME, and choose from de, en, mixed.",
    "web?config=eng": "has no config 'eng'; did you mean 'en'?",
    "web?config=en&split=tset": "has no split 'tset'; did you mean 'test'?",
    "web?splits=test": "unknown key 'splits'; did you mean 'split'?",
    "gated": "is gated; ask for access",
    "gated/a.parquet": "is gated; ask for access",
    "missing": "is missing or private",
}


def parquet(*texts):
    pq.write_table(pa.table({"text": texts}), content := io.BytesIO(), row_group_size=1)
    return content.getvalue()


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")
    texts = {"en/train-0": ("a", "b"), "en/train-1": ("c",), "en/test-0": ("d",), "de/0": ("e",)}
    web = {f"{name}.parquet": parquet(*each) for name, each in texts.items()}
    sheets = {"README.md": CSV_CARD, "a.csv": b"text@label\na@1\n", "b.csv": b"text@label\nb@0\n"}
    with running_hub() as hub:
        hub.repos["lab/web"] = Repo(False, [web | {"README.md": CARD}])
        hub.repos["lab/sheets"] = Repo(False, [sheets])
        hub.repos["lab/gated"] = Repo(False, [{"a.parquet": parquet("a")}], gated=True)
        names = ["web?config=de", "web@main?config=en&split=test", "web?config=en", "sheets", *REFUSALS]
        names.append("web?config=mixed")
        done = run_python("-c", PROGRAM, *names, cwd=folder, env=hub.environment(folder / "home"))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_config_and_a_split_are_chosen(found):
    assert found["web?config=de"] == [["web/de/0.parquet:1", "e", "train", None]]
    assert [text for _, text, *_ in found["web?config=en"]] == list("abcd")
    assert found["web@main?config=en&split=test"] == [["web@main/en/test-0.parquet:1", "d", "test", None]]


def test_a_file_in_two_splits_has_its_own_ids_in_each(found):
    ids = [row[0] for row in found["web?config=mixed"]]
    assert ids == ["web/de/0.parquet#german:1", "web/de/0.parquet#full:1", "web/en/test-0.parquet:1"]


def test_each_file_is_read_as_the_card_says(found):
    assert found["sheets"] == [
        ["sheets/a.csv:1", "a", "train", "shop"],
        ["sheets/b.csv:1", "b", "train", "blog"],
    ]


def test_each_file_is_a_shard(found):
    assert found["shards of web"] == [[4, 3, 0], [4, 1, 2]]
    assert found["shards of sheets"] == [[2, 2, 0], [2, 1, 1]]


def test_a_sample_has_different_pages_of_the_files(found):
    assert tuple(found["sample"]) in combinations("abcd", 3)


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_gives_its_true_reason(found, name):
    assert REFUSALS[name] in found[name]
