"""One text file a page and a table of metadata, for concordancers such as AntConc and Sketch Engine."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from genrebench.core.errors import InputError, UnreadablePage
from genrebench.core.label_sets import label_cell, rarest_main_genres
from genrebench.core.page import Page
from genrebench.core.progress import say, track
from genrebench.document.document import parse
from genrebench.document.main_text import AS_GIVEN, VISIBLE, PageText, TextChoice, fallback_message, text_of
from genrebench.io.readers.benchmark_folder import benchmark_info, read_benchmark
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.text_folder import METADATA_FILE, path_of
from genrebench.io.tables import Row, write_rows
from genrebench.io.writers.text_files import file_name, write_text
from genrebench.scale.workers import map_pages

TEXTS_FOLDER = "texts"

_METADATA = ("split", "url", "site", "source", "fetched_at")
_COLUMNS = {"file", "id", "label", *_METADATA, "language", "title", "words", "label_origin", "text_kind"}


def export_texts(folder: Path, pages: Sequence[Page], jobs: int | None, choice: TextChoice = "main") -> None:
    """A hybrid is filed under its rarest main genre alone, so that no text is counted twice."""
    write_rows(folder / TEXTS_FOLDER / METADATA_FILE, _write_texts(folder, pages, jobs, choice))


def exported_files(folder: Path) -> set[Path]:
    """Those that a new export may replace. Empty if the benchmark has no export."""
    table = folder / TEXTS_FOLDER / METADATA_FILE
    if not table.is_file():
        return set()
    files = {table}
    for row in read_rows(table, needs=["file"]):
        for added in sorted(row.keys() - _COLUMNS):
            raise InputError(
                f"{table} has your column '{added}', which would be lost; move {table.parent} elsewhere."
            )
        files.add(path_of(table.parent, str(row["file"])))
    return files


def _write_texts(folder: Path, pages: Sequence[Page], jobs: int | None, choice: TextChoice) -> Iterator[Row]:
    palette = benchmark_info(folder).palette
    genres = dict(zip((page.id for page in pages), rarest_main_genres(pages, palette), strict=True))
    results = map_pages(partial(_readable, choice), read_benchmark(folder), jobs)
    fallbacks = 0
    for page, result in track(results, "Exporting texts", len(pages)):
        if isinstance(result, UnreadablePage):  # the extractor's doing, as the benchmark has parsed the page
            result = _readable("all", page)
        title, language, (text, kind) = result
        fallbacks += choice == "main" and kind == VISIBLE
        name = f"{file_name(genres[page.id])}/{file_name(page.id)}.txt"
        write_text(path_of(folder / TEXTS_FOLDER, name), text)
        yield {
            "file": name,
            "id": page.id,
            "label": label_cell(page.labels, palette),
            **{column: getattr(page, column) for column in _METADATA},
            "language": language,
            "title": title,
            "words": len(text.split()),
            "label_origin": page.label_origin,
            "text_kind": kind,
        }
    if fallbacks:
        say(fallback_message(fallbacks))


def _readable(choice: TextChoice, page: Page) -> tuple[str, str, PageText]:
    """Without the mask: a linguist needs every word."""
    document = parse(page)
    return (
        document.title,
        document.language,
        text_of(page, choice) if page.html else PageText(document.text, AS_GIVEN),
    )
