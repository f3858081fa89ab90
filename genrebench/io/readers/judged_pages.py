"""Find the page that a verdict judges, although its id may have changed with its file's name or its row."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from genrebench.core.page import Page
from genrebench.io.readers.verdicts import Verdict

T = TypeVar("T")

POSITIONAL_ID = re.compile(r"(.*:)?[0-9]+", re.DOTALL)  # passes to another page when a row is added


def content_sha256(page: Page) -> str:
    """Needs no parser, so it is the same in every release."""
    return sha256_of(page.markup() if page.html else page.text or "")


def sha256_of(content: str) -> str:
    return hashlib.sha256(" ".join(content.split()).encode(errors="replace")).hexdigest()


@dataclass(frozen=True, slots=True)
class PageKeys:
    id: str
    url: str | None = None
    hashes: Collection[str | None] = ()  # of its content, as it came and as it is stored

    def has_content_of(self, verdict: Verdict) -> bool:
        return verdict.content_sha256 is not None and verdict.content_sha256 in self.hashes

    def has_other_content_than(self, verdict: Verdict) -> bool:
        return bool(verdict.content_sha256 and any(self.hashes)) and not self.has_content_of(verdict)

    def has_id_of(self, verdict: Verdict) -> bool:
        """Ids recur between inputs, so nothing else that is known may speak against it."""
        if self.id != verdict.id:
            return False
        if self.url and verdict.url:
            return self.url == verdict.url
        return not (POSITIONAL_ID.fullmatch(self.id) and self.has_other_content_than(verdict))


class JudgedPages(Generic[T]):
    """Is shown every page once, and keeps those that a verdict may speak of."""

    def __init__(self, verdicts: Iterable[Verdict]) -> None:
        verdicts = list(verdicts)
        self._ids = {verdict.id for verdict in verdicts}
        self._urls = {verdict.url for verdict in verdicts if verdict.url}
        self._hashes = {verdict.content_sha256 for verdict in verdicts if verdict.content_sha256}
        self._by_id, self._by_url, self._by_hash = (
            defaultdict[str | None, list[tuple[PageKeys, T]]](list) for _ in range(3)
        )

    def add(self, keys: PageKeys, item: T) -> None:
        if keys.id in self._ids:
            self._by_id[keys.id].append((keys, item))
        for content in self._hashes.intersection(keys.hashes):
            self._by_hash[content].append((keys, item))
        if keys.url in self._urls:
            self._by_url[keys.url].append((keys, item))
            if self._by_url[keys.url][0][0].id != keys.id:  # an address of several pages names none of them
                self._urls.remove(keys.url)
                del self._by_url[keys.url]

    def expect_verdict_on(self, keys: PageKeys, item: T) -> None:
        """For a page of the sample, which may be judged after the pages have passed."""
        if (keys, item) not in self._by_id[keys.id]:
            self._by_id[keys.id].append((keys, item))

    def of(self, verdict: Verdict) -> list[T]:
        """By content, else by id, else by address. Among copies, the id decides."""
        by_content = self._by_hash[verdict.content_sha256]
        by_id = [entry for entry in self._by_id[verdict.id] if entry[0].has_id_of(verdict)]
        by_url = [
            entry for entry in self._by_url[verdict.url] if not entry[0].has_other_content_than(verdict)
        ]
        is_unchanged = any(keys.has_content_of(verdict) for keys, _ in by_id)
        found = by_id if is_unchanged else by_content or by_id or by_url
        return [item for _, item in found]


def twins(verdicts: Sequence[Verdict]) -> Callable[[Verdict], list[int]]:
    """A look-up of the positions of the verdicts that share another's page, label, annotator and queue."""
    positions = defaultdict[str | None, set[int]](set)
    for position, verdict in enumerate(verdicts):
        for key in filter(None, (verdict.id, verdict.content_sha256)):
            positions[key].add(position)

    def positions_of(other: Verdict) -> list[int]:
        page = PageKeys(other.id, other.url, [other.content_sha256])
        return [
            position
            for position in sorted(positions[other.id] | positions[other.content_sha256])
            if verdicts[position].covers(other.palette, other.label)
            and (verdicts[position].annotator, verdicts[position].queue) == (other.annotator, other.queue)
            and (page.has_content_of(verdicts[position]) or page.has_id_of(verdicts[position]))
        ]

    return positions_of


def once_each(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Each annotator's first verdict on each page and label."""
    twins_of = twins(verdicts)
    return [verdict for position, verdict in enumerate(verdicts) if twins_of(verdict)[0] == position]
