"""The columns of the input that a benchmark has no use for, and keeps for its users."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from genrebench.benchmark.storage import RESTORED_COLUMNS
from genrebench.core.page import Page
from genrebench.io.readers.cells import as_text
from genrebench.io.tables import to_arrow_array, to_json


def other_columns(pages: Sequence[Page]) -> dict[str, pa.Array]:
    """By name, with a cell for each page."""
    rows = [_renamed(page.columns) for page in pages]
    return {name: _typed([row.get(name) for row in rows]) for name in sorted(set().union(*rows))}


def _renamed(cells: Mapping[str, Any]) -> dict[str, Any]:
    """An input's `language` becomes `input_language`, since a benchmark has a column of that name."""
    is_from_benchmark = "text_sha256" in cells  # so its cells under those names are made anew
    renamed = {}
    for name, cell in cells.items():
        if name in RESTORED_COLUMNS and not is_from_benchmark:
            names = ("input_" * times + name for times in count(1))
            renamed[next(free for free in names if free not in cells)] = cell
        elif name and name not in (*RESTORED_COLUMNS, "labels"):  # `labels` would contradict a repaired label
            renamed[name.encode(errors="replace").decode()] = cell
    return renamed


def _typed(cells: list[Any]) -> pa.Array:
    """As text, unless all cells have one type that Parquet can hold."""
    with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
        array = pa.array(cells, from_pandas=True)
        pq.write_table(pa.table({"cells": array[:0]}), pa.BufferOutputStream())
        if not pa.types.is_null(array.type) and not isinstance(array.type, pa.BaseExtensionType):
            return array
    texts = [to_json(cell) if isinstance(cell, dict | list) else as_text(cell) for cell in cells]
    return to_arrow_array(texts, pa.string())
