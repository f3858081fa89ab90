"""Learn the weights in genrebench/models/multiview/fit.py: python -m scripts.learn_fit_weights

Each trial trains a palette of a few genres of one corpus, and tries it on pages of all kinds from other
sites, often of another corpus and decade. The crawl's 300 evaluation pages take no part.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from benchmarks.web_shares import FORMAT_SHARES
from genrebench.core.palette import Palette
from genrebench.core.progress import track
from genrebench.core.sites import site_of
from genrebench.encoders.encoder import NO_ADDRESS, NO_MARKUP
from genrebench.encoders.hashed.encoder import SUBWORD_CUES
from genrebench.encoders.web import WEB_VIEW, web_weights
from genrebench.models.corpus import features_of
from genrebench.models.multiview.classifier import DEFAULT_VIEWS, MultiViewClassifier
from genrebench.models.multiview.fit import FitWeights, with_fit
from genrebench.models.scorer import Floats
from genrebench.models.training import TrainingPages
from scripts.fitting import fit_weights
from scripts.make_web_scores import held_out_scores
from scripts.model_data import CRAWL, HOME_CORPUS, Judged, encoded, judged_pages

# The palette, the corpus that it is tried on, the form of the pages, and the number of trials.
_TRIALS = (
    ("ki04", CRAWL, 0, 50),
    ("ki04", CRAWL, NO_MARKUP, 12),
    ("ki04", "wcxb-dev", 0, 14),
    ("ki04", "ki04", 0, 14),
    ("ki04", "ki04", NO_MARKUP + NO_ADDRESS, 8),
    ("modern", CRAWL, 0, 30),
    ("modern", "ki04", 0, 8),
    ("modern", "wcxb-dev", 0, 20),
    ("modern", "wcxb-dev", NO_MARKUP, 10),
    ("santini7", CRAWL, 0, 6),
    ("formats", "formats", 0, 20),
    ("registers", "registers", 0, 10),
)
_GENRES, _PAGES_A_GENRE, _MOST_TESTED = (2, 2, 3, 3, 5, 8, 8, 24), (10, 30, 100, 200), 800
_PENALTY = 2e-4


@dataclass(frozen=True)
class Trial:
    genres: list[str]
    trained: list[Judged]
    outside: list[Judged]
    tested: list[Judged]
    tested_corpus: str
    knows_tested_corpus: bool  # but for the tested pages' sites


@dataclass(frozen=True)
class Outcome:
    signs: Floats  # pages by weights
    chances: Floats  # that the best genre is right, if some genre fits
    right: np.ndarray


@cache
def pages_with_one_genre(palette: str, name: str, form: int) -> list[Judged]:
    judged = [
        item
        for item in judged_pages(palette, name, encoded(name, DEFAULT_VIEWS, form))
        if not item.page.defect
    ]
    if palette == "registers":  # the finest of a page's registers comes first
        return [replace(item, genres=sorted(item.genres, reverse=True)) for item in judged]
    return [item for item in judged if item.page.language == "en"]


def draw_trial(palette: str, tested_corpus: str, form: int, random: np.random.Generator) -> Trial:
    home, tested = (
        pages_with_one_genre(palette, name, form) for name in (HOME_CORPUS[palette], tested_corpus)
    )
    if tested_corpus == HOME_CORPUS[palette]:
        home, tested = ([item for item in home if _half_of(item) == half] for half in (0, 1))
    names, sizes = np.unique([item.genres[0] for item in home], return_counts=True)
    genres = random.permutation(names[sizes >= 30])[: random.choice(_GENRES)].tolist()
    home, size = [home[at] for at in random.permutation(len(home))], random.choice(_PAGES_A_GENRE)
    trained = [item for genre in genres for item in [each for each in home if each.genres[0] == genre][:size]]
    others = [item for item in home if set(genres).isdisjoint(item.genres)]
    outside = others[: random.choice((30, 150, 400))] if random.random() < 0.25 else []
    # Half of the crawl's pages of no genre are kept, as it was gathered for its forms.
    chances = np.array(
        [FORMAT_SHARES.get(item.genres[0], 1) ** 0.6 if item.genres else 0.5 for item in tested]
    )
    drawn = random.choice(
        len(tested), min(_MOST_TESTED, len(tested) * 4 // 5), False, chances / chances.sum()
    )
    knows = tested_corpus != HOME_CORPUS[palette] and not form and random.random() < 0.7
    return Trial(genres, trained, outside, [tested[at] for at in drawn], tested_corpus, knows)


def _half_of(item: Judged) -> int:
    return zlib.crc32(site_of(item.page.page).encode()) % 2


def outcome_of(trial: Trial, with_the_web: bool) -> Outcome:
    labelled = [item.page._replace(page=item.page.page.with_label(item.genres[0])) for item in trial.trained]
    examples = TrainingPages(Palette("", ()), labelled, [item.page for item in trial.outside]).examples()
    views = DEFAULT_VIEWS if with_the_web else SUBWORD_CUES.views
    hold_out = [] if trial.knows_tested_corpus else [trial.tested_corpus]
    plan = MultiViewClassifier(views=views, hold_out=hold_out).plan(examples)
    training = plan.training()
    fitted, tested = training.fit(), [item.page for item in trial.tested]
    features = features_of(tested)
    if trial.knows_tested_corpus:
        features.matrices[WEB_VIEW] = held_out_scores(trial.tested_corpus, tested, web_weights())
    sure = fitted.scorer.posterior(features)
    best = sure.probabilities.argmax(axis=1)
    signs = []
    for unit in np.eye(len(FitWeights._fields)):  # the log-odds are linear in the weights
        scorer = with_fit(fitted, training, examples.features, plan.background, FitWeights(*unit))
        of_genre = scorer.fit_by_genre(features)[np.arange(len(best)), best]
        signs.append(sure.evidence @ scorer.fusions[0].fit_weights + of_genre)
    right = [
        examples.palette.names[genre] in item.genres for genre, item in zip(best, trial.tested, strict=True)
    ]
    return Outcome(np.column_stack(signs), sure.confidence, np.array(right))


def trials() -> Iterator[Trial]:
    random = np.random.default_rng(0)
    for palette, tested_corpus, form, count in _TRIALS:
        yield from (draw_trial(palette, tested_corpus, form, random) for _ in range(count))


def learnt_weights(outcomes: list[Outcome]) -> FitWeights:
    """Each trial counts alike."""
    signs, chances, right = (
        np.concatenate(each) for each in zip(*(vars(o).values() for o in outcomes), strict=True)
    )
    shares = np.concatenate([np.full(len(each.right), 1 / len(each.right)) for each in outcomes]) / len(
        outcomes
    )

    return FitWeights(*fit_weights(signs, chances, right, shares, _PENALTY).round(2).tolist())


def main() -> None:
    for name, with_the_web in (("WITH_THE_WEB", True), ("WITHOUT_THE_WEB", False)):
        outcomes = [outcome_of(trial, with_the_web) for trial in track(list(trials()), "Trying palettes")]
        print(name, "=", learnt_weights(outcomes))


if __name__ == "__main__":
    main()
