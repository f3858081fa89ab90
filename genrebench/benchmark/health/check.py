"""Run every check on a built benchmark."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genrebench.benchmark.assembly import Assembly
from genrebench.benchmark.evaluation.crossval import out_of_fold
from genrebench.benchmark.evaluation.systems import DEFAULT_SEED, views_for
from genrebench.benchmark.health import shortcuts
from genrebench.benchmark.health.bare_pages import bare_genres, bare_pages_among, has_little_text
from genrebench.benchmark.health.baselines import model_baselines, simple_baselines
from genrebench.benchmark.health.leaks import Naming, naming_of, word_leaks, words_in
from genrebench.benchmark.health.models import hold_out_sources, source_effects, suspects_among
from genrebench.benchmark.health.result import Finding, Health, Shortcut
from genrebench.benchmark.health.spread import by_genre, crossing_sites, mirrors, narrow_genres, spread_of
from genrebench.core.label_sets import main_genre_sizes, rarest_main_genres
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.sampling import RandomOrder
from genrebench.core.sites import has_site
from genrebench.document.batch import Documents
from genrebench.encoders.encoder import Encoder, Matrix, View, one_object_each
from genrebench.io.readers.benchmark_folder import read_benchmark
from genrebench.models.common_form import in_common_form
from genrebench.models.corpus import EncodedPage, examples_of, features_of
from genrebench.models.folds import make_folds
from genrebench.models.methods import DEFAULT_METHOD, new_classifier
from genrebench.scale.encoding import encode_pages

SAMPLE_PAGES = 2500
# Baselines that read content are trained on a whole benchmark or not at all: a sample would score lower.
BASELINE_PAGES = 10_000

_FOLDS = 5
_FEWEST_SITES = 5  # of each of two genres, for a model to learn anything in folds by site


class _Cues(NamedTuple):
    """Of a masked page."""

    naming: Naming
    length: int
    language: str
    has_little_text: bool


class _CueEncoder(Encoder):
    @property
    def views(self) -> tuple[View, ...]:
        return (View("cues", self, width=1),)

    def encode(self, documents: Documents) -> Sequence[Matrix]:
        pages = zip(documents, documents.languages, strict=True)
        cues = (
            _Cues(naming_of(page), len(page.text), language, has_little_text(page))
            for page, language in pages
        )
        return [one_object_each(cues)]


(_CUES,) = _CueEncoder("health", 1).views


def check_health(folder: Path, assembly: Assembly, jobs: int | None = None) -> Health:
    info, pages = assembly.info, assembly.pages
    spreads = [spread_of(genre, own) for genre, own in by_genre(pages).items()]
    findings = [
        *(Finding("few_sites", warning) for warning in assembly.thin_genres),
        *narrow_genres(pages, spreads),
        *crossing_sites(pages),
        *mirrors(pages, assembly.drops),
    ]
    baselines = simple_baselines(folder, pages, info.palette)
    health = Health(findings, spreads, _by_provenance(pages, info.palette), baselines=baselines)

    sampled_ids = set(RandomOrder(info.seed, "health").sample((page.id for page in pages), SAMPLE_PAGES))
    with_baselines = len(pages) <= BASELINE_PAGES
    views = [*views_for([DEFAULT_METHOD], baselines=with_baselines), _CUES]

    def encoded_with(mask: Mask) -> list[EncodedPage]:
        needed = (page for page in read_benchmark(folder) if with_baselines or page.id in sampled_ids)
        return encode_pages(needed, views, mask, jobs)

    encoded = encoded_with(info.mask)
    sampled = [item for item in encoded if item.page.id in sampled_ids]
    sample, cues = [item.page for item in sampled], features_of(sampled).objects(_CUES) if sampled else []

    has_little = [item.features.dense(_CUES)[item.row].has_little_text for item in encoded]
    health = replace(health, bare_pages=bare_pages_among(encoded, has_little, info.palette))
    findings += bare_genres([item.page for item in encoded], health.bare_pages)
    findings += word_leaks(sample, [each.naming for each in cues])
    sites = Counter(genre for genre, _ in {(genre, page.site) for page in sample for genre in page.labels})
    if sum(count >= _FEWEST_SITES for count in sites.values()) < 2:
        text = f"No model was trained for the checks: that needs two genres of {_FEWEST_SITES} sites each."
        return replace(health, findings=[*findings, Finding("too_small", text)])
    guessed = health.shortcuts + _by_content(sample, cues, info.palette)
    findings += shortcuts.giveaways(guessed, len(sample))
    encoded = in_common_form(encoded, info.mask, encoded_with)[0]
    if with_baselines:
        baselines += model_baselines([item.page for item in encoded], examples_of(encoded, info.palette))
    health = replace(health, findings=findings, shortcuts=guessed, baselines=baselines)
    return _with_models(health, [item for item in encoded if item.page.id in sampled_ids], info.palette)


def _by_provenance(pages: Sequence[Page], palette: Palette) -> list[Shortcut]:
    labels = rarest_main_genres(pages, palette)
    sites = [page.site if has_site(page) else None for page in pages]
    cues = {"site": sites, "source": [page.source for page in pages]}
    guesses = {cue: shortcuts.from_category(values, labels) for cue, values in cues.items() if any(values)}
    largest = max(main_genre_sizes(pages, palette).values())
    return [Shortcut(shortcuts.MAJORITY, largest / len(pages)), *shortcuts.scored(guesses, pages)]


def _by_content(pages: list[Page], cues: list[_Cues], palette: Palette) -> list[Shortcut]:
    labels, sites = rarest_main_genres(pages, palette), [str(page.site) for page in pages]
    from_words = partial(shortcuts.from_words, labels=labels, sites=sites)
    namings = [each.naming for each in cues]
    guesses = {
        "length": shortcuts.from_length([each.length for each in cues], labels, sites),
        "language": shortcuts.from_category([each.language for each in cues], labels),
    }
    if any(naming.title for naming in namings):
        guesses["title"] = from_words([naming.title for naming in namings])
    if any(page.evidence for page in pages):
        evidence = [words_in(page.evidence) for page in pages]
        visible = [
            own & (naming.title | naming.address) for own, naming in zip(evidence, namings, strict=True)
        ]
        guesses |= {"evidence": from_words(evidence), "evidence left in the masked page": from_words(visible)}
    return shortcuts.scored(guesses, pages)


def _with_models(health: Health, sampled: list[EncodedPage], palette: Palette) -> Health:
    pages = [item.page for item in sampled]
    examples = examples_of(sampled, palette)
    classifier = new_classifier(DEFAULT_METHOD, DEFAULT_SEED)
    folds = make_folds(examples.labels, examples.sites, _FOLDS, DEFAULT_SEED)
    judged = out_of_fold(classifier, examples, folds)
    right = examples.memberships[np.arange(len(pages)), judged.best]
    held_out = hold_out_sources(classifier, pages, examples, right)
    return replace(
        health,
        findings=[*health.findings, *source_effects(held_out)],
        sampled_pages=len(pages),
        accuracy=float(right.mean()),
        held_out_sources=held_out,
        suspects=suspects_among(pages, examples, judged.probabilities),
    )
