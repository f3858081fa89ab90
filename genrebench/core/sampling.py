"""Seeded samples that depend neither on the order of the input nor on its other members.

Each key gets a rank from a hash, and a sample is the lowest ranks. So a larger sample holds every smaller
one, and new pages change no old choice. Splits, audits and crawls on disk rest on these ranks: never
change a hash.
"""

import heapq
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import blake2b, sha256
from typing import Generic, TypeVar

T = TypeVar("T")

_RANK_BYTES = 6


@dataclass(frozen=True)
class RandomOrder:
    seed: int
    purpose: str = ""  # orders for different purposes are independent

    def rank(self, key: str) -> int:
        digest = sha256(f"{self.seed}\n{self.purpose}\n{key}".encode(errors="replace")).digest()
        return int.from_bytes(digest[:_RANK_BYTES])

    def shuffled(self, items: Iterable[T], key: Callable[[T], str] = str) -> list[T]:
        return sorted(items, key=lambda item: self.rank(key(item)))

    def sample(self, items: Iterable[T], size: int, key: Callable[[T], str] = str) -> list[T]:
        """The start of `shuffled`, with no more than that in memory."""
        return heapq.nsmallest(size, items, key=lambda item: self.rank(key(item)))


class AuditOrder(RandomOrder):
    """The order in which an audit shows pages, and takes up again after a break."""

    def rank(self, key: str) -> int:
        return int.from_bytes(blake2b(f"{self.seed}\n{key}".encode(errors="replace"), digest_size=8).digest())


class CrawlOrder(RandomOrder):
    """The order in which a crawl tries addresses. Its database holds the ranks, as signed 64-bit integers."""

    def rank(self, key: str) -> int:
        return int.from_bytes(blake2b(f"{self.seed} {key}".encode(), digest_size=8).digest(), signed=True)


def uniform(key: str, seed: int, purpose: str) -> float:
    """A number from 0 up to 1."""
    return RandomOrder(seed, purpose).rank(key) / 256**_RANK_BYTES


class Reservoir(Generic[T]):
    """A sample that is filled item by item, as when one pass fills many strata. A key counts once."""

    def __init__(self, order: RandomOrder, size: int) -> None:
        self.ranks: list[int] = []
        self.items: list[T] = []  # in the order of their ranks
        self._order, self._size = order, size

    def would_keep(self, key: str) -> bool:
        return len(self.ranks) < self._size or self._order.rank(key) < self.ranks[-1]

    def offer(self, key: str, item: T) -> None:
        rank = self._order.rank(key)
        place = bisect_left(self.ranks, rank)
        if place < self._size and rank not in self.ranks[place : place + 1]:
            self.ranks.insert(place, rank)
            self.items.insert(place, item)
            del self.ranks[self._size :], self.items[self._size :]
