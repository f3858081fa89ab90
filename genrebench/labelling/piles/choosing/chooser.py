"""Train on the labels so far, and gather what the strategy goes by."""

from collections.abc import Sequence

import numpy as np

from genrebench.labelling.piles.choosing.cold_start import ShippedOpinions, interleaved, leads_by_words
from genrebench.labelling.piles.choosing.strategy import FEW_LABELS, Opinions, RarestFirst
from genrebench.labelling.piles.choosing.typicality import typicality_of
from genrebench.labelling.piles.learner import Learner
from genrebench.labelling.piles.workbench import Snapshot, Workbench
from genrebench.models.model import SHIPPED, Model, load_model

MOST_CANDIDATES = 10_000  # of a larger pile, the model sees a random part, and the leads


class Chooser:
    def __init__(
        self, workbench: Workbench, jobs: int | None = None, shipped: Sequence[str | Model] = SHIPPED
    ) -> None:
        self._workbench = workbench
        self._models = list(map(load_model, shipped))
        views = [view for model in self._models for view in model.scorer.views]
        self.learner = Learner(
            workbench.pile, workbench.labelling.mask, views, seed=workbench.seed, jobs=jobs
        )
        self._site_of = {page: entry.site_key for page, entry in workbench.entries.items()}
        self._sound = [page for page, entry in workbench.entries.items() if not entry.defect]
        self._shipped: ShippedOpinions | None = None
        self._typicality: dict[str, float] = {}

    def choose(self, labels: Snapshot, count: int, candidates: int = MOST_CANDIDATES) -> list[str]:
        """Up to `count` pages, the most useful first. With no `candidates`, it goes by words alone."""
        rare = [genre for genre in labels.palette.genres if labels.found[genre.name] < FEW_LABELS]
        leads = {genre.name: leads_by_words(genre, self._workbench.pile) for genre in rare}
        # From the end of the random order, which the random stream reaches last.
        pool = self.learner.encode(self._sound[::-1][:candidates])
        unexplored: list[str] = []
        if rare and pool:
            shipped = self._shipped_opinions(pool)
            leads = {genre.name: interleaved([shipped.leads(genre), leads[genre.name]]) for genre in rare}
            unexplored = [pages[0] for pages in shipped.clusters if labels.closed.isdisjoint(pages)]
        strategy = RarestFirst(
            found=labels.found,
            leads={genre: self._open(pages, labels) for genre, pages in leads.items()},
            unexplored=unexplored,
            opinions=self._opinions(labels, pool),
            site_of=self._site_of,
        )
        return strategy.choose(count)

    def _open(self, pages: Sequence[str], labels: Snapshot) -> list[str]:
        return [
            page for page in pages if page not in labels.closed and not self._workbench.entries[page].defect
        ]

    def _opinions(self, labels: Snapshot, pool: Sequence[str]) -> Opinions | None:
        pages = self._open(pool, labels)
        if not pages or not (scorer := self.learner.train(labels.training, labels.palette)):
            return None
        if len(self._typicality) != len(pool):
            self._typicality = dict(zip(pool, typicality_of(self.learner.meanings(pool)), strict=True))
        typicality = np.array([self._typicality[page] for page in pages])
        return Opinions(pages, scorer.genres, self.learner.judge(scorer, pages), typicality)

    def _shipped_opinions(self, pool: Sequence[str]) -> ShippedOpinions:
        if self._shipped is None or len(self._shipped.pages) != len(pool):
            self._shipped = ShippedOpinions(self._models, self.learner, pool, self._workbench.seed)
        return self._shipped
