"""Split a crawl by site."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Self

from genrebench.core.errors import InputError
from genrebench.core.sampling import CrawlOrder


class CrawlShard(NamedTuple):
    number: int = 1
    total: int = 1

    @classmethod
    def parse(cls, text: str | None) -> Self:
        """0/N is another name for N/N, so that shards may be counted from 0 or from 1."""
        found = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", text or "1/1")
        if not found or not 0 < int(found[2]) >= int(found[1]):
            raise InputError(f"--shard cannot be {text!r}; write I/N with I from 1 to N, such as 2/4.")
        return cls(int(found[1]) or int(found[2]), int(found[2]))

    def __str__(self) -> str:
        return f"{self.number}/{self.total}"

    def owns(self, site: str) -> bool:
        return self.total == 1 or self._number_of(site) == self.number

    def share(self, quota: int, supply: Iterable[tuple[str, int]]) -> int:
        """This shard's part of a quota, by the pages that its sites may give. The parts add up to it."""
        if self.total == 1:
            return quota
        pages = [0] * self.total
        for site, count in supply:
            pages[self._number_of(site) - 1] += count
        if not any(pages):
            pages = [1] * self.total
        before, through = (quota * sum(pages[:end]) // sum(pages) for end in (self.number - 1, self.number))
        return through - before

    def _number_of(self, site: str) -> int:
        return CrawlOrder(seed=0).rank(site) % self.total + 1
