"""Look into a benchmark folder as its users do."""

import csv
import json
import os

from genrebench.io.readers.benchmark_folder import read_config
from tests.commands import run_python

_WITHOUT_GENREBENCH = "import sys; sys.modules['genrebench'] = sys.modules['genrebench_crawler'] = None\n"

_LOAD_ALL = """
import json
from datasets import get_dataset_config_names, load_dataset
found = {}
for config in get_dataset_config_names(sys.argv[1]):
    whole, streamed = (load_dataset(sys.argv[1], config, streaming=flag) for flag in (False, True))
    found[config] = {}
    for split, rows in whole.items():
        assert list(streamed[split]) == list(rows) and streamed[split].features == rows.features
        genres = rows.features["label"].names
        found[config][split] = [{**row, "label": genres[row["label"]]} for row in rows]
print(json.dumps(found))
"""


def rows(folder, config="default"):
    return {row["id"]: row for row in read_config(folder, config)}


def dropped(folder):
    with (folder / "dropped.csv").open(encoding="utf-8", newline="") as file:
        return {row["id"]: row["reason"] for row in csv.DictReader(file)}


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def offline(home):
    return {**os.environ, "HF_HOME": str(home), "HF_HUB_OFFLINE": "1", "HF_ENDPOINT": "http://127.0.0.1:9"}


def run_without_genrebench(code, *arguments, **options):
    done = run_python("-c", _WITHOUT_GENREBENCH + code, *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def load_everything(location, env):
    """Rows by config and split, as `datasets` gives them both whole and streaming."""
    return json.loads(run_without_genrebench(_LOAD_ALL, location, env=env))


def assert_baseline_reruns(card, **options):
    loading, baseline = (block.partition("```")[0] for block in card.split("```python")[1:])
    stated = card.split("| logistic regression on counts | ")[1].split()[0]
    assert run_without_genrebench(loading + baseline, **options).strip() == stated
