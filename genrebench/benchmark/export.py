"""One text file a page and a table of metadata, for concordancers such as AntConc and Sketch Engine."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from genrebench.benchmark.content import sha256
from genrebench.core.errors import UnreadablePage
from genrebench.core.label_sets import label_cell, rarest_main_genres
from genrebench.core.page import Page
from genrebench.core.progress import track
from genrebench.document.document import parse
from genrebench.io.readers.benchmark_folder import benchmark_info, read_benchmark
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import Row, write_rows
from genrebench.scale.workers import map_pages

TEXTS_FOLDER = "texts"
METADATA_FILE = "metadata.csv"

_METADATA = ("split", "url", "site", "source", "fetched_at")
_PLAIN_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,59}")


def export_texts(folder: Path, pages: Sequence[Page], jobs: int | None) -> None:
    """A hybrid is filed under its rarest main genre alone, so that no text is counted twice."""
    write_rows(folder / TEXTS_FOLDER / METADATA_FILE, _write_texts(folder, pages, jobs))


def exported_files(folder: Path) -> set[Path]:
    """Empty if the benchmark has no export."""
    table = folder / TEXTS_FOLDER / METADATA_FILE
    if not table.is_file():
        return set()
    return {table, *(_path_of(folder, str(row["file"])) for row in read_rows(table, needs=["file"]))}


def file_name(name: str) -> str:
    """A name that every file system accepts, and tells from the others even if it ignores case."""
    if _PLAIN_NAME.fullmatch(name):
        return name
    readable = re.sub(r"[\W_]+", "-", name.lower())[:40].strip("-")
    return f"{readable or 'x'}~{sha256(name)[:10]}"


def _write_texts(folder: Path, pages: Sequence[Page], jobs: int | None) -> Iterator[Row]:
    palette = benchmark_info(folder).palette
    genres = dict(zip((page.id for page in pages), rarest_main_genres(pages, palette), strict=True))
    results = map_pages(_readable, read_benchmark(folder), jobs)
    for page, result in track(results, "Exporting texts", len(pages)):
        if isinstance(result, UnreadablePage):
            raise result
        title, language, text = result
        name = f"{file_name(genres[page.id])}/{file_name(page.id)}.txt"
        path = _path_of(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n", "utf-8", newline="\n")
        yield {
            "file": name,
            "id": page.id,
            "label": label_cell(page.labels, palette),
            **{column: getattr(page, column) for column in _METADATA},
            "language": language,
            "title": title,
            "words": len(text.split()),
            "label_origin": page.label_origin,
        }


def _path_of(folder: Path, name: str) -> Path:
    return folder / TEXTS_FOLDER / os.fsdecode(name.encode())  # in UTF-8, whatever the locale


def _readable(page: Page) -> tuple[str, str, str]:
    """Without the mask: a linguist needs every word."""
    document = parse(page)
    return document.title, document.language, document.text
