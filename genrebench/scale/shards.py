"""Split the inputs into shards, and predict them."""

import math
import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from pathlib import Path

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.io.readers.locations import WEB
from genrebench.io.readers.reading import Reading, pages_of
from genrebench.io.readers.rows import open_parquet
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import is_remote
from genrebench.io.tables import Row
from genrebench.models.predictions import Predictor
from genrebench.scale.predicting import predict_pages

_DOCUMENTS_PER_SHARD = 500
_MOST_SHARDS_PER_FILE = 256  # each reads the file's whole footer


@dataclass(frozen=True)
class Shard:
    """One file, some row groups of a Parquet file, or a run of files that are one page each."""

    sources: tuple[Source, ...]
    directory: str = field(default_factory=os.getcwd)  # relative paths start here, on any machine


@dataclass(eq=False)
class ShardResult:
    shard: Shard
    skipped: Counter[str] = field(default_factory=Counter)
    damage: list[str] = field(default_factory=list)


def plan_shards(reading: Reading) -> list[Shard]:
    if len(reading.sources) < len(reading.inputs) or any(source.format == WEB for source in reading.sources):
        raise InputError(
            "Only files and folders can be split into shards; write to one file, on this machine."
        )
    files = (file for source in reading.sources for file in reading.files(source))
    shards: list[Shard] = []
    for are_documents, run in groupby(files, lambda file: file.format in ("html", "text")):
        if are_documents:
            while documents := tuple(islice(run, _DOCUMENTS_PER_SHARD)):
                shards.append(Shard(documents))
        else:
            shards += (Shard((part,)) for file in run for part in _parts(file))
    return shards


def _parts(file: Source) -> list[Source]:
    if file.format != "parquet" or not file.location.lower().endswith(".parquet"):
        return [file]
    with open_parquet(file.location) as parquet:
        rows = [parquet.metadata.row_group(group).num_rows for group in range(parquet.num_row_groups)]
    groups, step = range(len(rows)), math.ceil(len(rows) / _MOST_SHARDS_PER_FILE) or 1
    return [
        replace(file, row_groups=groups[at : at + step], rows_before=sum(rows[:at])) for at in groups[::step]
    ]


def predict_shards(
    predictor: Predictor, shards: Iterable[Shard], jobs: int | None
) -> Iterator[tuple[ShardResult, Iterator[Row]]]:
    """Each shard's rows, to be used up in turn. The workers run on across the ends of shards."""
    opened: deque[ShardResult] = deque()
    owners: deque[ShardResult] = deque()  # of the pages that are with the workers

    def pages() -> Iterator[Page]:
        for shard in shards:
            opened.append(result := ShardResult(shard))
            for page in _pages_in(result):
                owners.append(result)
                yield page

    predicted = predict_pages(predictor, pages(), jobs, always_isolate=True)
    for owner, run in groupby(predicted, lambda _rows: owners.popleft()):
        while (result := opened.popleft()) is not owner:
            yield result, iter(())
        yield result, (row for rows in run for row in rows)
    for result in opened:
        yield result, iter(())


def _pages_in(result: ShardResult) -> Iterator[Page]:
    for source in result.shard.sources:
        location = source.location
        if not is_remote(location):
            location = str(Path(result.shard.directory, location))
        for page in pages_of(replace(source, location=location), result.skipped, result.damage):
            yield replace(page, file=source.location) if page.file else page
