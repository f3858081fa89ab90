"""From the predictions for each input to a comparison."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from genrebench.core.errors import InputError
from genrebench.core.progress import track
from genrebench.ledger.annotations import Verdict
from genrebench.models.enough_pages import are_enough_in_all
from genrebench.models.model import Model
from genrebench.shares.auditing import audited
from genrebench.shares.clustering import with_cluster_error
from genrebench.shares.competence import with_unjudged_languages
from genrebench.shares.differences import real_differences
from genrebench.shares.estimate import Estimate, Estimator
from genrebench.shares.grouping import SITE
from genrebench.shares.judged_labels import FoundVerdict, JudgedLabels
from genrebench.shares.result import AppliedPalette, Basis, Comparison, Corpus, Share
from genrebench.shares.sample import Predicted, SampledPages, Sampler

OTHER_GROUPS, NO_GROUP = "(other)", "(unknown)"

_MOST_UNJUDGED = 0.5  # beyond this, no share says anything of the whole


class Comparer:
    """Is given the inputs one after another, and holds the pages of only one at a time."""

    def __init__(
        self,
        models: Sequence[Model],
        *,
        by: str | None,
        most_groups: int,
        verdicts: Sequence[Verdict],
        seed: int,
    ) -> None:
        self._estimators = dict(zip(_names_of(models), map(Estimator, models), strict=True))
        self._by, self._most_groups, self._verdicts, self._seed = by, most_groups, verdicts, seed
        self._corpora: list[Corpus] = []
        self._estimates: dict[str, dict[Corpus, Estimate]] = {name: {} for name in self._estimators}
        self._shares: list[Share] = []
        self._bases: list[Basis] = []

    def add(self, input: str, predictions: Iterable[Predicted]) -> None:
        sampler, judged = Sampler(np.random.default_rng(self._seed)), JudgedLabels(self._verdicts)
        for batch, groups, clusters in track(predictions, "Predicting pages", size_of=lambda p: len(p.batch)):
            sampler.add(batch, groups, clusters)
            if self._verdicts:
                judged.look_through(batch, groups)
        if not sampler.pages:
            raise InputError(f"{input} holds no page; leave it out.")
        if self._by and set(sampler.pages) == {None}:
            raise InputError(f"No page of {input} has a {self._by}; split by something else.")
        sample, found = sampler.sample(), judged.found()
        for name, members in self._groups(sampler.pages, sample):
            pages = sample.only(np.array([group in members for group in sample.groups.tolist()]))
            corpus = Corpus(input, name, sum(sampler.pages[group] for group in members))
            self._estimate(corpus, pages, [each for each in found if each.group in members])

    def comparison(self) -> Comparison:
        models = {name: estimator.model for name, estimator in self._estimators.items()}
        palettes = [_applied(name, model) for name, model in models.items()]
        differences = [
            found
            for name in models
            for found in real_differences(self._estimates[name], name, models[name].palette)
        ]
        return Comparison(
            by=self._by,
            corpora=self._corpora,
            palettes=palettes,
            shares=self._shares,
            differences=sorted(differences, key=lambda each: -each.difference),
            bases=self._bases,
        )

    def _groups(
        self, sizes: Counter[str | None], sample: SampledPages
    ) -> Iterator[tuple[str | None, set[str | None]]]:
        """The name of each group to report, and the values that it stands for."""
        sampled = set(sample.groups.tolist())
        named = sorted(filter(None, sampled), key=lambda group: (-sizes[group], group))[: self._most_groups]
        if all(group.isdecimal() for group in named):  # such as years
            named.sort(key=lambda group: (len(group), group))
        yield from ((group, {group}) for group in named)
        if (others := set(sizes) - {None, *named}) & sampled:
            yield OTHER_GROUPS, others
        if None in sampled:
            yield NO_GROUP if self._by else None, {None}

    def _estimate(self, corpus: Corpus, pages: SampledPages, found: list[FoundVerdict]) -> None:
        is_one_site = self._by == SITE and corpus.group not in (OTHER_GROUPS, NO_GROUP)
        same_site = 1.0 if is_one_site else pages.same_site()
        self._corpora.append(corpus)
        for place, (name, estimator) in enumerate(self._estimators.items()):
            opinions = with_unjudged_languages(pages.by_model[place], pages.languages, estimator)
            unjudged = float(opinions.is_unjudged.mean())
            is_set_aside = opinions.is_unjudged & ~pages.by_model[place].is_unjudged
            basis = Basis(
                input=corpus.input,
                group=corpus.group,
                palette=name,
                contentless=float(opinions.is_contentless.mean()),
                unjudged=unjudged,
                uncorrected=0.0,
                verdicts=0,
                has_shares=unjudged <= _MOST_UNJUDGED,
                foreign=float((opinions.is_unjudged & opinions.is_foreign).mean()),
                unsure=float((is_set_aside & ~opinions.is_foreign).mean()),
            )
            if not basis.has_shares:
                self._bases.append(basis)
                continue
            # Seeded anew, so that a share does not depend on what else is compared.
            random = np.random.default_rng(self._seed)
            estimate, palette = estimator.estimate(opinions, same_site, random), estimator.model.palette
            labelled = opinions.only(~opinions.is_unjudged).labelled
            if verdicts := [each.verdict for each in found if each.model == place]:
                estimate = audited(estimate, labelled, verdicts, palette=palette, random=random)
            estimate = estimate.among(opinions.pages)
            estimate = with_cluster_error(estimate, opinions, pages.clusters, pages.cluster_chances, random)
            self._estimates[name][corpus] = estimate
            intervals, counted = estimate.intervals(random).tolist(), opinions.labelled
            self._shares += [
                Share(
                    input=corpus.input,
                    group=corpus.group,
                    palette=name,
                    genre=genre,
                    share=float(estimate.shares[column]),
                    interval=tuple(intervals[column]),
                    labelled=float(counted[column]),
                )
                for column, genre in enumerate([*palette.names, None])
            ]
            self._bases.append(
                replace(basis, uncorrected=float(estimate.uncorrected), verdicts=len(verdicts))
            )


def _applied(name: str, model: Model) -> AppliedPalette:
    pages = 0
    if held_out := model.scorer.held_out:  # a page is there once in each of its forms
        pages = int(np.unique(held_out.forms, return_counts=True)[1].max(initial=0))
    is_measured = are_enough_in_all(pages, len(model.palette.names))
    return AppliedPalette(name, model.digest, model.palette.multi_label, is_measured, pages)


def _names_of(models: Sequence[Model]) -> list[str]:
    """Two models of one palette are told apart by their digests."""
    times = Counter(model.palette.name for model in models)
    return [m.palette.name + f" {m.digest[:8]}" * (times[m.palette.name] > 1) for m in models]
