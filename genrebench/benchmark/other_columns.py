"""The columns of the input that a benchmark has no use for, and keeps for its users."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import pyarrow as pa

from genrebench.benchmark.storage import RESTORED_COLUMNS
from genrebench.core.page import Page
from genrebench.io.writers.column_types import typed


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
    array = typed(cells, from_pandas=True)
    return array.cast(pa.string()) if array.type == pa.null() else array
