"""A checksum of the columns that a table was written with.

A selection has whatever columns its input had, so nothing else tells those from one that the user has added.
"""

import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from genrebench.io.outputs.layouts import layout_of
from genrebench.io.tables import format_of

if TYPE_CHECKING:
    import pyarrow as pa

_METADATA_KEY = b"genrebench columns"
_FILE_BESIDE_CSV = ".columns"
_BITS_AS_BLANKS = str.maketrans("01", " \t")


def sealed_schema(schema: "pa.Schema") -> "pa.Schema":
    return schema.with_metadata({_METADATA_KEY: _seal(schema.names)})


def seal_in_blanks(columns: Iterable[str]) -> str:
    """For the end of the last line of JSON Lines, which has no other place that readers pass over."""
    return _seal(columns).translate(_BITS_AS_BLANKS)


def seal_beside(table: Path, columns: Iterable[str]) -> None:
    """For the CSV file of a folder."""
    table.with_name(_FILE_BESIDE_CSV).write_text(_seal(columns), "ascii")


def has_sealed_columns(table: Path) -> bool:
    layout = layout_of(table)
    if format_of(table) == ".parquet":
        return layout.metadata.get(_METADATA_KEY) == _seal(layout.columns).encode()
    if format_of(table) == ".jsonl":
        return layout.last_blanks == seal_in_blanks(layout.columns)
    beside = table.with_name(_FILE_BESIDE_CSV)
    return beside.is_file() and beside.read_bytes() == _seal(layout.columns).encode()


def _seal(columns: Iterable[str]) -> str:
    return f"{zlib.crc32(json.dumps(sorted(columns)).encode()):032b}"
