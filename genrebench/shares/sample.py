"""One pass over an input, which counts its groups and keeps the opinions on a random sample of its pages."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from genrebench.core.page import Page
from genrebench.core.page_batch import PageBatch, in_groups
from genrebench.core.sites import site_of_url
from genrebench.io.readers.reading import Reading
from genrebench.io.readers.samples import READ_FOR_CERTAIN, Cluster
from genrebench.models.predictions import PredictionBatch
from genrebench.models.predictor import Predictor
from genrebench.scale.jobs import Job
from genrebench.scale.predicting import predict_batches
from genrebench.shares.grouping import LANGUAGE, check_column, group_of
from genrebench.shares.opinions import Opinions

Groups = Sequence[str | None]  # by page

MOST_PAGES = 100_000  # beyond these, chance adds a tenth of a point to a share's error

_URLS_EXAMINED = 1000


class Predicted(NamedTuple):
    batch: PredictionBatch
    groups: Groups
    clusters: Sequence[Cluster] = ()  # by page; none if every page was read


@dataclass(frozen=True)
class SampledPages:
    ranks: NDArray[np.float64]  # random
    groups: NDArray[np.object_]
    urls: NDArray[np.object_]
    languages: NDArray[np.object_]  # as detected
    clusters: NDArray[np.object_]  # the names of those of a sample,
    cluster_chances: NDArray[np.float64]  # and how likely each was to be read
    by_model: list[Opinions]

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """The lowest ranked of them, in that order."""
        joined = cls(
            ranks=np.concatenate([part.ranks for part in parts]),
            groups=np.concatenate([part.groups for part in parts]),
            urls=np.concatenate([part.urls for part in parts]),
            languages=np.concatenate([part.languages for part in parts]),
            clusters=np.concatenate([part.clusters for part in parts]),
            cluster_chances=np.concatenate([part.cluster_chances for part in parts]),
            by_model=[Opinions.join(each) for each in zip(*(part.by_model for part in parts), strict=True)],
        )
        return joined.only(joined.ranks.argsort()[:MOST_PAGES])

    def only(self, chosen: Any) -> Self:
        return type(self)(
            ranks=self.ranks[chosen],
            groups=self.groups[chosen],
            urls=self.urls[chosen],
            languages=self.languages[chosen],
            clusters=self.clusters[chosen],
            cluster_chances=self.cluster_chances[chosen],
            by_model=[opinions.only(chosen) for opinions in self.by_model],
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

    def add(self, batch: PredictionBatch, groups: Groups, clusters: Sequence[Cluster] = ()) -> None:
        self.pages.update(groups)
        clusters = clusters or [READ_FOR_CERTAIN] * len(batch)
        part = SampledPages(
            ranks=self._random.random(len(batch)),
            groups=np.array(groups, object),
            urls=np.array(batch.urls, object),
            languages=batch.by_model[0].languages,
            clusters=np.array([cluster.name for cluster in clusters], object),
            cluster_chances=np.array([cluster.chance for cluster in clusters]),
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
) -> Iterator[Predicted]:
    if by is None and reading.sample is None:
        for batch in Job(predictor, reading, jobs, cluster=None).batches():
            yield Predicted(batch, [None] * len(batch))
        return
    # Of the pages that are with the workers.
    waiting_groups, waiting_clusters = deque[str | None](), deque[Cluster]()

    def pages() -> Iterator[Page]:
        for page, cluster in reading.with_clusters():
            waiting_clusters.append(cluster)
            yield page

    def batches() -> Iterator[PageBatch]:
        for number, some in enumerate(in_groups(pages())):
            if by and number == 0:
                check_column(by, some, name)
            waiting_groups.extend(group_of(page, by) if by else None for page in some)
            yield PageBatch.of(some)

    for batch in predict_batches(predictor, batches(), jobs):
        detected = batch.by_model[0].languages.tolist() if by == LANGUAGE else [None] * len(batch)
        groups = [waiting_groups.popleft() or language for language in detected]
        yield Predicted(batch, groups, [waiting_clusters.popleft() for _ in groups])
