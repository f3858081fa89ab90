"""The rows of a Parquet, JSON, JSON Lines, CSV or TSV file, as people really save them."""

import json
import math
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

from genrebench.core.errors import InputError
from genrebench.core.limits import MAX_ROW_BYTES
from genrebench.core.page_batch import BATCH_BYTES, BATCH_PAGES, in_groups
from genrebench.io.files import StrPath
from genrebench.io.readers.column_names import ColumnNames
from genrebench.io.readers.columns import MissingColumn, check_columns, column_name
from genrebench.io.readers.delimited import read_csv, starts_with_header
from genrebench.io.readers.streams import bounded_lines, is_remote, open_bytes, open_text, suffix_of
from genrebench.io.tables import Row

if TYPE_CHECKING:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

_JSON_START = re.compile(r'\s*(\{|\[\s*["{\]])')
_ROWS_SEARCHED_FOR_COLUMNS = 30
_decode_json = json.JSONDecoder(strict=False).decode
_MOST_ROWS_OF_HTML = 64


def read_rows(
    path: StrPath, needs: Collection[str] = (), only: Collection[str] | None = None
) -> Iterator[Row]:
    """Stream a table's rows, with column names in lower case and None for empty cells.

    `needs` names the columns of which the table must have at least one. In a CSV file they also tell the
    header from any title above it. CSV cells stay text: "NA" and "007" are what they say. `only` lets a
    Parquet file leave its other columns unread.
    """
    if only and (
        files := parquet_shards(path)
        or [Path(path)] * (suffix_of(path) == ".parquet" and Path(path).is_file())
    ):
        return in_lower_case(row for file in files for row in read_parquet(file, needs, only=only))
    return in_lower_case(rows_as_written(path, needs))


def in_lower_case(rows: Iterable[Row]) -> Iterator[Row]:
    return map(ColumnNames().usual_row, rows)


def rows_as_written(path: StrPath, needs: Collection[str] = ()) -> Iterator[Row]:
    """As `read_rows`, but with the table's own spelling of its columns."""
    if shards := parquet_shards(path):
        return chain.from_iterable(read_parquet(shard, needs) for shard in shards)
    if suffix_of(path) not in ROW_FORMATS:
        if not is_remote(path) and not Path(path).exists():
            raise InputError(f"{path} does not exist; check the path.")
        raise InputError(f"{path} is no table; save it as .csv, .tsv, .jsonl, .json or .parquet.")
    return ROW_FORMATS[suffix_of(path)](path, needs)


def parquet_shards(folder: StrPath) -> list[Path]:
    """Of a folder that `predict` wrote."""
    return sorted(Path(folder).glob("[!._]*.parquet"))


def sniff_format(start: str, needs: Collection[str]) -> str | None:
    """The key in `ROW_FORMATS` for a text that starts so, where the file's name does not tell."""
    if _JSON_START.match(start):
        return ".json"
    return ".csv" if starts_with_header(start, needs) else None


def read_parquet(
    path: StrPath,
    needs: Collection[str] = (),
    row_groups: Iterable[int] | None = None,
    only: Collection[str] | None = None,
) -> Iterator[Row]:
    """Rows as `rows_as_written` gives them, if asked from only some row groups."""
    with open_parquet(path) as file:
        class_names = class_names_in(file)
        for table in parquet_tables(file, path, needs, only, row_groups):
            for row in table.to_pylist(maps_as_pydicts="lossy"):
                yield name_classes(row, class_names)


def parquet_tables(
    file: "ParquetFile",
    path: StrPath,
    needs: Collection[str],
    only: Collection[str] | None = None,
    row_groups: Iterable[int] | None = None,
) -> Iterator["pa.Table"]:
    """In pieces of about a batch's size. `only` names columns in lower case."""
    import pyarrow as pa

    names = {stored: column_name(stored) for stored in file.schema_arrow.names}
    check_columns(path, list(names.values()), needs)
    columns = [stored for stored, name in names.items() if only is None or name in only]
    # A column of repeated pages is stored small, so HTML is never trusted to be.
    most_rows = _MOST_ROWS_OF_HTML if "html" in names.values() else BATCH_PAGES
    groups = {at: file.metadata.row_group(at) for at in row_groups or range(file.num_row_groups)}
    # A few groups at a time, as Arrow otherwise holds on to all that it has read.
    for run in in_groups(groups, size_of=lambda at: groups[at].total_byte_size):
        rows, size = sum(groups[at].num_rows for at in run), sum(groups[at].total_byte_size for at in run)
        pieces = math.ceil(size / (2 * BATCH_BYTES)) or 1
        for piece in file.iter_batches(
            min(math.ceil(rows / pieces), most_rows) or 1, run, columns, use_threads=False
        ):
            yield pa.Table.from_batches([piece])


