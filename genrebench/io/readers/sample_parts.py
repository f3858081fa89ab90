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
from genrebench.io.readers.archives import pages_between, record_between
from genrebench.io.readers.formats import FILE_FORMATS, from_input, read_pages
from genrebench.io.readers.page_guesses import Guess, guess_at
from genrebench.io.readers.rows import open_parquet
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import is_remote

LEAST_BYTES_TO_SEEK_IN = 2**21  # fewer are better read through than jumped over

_PLACES, _PAGES_OF_A_PLACE = 100, 1000  # a sample comes from so many places, or more if it is very large
_LEAST_PLACES, _RUNS_OF_A_LOCAL_PLACE = 20, 10
_MOST_ASKED, _ASKED_FOR_A_PAGE = 500, 5  # remote files, for their sizes
_UNEVEN = 4  # the largest file over the mean
_SPARE = 2  # times as many pages are read as the sample needs


class Part(NamedTuple):
    read: Callable[[Counter[str]], Iterator[Page]]
    chance: float  # that it is read
    cluster: str  # parts of one name were chosen or passed over together


class _Piece(NamedTuple):
    read: Callable[[Counter[str]], Iterator[Page]]
    chance: float  # once its file is chosen


class Plan(NamedTuple):
    parts: list[Part]
    least_chance: float  # of any part, chosen or not


class PartChooser:
    def __init__(self, files: Sequence[Source], pages: int, random: Random) -> None:
        self._files, self._pages, self._random = files, pages, random
        self._places = min(pages, max(_PLACES, math.ceil(pages / _PAGES_OF_A_PLACE)))
        self._guess = cache(lambda file: guess_at(files[file]))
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
            for number, (read, within) in enumerate(self._pieces(file, rate / chance, places)):
                parts.append(Part(read, chance * within, f"{file}" if chance < 1 else f"{file} {number}"))
        of_files = (candidates[file] * chances[file] for file in candidates)
        return Plan(parts, min([*of_files, *(part.chance for part in parts)], default=1))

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
        source, guess = self._files[file], self._guess(file)
        if rate < 1 and guess.seekable_bytes >= LEAST_BYTES_TO_SEEK_IN:
            if source.format == "parquet":
                return _row_groups(source, guess, rate, places, self._random)
            if source.format == "archive" and (runs := _runs(source, guess, rate, places, self._random)):
                return runs
        return [_Piece(partial(read_pages, source), 1)]


def _is_one_page(file: Source) -> bool:
    return file.format in ("html", "text")


def _is_optional(file: Source) -> bool:
    """Crawls, benchmarks and the like are always read, as nothing tells their size."""
    return file.format in (*FILE_FORMATS, "hub")


def _row_groups(file: Source, guess: Guess, rate: float, places: float, random: Random) -> list[_Piece]:
    places = min(places, max(guess.seekable_bytes / LEAST_BYTES_TO_SEEK_IN, _LEAST_PLACES))
    with open_parquet(file.location) as parquet:
        rows = [parquet.metadata.row_group(group).num_rows for group in range(parquet.num_row_groups)]
    rows_before = [0, *accumulate(rows)]
    chances = {at: min(max(places * size / rows_before[-1], rate), 1) for at, size in enumerate(rows) if size}
    return [
        _Piece(
            partial(read_pages, replace(file, row_groups=range(at, at + 1), rows_before=rows_before[at])),
            chances[at],
        )
        for at in _chosen(chances, random)
    ]


def _runs(archive: Source, guess: Guess, rate: float, places: float, random: Random) -> list[_Piece]:
    """Even stretches of bytes. A page belongs to the one in which it starts, so its size does not count.

    There are none if the archive is better read through, or can only be.
    """
    size, stretches_for_a_run = guess.seekable_bytes, int(1 / rate)
    affordable = size // LEAST_BYTES_TO_SEEK_IN
    runs = min(math.ceil(places * (1 if is_remote(archive.location) else _RUNS_OF_A_LOCAL_PLACE)), affordable)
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
        pieces.append(_Piece(partial(_run, archive, start, end), 1 / stretches_for_a_run))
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
