"""One pass over the pages of any inputs."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, groupby
from typing import Any

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.page_batch import PageBatch, in_batches
from genrebench.core.progress import say
from genrebench.io.files import StrPath, refuse_overlap
from genrebench.io.readers.columns import MissingColumn
from genrebench.io.readers.folders import sources_in
from genrebench.io.readers.formats import BATCH_READERS, READERS
from genrebench.io.readers.locations import FOLDER, WEB, resolve
from genrebench.io.readers.objects import as_list, as_page, is_location, is_one_page, is_table, items_of
from genrebench.io.readers.source import Source
from genrebench.io.readers.unpacking import DamagedFile

Fetch = Callable[[list[str]], Iterable[Page]]

_MASKED = ("crawl", "benchmark", "hub")


class Reading:
    """Iterate for the pages, then call `finish`. A damaged file does not stop the other files."""

    def __init__(self, inputs: Any, fetch: Fetch | None = None) -> None:
        items = _listed(inputs)
        resolved = iter(resolve([os.fspath(item) for item in items if is_location(item)]))
        # Each is a Source, or an object that holds pages.
        self.inputs = [each for item in items for each in (next(resolved) if is_location(item) else [item])]
        if not any(map(is_location, as_list(inputs))) and any(s.format in _MASKED for s in self.sources):
            # Their masks are looked up in a second pass, which an iterator would leave empty.
            raise InputError("Give crawls, benchmarks and Hub datasets in a list, not as an iterator.")
        self.skipped: Counter[str] = Counter()
        self.damage: list[str] = []
        self._fetch = fetch

    @property
    def sources(self) -> list[Source]:
        return [item for item in self.inputs if isinstance(item, Source)]

    def __iter__(self) -> Iterator[Page]:
        positions = map(str, count())
        for on_web, run in groupby(self.inputs, lambda item: isinstance(item, Source) and item.format == WEB):
            if on_web:
                yield from self._fetched([source.location for source in run])
                continue
            for item in run:
                if isinstance(item, Source):
                    yield from self._pages_in(item)
                else:
                    yield from map(as_page, items_of(item), positions)

    def files(self, source: Source) -> Iterator[Source]:
        """What is in a folder, or else the source itself."""
        if source.format != FOLDER:
            yield source
            return
        found = False
        for file in sources_in(source, self.skipped):
            if file.format in ("table", "parquet") and not _holds_pages(file):
                self.skipped["tables without pages"] += 1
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
        refuse_overlap(output, (source.location for source in self.sources))

    def finish(self) -> None:
        """Say what was passed over, and raise `DamagedFile` if any file could not be read to its end."""
        if self.skipped:
            say("Skipped: " + ", ".join(f"{kind} ({n:,})" for kind, n in self.skipped.most_common()) + ".")
        if self.damage:
            raise DamagedFile("\n".join(self.damage))

    def _pages_in(self, source: Source) -> Iterator[Page]:
        for file in self.files(source):
            yield from pages_of(file, self.skipped, self.damage)

    def _fetched(self, urls: list[str]) -> Iterator[Page]:
        if self._fetch is None:
            raise InputError(f"{urls[0]} is a web address, which cannot be read here; give a file.")
        pages = {page.id: page for page in self._fetch(list(dict.fromkeys(urls)))}
        return (pages[url] for url in urls)


def pages_of(source: Source, skipped: Counter[str], damage: list[str]) -> Iterator[Page]:
    try:
        yield from READERS[source.format](source, skipped)
    except DamagedFile as error:
        damage.append(str(error))


def batches_of(sources: list[Source], skipped: Counter[str], damage: list[str]) -> Iterator[PageBatch]:
    """Of one file, or of several that are a page each."""
    if sources[0].format not in BATCH_READERS:
        yield from in_batches(page for source in sources for page in pages_of(source, skipped, damage))
        return
    try:
        yield from BATCH_READERS[sources[0].format](sources[0], skipped)
    except DamagedFile as error:
        damage.append(str(error))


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
