"""Encode a corpus on all cores."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from genrebench.core.errors import UnreadablePage
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.page_batch import PageBatch, in_groups
from genrebench.core.progress import say, track
from genrebench.core.sampling import RandomOrder, Reservoir
from genrebench.document.batch import parse_batch
from genrebench.document.quality import defects_of
from genrebench.encoders.encoder import Features, View, encode, join
from genrebench.encoders.stacking import FeatureStack
from genrebench.models.corpus import EncodedPage, features_of, page_digest
from genrebench.scale.encoding_task import encoding_task
from genrebench.scale.workers import PageList, map_batches
from genrebench.scale.workers.task import SAMPLE_PAGES

_BATCH_PAGES = 256  # few enough for a small corpus to be spread over the cores


def encode_pages(
    pages: Iterable[Page], views: Sequence[View], mask: Mask, jobs: int | None = None
) -> list[EncodedPage]:
    """Encode pages, in an order that does not depend on the input's."""
    stack, facts = FeatureStack(), list[tuple[Any, ...]]()
    for _, run in groupby(_encoded_stream(pages, views, mask, jobs), lambda item: id(item.features)):
        batch = list(run)
        stack.add(features_of(batch))
        facts += [(item.page, item.language, item.defect, item.digest) for item in batch]
    features = stack.features()  # one copy, which any selection of the pages can share
    encoded = (EncodedPage(page, features, row, *rest) for row, (page, *rest) in enumerate(facts))
    return sorted(encoded, key=lambda item: (item.digest, item.page.label or "", item.page.id))


def sample_encoded(
    pages: Iterable[Page],
    views: Sequence[View],
    mask: Mask,
    jobs: int | None,
    *,
    size: int,
    order: RandomOrder,
) -> list[EncodedPage]:
    """A seeded sample of a stream, whatever its order, with no more than that in memory."""
    sample = Reservoir[EncodedPage](order, size)
    for item in _encoded_stream(pages, views, mask, jobs):
        if sample.would_keep(key := item.digest.hex()):  # a copy, so that its batch can go
            sample.offer(key, item._replace(features=join([item.features[[item.row]]]), row=0))
    return sample.items


def _encoded_stream(
    pages: Iterable[Page], views: Sequence[View], mask: Mask, jobs: int | None
) -> Iterator[EncodedPage]:
    task = encoding_task(partial(_encode, views, mask), views, PageList(SAMPLE_PAGES))
    under_way: deque[Page] = deque()
    unreadable: Counter[str] = Counter()

    def batches() -> Iterator[PageList]:
        for group in in_groups(pages, lambda: _BATCH_PAGES):
            under_way.extend(page.without_content() for page in group)
            yield PageList(group)

    for batch in track(map_batches(task, batches(), _unreadable, jobs), "Reading pages", size_of=len):
        for row, digest in enumerate(batch.digests):
            page = under_way.popleft()
            if row in batch.problems:
                unreadable[batch.problems[row]] += 1
            else:
                page = replace(page, fingerprint=batch.fingerprints[row])
                yield EncodedPage(
                    page, batch.features, row, batch.languages[row], batch.defects.get(row), digest
                )
    if unreadable:
        say(f"Left out as unreadable: {', '.join(f'{count:,} {why}' for why, count in unreadable.items())}.")


@dataclass(frozen=True)
class _EncodedBatch:
    features: Features
    languages: list[str]
    defects: dict[int, str]
    problems: dict[int, str]
    digests: list[bytes]
    fingerprints: list[str | None]

    def __len__(self) -> int:
        return len(self.digests)


def _encode(views: Sequence[View], mask: Mask, batch: PageList) -> _EncodedBatch:
    pages = PageBatch.of(batch.pages).in_utf8()
    documents, problems = parse_batch(pages)
    masked = documents.masked(mask)
    return _EncodedBatch(
        features=join([encode(masked, views)]),  # without the spare room of its arrays
        languages=masked.languages,
        defects=defects_of(documents),
        problems=problems,
        digests=list(map(page_digest, batch.pages)),
        fingerprints=pages.fingerprints(),
    )


def _unreadable(page: PageList, error: UnreadablePage) -> _EncodedBatch:
    nothing = Features(np.empty(0, np.intp), {}, np.empty(0, object))
    return _EncodedBatch(nothing, [], {}, {0: error.reason}, [b""], [None])
