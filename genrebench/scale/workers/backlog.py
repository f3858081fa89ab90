"""Results that wait for their turn."""

import os
import pickle
from collections.abc import Iterable, Iterator
from queue import SimpleQueue
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import Any, NamedTuple

_MOST_IN_MEMORY = 8
_END = object()


class _OnDisk(NamedTuple):
    offset: int


class Backlog:
    """One thread fills it and another empties it. It spills to disk, as a worker may be far ahead."""

    def __init__(self) -> None:
        self.is_filled = False
        self._waiting: SimpleQueue[Any] = SimpleQueue()
        self._spilled: SpooledTemporaryFile[bytes] | None = None
        self._seeking = Lock()

    def fill(self, results: Iterable[Any]) -> None:
        """An error becomes the last result."""
        try:
            for result in results:
                self._waiting.put(result if self._waiting.qsize() < _MOST_IN_MEMORY else self._spill(result))
        except Exception as error:
            self._waiting.put(error)
        finally:
            self.is_filled = True
            self._waiting.put(_END)

    def __iter__(self) -> Iterator[Any]:
        while (result := self._waiting.get()) is not _END:
            yield self._read_back(result) if isinstance(result, _OnDisk) else result
        if self._spilled:
            self._spilled.close()

    def _spill(self, result: Any) -> _OnDisk:
        with self._seeking:
            self._spilled = self._spilled or SpooledTemporaryFile(2**20)  # noqa: SIM115
            place = _OnDisk(self._spilled.seek(0, os.SEEK_END))
            pickle.dump(result, self._spilled, pickle.HIGHEST_PROTOCOL)
        return place

    def _read_back(self, place: _OnDisk) -> Any:
        assert self._spilled
        with self._seeking:
            self._spilled.seek(place.offset)
            return pickle.load(self._spilled)
