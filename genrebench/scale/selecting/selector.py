"""What a worker does with a batch for `select`: label it, keep some pages, and pack those."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from genrebench.core.errors import InputError
from genrebench.core.page_batch import PageBatch
from genrebench.core.palette import Palette
from genrebench.core.sites import site_of
from genrebench.encoders.encoder import View
from genrebench.io.readers.input_rows import PageRows
from genrebench.scale.selecting.labellers import Labeller, Outcome, own_labels, with_languages
from genrebench.scale.selecting.packing import KeptPages, Packed, Packer
from genrebench.scale.selecting.saved_labels import NO_PREDICTION, OTHER_CONTENT
from genrebench.scale.workers.task import SAMPLE_PAGES


@dataclass(frozen=True)
class Criteria:
    keep: tuple[str, ...]
    languages: tuple[str, ...]
    pages_per_genre: int | None
    pages_per_site: int | None
    palette: Palette

    def __post_init__(self) -> None:
        for name in ("pages_per_genre", "pages_per_site"):
            if (quota := getattr(self, name)) is not None and quota < 1:
                raise InputError(f"{name} is {quota}; give 1 or more, or leave it out.")

    @property
    def has_quotas(self) -> bool:
        return bool(self.pages_per_genre or self.pages_per_site)

    def genres_of(self, outcome: Outcome) -> frozenset[str]:
        """Those for whose sake a page is kept, and whose quotas it counts towards."""
        if not self.keep:
            return frozenset(filter(None, [outcome.label]))
        return self.palette.with_ancestors(outcome.labels).intersection(self.keep)

    def objection_to(self, outcome: Outcome) -> str | None:
        if (self.keep or self.pages_per_genre) and not self.genres_of(outcome):
            return "other_genre" if outcome.labels else outcome.reason or "unlabelled"
        if self.languages and outcome.language not in self.languages:
            return "other_language" if outcome.language else outcome.reason
        return None


@dataclass(frozen=True)
class Choice:
    """Of one batch. Under a quota its pages are not yet packed, as only one process can count them."""

    pages: int
    dropped: Counter[str]
    unmatched: int  # pages that a file of predictions says nothing of
    contradicted: int  # those of them whose id or address it has for another page
    kept: KeptPages | Packed
    sites: list[str]

    def __len__(self) -> int:
        return self.pages


@dataclass(frozen=True)
class Selector:
    labeller: Labeller | None  # without one, pages keep their own labels
    criteria: Criteria
    packer: Packer

    @property
    def views(self) -> list[View]:
        return self.labeller.views if self.labeller else []

    @property
    def settings(self) -> str:
        return repr((self.labeller and self.labeller.settings, self.criteria, self.packer))

    def __call__(self, batch: PageBatch) -> Choice:
        if batch.rows is None:  # a worker's samples, which only serve to load the code
            batch = replace(batch, rows=PageRows(SAMPLE_PAGES))
        outcomes = self.labeller(batch) if self.labeller else own_labels(batch)
        return self._choose(batch, with_languages(outcomes, batch) if self.criteria.languages else outcomes)

    def unreadable(self, batch: PageBatch, reason: str) -> Choice:
        """Only what parses no page is done for it."""
        if self.labeller and self.labeller.views:
            outcomes = [Outcome()] * len(batch)
        else:
            outcomes = self.labeller(batch) if self.labeller else own_labels(batch)
        return self._choose(batch, [outcome._replace(reason=reason) for outcome in outcomes], reason)

    def _choose(self, batch: PageBatch, outcomes: list[Outcome], problem: str | None = None) -> Choice:
        objection_to = cache(self.criteria.objection_to)  # few pages differ in more than their confidence
        objections = [
            objection_to(Outcome(one.label, tuple(one.labels), None, one.language, one.reason))
            for one in outcomes
        ]
        places = [place for place, objection in enumerate(objections) if objection is None]
        kept: Any = KeptPages(batch, outcomes).take(places)
        sites = []
        if self.criteria.pages_per_site:
            sites = list(map(site_of, kept.pages.rows.pages(kept.ids, with_labels=False)))
        return Choice(
            pages=len(batch),
            dropped=Counter(filter(None, objections)),
            unmatched=sum(outcome.reason in (NO_PREDICTION, OTHER_CONTENT) for outcome in outcomes),
            contradicted=sum(outcome.reason == OTHER_CONTENT for outcome in outcomes),
            kept=kept if self.criteria.has_quotas else self.packer(kept, problem),
            sites=sites,
        )
