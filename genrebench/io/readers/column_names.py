"""The user's names for columns that are called something else, or are nested."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import Any

from genrebench.core.errors import InputError
from genrebench.io.readers.columns import CONTENT_COLUMNS, column_name, set_aside_name
from genrebench.io.tables import Row

ROWS_SEARCHED = 1000  # writers of JSON leave out keys that have no value

_MISSING = object()
_MOST_NAMES_SHOWN = 20


@dataclass(frozen=True)
class ColumnNames:
    paths: tuple[tuple[str, str], ...] = ()  # each usual name, with the column that stands for it

    def __bool__(self) -> bool:
        return bool(self.paths)

    @property
    def top_columns(self) -> list[str]:
        """All that a path may start with, as `meta.url` is a column of that name or a part of `meta`."""
        return [name for _, path in self.paths for name in _tops(path)]

    @property
    def content_columns(self) -> tuple[str, ...]:
        named = (name for usual, path in self.paths if usual in CONTENT_COLUMNS for name in _tops(path))
        return tuple(dict.fromkeys((*named, *CONTENT_COLUMNS)))

    @property
    def replaced(self) -> set[str]:
        """The usual columns that no longer count. An `html` would otherwise win over a named text."""
        usual = {name for name, _ in self.paths}
        return usual | set(CONTENT_COLUMNS if usual & set(CONTENT_COLUMNS) else ())

    def within(self, columns: Collection[str]) -> "ColumnNames":
        """Those that a table has. For the others it goes by the usual names."""
        return ColumnNames(tuple(pair for pair in self.paths if any(n in columns for n in _tops(pair[1]))))

    def cells(self, row: Row) -> Row:
        """By their usual names."""
        found = ((usual, _cell_at(row, path)) for usual, path in self.paths)
        return {usual: None if cell is _MISSING else cell for usual, cell in found}

    def usual_row(self, written: Mapping[Any, Any]) -> Row:
        """The row with lower-case names, and the named columns moved to their usual places."""
        row = {column_name(name): cell for name, cell in written.items()}
        if not self.paths:
            return row
        cells = self.cells(row)
        for _, path in self.paths:
            row = _without(row, path)
        for name in self.replaced & row.keys():
            own = row.pop(name)
            if name not in CONTENT_COLUMNS:
                row[set_aside_name(name, row)] = own
        return row | cells


class NamedColumns:
    """What `column_names` was told. Each name must be in one of the first tables that are opened."""

    def __init__(self, names: ColumnNames) -> None:
        self.names, self.are_checked = names, not names

    def check(self, tables: Iterable[tuple[str, Iterable[Mapping[Any, Any]]]]) -> None:
        lacking, seen, first_table = dict(self.names.paths), dict[str, None](), None
        for table, rows in tables:
            first_table = first_table or table
            for row in islice(rows, ROWS_SEARCHED):
                seen.update(dict.fromkeys(_paths_in(row)))
                lacking = {usual: path for usual, path in lacking.items() if _cell_at(row, path) is _MISSING}
                if not lacking:
                    self.are_checked = True
                    return
        for usual, path in lacking.items() if seen else ():
            found = ", ".join(name[:40] for name in islice(seen, _MOST_NAMES_SHOWN))
            raise InputError(
                f"{first_table} has no column '{path}' (it has: {found}); give one to --{usual}-column."
            )


_named: ContextVar[NamedColumns | None] = ContextVar("named_columns", default=None)


@contextmanager
def column_names(
    *,
    text: str | None = None,
    html: str | None = None,
    id: str | None = None,
    url: str | None = None,
    label: str | None = None,
    site: str | None = None,
    split: str | None = None,
) -> Iterator[None]:
    """Name the columns of the tables that any function opens within the block. A dot leads into a column:

    with genrebench.column_names(text="body", url="meta.link"):
        genrebench.predict("posts.jsonl")
    """
    given = {"text": text, "html": html, "id": id, "url": url, "label": label, "site": site, "split": split}
    names = ColumnNames(tuple((usual, column_name(path)) for usual, path in given.items() if path))
    token = _named.set(NamedColumns(names))
    try:
        yield
    finally:
        _named.reset(token)


def named_columns() -> NamedColumns:
    return _named.get() or NamedColumns(ColumnNames())


def _tops(path: str) -> tuple[str, str]:
    return path, path.partition(".")[0]


def _parts(cell: Any) -> Row:
    """What is nested in a cell, also where it was saved as JSON text."""
    if isinstance(cell, str) and cell.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    if isinstance(cell, list):
        return {str(place): item for place, item in enumerate(cell)}
    return {column_name(key): item for key, item in cell.items()} if isinstance(cell, Mapping) else {}


def _cell_at(cell: Any, path: str) -> Any:
    parts, (top, _, rest) = _parts(cell), path.partition(".")
    if path in parts:
        return parts[path]
    return _cell_at(parts[top], rest) if rest and top in parts else _MISSING


def _without(cell: Any, path: str) -> Row:
    """A page's content must not travel on among its other columns."""
    parts, (top, _, rest) = _parts(cell), path.partition(".")
    if parts.pop(path, _MISSING) is _MISSING and _cell_at(parts, path) is not _MISSING:
        if others := _without(parts[top], rest):
            parts[top] = others
        else:
            del parts[top]
    return parts


def _paths_in(row: Mapping[Any, Any]) -> Iterator[str]:
    for name, cell in row.items():
        inner = list(cell) if isinstance(cell, Mapping) else []
        yield from (f"{name}.{key}" for key in inner) if inner else [str(name)]
