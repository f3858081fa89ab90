"""A seeded sample of pages, which reads little of inputs that are large."""

import io
import math
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice
from pathlib import Path

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.sampling import RandomOrder, uniform
from genrebench.io.readers.archives import archive_pages, record_after
from genrebench.io.readers.formats import FILE_FORMATS, from_input, read_pages, until_damage
from genrebench.io.readers.rows import open_parquet
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import is_remote, open_raw

MOST_BYTES_READ_WHOLE = 2**28  # of local inputs together
LEAST_BYTES_TO_SEEK_IN = 2**21

_FILES_AT_FIRST, _PAGES_OF_A_FILE = 100, 1000

# Gives so many pages, or all that it has. Asked for more, it gives the same ones first.
Draw = Callable[[int], Iterable[Page]]


@dataclass(frozen=True)
class Sample:
    size: int
    seed: int = 0

    def __post_init__(self) -> None:
        if self.size < 1:
            raise InputError(f"sample is {self.size}; give 1 or more, or leave it out to read every page.")

    def of_all(self, pages: Iterable[Page]) -> list[Page]:
        """Each page has the same chance. They keep their order."""
        chosen = self._order.sample(enumerate(pages), self.size, key=lambda placed: _key(placed[1]))
        return [page for _, page in sorted(chosen, key=lambda placed: placed[0])]

    def lowest_ranked(self, pages: Iterable[Page], count: int) -> list[Page]:
        return self._order.sample(pages, count, key=_key)

    def spread_over(self, draws: list[tuple[str, Draw]]) -> Iterator[Page]:
        """Equal shares from some of the named files. What one lacks, others make up."""
        waiting = deque(self._order.shuffled(range(len(draws)), key=lambda file: draws[file][0]))
        given, lacking = Counter[int](), self.size
        while lacking and waiting:
            files = min(len(waiting), lacking, max(_FILES_AT_FIRST, math.ceil(lacking / _PAGES_OF_A_FILE)))
            share, rest = divmod(lacking, files)
            for file, more in sorted((waiting.popleft(), share + (turn < rest)) for turn in range(files)):
                wanted = given[file] + more
                for page in islice(draws[file][1](wanted), given[file], None):
                    given[file], lacking = given[file] + 1, lacking - 1
                    yield page
                if given[file] == wanted:
                    waiting.append(file)

    def draw_from(self, file: Source, skipped: Counter[str], damage: list[str]) -> Draw:
        return lambda count: islice(until_damage(self._in_random_order(file, count, skipped), damage), count)

    @property
    def _order(self) -> RandomOrder:
        return RandomOrder(self.seed, "input sample")

    def _in_random_order(self, file: Source, count: int, skipped: Counter[str]) -> Iterator[Page]:
        if file.format == "archive" and (start := self._random_record(file)):
            # Not from the top, as crawlers such as Common Crawl's sort a file by URL.
            yield from from_input(file, _once_round(file, start, skipped))
            return
        for part in self._row_groups(file) if file.format == "parquet" else [file]:
            yield from self.lowest_ranked(read_pages(part, skipped), count)

    def _random_record(self, file: Source) -> int | None:
        """None if the archive is small, or can only be read from its start."""
        with open_raw(file.location) as raw:
            if not raw.seekable() or (size := raw.seek(0, io.SEEK_END)) < LEAST_BYTES_TO_SEEK_IN:
                return None
        return record_after(file.location, int(size * uniform(file.name, self.seed, "place in a file")))

    def _row_groups(self, file: Source) -> list[Source]:
        with open_parquet(file.location) as parquet:
            rows = [parquet.metadata.row_group(group).num_rows for group in range(parquet.num_row_groups)]
        rows_before = [0, *accumulate(rows)]
        groups = self._order.shuffled(range(len(rows)), key=lambda group: f"{file.name} {group}")
        return [replace(file, row_groups=range(at, at + 1), rows_before=rows_before[at]) for at in groups]


def is_cheap_to_read_whole(files: list[Source]) -> bool:
    if any(is_remote(file.location) for file in files):
        return False
    sizes = (Path(file.location).stat().st_size for file in files if file.format in FILE_FORMATS)
    return all(total <= MOST_BYTES_READ_WHOLE for total in accumulate(sizes))


def _once_round(archive: Source, start: int, skipped: Counter[str]) -> Iterator[Page]:
    """The pages from this offset on, and then those before it."""
    rest = archive_pages(archive, skipped, start)
    first = list(islice(rest, 1))
    yield from chain(first, rest)
    # Offsets are in no order where several records are compressed together.
    ends = [replace(page, id="", offset=None) for page in first]
    for page in archive_pages(archive, skipped):
        if replace(page, id="", offset=None) in ends:
            return
        yield page


def _key(page: Page) -> str:
    return f"{page.id} {page.url}"
