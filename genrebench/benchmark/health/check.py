"""Run every check on a built benchmark."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from genrebench.benchmark.assembly import Assembly
from genrebench.benchmark.evaluation.baselines import four_gram_slots
from genrebench.benchmark.evaluation.crossval import out_of_fold
from genrebench.benchmark.health import shortcuts
from genrebench.benchmark.health.baselines import model_baselines, simple_baselines
from genrebench.benchmark.health.leaks import Naming, naming_of, word_leaks, words_in
from genrebench.benchmark.health.models import hold_out_sources, source_effects, suspects_among
from genrebench.benchmark.health.result import Finding, Health, Shortcut
from genrebench.benchmark.health.spread import by_genre, mirrors, narrow_genres, spread_of
from genrebench.benchmark.settings import draw
from genrebench.core.errors import UnreadablePage
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.progress import track
from genrebench.document.document import parse
from genrebench.io.readers.benchmark_folder import BenchmarkInfo, read_benchmark
from genrebench.models.estimator import Examples
from genrebench.models.folds import make_folds
from genrebench.models.methods import DEFAULT_METHOD, new_classifier, scorer_type
from genrebench.scale.workers import map_pages

SAMPLE_PAGES = 2500

_FOLDS = 5
_FEWEST_SITES = 5  # of each of two genres, for a model to learn anything in folds by site


class _Cues(NamedTuple):
    """Of a masked page."""

    naming: Naming
    length: int
    language: str
    four_grams: Any
    encoded: Any  # by the default method


def check_health(folder: Path, assembly: Assembly, jobs: int | None = None) -> Health:
    info, pages = assembly.info, assembly.pages
    spreads = [spread_of(genre, own) for genre, own in by_genre(pages).items()]
    findings = [
        *(Finding("few_sites", warning) for warning in assembly.thin_genres),
        *narrow_genres(pages, spreads),
        *mirrors(pages, assembly.drops),
    ]
    health = Health(findings, spreads, _by_provenance(pages), baselines=simple_baselines(folder, pages))
    sample, cues = _sample(folder, assembly, jobs)
    findings += word_leaks(sample, [each.naming for each in cues])
    sites = Counter(genre for genre, _ in {(page.label, page.site) for page in sample})
    if sum(count >= _FEWEST_SITES for count in sites.values()) < 2:
        text = f"No model was trained for the checks: that needs two genres of {_FEWEST_SITES} sites each."
        return replace(health, findings=[*findings, Finding("too_small", text)])
    guessed = health.shortcuts + _by_content(sample, cues)
    findings += shortcuts.giveaways(guessed, len(sample))
    return _with_models(replace(health, findings=findings, shortcuts=guessed), sample, cues, info)


def _sample(folder: Path, assembly: Assembly, jobs: int | None) -> tuple[list[Page], list[_Cues]]:
    info = assembly.info
    drawn = heapq.nsmallest(SAMPLE_PAGES, assembly.pages, key=lambda page: draw(info.seed, "health", page.id))
    facts = {page.id: page for page in drawn}
    pages = (page for page in read_benchmark(folder) if page.id in facts)
    results = track(map_pages(partial(_cues_of, info.mask), pages, jobs), "Checking health", len(drawn))
    cues = {page.id: found for page, found in results if not isinstance(found, UnreadablePage)}
    return [facts[name] for name in cues], list(cues.values())


def _cues_of(mask: Mask, page: Page) -> _Cues:
    document = parse(page, mask)
    encoded = scorer_type(DEFAULT_METHOD).encode(document)
    return _Cues(
        naming_of(document), len(document.text), document.language, four_gram_slots(document), encoded
    )


def _by_provenance(pages: Sequence[Page]) -> list[Shortcut]:
    labels = [str(page.label) for page in pages]
    cues = {"site": [page.site for page in pages], "source": [page.source for page in pages]}
    return [
        Shortcut(shortcuts.MAJORITY, max(Counter(labels).values()) / len(labels)),
        *(
            Shortcut(cue, shortcuts.from_category(values, labels))
            for cue, values in cues.items()
            if any(values)
        ),
    ]


def _by_content(pages: list[Page], cues: list[_Cues]) -> list[Shortcut]:
    labels, sites = [str(page.label) for page in pages], [str(page.site) for page in pages]
    from_words = partial(shortcuts.from_words, labels=labels, sites=sites)
    namings = [each.naming for each in cues]
    scores = {
        "length": shortcuts.from_length([each.length for each in cues], labels, sites),
        "language": shortcuts.from_category([each.language for each in cues], labels),
    }
    if any(naming.title for naming in namings):
        scores["title"] = from_words([naming.title for naming in namings])
    if any(page.evidence for page in pages):
        evidence = [words_in(page.evidence) for page in pages]
        visible = [
            own & (naming.title | naming.address) for own, naming in zip(evidence, namings, strict=True)
        ]
        scores |= {"evidence": from_words(evidence), "evidence left in the masked page": from_words(visible)}
    return [Shortcut(cue, accuracy) for cue, accuracy in scores.items()]


def _with_models(health: Health, pages: list[Page], cues: list[_Cues], info: BenchmarkInfo) -> Health:
    palette = info.palette.for_labels(str(page.label) for page in pages)
    labels = np.array([palette.names.index(str(page.label)) for page in pages])
    examples = Examples(
        [each.encoded for each in cues], labels, np.array([p.site for p in pages], object), palette
    )
    classifier = new_classifier(DEFAULT_METHOD, info.seed)
    judged = out_of_fold(classifier, examples, make_folds(labels, examples.sites, _FOLDS, info.seed))
    right = judged.best == labels
    held_out = hold_out_sources(classifier, pages, examples, right)
    four_grams = replace(examples, encoded=[each.four_grams for each in cues])
    return replace(
        health,
        findings=[*health.findings, *source_effects(held_out)],
        sampled_pages=len(pages),
        accuracy=float(right.mean()),
        held_out_sources=held_out,
        suspects=suspects_among(pages, examples, judged.probabilities),
        baselines=[*health.baselines, *model_baselines(classifier, pages, examples, four_grams)],
    )
