"""The one schema that holds every value of several Parquet files."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from genrebench.core.errors import GenrebenchError
from genrebench.core.page_batch import in_groups
from genrebench.io.readers.columns import column_name
from genrebench.io.readers.rows import parquet_tables
from genrebench.io.writers.column_types import NOT_OF_ONE_TYPE, cast, common_type
from genrebench.io.writers.output_batch import LAST_COLUMN
from genrebench.io.writers.spellings import Spellings


class CommonSchema:
    def __init__(self, files: Sequence[Path]) -> None:
        self._own = {file: _schema_of(file) for file in files}
        spellings = Spellings()
        self._names = {file: spellings.of(own.names) for file, own in self._own.items()}
        self._types: dict[str, pa.DataType] = {}
        for _, name, own in self._columns():
            self._types[name] = common_type(self._types.get(name, own.type), own.type)
        for file, name, own in self._columns():
            if not _fits(file, own, self._types[name]):
                self._types[name] = pa.string()
        self.schema = pa.schema(sorted(self._types.items(), key=lambda column: column[0] == LAST_COLUMN))

    def is_that_of(self, file: Path) -> bool:
        return bool(self._own[file] == self.schema)

    def tables(self, files: Iterable[Path]) -> Iterator[pa.Table]:
        """The rows of these files, in the common schema."""
        own_columns = (self._retyped(table, file) for file in files for table in _tables_in(file))
        for group in in_groups(own_columns, size_of=lambda table: table.nbytes):
            yield with_schema(pa.concat_tables(group, promote_options="default"), self.schema)

    def _columns(self) -> Iterator[tuple[Path, str, pa.Field]]:
        for file, schema in self._own.items():
            for name, own in zip(self._names[file], schema, strict=True):
                yield file, name, own

    def _retyped(self, table: pa.Table, file: Path) -> pa.Table:
        columns = zip(self._names[file], table.columns, strict=True)
        return pa.table({name: _cast(column, name, self._types[name]) for name, column in columns})


def with_schema(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """For a table that differs only by its order, and by columns that it lacks or has no value in."""
    filled = {own.name for own in table.schema if own.type != pa.null()}
    columns = [table[f.name] if f.name in filled else pa.nulls(len(table), f.type) for f in schema]
    return pa.table(columns, schema=schema)


def marked_as_utf8(html: str) -> bytes:
    """For HTML that is decoded already. The mark outweighs whatever charset the page declares."""
    return BOM_UTF8 + html.encode("utf-8", "replace") if html else b""


def _cast(column: pa.ChunkedArray, name: str, kind: pa.DataType) -> Any:
    if column_name(name) == "html" and "string" in str(column.type) and "binary" in str(kind):
        return pa.array([html and marked_as_utf8(html) for html in column.to_pylist()], kind)
    return cast(column, kind)


def _fits(file: Path, own: pa.Field, kind: pa.DataType) -> bool:
    """Whether no value changes, as a large whole number would among fractions."""
    if own.type in (kind, pa.null(), pa.string()) or kind == pa.string():
        return True
    try:
        for table in _tables_in(file, only=[column_name(own.name)]):
            cast(table[own.name], kind)
    except NOT_OF_ONE_TYPE:
        return False
    return True


def _schema_of(file: Path) -> pa.Schema:
    try:
        return pq.read_schema(file)
    except (pa.ArrowException, OSError):
        raise GenrebenchError(f"{file} is damaged; delete it and run the command again.") from None


def _tables_in(file: Path, only: list[str] | None = None) -> Iterator[pa.Table]:
    with pq.ParquetFile(file) as parquet:
        yield from parquet_tables(parquet, file, (), only)
