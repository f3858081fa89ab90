"""One pass over the pages of any inputs."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, count, groupby, repeat, takewhile, tee
from typing import Any

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.page_batch import PageBatch, in_groups
from genrebench.core.progress import say
from genrebench.io.files import StrPath, refuse_overlap
from genrebench.io.readers.addresses import without_login
from genrebench.io.readers.column_names import named_columns
from genrebench.io.readers.columns import MissingColumn
from genrebench.io.readers.folders import sources_in
from genrebench.io.readers.formats import BATCH_READERS, read_pages, until_damage
from genrebench.io.readers.hub_dataset import hub_files, hub_rows
from genrebench.io.readers.input_rows import PageRows
from genrebench.io.readers.locations import FOLDER, WEB, resolve
from genrebench.io.readers.objects import as_list, as_page, is_location, is_one_page, is_table, items_of
from genrebench.io.readers.samples import READ_FOR_CERTAIN, Cluster, Sample, is_cheap_to_read_whole
from genrebench.io.readers.source import Source
from genrebench.io.readers.table_pages import table_rows
from genrebench.io.readers.unpacking import DamagedFile

Fetch = Callable[[list[str]], Iterable[Page]]

_MASKED = ("crawl", "benchmark", "hub", "label_folder")


class Reading:
    """Iterate for the pages, then call `finish`. A damaged file does not stop the other files."""

    def __init__(
        self, inputs: Any, fetch: Fetch | None = None, sample: Sample | None = None, keeps_rows: bool = False
    ) -> None:
        """With `keeps_rows`, batches carry their rows as they were written."""
        items, named = _listed(inputs), named_columns()
        self._objects = Source("", "", column_names=named.names, keeps_rows=keeps_rows)
        self._typed = [os.fspath(item) for item in items if is_location(item)]
        resolved = (
            [replace(source, column_names=named.names, keeps_rows=keeps_rows) for source in sources]
            for sources in resolve(self._typed)
        )
        # Each is a Source, or an object that holds pages.
        self.inputs = [each for item in items for each in (next(resolved) if is_location(item) else [item])]
        is_iterator_of_paths = self._typed and not any(map(is_location, as_list(inputs)))
        if is_iterator_of_paths and any(source.format in _MASKED for source in self.sources):
            # Their masks are looked up in a second pass, which an iterator would leave empty.
            raise InputError("Give crawls, benchmarks and Hub datasets in a list, not as an iterator.")
        self.skipped: Counter[str] = Counter()
        self.damage: list[str] = []
        self.sample = sample
        self._fetch = fetch
        if not named.are_checked:
            named.check(self._tables())

    @property
    def sources(self) -> list[Source]:
        return [item for item in self.inputs if isinstance(item, Source)]

    def __iter__(self) -> Iterator[Page]:
        return (page for page, _ in self.with_clusters()) if self.sample else self._pages(self.inputs)

    def batches(self) -> Iterator[PageBatch]:
        return _in_batches(self, self._objects.keeps_rows)

    def _tables(self) -> Iterator[tuple[str, Iterable[Any]]]:
        """The rows of each input that has any, without using up an iterator."""
        for place, item in enumerate(self.inputs):
            if _is_stored(item):
                for file in self.files(item, Counter()):
                    if file.format in ("table", "parquet", "hub"):
                        yield file.location, (hub_rows if file.format == "hub" else table_rows)(file)
            elif not isinstance(item, Source):
                if isinstance(item, Iterator):
                    self.inputs[place], item = tee(item)
                yield "The input", takewhile(lambda row: isinstance(row, Mapping), items_of(item))

    def _pages(self, inputs: list[Any]) -> Iterator[Page]:
        positions = map(str, count())
        for on_web, run in groupby(inputs, lambda item: isinstance(item, Source) and item.format == WEB):
            if on_web:
                yield from self._fetched([source.location for source in run])
                continue
            for item in run:
                if isinstance(item, Source):
                    yield from self._pages_in(item)
                else:
                    yield from map(partial(as_page, source=self._objects), items_of(item), positions)

    def files(self, source: Source, skipped: Counter[str] | None = None) -> Iterator[Source]:
        """What is in a folder or a Hub dataset, or else the source itself."""
        if source.format == "hub" and source.hub_file is None:
            yield from hub_files(source)
            return
        if source.format != FOLDER:
            yield source
            return
        found, skipped = False, self.skipped if skipped is None else skipped
        for file in sources_in(source, skipped):
            if file.format in ("table", "parquet") and not _holds_pages(file):
                skipped["tables without pages"] += 1
            else:
                found = True
                yield file
        if not found:
            raise InputError(
                f"{source.location} holds no pages; give a folder of HTML, text, tables or archives, "
                "or name each crawl or benchmark folder itself."
            )

    def refuse_as_output(self, output: StrPath) -> None:
        """Refuse an output that would replace an input, or a folder that holds one."""
        refuse_overlap(output, [*self._typed, *(source.location for source in self.sources)])

    def finish(self) -> None:
        """Say what was passed over, and raise `DamagedFile` if any file could not be read to its end."""
        if self.skipped:
            say("Skipped: " + ", ".join(f"{kind} ({n:,})" for kind, n in self.skipped.most_common()) + ".")
        if self.damage:
            raise DamagedFile("\n".join(dict.fromkeys(self.damage)))

    def with_clusters(self) -> Iterator[tuple[Page, Cluster]]:
        """The pages, each with the part of the input from which a sample took it."""
        if not self.sample:
            yield from zip(self._pages(self.inputs), repeat(READ_FOR_CERTAIN))
            return
        inputs = [each for item in self.inputs for each in (self.files(item) if _is_stored(item) else [item])]
        files = list(filter(_is_stored, inputs))
        if is_cheap_to_read_whole(files):
            yield from zip(self.sample.of_all(self._pages(inputs)), repeat(READ_FOR_CERTAIN))
        else:
            loose = self._pages([item for item in inputs if not _is_stored(item)])
            yield from self.sample.of_parts(files, loose, self.skipped, self.damage)

    def _pages_in(self, source: Source) -> Iterator[Page]:
        for file in self.files(source):
            yield from pages_of(file, self.skipped, self.damage)

    def _fetched(self, urls: list[str]) -> Iterator[Page]:
        if self._fetch is None:
            raise InputError(f"{without_login(urls[0])} is a page on the web; give a file here.")
        pages = {page.id: page for page in self._fetch(list(dict.fromkeys(urls)))}
        return (_without_login(pages[url]) for url in urls)


def _is_stored(item: Any) -> bool:
    return isinstance(item, Source) and item.format != WEB


def _without_login(page: Page) -> Page:
    address = without_login(page.id)
    return replace(page, id=address, url=page.url and without_login(page.url), input=address)


def pages_of(source: Source, skipped: Counter[str], damage: list[str]) -> Iterator[Page]:
    return until_damage(read_pages(source, skipped), damage)


def batches_of(sources: list[Source], skipped: Counter[str], damage: list[str]) -> Iterator[PageBatch]:
    """Of one file, or of several that are a page each."""
    if sources[0].format not in BATCH_READERS:
        pages = (page for source in sources for page in pages_of(source, skipped, damage))
        yield from _in_batches(pages, sources[0].keeps_rows)
    else:
        yield from until_damage(BATCH_READERS[sources[0].format](sources[0], skipped), damage)


def _in_batches(pages: Iterable[Page], keeps_rows: bool) -> Iterator[PageBatch]:
    for group in in_groups(pages):
        yield replace(PageBatch.of(group), rows=PageRows(group) if keeps_rows else None)


def _holds_pages(table: Source) -> bool:
    """Folders of pages often have a table of metadata or of results beside them."""
    damage: list[str] = []
    try:
        return next(pages_of(table, Counter(), damage), None) is not None or bool(damage)
    except MissingColumn:
        return False


def _listed(inputs: Any) -> list[Any]:
    """The inputs as a list. An iterator of pages stays one lazy item, but one of paths is run through."""
    if is_location(inputs) or is_one_page(inputs) or is_table(inputs) or not isinstance(inputs, Iterable):
        return [inputs]
    if isinstance(inputs, list | tuple):
        return as_list(inputs)
    items = iter(inputs)
    for first in items:
        return [first, *items] if is_location(first) else [chain([first], items)]
    return []
