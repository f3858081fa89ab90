"""The one process that writes a selection. It also counts, and so it applies the quotas."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from genrebench.core import limits
from genrebench.core.errors import InputError
from genrebench.scale.folder import ShardFolder
from genrebench.scale.selecting.packing import KeptPages, Packed
from genrebench.scale.selecting.selector import Choice, Selector
from genrebench.scale.selecting.stored_counts import store_counts, stored_counts
from genrebench.scale.shards import in_workers
from genrebench.scale.workers import Task, map_batches

KIND = "selection"

_SHARD_VERSION = 2  # shards of another are written again


@dataclass
class Counts:
    pages: Counter[str] = field(default_factory=Counter)  # read, kept, unmatched and contradicted
    genres: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    text_kinds: Counter[str] = field(default_factory=Counter)
    of_genre_quota: Counter[str] = field(default_factory=Counter)
    of_site_quota: Counter[str] = field(default_factory=Counter)

    def add(self, other: dict[str, dict[str, int]]) -> None:
        for name, counts in other.items():
            getattr(self, name).update(counts)


class SelectionWriter:
    """Quotas go to the first pages, in the order of the input."""

    kind, description = KIND, "Selecting from shards"

    def __init__(self, selector: Selector, jobs: int | None) -> None:
        self._criteria, self._packer, self._jobs = selector.criteria, selector.packer, jobs
        self.suffix = selector.packer.format.shard_suffix
        self.settings = f"{_SHARD_VERSION} {selector.settings}"
        self.depends_on_earlier_shards = selector.criteria.has_quotas
        self.total, self._of_file = Counts(), Counts()

    @property
    def is_full(self) -> bool:
        quota, genres = (
            self._criteria.pages_per_genre,
            self._criteria.keep or self._criteria.palette.main_names,
        )
        return bool(quota and genres and all(self.total.of_genre_quota[genre] >= quota for genre in genres))

    def write_file(self, path: Path, choices: Iterable[Choice]) -> None:
        def contents() -> Iterator[Any]:
            yield from self._contents(choices)
            self.check_matches()  # before the output replaces an earlier one

        self._packer.format.module.write(path, contents())

    def write_shard(self, draft: Path, choices: Iterable[Choice], shard: Path) -> bool:
        """Its counts are stored beside it, as it shows nothing of the pages that were dropped."""
        self._of_file = Counts()
        self._packer.format.module.write(draft, self._contents(choices))
        store_counts(shard, vars(self._of_file))
        return self._of_file.pages["kept"] > 0

    def count_finished(self, shard: Path) -> None:
        self.total.add(stored_counts(shard))

    def finish(self, folder: ShardFolder) -> None:
        if self._packer.format.name != "parquet":  # the others have no schema
            return
        parquet = self._packer.format.module
        if shards := folder.shard_files():
            parquet.give_one_schema(shards)
        elif folder.files:  # a folder without a table would not open
            parquet.write(next(iter(folder.files.values())), [])

    def check_matches(self) -> None:
        if 0 < self.total.pages["read"] == self.total.pages["unmatched"]:
            raise InputError("No prediction is about a page of the input; give the input that was predicted.")

    def _count(self, **counts: dict[str, int]) -> None:
        self.total.add(counts)
        self._of_file.add(counts)

    def _contents(self, choices: Iterable[Choice]) -> Iterator[Any]:
        batches: Iterator[Any] = self._kept(choices)
        if self._criteria.has_quotas:
            task = Task(self._packer, limits.MAX_PAGE_SECONDS, samples=[])
            batches = map_batches(task, in_workers(batches), self._packer.unreadable, self._jobs)
        for packed in batches:
            self._count(pages={"kept": len(packed)}, genres=packed.genres, text_kinds=packed.text_kinds)
            yield packed.content

    def _kept(self, choices: Iterable[Choice]) -> Iterator[KeptPages | Packed]:
        for choice in choices:
            pages = {"read": choice.pages, "unmatched": choice.unmatched, "contradicted": choice.contradicted}
            self._count(pages=pages, dropped=choice.dropped)
            kept = choice.kept
            yield kept if isinstance(kept, Packed) else self._within_quotas(kept, choice.sites)
            if self.is_full:
                return

    def _within_quotas(self, kept: KeptPages, sites: list[str]) -> KeptPages:
        criteria, total, places = self._criteria, self.total, []
        for place, outcome in enumerate(kept.outcomes):
            genres = criteria.genres_of(outcome) if criteria.pages_per_genre else ()
            site = sites[place : place + 1]
            if any(total.of_genre_quota[genre] == criteria.pages_per_genre for genre in genres):
                self._count(dropped={"genre_quota": 1})
            elif any(total.of_site_quota[name] == criteria.pages_per_site for name in site):
                self._count(dropped={"site_quota": 1})
            else:
                self._count(of_genre_quota=dict.fromkeys(genres, 1), of_site_quota=dict.fromkeys(site, 1))
                places.append(place)
        return kept.take(places)
