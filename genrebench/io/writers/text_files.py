"""A text file a page in a folder for each genre, and a table of all else that is known of the pages."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

import pyarrow as pa

from genrebench.core.errors import InputError
from genrebench.io.outputs import claim_for_replacing, replacing_folder
from genrebench.io.outputs.claims import DESKTOP_LITTER
from genrebench.io.outputs.seals import seal_beside
from genrebench.io.readers.columns import column_name, set_aside_name
from genrebench.io.readers.text_folder import FILE_COLUMN, KIND, METADATA_FILE, listed_files, path_of
from genrebench.io.tables import Row, to_json, write_rows
from genrebench.io.writers.output_batch import OutputBatch
from genrebench.io.writers.spellings import Spellings

_PLAIN_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,59}")

TextFile = tuple[str, str | None, Row]  # its name without a suffix, its text, and its row in the table


def file_name(name: str) -> str:
    """A name that every file system accepts, and tells from the others even if it ignores case."""
    if _PLAIN_NAME.fullmatch(name):
        return name
    readable = re.sub(r"[\W_]+", "-", name.lower())[:40].strip("-")
    return f"{readable or 'x'}~{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:10]}"


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n", "utf-8", "replace", newline="\n")


def pack(output: OutputBatch) -> list[TextFile]:
    """A page of several genres is filed under its `label` alone, so that no text is counted twice."""
    files = []
    for page, row in zip(output.pages(), output.plain_rows(with_content=False), strict=True):
        genre = row.get("label") if output.is_relabelled else min(page.labels, default=None)
        text = row.pop("text", page.text)
        cells = {set_aside_name(n, row) if column_name(n) == FILE_COLUMN else n: c for n, c in row.items()}
        files.append((f"{file_name(genre or 'unlabelled')}/{file_name(page.id)}", text, cells))
    return files


def write(folder: Path, batches: Iterable[list[TextFile]]) -> None:
    with claim_for_replacing(folder, KIND):
        old_genres = _old_genre_folders(folder)
        with (
            replacing_folder(folder, KIND) as draft,
            TemporaryFile("w+", encoding="utf-8", dir=draft) as spool,
        ):
            columns = {FILE_COLUMN: None}  # known only after the last row
            for row in _written(draft, batches):
                columns.update(dict.fromkeys(row))
                spool.write(f"{to_json(row)}\n")
            spool.seek(0)
            schema = pa.schema(dict.fromkeys(columns, pa.string()))
            write_rows(draft / METADATA_FILE, map(json.loads, spool), schema)
            seal_beside(draft / METADATA_FILE, columns)
            for genre in old_genres:  # or the old one would be kept, as a folder of the user's is
                (draft / genre.name).mkdir(exist_ok=True)
        for genre in old_genres:
            with suppress(OSError):
                genre.rmdir()


def _written(folder: Path, batches: Iterable[list[TextFile]]) -> Iterator[Row]:
    repeats, spellings = count(2), Spellings()
    for stem, text, row in (file for batch in batches for file in batch):
        name = f"{stem}.txt"
        if text is not None:
            if path_of(folder, name).exists():  # two inputs may have one id
                name = f"{stem}.{next(repeats)}.txt"
            write_text(path_of(folder, name), text)
        cells = dict(zip(spellings.of(row), row.values(), strict=True))
        yield {FILE_COLUMN: None if text is None else name, **cells}


def _old_genre_folders(folder: Path) -> set[Path]:
    listed = listed_files(folder)
    genres = {file.parent for file in listed if file.parent.is_dir()}
    for file in (file for genre in genres for file in genre.iterdir()):
        if file not in listed and file.name not in DESKTOP_LITTER:
            raise InputError(
                f"{file} is not genrebench's, and would be lost; move it, or choose another output."
            )
    return genres
