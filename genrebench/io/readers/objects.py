"""Pages from Python objects: HTML, rows, data frames and datasets."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from genrebench.core.errors import InputError
from genrebench.core.page import Page, page_from_html
from genrebench.io.readers.columns import check_columns, column_name
from genrebench.io.readers.rows import class_names_of, name_classes
from genrebench.io.readers.source import Source
from genrebench.io.readers.table_pages import page_in
from genrebench.io.tables import Row

_CONTENT = re.compile(r"<[a-zA-Z!/?]|\n|^$")
_NO_SOURCE = Source("", "")


def as_list(inputs: Any) -> list[Any]:
    """One input or several, as a flat list."""
    return (
        [item for each in inputs for item in as_list(each)] if isinstance(inputs, list | tuple) else [inputs]
    )


def is_location(item: Any) -> bool:
    """A string is a path or a URL unless it is empty, or holds a tag or a line break."""
    return isinstance(item, os.PathLike) or (isinstance(item, str) and not _CONTENT.search(item))


def is_one_page(item: Any) -> bool:
    if isinstance(item, Mapping):
        return not _is_from(item, "datasets")
    return isinstance(item, Page | str | bytes) or _is_from(item, "bs4", "lxml")


def is_table(item: Any) -> bool:
    return _is_from(item, "datasets", "pandas", "pyarrow")


def items_of(collection: Any) -> Iterator[Any]:
    """The single pages of any object, each still in the form that it was given in."""
    if is_one_page(collection):
        yield collection
    elif _is_from(collection, "datasets") and not type(collection).__name__.endswith("Column"):
        yield from dataset_rows(collection)
    elif _is_from(collection, "pandas"):
        plain = collection.astype(object).where(collection.notna(), None)
        yield from plain.to_dict("records") if plain.ndim == 2 else plain
    elif hasattr(collection, "to_batches"):
        yield from (row for batch in collection.to_batches(32) for row in batch.to_pylist())
    elif isinstance(collection, Iterable):
        yield from collection
    else:
        raise InputError(f"Give paths, URLs, HTML, rows or Pages as input, not {type(collection).__name__}.")


def as_page(item: Any, id: str, source: Source = _NO_SOURCE) -> Page:
    """`id` is used if the item has none. `source` says how to read a row."""
    if isinstance(item, Page):
        return item
    if isinstance(item, Mapping):
        check_columns(f"Row {id}", list(map(column_name, item)), source.column_names.content_columns)
        return page_in(item, id, source)
    return page_from_html(b"" if item is None else item, id)


def dataset_rows(dataset: Any) -> Iterator[Row]:
    """The rows of a `datasets` object, with the names of their split and classes."""
    splits = dataset.items() if isinstance(dataset, Mapping) else [(None, dataset)]
    for split, rows in splits:
        kinds = (rows.features or {}).items()
        names = {column: found for column, kind in kinds if (found := class_names_of(kind))}
        for row in rows:
            yield ({"split": str(split)} if split else {}) | name_classes(dict(row), names)


def _is_from(item: Any, *libraries: str) -> bool:
    """Asks without importing the libraries."""
    return any(kind.__module__.partition(".")[0] in libraries for kind in type(item).__mro__)
