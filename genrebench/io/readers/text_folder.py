"""The text files that `select` wrote, with the labels and other columns of their table."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.io.readers.rows import rows_as_written
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import decode_text
from genrebench.io.readers.table_pages import page_in, with_own_names
from genrebench.io.tables import Row

KIND = "folder of texts"
METADATA_FILE = "metadata.csv"
FILE_COLUMN = "file"


def text_folder_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    source, rows = with_own_names(source, _rows_in(Path(source.location)))
    for number, row in enumerate(rows, 1):
        name = row.pop(FILE_COLUMN)
        if name and (file := path_of(Path(source.location), name)).is_file():
            text = decode_text(file.read_bytes()).removesuffix("\n")
            yield page_in(row | {"text": text}, f"{source.name}:{number}", source)
        else:
            skipped["rows without a text file"] += 1


def listed_files(folder: Path) -> set[Path]:
    rows = _rows_in(folder) if (folder / METADATA_FILE).is_file() else ()
    return {path_of(folder, row[FILE_COLUMN]) for row in rows if row[FILE_COLUMN]}


def path_of(folder: Path, name: str) -> Path:
    if Path(name).anchor or ".." in Path(name).parts:
        raise InputError(
            f"{folder / METADATA_FILE} names {name}, which is outside its folder; correct that row."
        )
    return folder / os.fsdecode(name.encode())  # in UTF-8, whatever the locale


def _rows_in(folder: Path) -> Iterator[Row]:
    return rows_as_written(folder / METADATA_FILE, needs=[FILE_COLUMN])
