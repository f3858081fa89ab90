"""Group the copies of each page, in linear time.

Locality-sensitive hashing proposes a few candidates for a page, and their texts decide. A page is only ever
compared with originals, so that no chain of small differences joins pages that are unlike.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from genrebench.benchmark.shingles import BANDS, Hashes, longest_own_run, resemblance
from genrebench.benchmark.spool import MIN_SHINGLES, Entry
from genrebench.core.progress import track

_RESEMBLANCE = 0.75
_RESEMBLANCE_IN_SITE = 0.85  # stricter, as a copy inside one site cannot cross a split
_RESEMBLANCE_WITHOUT_TEMPLATE = 0.5
_LEAST_ESTIMATE = 0.6  # of the resemblance, from signatures
_SMALL_EDIT = 8  # shingles; a new date or visitor count changes no more in a row
_BUCKET_SIZE = 4  # more pages share a bucket only through a template, which tells nothing
_CANDIDATES = _SIBLINGS = 3


def group_copies(entries: Sequence[Entry], shingles: Callable[[Entry], Hashes]) -> list[list[Entry]]:
    """Each entry is in one group, which starts with its earliest member in `entries`."""
    same_words: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        same_words[entry.traits.exact].append(entry)
    groups = {copies[0]: copies for copies in same_words.values()}
    index, judge = _Index(), _Judge(list(groups), shingles)
    for entry in track([e for e in groups if e.traits.shingles >= MIN_SHINGLES], "Finding duplicates"):
        original = next((other for other in index.nearest(entry) if judge.are_copies(entry, other)), None)
        if original:
            groups[original] += groups.pop(entry)
        else:
            index.add(entry)
    return list(groups.values())


class _Index:
    def __init__(self) -> None:
        self._bands: list[dict[bytes, tuple[Entry, ...]]] = [{} for _ in range(BANDS)]

    def add(self, entry: Entry) -> None:
        for band, key in zip(self._bands, _keys(entry), strict=True):
            if len(bucket := band.get(key, ())) < _BUCKET_SIZE:
                band[key] = (*bucket, entry)

    def nearest(self, entry: Entry) -> list[Entry]:
        buckets = (band.get(key, ()) for band, key in zip(self._bands, _keys(entry), strict=True))
        met = dict.fromkeys(other for bucket in buckets for other in bucket)
        others = [other for other in met if not _known_to_differ(entry, other)]
        if not others:
            return []
        signatures = np.array([other.traits.signature for other in others])
        estimates = (signatures == entry.traits.signature).mean(axis=1)
        best = np.argsort(-estimates, kind="stable")[:_CANDIDATES]
        return [others[place] for place in best if estimates[place] >= _LEAST_ESTIMATE]


def _keys(entry: Entry) -> list[bytes]:
    return [rows.tobytes() for rows in entry.traits.signature.reshape(BANDS, -1)]


def _known_to_differ(entry: Entry, other: Entry) -> bool:
    """Pages of one site under different titles, and captures of one address on different days."""
    first, second = entry.page, other.page
    if first.site != second.site:
        return False
    if entry.traits.headline != other.traits.headline:
        return True
    days = {page.fetched_at[:10] for page in (first, second) if page.fetched_at}
    return len(days) == 2 and _original(first.url) == _original(second.url)


def _original(url: str | None) -> str:
    """Without the scheme, and without the address of an archive before it."""
    return (url or "").rpartition("://")[2].removeprefix("www.")


class _Judge:
    def __init__(self, entries: Sequence[Entry], shingles: Callable[[Entry], Hashes]) -> None:
        self._shingles = shingles
        self._sites: dict[str | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._sites[entry.page.site].append(entry)

    def are_copies(self, entry: Entry, other: Entry) -> bool:
        first, second = self._shingles(entry), self._shingles(other)
        mine, theirs = set(first.tolist()), set(second.tolist())
        same_site = entry.page.site == other.page.site
        if resemblance(mine, theirs) < (_RESEMBLANCE_IN_SITE if same_site else _RESEMBLANCE):
            return False
        own_runs = longest_own_run(first, second), longest_own_run(second, first)
        if max(own_runs) <= _SMALL_EDIT:
            return True
        if same_site and min(own_runs) > _SMALL_EDIT:
            return False
        template = self._sibling(entry, other, mine) | self._sibling(other, entry, theirs)
        return resemblance(mine - template, theirs - template) >= _RESEMBLANCE_WITHOUT_TEMPLATE

    def _sibling(self, entry: Entry, other: Entry, own: set[int]) -> set[int]:
        """An unlike page of the same site. What the two share is the site's template."""
        siblings = (page for page in self._sites[entry.page.site] if page not in (entry, other))
        texts = (set(self._shingles(page).tolist()) for page in islice(siblings, _SIBLINGS))
        return min(texts, key=lambda text: len(text & own), default=set())
