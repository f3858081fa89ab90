"""Open a table or a folder as the users of pandas, Polars, DuckDB and `datasets` would."""

import json
from tempfile import TemporaryDirectory
from unittest.mock import patch

import datasets
import duckdb
import pandas as pd
import polars as pl


def rows_by_reader(path, format=None):
    """`format` is that of a folder's shards."""
    format = format or path.name.removesuffix(".gz").rpartition(".")[2]
    pattern = f"{path}/*.{format}" if path.is_dir() else str(path)
    frames = {
        "parquet": lambda: (pd.read_parquet(path), pl.read_parquet(path)),
        "jsonl": lambda: (_pandas_json(path), pl.read_ndjson(path)),
        "csv": lambda: (pd.read_csv(path), pl.read_csv(path)),
        "tsv": lambda: (pd.read_csv(path, sep="\t"), pl.read_csv(path, separator="\t")),
    }
    in_pandas, in_polars = frames[format]()
    found = {
        "pandas": json.loads(in_pandas.to_json(orient="records", double_precision=15, default_handler=str)),
        "Polars": in_polars.to_dicts(),
        "DuckDB": duckdb.sql(f"FROM '{pattern}'").to_arrow_table().to_pylist(),
        "datasets": _in_datasets(path, format),
    }
    if format == "parquet" and path.is_dir():
        found["Polars, by a pattern"] = pl.read_parquet(pattern).to_dicts()
        found["DuckDB, as a folder"] = duckdb.read_parquet(str(path)).to_arrow_table().to_pylist()
    return found


def assert_opens_everywhere(path, expected, format=None):
    """Compares the columns that the expected rows have."""
    for reader, rows in rows_by_reader(path, format).items():
        assert [{name: _rounded(row[name]) for name in expected[0]} for row in rows] == _rounded(expected), (
            reader
        )


def _pandas_json(path):
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
    return pd.concat(pd.read_json(file, lines=True, dtype=False) for file in files)


def _in_datasets(path, format):
    builder = {"jsonl": "json", "tsv": "csv"}.get(format, format)
    place = {"data_dir" if path.is_dir() else "data_files": str(path)}
    options = {"sep": "\t"} if format == "tsv" else {}
    with TemporaryDirectory() as cache, patch.object(datasets.config, "HF_HUB_OFFLINE", True):
        return list(
            datasets.load_dataset(builder, **place, **options, cache_dir=cache, keep_in_memory=True)["train"]
        )


def _rounded(value):
    """The readers' parsers of numbers differ in the last digit."""
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_rounded, value))
    return round(value, 9) if isinstance(value, float) else value
