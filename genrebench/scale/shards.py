"""Split the inputs into shards, and decide who reads each."""

import math
import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, groupby, islice
from pathlib import Path

from genrebench.core.errors import InputError
from genrebench.core.page_batch import PageBatch
from genrebench.io.readers.addresses import is_http
from genrebench.io.readers.formats import FILE_FORMATS
from genrebench.io.readers.locations import WEB
from genrebench.io.readers.reading import Reading, batches_of
from genrebench.io.readers.rows import open_parquet
from genrebench.io.readers.samples import Sample
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import is_remote
from genrebench.scale.workers import Note, ReadByWorker
from genrebench.scale.workers.mapping import FEW_BYTES, Work

_DOCUMENTS_PER_SHARD = 500
_MOST_SHARDS_PER_FILE = 256  # each reads the file's whole footer
_WORKERS_THAT_ONE_READER_FEEDS = 3
_SHARDS_LOOKED_AHEAD = 16
_REMOTE_FILE_BYTES = 2**30  # a guess, as asking would cost a request for each


@dataclass(frozen=True)
class Shard:
    """One file, some row groups of a Parquet file, a run of files that are one page each, or a sample."""

    sources: tuple[Source, ...]
    size: int  # in bytes as stored; 0 if only this process should read it
    directory: str = field(default_factory=os.getcwd)  # relative paths start here, on any machine
    sample: Sample | None = None

    def __iter__(self) -> Iterator["PageBatch | ShardEnd"]:
        end = ShardEnd(self)
        sources = [replace(source, location=self._locate(source.location)) for source in self.sources]
        moved = {a.location: b.location for a, b in zip(sources, self.sources, strict=True) if a != b}
        for batch in self._batches(sources, end):
            for at, place in batch.archive_places.items():
                if place.file in moved:  # rows name an archive as the user did
                    batch.archive_places[at] = place._replace(file=moved[place.file])
            yield batch
        yield end

    def _batches(self, sources: list[Source], end: "ShardEnd") -> Iterator[PageBatch]:
        if self.sample is None:
            return batches_of(sources, end.skipped, end.damage)
        reading = Reading(sources, sample=self.sample, keeps_rows=sources[0].keeps_rows)
        reading.skipped, reading.damage = end.skipped, end.damage
        return reading.batches()

    def _locate(self, location: str) -> str:
        is_found_here = is_remote(location) or Path(self.directory) == Path.cwd()
        return location if is_found_here else str(Path(self.directory, location))


@dataclass(eq=False)
class ShardEnd(Note):
    shard: Shard
    skipped: Counter[str] = field(default_factory=Counter)
    damage: list[str] = field(default_factory=list)

    def report_to(self, reading: Reading) -> None:
        reading.skipped += self.skipped
        reading.damage += self.damage


def can_be_sharded(reading: Reading) -> bool:
    return all(isinstance(item, Source) and item.format != WEB for item in reading.inputs)


def plan_shards(reading: Reading, least_bytes: float = 0) -> Iterator[Shard]:
    """Row groups of a Parquet file stay together until they have `least_bytes`."""
    if not can_be_sharded(reading):
        raise InputError(
            "Only files and folders can be split into shards; write to one file, on this machine."
        )
    files = (file for source in reading.sources for file in reading.files(source))
    if reading.sample:  # one shard, as each file's share depends on what the others hold
        if sources := tuple(files):
            yield Shard(sources, size=0, sample=reading.sample)
        return
    for are_documents, run in groupby(files, lambda file: file.format in ("html", "text")):
        if are_documents:
            while documents := tuple(islice(run, _DOCUMENTS_PER_SHARD)):
                yield Shard(documents, sum(map(_size_of, documents)))
        else:
            yield from (shard for file in run for shard in _shards_of(file, least_bytes))


def work_for(shards: Iterable[Shard], jobs: int) -> Iterator[Work]:
    """Workers read their own shards, but this process shares out one that would leave cores idle."""
    rest = iter(shards)
    ahead = deque(islice(rest, _SHARDS_LOOKED_AHEAD))
    is_worth_a_worker = False
    while ahead:
        size_ahead, shard = sum(each.size for each in ahead), ahead.popleft()
        is_worth_a_worker |= size_ahead >= FEW_BYTES
        if is_worth_a_worker and 0 < shard.size * min(jobs, _WORKERS_THAT_ONE_READER_FEEDS) <= size_ahead:
            yield ReadByWorker(shard)
        else:
            yield from shard
        ahead.extend(islice(rest, 1))


def in_workers(work: Iterable[Work]) -> Iterator[Work]:
    """The same work, which is then never thought too small for a worker and its time limit."""
    return chain([ReadByWorker(())], work)


def _shards_of(file: Source, least_bytes: float) -> list[Shard]:
    size = _size_of(file)
    is_parquet = file.format == "parquet" and file.location.lower().endswith(".parquet")
    if not is_parquet or size < least_bytes or file.version or is_http(file.location):
        return [Shard((file,), size)]
    with open_parquet(file.location) as parquet:
        rows = [parquet.metadata.row_group(group).num_rows for group in range(parquet.num_row_groups)]
    groups, rows_before = range(len(rows)), [0, *accumulate(rows)]
    step = math.ceil(len(rows) * max(1 / _MOST_SHARDS_PER_FILE, least_bytes / max(size, 1))) or 1
    parts = [
        replace(file, row_groups=groups[at : at + step], rows_before=rows_before[at]) for at in groups[::step]
    ]
    return [Shard((part,), size * len(part.row_groups or ()) // len(rows)) for part in parts]


def _size_of(file: Source) -> int:
    if file.format not in (*FILE_FORMATS, "hub") or file.location.startswith("memory://"):
        return 0
    return _REMOTE_FILE_BYTES if is_remote(file.location) else Path(file.location).stat().st_size
