"""The rows of a Parquet, JSON, JSON Lines, CSV or TSV file, as people really save them."""

import csv
import json
import shutil
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any, TextIO

from genrebench.core.errors import InputError
from genrebench.core.limits import MAX_ROW_BYTES
from genrebench.io.files import StrPath
from genrebench.io.readers.streams import is_remote, open_bytes, open_text, suffix_of
from genrebench.io.tables import Row, unguarded

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

_DELIMITERS = ",;\t|"
_LINES_BEFORE_HEADER = 30
_ROWS_PER_BATCH = 32


class MissingColumn(InputError):
    """A table has none of the columns that its reader needs."""


def read_rows(path: StrPath, needs: Collection[str] = ()) -> Iterator[Row]:
    """Stream a table's rows, with column names in lower case and None for empty cells.

    `needs` names the columns of which the table must have at least one. In a CSV file they also tell the
    header from any title above it. CSV cells stay text: "NA" and "007" are what they say.
    """
    if shards := sorted(Path(path).glob("[!._]*.parquet")):  # the folder that `predict` wrote
        return chain.from_iterable(read_parquet(shard, needs) for shard in shards)
    if suffix_of(path) not in ROW_FORMATS:
        if not is_remote(path) and not Path(path).exists():
            raise InputError(f"{path} does not exist; check the path.")
        raise InputError(f"{path} is no table; save it as .csv, .tsv, .jsonl, .json or .parquet.")
    return ROW_FORMATS[suffix_of(path)](path, needs)


def read_parquet(
    path: StrPath,
    needs: Collection[str] = (),
    only: Collection[str] | None = None,
    row_groups: Iterable[int] | None = None,
) -> Iterator[Row]:
    """Rows as `read_rows` gives them, if asked from `only` some columns or row groups."""
    with open_parquet(path) as file:
        stored = file.schema_arrow.names
        check_columns(path, [column_name(name) for name in stored], needs)
        columns = [name for name in stored if only is None or column_name(name) in only]
        class_names = _class_names(file.schema_arrow.metadata or {}, columns)
        # One group at a time, as Arrow otherwise holds on to all that it has read.
        for group in range(file.num_row_groups) if row_groups is None else row_groups:
            for batch in file.iter_batches(_ROWS_PER_BATCH, [group], columns, use_threads=False):
                named = batch.rename_columns([column_name(name) for name in batch.schema.names])
                for row in named.to_pylist(maps_as_pydicts="lossy"):
                    yield name_classes(row, class_names)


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


def column_name(name: object) -> str:
    return str(name).strip("\ufeff").strip().lower()


def name_classes(row: Row, class_names: dict[str, list[str]]) -> Row:
    """Put names in place of the numbers that `datasets` stores for a ClassLabel."""
    for column, names in class_names.items():
        if isinstance(number := row[column], int):
            row[column] = names[number] if 0 <= number < len(names) else None
    return row


def _class_names(metadata: dict[bytes, bytes], columns: list[str]) -> dict[str, list[str]]:
    features = json.loads(metadata.get(b"huggingface", b"{}")).get("info", {}).get("features") or {}
    return {
        column_name(name): feature["names"]
        for name, feature in features.items()
        if name in columns and isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
    }


def _read_json(path: StrPath, needs: Collection[str]) -> Iterator[Row]:
    rows = (_json_row(item, f"{path}, {place}") for place, item in _json_items(path))
    first: list[Row] = []
    for row in islice(rows, _LINES_BEFORE_HEADER):  # writers leave out keys that have no value
        first.append(row)
        if not needs or any(name in row for name in needs):
            break
    if first:
        check_columns(path, first[-1], needs)
    yield from chain(first, rows)


def _json_row(item: Any, place: str) -> Row:
    if not isinstance(item, dict):
        raise MissingColumn(f'{place}: a row must be an object, such as {{"id": "a"}}.')
    return {column_name(key): value for key, value in item.items()}


