"""The entries of a URL list, in each of the forms that such lists take."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from genrebench.core.errors import InputError
from genrebench.io.readers.columns import MissingColumn, column_name
from genrebench.io.readers.delimited import read_best_column, read_csv
from genrebench.io.readers.rows import ROW_FORMATS, in_lower_case, json_values
from genrebench.io.readers.streams import open_text
from genrebench_crawler.net.urls import starts_with_host
from genrebench_crawler.sources.xml_files import elements

ListEntry = dict[str, Any] | str  # a row with named fields, or only an address

_LONGEST_LINE = 2**20
_ADDRESS = re.compile(r"""https?://(?:(?![,;|]\s*["']?https?://)[^\s<>"“”]){1,3000}""", re.IGNORECASE)


def lines_of(path: Path) -> Iterator[str]:
    with open_text(path) as text:
        for line in iter(lambda: text.readline(_LONGEST_LINE), ""):
            if line := line.strip().lstrip("\ufeff"):
                yield line


def _text(path: Path, columns: Sequence[str]) -> Iterator[ListEntry]:
    """An address a line, with any remark beside it. Markdown's links work too."""
    for line in lines_of(path):
        if line.startswith("#") or (len(line) < 30 and column_name(line.strip('",;')) in columns):
            continue
        first = re.split(r"\s", line, maxsplit=1)[0].strip("\"',;<>")
        if not line.startswith("http") and starts_with_host(first):
            yield first
        else:
            yield from map(_without_punctuation, _ADDRESS.findall(line) or [first])


def _without_punctuation(url: str) -> str:
    url = url.rstrip(",;'")
    while url.count(")") > url.count("("):
        url = url.rpartition(")")[0]
    return url


def _table(path: Path, columns: Sequence[str]) -> Iterator[ListEntry]:
    try:
        yield from in_lower_case(read_csv(path, columns))
    except MissingColumn:
        if len(columns) == 1:  # the recipe named it
            raise
        yield from read_best_column(path, _address_score)


def _address_score(cell: str) -> int:
    return (
        2 if cell.strip().lower().startswith(("http://", "https://")) else int(starts_with_host(cell.strip()))
    )


def _json(path: Path, columns: Sequence[str]) -> Iterator[ListEntry]:
    values = [value for _line, value in islice(json_values(path), 2)]
    try:
        yield from _json_lines(path, columns) if len(values) > 1 else _entries_in(values, columns)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply; save it as a flat list.") from None


def _json_lines(path: Path, columns: Sequence[str]) -> Iterator[ListEntry]:
    return in_lower_case(ROW_FORMATS[".jsonl"](path, columns))


def _entries_in(value: Any, columns: Sequence[str]) -> Iterator[ListEntry]:
    """The innermost objects with an address, and the addresses in plain lists, however they are wrapped."""
    if isinstance(value, list):
        for item in value:
            if not isinstance(item, str):
                yield from _entries_in(item, columns)
            elif _address_score(item):
                yield item
    elif isinstance(value, dict):
        row = {column_name(key): item for key, item in value.items()}
        is_row = any(isinstance(row.get(column), str) for column in columns)
        if len(columns) == 1 and isinstance(row.get(columns[0]), list):
            yield from _entries_in(row[columns[0]], (*columns, "url"))
            return
        inner = (entry for item in row.values() for entry in _entries_in(item, columns))
        rows = [entry for entry in inner if isinstance(entry, dict) or not (is_row or len(columns) == 1)]
        yield from rows or ([row] if is_row else [])


def _opml(path: Path, columns: Sequence[str]) -> Iterator[ListEntry]:
    for outline in elements(path, "outline"):
        row = {column_name(name): value for name, value in outline.items()}
        row.setdefault(
            "category", outline.getparent().get("text") if outline.getparent() is not None else None
        )
        if any(row.get(column) for column in columns):
            yield row


LIST_FORMATS: dict[str, Callable[[Path, Sequence[str]], Iterator[ListEntry]]] = {
    "txt": _text,
    "csv": _table,
    "tsv": _table,
    "json": _json,
    "jsonl": _json_lines,
    "opml": _opml,
    "parquet": lambda path, columns: in_lower_case(ROW_FORMATS[".parquet"](path, columns)),
}
