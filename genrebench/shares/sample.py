"""One pass over an input, which counts its groups and keeps the opinions on a random sample of its pages."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from genrebench.core.page_batch import PageBatch, in_groups
from genrebench.core.sites import site_of_url
from genrebench.io.readers.reading import Reading
from genrebench.models.predictions import PredictionBatch
from genrebench.models.predictor import Predictor
from genrebench.scale.jobs import Job
from genrebench.scale.predicting import predict_batches
from genrebench.shares.grouping import LANGUAGE, check_column, group_of
from genrebench.shares.opinions import Opinions

Groups = Sequence[str | None]  # by page

MOST_PAGES = 100_000  # beyond these, chance adds a tenth of a point to a share's error

_URLS_EXAMINED = 1000


@dataclass(frozen=True)
class SampledPages:
    ranks: NDArray[np.float64]  # random
    groups: NDArray[np.object_]
    urls: NDArray[np.object_]
    languages: NDArray[np.object_]  # as detected
    by_model: list[Opinions]

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """The lowest ranked of them, in that order."""
        joined = cls(
            ranks=np.concatenate([part.ranks for part in parts]),
            groups=np.concatenate([part.groups for part in parts]),
            urls=np.concatenate([part.urls for part in parts]),
            languages=np.concatenate([part.languages for part in parts]),
            by_model=[Opinions.join(each) for each in zip(*(part.by_model for part in parts), strict=True)],
        )
        return joined.only(joined.ranks.argsort()[:MOST_PAGES])

    def only(self, chosen: Any) -> Self:
        by_model = [opinions.only(chosen) for opinions in self.by_model]
        return type(self)(
            self.ranks[chosen], self.groups[chosen], self.urls[chosen], self.languages[chosen], by_model
        )

    def same_site(self) -> float:
        """The chance that two of the pages share a site."""
        urls = self.urls[:_URLS_EXAMINED].tolist()
        sizes = Counter(site_of_url(url) for url in urls if url).values()
        return sum(size * (size - 1) for size in sizes) / max(len(urls) * (len(urls) - 1), 1)


class Sampler:
    def __init__(self, random: Generator) -> None:
        self.pages = Counter[str | None]()  # by group
        self._random = random
        self._parts: list[SampledPages] = []
        self._held = 0

    def add(self, batch: PredictionBatch, groups: Groups) -> None:
        self.pages.update(groups)
        part = SampledPages(
            ranks=self._random.random(len(batch)),
            groups=np.array(groups, object),
            urls=np.array(batch.urls, object),
            languages=batch.by_model[0].languages,
            by_model=list(map(Opinions.of, batch.by_model)),
        )
        self._parts.append(part)
        self._held += len(batch)
        if self._held > 1.5 * MOST_PAGES:
            self._parts, self._held = [self.sample()], MOST_PAGES

    def sample(self) -> SampledPages:
        return SampledPages.join(self._parts)


def predictions_with_groups(
    predictor: Predictor, reading: Reading, *, name: str, by: str | None, jobs: int | None
) -> Iterator[tuple[PredictionBatch, Groups]]:
    if by is None:
        for batch in Job(predictor, reading, jobs, cluster=None).batches():
            yield batch, [None] * len(batch)
        return
    waiting = deque[str | None]()  # the groups of the pages that are with the workers

    def batches() -> Iterator[PageBatch]:
        for number, pages in enumerate(in_groups(reading)):
            if number == 0:
                check_column(by, pages, name)
            waiting.extend(group_of(page, by) for page in pages)
            yield PageBatch.of(pages)

    for batch in predict_batches(predictor, batches(), jobs):
        detected = batch.by_model[0].languages.tolist() if by == LANGUAGE else [None] * len(batch)
        yield batch, [waiting.popleft() or language for language in detected]
