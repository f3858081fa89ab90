"""A seeded sample in which every page has the same chance. It reads little of inputs that are large."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.sampling import RandomOrder
from genrebench.io.readers.formats import FILE_FORMATS, until_damage
from genrebench.io.readers.kept_bytes import KeptBytes
from genrebench.io.readers.lowest_pages import LowestPages
from genrebench.io.readers.sample_parts import PartChooser
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import is_remote

MOST_BYTES_READ_WHOLE = 2**28  # of local inputs together

_PURPOSE = "input sample"


class Cluster(NamedTuple):
    """Pages that were read or passed over together. Neighbours are often alike, so they tell less."""

    name: str
    chance: float  # that they were read


READ_FOR_CERTAIN = Cluster("", 1.0)


@dataclass(frozen=True)
class Sample:
    size: int
    seed: int = 0

    def __post_init__(self) -> None:
        if self.size < 1:
            raise InputError(f"sample is {self.size}; give 1 or more, or leave it out to read every page.")

    def of_all(self, pages: Iterable[Page]) -> list[Page]:
        """They keep their order."""
        order = RandomOrder(self.seed, _PURPOSE)
        chosen = order.sample(enumerate(pages), self.size, key=lambda placed: _key(placed[1]))
        return [page for _, page in sorted(chosen, key=lambda placed: placed[0])]

    def of_parts(
        self, files: list[Source], loose: Iterable[Page], skipped: Counter[str], damage: list[str]
    ) -> Iterator[tuple[Page, Cluster]]:
        """From parts of the files, and all of the loose pages.

        A page's rank is a random number up to the chance that it was read. So the chance that it is read and
        lies under a cut is that cut, for any page, as long as no part has a smaller chance than the cut.
        """
        random = Random(f"{self.seed} {_PURPOSE}")
        ranked = ((random.random(), number, page) for number, page in enumerate(loose))
        lowest_loose = sorted(heapq.nsmallest(self.size, ranked), key=lambda each: each[1])
        with closing(KeptBytes()) as kept:
            chooser = PartChooser(files, self.size, random, kept)
            yield from self._lowest(chooser, lowest_loose, random, skipped, damage)

    def _lowest(
        self,
        chooser: PartChooser,
        lowest_loose: list[tuple[float, int, Page]],
        random: Random,
        skipped: Counter[str],
        damage: list[str],
    ) -> Iterator[tuple[Page, Cluster]]:
        least_chance = 0.0
        while True:
            plan, passed_over = chooser.plan(least_chance), Counter[str]()
            clusters = [*(Cluster(part.cluster, part.chance) for part in plan.parts), READ_FOR_CERTAIN]
            with closing(LowestPages(self.size)) as lowest:
                for number, part in enumerate(plan.parts):
                    for page in until_damage(part.read(passed_over), damage):
                        lowest.offer(page, random.random() * part.chance_of_a_page, number)
                for rank, _, page in lowest_loose:
                    lowest.offer(page, rank, len(plan.parts))
                is_full = len(lowest) == self.size
                if plan.least_chance >= (lowest.highest_rank if is_full else 1):
                    skipped.update(passed_over)
                    yield from ((page, clusters[number]) for page, number in lowest)
                    return
                # The files hold fewer pages than they seemed to.
                least_chance = 2 * plan.least_chance * self.size / max(len(lowest), 1)


def is_cheap_to_read_whole(files: list[Source]) -> bool:
    if any(is_remote(file.location) for file in files):
        return False
    sizes = (Path(file.location).stat().st_size for file in files if file.format in FILE_FORMATS)
    return all(total <= MOST_BYTES_READ_WHOLE for total in accumulate(sizes))


def _key(page: Page) -> str:
    return f"{page.id} {page.url}"
