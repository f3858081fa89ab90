"""What `select` refuses before its work, because the input has no such column."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import islice, tee
from pathlib import Path
from typing import Any

from genrebench.core.errors import InputError, suggest
from genrebench.core.label_origins import MODEL
from genrebench.core.page_batch import BATCH_PAGES
from genrebench.io.outputs.kinds import refusal
from genrebench.io.outputs.layouts import SIGNS_OF_ANOTHER_FORMAT, layout_of
from genrebench.io.outputs.seals import has_sealed_columns
from genrebench.io.readers.columns import column_name
from genrebench.io.readers.input_rows import PAGE_FIELDS, column_names_in, row_of
from genrebench.io.readers.locations import WEB
from genrebench.io.readers.objects import as_page, items_of
from genrebench.io.readers.reading import Reading, batches_of
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import is_remote, suffix_of
from genrebench.io.writers.output_batch import LAST_COLUMN

_ADDED_BY_SELECT = {"id", "labels", "confidence", "text", LAST_COLUMN}
_OTHER_PLACES_OF_LABELS = {"genre", "labels", "metadata"}
_SHOWN_BY_FIRST_BATCH = (".parquet", ".csv", ".tsv", ".warc", ".wet", ".arc")
_BATCHES_SEARCHED, _REMOTE_FILES_SEARCHED = 100, 20


def refuse_unknown_drops(dropped: Collection[str], reading: Reading) -> None:
    """`html` is always allowed, so that one command serves for pages and for plain texts."""
    wanted = set(dropped) - {"html"}
    found = _input_columns(reading, until=wanted.issubset)
    for name in sorted(wanted - found) if found else ():  # an empty input shows no columns
        raise InputError(
            "--drop leaves out columns, not pages; name the genres that you want with --keep. "
            f"The input has no column '{name}'; {suggest(name, found)}"
        )


def refuse_added_columns(table: Path, reading: Reading, also_added: Collection[str]) -> None:
    """Refuse an earlier output with a column of the user's."""
    try:
        if not table.is_file() or not table.stat().st_size or has_sealed_columns(table):
            return
        columns = layout_of(table).columns
    except SIGNS_OF_ANOTHER_FORMAT:
        columns = []
    if LAST_COLUMN not in columns:
        raise InputError(f"{table} {refusal('selection')}")
    # Version 0.1 or another program saved it. Nothing is lost if each column comes from this input.
    known = {*_ADDED_BY_SELECT, *_label_columns_of_a_model(table), *also_added}
    doubtful = {name: _names_in_input(name) for name in columns if not _is_among(name, known)}
    found = _input_columns(reading, until=lambda found: all(found & names for names in doubtful.values()))
    for name in (name for name, names in doubtful.items() if not found & names):
        raise InputError(
            f"{table} has the column '{name}', which is not the input's and would be lost; "
            "move the output, or choose another."
        )


def _label_columns_of_a_model(table: Path) -> tuple[str, ...]:
    """Labels that no model gave were filled in by the user, unless the input has them."""
    columns = ("label", "label_origin")
    for row in read_rows(table, only=(*columns, LAST_COLUMN)):
        if row.get("label_origin") != (MODEL if row.get("label") else None):
            return ()
    return columns


def _is_among(name: str, known: set[str]) -> bool:
    return re.sub("^(input_)+", "", column_name(name)) in known or column_name(name) in known


def _names_in_input(name: str) -> set[str]:
    """What a column may have been called before it was set aside."""
    names = {name := column_name(name)}
    while name.startswith("input_"):
        names.add(name := name.removeprefix("input_"))
    return names | _OTHER_PLACES_OF_LABELS if name == "label" else names


def _input_columns(reading: Reading, until: Callable[[set[str]], bool]) -> set[str]:
    """Nothing more is read once those found are enough."""
    found: set[str] = set()
    unread = _names_in(reading)
    while not until(found) and (names := next(unread, None)) is not None:
        found.update(map(column_name, names))
    return found


def _names_in(reading: Reading) -> Iterator[Collection[str]]:
    remote_files = 0
    for place, item in enumerate(reading.inputs):
        if not isinstance(item, Source):
            if isinstance(item, Iterator):  # which must not be used up
                reading.inputs[place], item = tee(item)
            yield from map(_names_of_object, islice(items_of(item), BATCH_PAGES))
        elif item.format == WEB:
            yield ("id", "url", *PAGE_FIELDS)
        else:
            for file in reading.files(item, Counter()):
                remote_files += is_remote(file.location)
                if remote_files <= _REMOTE_FILES_SEARCHED or not is_remote(file.location):
                    yield from _names_in_file(file)


def _names_in_file(file: Source) -> Iterator[Collection[str]]:
    """Writers of JSON leave out keys that have no value, so there a column may come late."""
    is_one_enough = is_remote(file.location) or suffix_of(file.location) in _SHOWN_BY_FIRST_BATCH
    for batch in islice(batches_of([file], Counter(), []), 1 if is_one_enough else _BATCHES_SEARCHED):
        assert batch.rows
        yield column_names_in(batch.rows.as_written())


def _names_of_object(item: Any) -> Collection[str]:
    return item if isinstance(item, Mapping) else row_of(as_page(item, "0", Source("", "")))
