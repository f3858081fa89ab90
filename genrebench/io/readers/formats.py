"""The input formats. A new one is a module with its reader, and a line in each table here."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from genrebench.core.page import Page
from genrebench.core.page_batch import PageBatch
from genrebench.io.readers.address_lists import read_table
from genrebench.io.readers.archives import archive_pages
from genrebench.io.readers.documents import SNIFFED_BYTES, document_pages, looks_like_html
from genrebench.io.readers.hub_dataset import hub_pages
from genrebench.io.readers.source import Source
from genrebench.io.readers.stored import benchmark_pages, crawl_pages, label_folder_pages
from genrebench.io.readers.streams import first_bytes, suffix_of
from genrebench.io.readers.table_batches import table_batches
from genrebench.io.readers.table_pages import table_pages
from genrebench.io.readers.text_folder import text_folder_pages
from genrebench.io.readers.unpacking import DamagedFile

T = TypeVar("T")

# Each reader yields a source's pages, and counts by kind whatever else it passes over.
READERS: dict[str, Callable[[Source, Counter[str]], Iterator[Page]]] = {
    "archive": archive_pages,
    "benchmark": benchmark_pages,
    "crawl": crawl_pages,
    "html": document_pages,
    "hub": hub_pages,
    "label_folder": label_folder_pages,
    "parquet": partial(read_table, table_pages),
    "table": partial(read_table, table_pages),
    "text": document_pages,
    "text_folder": text_folder_pages,
}
# Formats that can give batches without making a Page of each row.
BATCH_READERS: dict[str, Callable[[Source, Counter[str]], Iterator[PageBatch]]] = {
    "parquet": partial(read_table, table_batches),
    "table": partial(read_table, table_batches),
}
SUFFIXES = {
    "archive": (".warc", ".wet", ".arc"),
    "html": (".html", ".htm", ".xhtml", ".shtml"),
    "parquet": (".parquet",),
    "table": (".jsonl", ".ndjson", ".json", ".csv", ".tsv"),
    "text": (".txt", ".text", ".md"),
}
FILE_FORMATS = tuple(SUFFIXES)
DATA_SUFFIXES = (*SUFFIXES["archive"], *SUFFIXES["parquet"], *SUFFIXES["table"])  # of files of many pages

_BY_SUFFIX = {suffix: format for format, suffixes in SUFFIXES.items() for suffix in suffixes}


def read_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    return from_input(source, READERS[source.format](source, skipped))


def from_input(source: Source, pages: Iterable[Page]) -> Iterator[Page]:
    return (replace(page, input=source.input) for page in pages)


def until_damage(items: Iterator[T], damage: list[str]) -> Iterator[T]:
    """What a reader gives before any damage, which is noted."""
    try:
        yield from items
    except DamagedFile as error:
        damage.append(str(error))


def format_of(location: str) -> str | None:
    """A file's format by its suffix. Mirrored sites and old corpora have none that tells: look inside."""
    suffix = suffix_of(location)
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    start = first_bytes(location, SNIFFED_BYTES)
    if start.startswith((b"WARC/", b"filedesc:")):
        return "archive"
    if start.startswith(b"PAR1\x15"):
        return "parquet"
    if looks_like_html(start):
        return "html"
    return "text" if not suffix.strip(".0123456789") and b"\0" not in start else None
