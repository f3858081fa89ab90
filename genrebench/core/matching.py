"""Which page a prediction, a label or a verdict speaks of. Every command asks `closest`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_POSITIONAL_ID = re.compile(r"(.*:)?[0-9]+", re.DOTALL)


class PageKey(NamedTuple):
    """What is known of a page. One that a benchmark stores masked has the hashes of both its forms."""

    id: str
    url: str | None = None
    fingerprints: tuple[str, ...] = ()
    sha256s: tuple[str, ...] = ()
    input: str | None = None  # the name of the file that it was read from

    @classmethod
    def of(
        cls,
        id: str,
        url: str | None = None,
        fingerprint: str | None = None,
        content_sha256: str | None = None,
        input: str | None = None,
    ) -> "PageKey":
        fingerprints = (fingerprint,) if fingerprint else ()
        return cls(id, url, fingerprints, (content_sha256,) if content_sha256 else (), input)

    @property
    def hashes(self) -> tuple[str, ...]:
        return self.fingerprints + self.sha256s


class Match(IntEnum):
    """What shows two keys to be of one page, the weakest first."""

    NONE = 0
    CONTRADICTED = 1  # they share a name, but something shows them to be different pages
    ADDRESS = 2
    ID = 3
    CONTENT = 4


class Found(NamedTuple, Generic[T]):
    items: list[T]
    is_contradicted: bool = False


def is_positional(id: str) -> bool:
    """Such an id, as "7" or "corpus.csv:7", recurs between files and passes on when a row is added."""
    return bool(_POSITIONAL_ID.fullmatch(id))


def match(first: PageKey, second: PageKey) -> Match:
    """The content decides wherever both sides know it. Only otherwise does an id or an address count."""
    if not set(first.hashes).isdisjoint(second.hashes):
        return Match.CONTENT
    has_same_id, has_same_url = first.id == second.id, bool(first.url) and first.url == second.url
    if not (has_same_id or has_same_url):
        return Match.NONE
    if (first.fingerprints and second.fingerprints) or (first.sha256s and second.sha256s):
        return Match.CONTRADICTED
    if has_same_url:
        return Match.ID if has_same_id else Match.ADDRESS
    is_of_other_file = first.input and second.input and first.input != second.input
    has_unlike_hashes = first.hashes and second.hashes  # of the two kinds, which cannot be compared
    if (first.url and second.url) or (is_positional(first.id) and (is_of_other_file or has_unlike_hashes)):
        return Match.CONTRADICTED
    return Match.ID


def closest(wanted: PageKey, candidates: Iterable[tuple[PageKey, T]]) -> Found[T]:
    """Those that match best. Among copies of one page, the id, the address and the file decide."""
    ranked = defaultdict[tuple[Match, bool, bool, bool], list[tuple[PageKey, T]]](list)
    for key, item in candidates:
        rank = match(wanted, key), key.id == wanted.id, key.url == wanted.url, key.input == wanted.input
        ranked[rank].append((key, item))
    if not ranked:
        return Found([])
    best = max(ranked)
    if best[0] <= Match.CONTRADICTED:
        return Found([], best[0] == Match.CONTRADICTED)
    pages = {
        (key.id, key.url, key.hashes) for rank in ranked if rank[0] == best[0] for key, _ in ranked[rank]
    }
    if best[0] < Match.CONTENT and len(pages) > 1:  # a name that several pages share names none of them
        return Found([], is_contradicted=True)
    return Found([item for _, item in ranked[best]])


class PageIndex(Generic[T]):
    """Given the keys that will be asked for, it keeps only the pages that these may mean."""

    def __init__(self, wanted: Iterable[PageKey] | None = None) -> None:
        self._wanted = None if wanted is None else {name for key in wanted for name in _names_of(key)}
        self._by_name = defaultdict[tuple[str, str], dict[tuple[PageKey, T], None]](dict)
        self._ids_at = defaultdict[str, set[str]](set)  # by address

    def add(self, key: PageKey, item: T, *, always: bool = False) -> None:
        for kind, name in _names_of(key):
            if not (always or self._wanted is None or (kind, name) in self._wanted):
                continue
            if kind == "url":
                if len(self._ids_at[name]) > 1:  # enough to show that it names no one page
                    continue
                self._ids_at[name].add(key.id)
            self._by_name[kind, name][key, item] = None

    def find(self, wanted: PageKey) -> Found[T]:
        return closest(wanted, self._candidates(wanted))

    def find_all(self, wanted: PageKey) -> list[T]:
        """For an index of things said about pages, of which one page may have many."""
        return [item for key, item in self._candidates(wanted) if match(wanted, key) >= Match.ID]

    def _candidates(self, wanted: PageKey) -> Iterable[tuple[PageKey, T]]:
        return dict.fromkeys(entry for name in _names_of(wanted) for entry in self._by_name.get(name, ()))


def contradiction_message(count: int, things: str) -> str:
    return (
        f"{things.capitalize()} that have the id or address of a page here, but are not known to be about "
        f"its content, and so are not used: {count:,}."
    )


def _names_of(key: PageKey) -> Iterator[tuple[str, str]]:
    yield "id", key.id
    if key.url:
        yield "url", key.url
    for content in key.hashes:
        yield "content", content