@contextmanager
def open_parquet(path: StrPath) -> Iterator["ParquetFile"]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with ExitStack() as stack:
        stream: Any = stack.enter_context(open_bytes(path))
        if not stream.seekable():  # Parquet is read from its end, which a compressed stream cannot do
            unpacked = stack.enter_context(TemporaryFile())
            shutil.copyfileobj(stream, unpacked)
            stream = unpacked
        try:
            yield pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        except (pa.ArrowException, OSError, json.JSONDecodeError) as error:
            reason = str(error).partition("\n")[0].rstrip(".")
            raise InputError(f"{path} is not whole Parquet ({reason}); get or write it again.") from None


def name_classes(row: Row, class_names: dict[str, list[str]]) -> Row:
    """Put names in place of the numbers that `datasets` stores for a ClassLabel, or for a list of them."""
    for column, names in class_names.items():
        if column in row:
            row[column] = _named(row[column], names)
    return row


def class_names_of(feature: Any) -> list[str] | None:
    """Of a feature of `datasets`, if it is a ClassLabel or a list of them."""
    return getattr(getattr(feature, "feature", feature), "names", None)


def _named(cell: Any, names: list[str]) -> Any:
    if isinstance(cell, list):
        return [_named(item, names) for item in cell]
    if isinstance(cell, int):
        return names[cell] if 0 <= cell < len(names) else None
    return cell


def class_names_in(file: "ParquetFile") -> dict[str, list[str]]:
    metadata, columns = file.schema_arrow.metadata or {}, file.schema_arrow.names
    features = json.loads(metadata.get(b"huggingface", b"{}")).get("info", {}).get("features") or {}
    items = {name: kind.get("feature", kind) for name, kind in features.items() if isinstance(kind, dict)}
    return {
        name: feature["names"]
        for name, feature in items.items()
        if name in columns and isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
    }


def _read_json(path: StrPath, needs: Collection[str]) -> Iterator[Row]:
    rows = (_json_row(item, f"{path}, {place}") for place, item in _json_items(path))
    first: list[Row] = []
    for row in islice(rows, _ROWS_SEARCHED_FOR_COLUMNS):  # writers leave out keys that have no value
        first.append(row)
        if not needs or any(column_name(name) in needs for name in row):
            break
    if first:
        check_columns(path, list(map(column_name, first[-1])), needs)
    yield from chain(first, rows)


def _json_row(item: Any, place: str) -> Row:
    if not isinstance(item, dict):
        raise MissingColumn(f'{place}: a row must be an object, such as {{"id": "a"}}.')
    return item


def _json_items(path: StrPath) -> Iterator[tuple[str, Any]]:
    for index, (line, value) in enumerate(json_values(path)):
        if index == 0 and isinstance(value, list):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value


def json_values(path: StrPath) -> Iterator[tuple[int, Any]]:
    """The values of JSON Lines, or the one value of JSON, each with the line on which it starts."""
    with open_text(path) as text:
        lines = ((at, line) for at, line in enumerate(bounded_lines(text, path), 1) if not line.isspace())
        number, first = next(lines, (0, ""))
        if first.lstrip().startswith("[") or _is_unfinished_json(first):
            if len(rest := text.read(MAX_ROW_BYTES)) == MAX_ROW_BYTES:
                raise InputError(f"{path} is too large for one JSON value; save it as JSON Lines.")
            yield number, _parse_json(first + rest, path, number)
        elif first:
            for at, line in chain([(number, first)], lines):
                yield at, _parse_json(line.strip().lstrip("\ufeff"), path, at)


def _is_unfinished_json(line: str) -> bool:
    try:
        _decode_json(line)
    except (RecursionError, ValueError) as error:
        return isinstance(error, json.JSONDecodeError) and 0 < len(line) <= error.pos
    return False


def _parse_json(text: str, path: StrPath, line: int) -> Any:
    try:
        return _decode_json(text)
    except json.JSONDecodeError as error:
        place = f"line {line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{path}, {place} is not valid JSON ({error.msg}); correct that line.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}, line {line} is nested too deeply or has an endless number.") from None


ROW_FORMATS: dict[str, Callable[[StrPath, Collection[str]], Iterator[Row]]] = {
    ".parquet": read_parquet,
    ".jsonl": _read_json,
    ".ndjson": _read_json,
    ".json": _read_json,
    ".csv": read_csv,
    ".tsv": read_csv,
}
