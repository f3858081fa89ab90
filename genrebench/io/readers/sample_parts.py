"""Choose the parts of large inputs from which a sample is drawn: files, row groups and runs of records.

Each part is read with a known chance. Sizes and guesses only make those chances economical: a wrong guess
costs time, and favours no page.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate
from random import Random
from statistics import fmean
from typing import NamedTuple

from genrebench.core.page import Page
from genrebench.io.readers.address_lists import read_table
from genrebench.io.readers.archives import pages_between, record_between
from genrebench.io.readers.formats import FILE_FORMATS, from_input, read_pages
from genrebench.io.readers.kept_bytes import KeptBytes, KeptFile
from genrebench.io.readers.page_guesses import Guess, guess_at
from genrebench.io.readers.row_groups import Extent, extent_of, joined, some_pages
from genrebench.io.readers.rows import open_parquet
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import is_remote

LEAST_BYTES_TO_SEEK_IN = 2**21  # fewer are better read through than jumped over
BYTES_WORTH_A_REQUEST = 2**24  # a fast line brings as many in the pause before one

_PLACES, _PAGES_OF_A_PLACE = 100, 1000  # a sample comes from so many places, or more if it is very large
_LEAST_PLACES, _RUNS_OF_A_LOCAL_PLACE = 20, 10
_LEAST_BYTES_OF_A_REMOTE_RUN, _MOST_BYTES_KEPT_WHOLE = 2**20, 2**23
_BYTES_BEFORE_A_RUN, _BYTES_AFTER_A_RUN = 16, 2**19  # to find its first record, and to finish its last
_MOST_BYTES_JOINED = 2**26
_MOST_ASKED, _ASKED_FOR_A_PAGE = 500, 5  # remote files, for their sizes
_UNEVEN = 4  # the largest file over the mean
_SPARE = 2  # times as many pages are read as the sample needs
_SPARE_ROWS, _MOST_ROWS_PICKED = 3, 0.4  # times the rate; a larger share is quicker to read in one go

_Read = Callable[[Counter[str]], Iterator[Page]]


class Part(NamedTuple):
    read: _Read
    chance: float  # that it is read
    cluster: str  # parts of one name were chosen or passed over together
    share: float  # of its pages that it gives, each drawn alone

    @property
    def chance_of_a_page(self) -> float:
        return self.chance * self.share


class _Piece(NamedTuple):
    read: _Read
    chance: float  # once its file is chosen
    share: float = 1


class Plan(NamedTuple):
    parts: list[Part]
    least_chance: float  # of any part, chosen or not


class PartChooser:
    def __init__(self, files: Sequence[Source], pages: int, random: Random, kept: KeptBytes) -> None:
        self._files, self._pages, self._random = files, pages, random
        self._places = min(pages, max(_PLACES, math.ceil(pages / _PAGES_OF_A_PLACE)))
        # Each costs a request. Their number grows as a larger sample's error shrinks.
        remote_places = max(_LEAST_PLACES, math.sqrt(pages), pages / _PAGES_OF_A_PLACE)
        self._remote_share = min(remote_places / self._places, 1)
        # All of so few files will be read, so a small one is best fetched in one go.
        most_kept_whole = _MOST_BYTES_KEPT_WHOLE if len(files) <= self._places else 0
        self._source = cache(lambda file: _with_bytes_kept(files[file], kept, most_kept_whole))
        self._guess = cache(lambda file: guess_at(self._source(file)))
        remote = [at for at, file in enumerate(files) if is_remote(file.location) and not _is_one_page(file)]
        self._remote = random.sample(remote, len(remote))

    def plan(self, least_chance: float) -> Plan:
        """With enough pages if the guesses hold, and at least this chance for each."""
        candidates = self._candidates(least_chance)
        guesses = [self._guess(file).pages for file in candidates]
        total = sum((pages or 0) / chance for pages, chance in zip(guesses, candidates.values(), strict=True))
        rate = min(max(_SPARE * self._pages / max(total, 1), least_chance), 1)
        # By file: the places in it that are its due, if it stands for the files that were not asked too.
        due = {
            file: self._places * (pages or 0) / candidates[file] / max(total, 1)
            for file, pages in zip(candidates, guesses, strict=True)
        }
        chances = {
            file: min(max(due[file], self._places / len(candidates), rate / asked), 1)
            if _is_optional(self._files[file])
            else 1
            for file, asked in candidates.items()
        }
        parts: list[Part] = []
        for file in _chosen(chances, self._random):
            chance, places = candidates[file] * chances[file], max(due[file] / chances[file], 1)
            for number, piece in enumerate(self._pieces(file, rate / chance, places)):
                cluster = f"{file}" if chance < 1 else f"{file} {number}"
                parts.append(Part(piece.read, chance * piece.chance, cluster, piece.share))
        of_files = (candidates[file] * chances[file] for file in candidates)
        return Plan(parts, min([*of_files, *(part.chance_of_a_page for part in parts)], default=1))

    def _candidates(self, least_chance: float) -> dict[int, float]:
        """The files whose sizes are looked up, each with its chance of that. A list may name 100,000."""
        remote, most = self._remote, min(max(_MOST_ASKED, self._places), _ASKED_FOR_A_PAGE * self._pages)
        asked = len(remote)
        if asked > most:
            first = [self._guess(file).pages or 0 for file in remote[: self._places]]
            asked = most if max(first) > _UNEVEN * fmean(first) else self._places
            asked = min(max(asked, math.ceil(least_chance * len(remote))), len(remote))
        chances = dict.fromkeys(range(len(self._files)), 1.0)
        for file in remote[:asked]:
            chances[file] = asked / len(remote)
        for file in remote[asked:]:
            del chances[file]
        return chances

    def _pieces(self, file: int, rate: float, places: float) -> list[_Piece]:
        """At least this share of a file, from about so many places in it."""
        source, guess = self._source(file), self._guess(file)
        size, is_kept = guess.seekable_bytes, isinstance(source.location, KeptFile)
        remote_places = max(places * self._remote_share, 1)
        if size >= LEAST_BYTES_TO_SEEK_IN and source.format == "parquet" and guess.pages:
            if is_kept and size > remote_places * LEAST_BYTES_TO_SEEK_IN:  # or else nearly all is fetched
                places = remote_places
            return _row_groups(source, guess, rate, places, self._random)
        if size >= LEAST_BYTES_TO_SEEK_IN and source.format == "archive" and rate < 1:
            places = remote_places if is_kept else places
            if runs := _runs(source, guess, rate, places, self._random):
                return runs
        whole = partial(read_pages, source)
        return [_Piece(_fetched(source, Extent(0, size), whole) if source.format == "parquet" else whole, 1)]


def _with_bytes_kept(file: Source, kept: KeptBytes, most_kept_whole: int) -> Source:
    if not is_remote(file.location) or file.format not in ("archive", "parquet", "table"):
        return file
    return replace(file, location=KeptFile.at(file.location, kept, most_kept_whole))


def _fetched(file: Source, extent: Extent, read: _Read) -> _Read:
    """Of a remote file, these bytes are fetched in one request before they are read."""

    def fetch_and_read(skipped: Counter[str]) -> Iterator[Page]:
        if isinstance(file.location, KeptFile):
            file.location.hold(*extent)
        yield from read(skipped)

    return fetch_and_read


def _is_one_page(file: Source) -> bool:
    return file.format in ("html", "text")


def _is_optional(file: Source) -> bool:
    """Crawls, benchmarks and the like are always read, as nothing tells their size."""
    return file.format in (*FILE_FORMATS, "hub")


def _row_groups(file: Source, guess: Guess, rate: float, places: float, random: Random) -> list[_Piece]:
    places = min(places, max(guess.seekable_bytes / LEAST_BYTES_TO_SEEK_IN, _LEAST_PLACES))
    with open_parquet(file.location) as parquet:
        groups = [parquet.metadata.row_group(at) for at in range(parquet.num_row_groups)]
    rows = [group.num_rows for group in groups]
    rows_before = [0, *accumulate(rows)]
    chances = {at: min(max(places * size / rows_before[-1], rate), 1) for at, size in enumerate(rows) if size}
    chosen = _chosen(chances, random)
    extents = joined([extent_of(groups[at]) for at in chosen], LEAST_BYTES_TO_SEEK_IN, _MOST_BYTES_JOINED)
    runs: list[tuple[range, Extent]] = []
    for at, extent in zip(chosen, extents, strict=True):
        # Certain neighbours are read as one, as each opening parses the footer of all groups.
        follows = runs and runs[-1][0].stop == at and runs[-1][1] == extent
        first = runs.pop()[0].start if follows and chances[at - 1] == chances[at] == 1 else at
        runs.append((range(first, at + 1), extent))
    pieces = []
    for run, extent in runs:
        part, chance = replace(file, row_groups=run, rows_before=rows_before[run.start]), chances[run.start]
        share = _SPARE_ROWS * rate / chance
        read: _Read = partial(_some_rows, part, share, random)
        if share > _MOST_ROWS_PICKED:
            read, share = partial(read_pages, part), 1
        pieces.append(_Piece(_fetched(file, extent, read), chance, share))
    return pieces


def _some_rows(group: Source, share: float, random: Random, skipped: Counter[str]) -> Iterator[Page]:
    return from_input(group, read_table(partial(some_pages, share, random), group, skipped))


def _runs(archive: Source, guess: Guess, rate: float, places: float, random: Random) -> list[_Piece]:
    """Even stretches of bytes. A page belongs to the one in which it starts, so its size does not count.

    There are none if the archive is better read through, or can only be.
    """
    size, stretches_for_a_run = guess.seekable_bytes, int(1 / rate)
    if is_remote(archive.location):
        runs = min(round(places), size // BYTES_WORTH_A_REQUEST)
        # Longer runs cost next to nothing more, and spare a second round if the guess was too high.
        stretches_for_a_run = min(stretches_for_a_run, size // max(runs, 1) // _LEAST_BYTES_OF_A_REMOTE_RUN)
    else:
        runs = min(math.ceil(places * _RUNS_OF_A_LOCAL_PLACE), size // LEAST_BYTES_TO_SEEK_IN)
    if (
        runs < min(int(places), _LEAST_PLACES)
        or stretches_for_a_run < 2
        or not _can_be_entered(archive, size)
    ):
        return []
    stretches, pieces = runs * stretches_for_a_run, []
    for run in range(runs):
        stretch = run * stretches_for_a_run + random.randrange(stretches_for_a_run)
        start, end = size * stretch // stretches, size * (stretch + 1) // stretches
        extent = Extent(start - _BYTES_BEFORE_A_RUN, end + _BYTES_AFTER_A_RUN)
        read = _fetched(archive, extent, partial(_run, archive, start, end))
        pieces.append(_Piece(read, 1 / stretches_for_a_run))
    return pieces


def _can_be_entered(archive: Source, size: int) -> bool:
    """Not if it is compressed as a whole."""
    start = min(size // 2, LEAST_BYTES_TO_SEEK_IN // 4)
    return record_between(archive.location, start, start + LEAST_BYTES_TO_SEEK_IN) is not None


def _run(archive: Source, start: int, end: int, skipped: Counter[str]) -> Iterator[Page]:
    return from_input(archive, pages_between(archive, skipped, start, end))


def _chosen(chances: dict[int, float], random: Random) -> list[int]:
    """Each with its own chance, yet evenly spread: by the pivotal method, neighbours compete for a place."""
    chosen, contender, stake = [], -1, 0.0
    for item, chance in chances.items():
        if chance >= 1:
            chosen.append(item)
        elif stake + chance < 1:
            stake += chance
            contender = item if random.random() * stake <= chance else contender
        else:
            has_won = random.random() * (2 - stake - chance) < 1 - chance
            chosen.append(contender if has_won else item)
            contender, stake = item if has_won else contender, stake + chance - 1
    if random.random() < stake:
        chosen.append(contender)
    return sorted(chosen)
