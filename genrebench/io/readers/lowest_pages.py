"""The pages of lowest rank among many. They wait on disk, as a large sample of HTML would fill memory."""

import heapq
import io
import pickle
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from genrebench.core.page import Page

_MOST_BYTES_IN_MEMORY = 2**26


class _Entry(NamedTuple):
    negated_rank: float  # so that the heap has the highest on top
    start: int  # in the file, which keeps the order in which they came
    size: int
    part: int


class LowestPages:
    def __init__(self, count: int) -> None:
        self._count, self._written = count, 0
        self._heap: list[_Entry] = []
        self._file = _new_file()

    def __len__(self) -> int:
        return len(self._heap)

    def __iter__(self) -> Iterator[tuple[Page, int]]:
        """Each with the number of its part, in the order in which they came."""
        return ((pickle.loads(content), entry.part) for entry, content in self._contents())

    @property
    def highest_rank(self) -> float:
        return -self._heap[0].negated_rank

    def offer(self, page: Page, rank: float, part: int) -> None:
        is_full = len(self._heap) == self._count
        if is_full and rank >= self.highest_rank:
            return
        start = self._file.seek(0, io.SEEK_END)
        entry = _Entry(-rank, start, self._file.write(pickle.dumps(page)), part)
        (heapq.heapreplace if is_full else heapq.heappush)(self._heap, entry)
        self._written += 1
        if self._written > 2 * self._count:
            self._drop_the_displaced()

    def close(self) -> None:
        self._file.close()

    def _drop_the_displaced(self) -> None:
        file, kept = _new_file(), []
        for entry, content in self._contents():
            kept.append(entry._replace(start=file.tell()))
            file.write(content)
        self.close()
        self._file, self._heap, self._written = file, sorted(kept), len(kept)

    def _contents(self) -> Iterator[tuple[_Entry, bytes]]:
        for entry in sorted(self._heap, key=lambda entry: entry.start):
            self._file.seek(entry.start)
            yield entry, self._file.read(entry.size)


def _new_file() -> IO[bytes]:
    return SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY)
