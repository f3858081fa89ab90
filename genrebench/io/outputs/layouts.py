"""The columns of a table that is about to be replaced, if it is laid out as `write_rows` does it."""

import csv
import gzip
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import orjson

from genrebench.core.limits import MAX_ROW_BYTES
from genrebench.io.tables import format_of, unguarded

SIGNS_OF_ANOTHER_FORMAT = (csv.Error, zlib.error, EOFError, OSError, RuntimeError, TypeError, ValueError)


@dataclass(frozen=True)
class Layout:
    columns: list[str]  # in order; none if the file holds nothing at all
    metadata: dict[bytes, bytes] = field(default_factory=dict)  # of Parquet
    last_blanks: str = ""  # at the end of the last row of JSON Lines


def layout_of(table: Path) -> Layout:
    """Raises one of `SIGNS_OF_ANOTHER_FORMAT`."""
    stat = table.stat()
    return _read(table.absolute(), (stat.st_ino, stat.st_size, stat.st_mtime_ns))


@lru_cache(maxsize=1)  # a claim asks several times, and JSON Lines is read to its end
def _read(table: Path, version: object) -> Layout:
    format = format_of(table)
    if format == ".parquet":
        import pyarrow.parquet as pq

        with table.open("rb") as file:
            schema = pq.read_schema(file)
        return Layout(schema.names, schema.metadata or {})
    opener: Any = gzip.open if table.suffix.lower() == ".gz" else open
    with opener(table, "rt", encoding="utf-8-sig") as text:
        lines = iter(partial(text.readline, MAX_ROW_BYTES), "")
        if format == ".jsonl":
            return _of_json_lines(lines)
        header = next(csv.reader(lines, delimiter="\t" if format == ".tsv" else ","), None)
        if header == []:
            raise ValueError("The first line is blank.")
        return Layout(list(map(unguarded, header or [])))


def _of_json_lines(lines: Iterable[str]) -> Layout:
    """A note may have been added to any one row. Such keys come first, so the last is the first row's."""
    first: list[str] = []
    every: set[str] = set()
    last = ""
    for last in (line for line in lines if not line.isspace()):
        if not isinstance(row := orjson.loads(last), dict) or not row:
            raise TypeError("A line is no row.")
        first = first or list(row)
        every.update(row)
    blanks = last.rpartition("}")[2].removesuffix("\n")
    return Layout([*sorted(every.difference(first)), *first], last_blanks=blanks)
