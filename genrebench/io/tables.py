"""Write a stream of rows as Parquet, JSON Lines or CSV."""

import csv
import gzip
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TextIO, TypeAlias

import orjson

from genrebench.core.errors import InputError
from genrebench.io.files import StrPath, check_place, replacing_file

if TYPE_CHECKING:
    import pyarrow as pa

Row = dict[str, Any]
Schema: TypeAlias = "pa.Schema | None"

# Spreadsheets run such a cell as a formula. Apostrophes count too, so that the guard can be undone.
_NEGATIVE_NUMBER = r"-[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?\Z"
_FORMULA = re.compile(rf"(?!{_NEGATIVE_NUMBER})'*[=+\-@\t\r]")
_ROWS_PER_BATCH = 256
_ROWS_PER_ROW_GROUP, _BYTES_PER_ROW_GROUP = 8192, 16 * 2**20


def check_output(path: StrPath) -> None:
    """Refuse a name that picks no format, before any work is done."""
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder; give a file name.")
    if format_of(path) not in _WRITERS:
        raise InputError(f"{path} names no output format; end it in .parquet, .jsonl, .csv or .tsv.")
    check_place(path)


def format_of(path: StrPath) -> str:
    """The suffix that picks the format. The text formats may be gzipped."""
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    return "" if suffix == ".parquet" and _is_gzipped(path) else suffix


class RowBatch(Protocol):
    """Rows that can also give themselves as columns, without an object for each cell."""

    def rows(self) -> Iterable[Row]: ...

    def to_arrow(self) -> "pa.Table": ...


def write_batches(path: StrPath, batches: Iterable[RowBatch], schema: "pa.Schema") -> None:
    """As `write_rows`."""
    if format_of(path) != ".parquet":
        write_rows(path, (row for batch in batches for row in batch.rows()), schema)
        return
    check_output(path)
    with replacing_file(path) as draft:
        write_tables(draft, (batch.to_arrow() for batch in batches), schema)


def write_rows(path: StrPath, rows: Iterable[Row], schema: Schema = None) -> int:
    """Write the rows and return their number. The file appears only when it is complete.

    Without a schema, the first rows decide the columns and their types.
    """
    check_output(path)
    count = 0

    def counted() -> Iterator[Row]:
        nonlocal count
        for row in rows:
            count += 1
            yield row

    with replacing_file(path) as draft:
        _WRITERS[format_of(path)](draft, counted(), schema)
    return count


def to_arrow_array(values: Any, kind: "pa.DataType | None", from_pandas: bool = False) -> "pa.Array":
    import pyarrow as pa

    try:
        return pa.array(values, kind, from_pandas=from_pandas)
    except UnicodeEncodeError:  # a lone surrogate
        return pa.array(_plain(values), kind, from_pandas=from_pandas)


def to_json(value: Any) -> str:
    try:
        return orjson.dumps(value).decode()
    except TypeError:
        return json.dumps(_plain(value), ensure_ascii=False, separators=(",", ":"), default=str)


def unguarded(cell: str) -> str:
    """A CSV cell without the apostrophe that kept a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _write_parquet(path: Path, rows: Iterator[Row], schema: Schema) -> None:
    import pyarrow as pa

    batches = iter(lambda: list(islice(rows, _ROWS_PER_BATCH)), [])
    first = next(batches, [])
    if schema is None:
        guessed = _to_arrow(first, None).schema
        schema = pa.schema(f.with_type(pa.string()) if pa.types.is_null(f.type) else f for f in guessed)
    write_tables(path, (_to_arrow(batch, schema) for batch in chain([first], batches)), schema)


def write_tables(path: Path, tables: Iterable["pa.Table"], schema: "pa.Schema") -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    # Whole pages neither repeat nor serve to look rows up, so neither index is worth its time.
    indexed: Any = [name for name in schema.names if name != "html"] if "html" in schema.names else True
    options = {"compression": "zstd", "use_dictionary": indexed, "write_statistics": indexed}
    with pq.ParquetWriter(path, schema, **options) as writer:
        group, rows, size = [], 0, 0
        for table in filter(len, tables):  # `datasets` fails on a row group of no rows
            group.append(table)
            rows, size = rows + len(table), size + table.nbytes
            if rows >= _ROWS_PER_ROW_GROUP or size >= _BYTES_PER_ROW_GROUP:
                writer.write_table(pa.concat_tables(group))
                group, rows, size = [], 0, 0
        if group:
            writer.write_table(pa.concat_tables(group))


def _to_arrow(rows: list[Row], schema: Schema) -> "pa.Table":
    import pyarrow as pa

    try:
        return pa.Table.from_pylist(rows, schema)
    except UnicodeEncodeError:  # a lone surrogate
        return pa.Table.from_pylist(_plain(rows), schema)


def _write_json_lines(path: Path, rows: Iterator[Row], schema: Schema) -> None:
    with open_for_writing(path) as file:
        file.writelines(f"{to_json(row)}\n" for row in rows)


def _write_csv(path: Path, rows: Iterator[Row], schema: Schema, delimiter: str = ",") -> None:
    first = list(islice(rows, 1))
    columns = schema.names if schema is not None else [name for row in first for name in row]
    with open_for_writing(path) as file:
        writer = csv.writer(file, delimiter=delimiter)
        if columns:
            writer.writerow(map(_to_cell, columns))
        writer.writerows([_to_cell(row.get(name)) for name in columns] for row in chain(first, rows))


def _to_cell(value: Any) -> Any:
    if isinstance(value, str):
        text = value.replace("\0", "")
        return f"'{text}" if _FORMULA.match(text) else text
    return to_json(value) if isinstance(value, dict | list | tuple) else value


def _plain(value: Any) -> Any:
    """The value without what files cannot hold: NumPy's types, NaN and lone surrogates."""
    if isinstance(value, str):
        return value.encode("utf-8", "replace").decode()
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _is_gzipped(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".gz"


def open_for_writing(path: Path) -> TextIO:
    opener: Any = partial(gzip.open, compresslevel=4) if _is_gzipped(path) else open
    return opener(path, "wt", encoding="utf-8", errors="replace", newline="")


_WRITERS: dict[str, Callable[[Path, Iterator[Row], Schema], None]] = {
    ".parquet": _write_parquet,
    ".jsonl": _write_json_lines,
    ".csv": _write_csv,
    ".tsv": partial(_write_csv, delimiter="\t"),
}