def _json_items(path: StrPath) -> Iterator[tuple[str, Any]]:
    """The values of JSON Lines or of one JSON list, whichever the file really holds."""
    with open_text(path) as text:
        lines = ((number, line) for number, line in enumerate(_lines(text, path), 1) if not line.isspace())
        number, first = next(lines, (0, ""))
        if first.lstrip().startswith("[") or first.strip() == "{":
            if len(rest := text.read(MAX_ROW_BYTES)) == MAX_ROW_BYTES:
                raise InputError(f"{path} is too large for one JSON value; save it as JSON Lines.")
            whole = _parse_json(first + rest, path, number)
            items = enumerate(whole if isinstance(whole, list) else [whole], 1)
            yield from ((f"item {number}", item) for number, item in items)
        elif first:
            for at, line in chain([(number, first)], lines):
                yield f"line {at}", _parse_json(line.strip().lstrip("\ufeff"), path, at)


def _parse_json(text: str, path: StrPath, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        place = f"line {line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{path}, {place} is not valid JSON ({error.msg}); correct that line.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}, line {line} is nested too deeply or has an endless number.") from None


def _read_csv(path: StrPath, needs: Collection[str]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    with open_text(path) as text:
        lines = _lines(text, path)
        top = list(islice(lines, _LINES_BEFORE_HEADER))
        if not any(map(str.strip, top)):
            return
        skipped, delimiter, names = _find_header(top, needs)
        check_columns(path, names, needs)
        if repeated := [name for name, times in Counter(names).items() if name and times > 1]:
            raise InputError(f"{path} has two columns named '{repeated[0]}'; rename one.")
        body = chain(top[skipped:], lines)
        reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
        line = skipped + 1
        try:
            for cells in reader:
                if len(names) == 1:
                    cells = [delimiter.join(cells).strip(delimiter)]
                if any(map(str.strip, cells[len(names) :])):
                    raise csv.Error(f"{len(cells)} cells under {len(names)} columns")
                values = [unguarded(cell.strip()) or None for cell in cells]
                if any(values) and values != ["```"]:  # the end of a table pasted from Markdown
                    values += [None] * (len(names) - len(values))
                    yield {name: value for name, value in zip(names, values, strict=False) if name}
                line = skipped + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{path}, line {line}: {error}; put a cell that holds {delimiter!r} or a quote in quotes, "
                "and double the quotes inside it."
            ) from None


def _find_header(lines: list[str], needs: Collection[str]) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and names. Titles and export notes may stand above it."""
    candidates = []
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.lower().startswith("sep="):
            splits = [(d, next(csv.reader([line], delimiter=d, skipinitialspace=True))) for d in _DELIMITERS]
            delimiter, cells = max(splits, key=lambda split: len(split[1]))
            names = [column_name(unguarded(cell)) for cell in cells]
            if any(name in needs for name in names):
                return number, delimiter, names
            candidates.append((number, delimiter, names))
    wide = (candidate for candidate in candidates if sum(map(bool, candidate[2])) > 1)
    return next(chain(wide, candidates), (len(lines), ",", []))


def _lines(text: TextIO, path: StrPath) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_BYTES), ""), 1):
        if len(line) == MAX_ROW_BYTES:
            raise InputError(f"{path}, line {number} is longer than {MAX_ROW_BYTES >> 20} MiB; remove it.")
        yield line


def check_columns(path: StrPath, names: Collection[str], needs: Collection[str]) -> None:
    if needs and not any(name in needs for name in names):
        found = ", ".join(name[:30] for name in islice(filter(None, names), 12)) or "none"
        wanted = " or ".join(f"'{name}'" for name in needs)
        raise MissingColumn(f"{path} has no column {wanted} (it has: {found}); name one so.")


ROW_FORMATS: dict[str, Callable[[StrPath, Collection[str]], Iterator[Row]]] = {
    ".parquet": read_parquet,
    ".jsonl": _read_json,
    ".ndjson": _read_json,
    ".json": _read_json,
    ".csv": _read_csv,
    ".tsv": _read_csv,
}
