"""How near `compare` comes to the true shares, and how often its intervals hold them.

A model learns from 60% of a corpus's sites. Pages of the others are drawn, with replacement, into 200 mixes:
a third at the web's shares (for other corpora than `formats`, their own), a third at random shares, and a
third at shares so uneven that a few genres hold most pages. The estimator was tuned on split 0.

Fails unless the error is at most half that of counting labels, and 90% of the intervals hold the truth.

Run: python -m benchmarks.shares [--split N] [CORPUS]...
"""

import argparse
import sys
from collections.abc import Iterator
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray

import genrebench
from benchmarks.corpora import corpus
from benchmarks.web_shares import FORMAT_SHARES
from genrebench.cli.output import print_table
from genrebench.core.page import Page
from genrebench.core.page_batch import in_batches
from genrebench.core.sampling import RandomOrder
from genrebench.core.sites import site_of
from genrebench.models.model import Model
from genrebench.models.predictor import Predictor
from genrebench.shares.competence import with_unjudged_languages
from genrebench.shares.estimate import Estimator
from genrebench.shares.sample import SampledPages, Sampler

_MIXES, _SIZES, _JUDGED_SIZE = 200, (100, 1000, 5000), 1000
_TRAINING_SITES = 0.6
_CONCENTRATIONS = {"usual": None, "random": 1.0, "uneven": 0.2}  # of the Dirichlet distribution


def split_by_site(pages: list[Page], split: int) -> tuple[list[Page], list[Page]]:
    sites = RandomOrder(split, "shares").shuffled({site_of(page) for page in pages}, key=str)
    training = set(sites[: round(_TRAINING_SITES * len(sites))])
    return [p for p in pages if site_of(p) in training], [p for p in pages if site_of(p) not in training]


def predicted(model: Model, pages: list[Page]) -> tuple[SampledPages, NDArray[np.bool_]]:
    """The model's opinions, and the truth as pages by genres."""
    sampler, predictor = Sampler(np.random.default_rng(0)), Predictor([model])
    for batch in in_batches(pages):
        sampler.add(predictor(batch), groups=batch.ids)
    sample, labels = sampler.sample(), {page.id: page.labels for page in pages}
    return sample, np.array([[genre in labels[id] for genre in model.palette.names] for id in sample.groups])


def mixes(
    truth: NDArray[np.bool_], genres: tuple[str, ...], size: int
) -> Iterator[tuple[str, NDArray[np.intp]]]:
    """A page of several genres is drawn for its rarest."""
    random, drawn_for = np.random.default_rng(size), np.where(truth, truth.sum(axis=0), np.inf).argmin(axis=1)
    sizes = np.bincount(drawn_for, minlength=len(genres))
    usual = (
        np.array([FORMAT_SHARES[genre] for genre in genres]) if set(genres) == set(FORMAT_SHARES) else sizes
    )
    for kind, concentration in islice(cycle(_CONCENTRATIONS.items()), _MIXES):
        shares = random.dirichlet(np.full(len(genres), concentration)) if concentration else usual
        chances = shares[drawn_for] / sizes[drawn_for]
        yield kind, random.choice(len(truth), size, p=chances / chances.sum())


def measure(
    estimator: Estimator, pages: SampledPages, truth: NDArray[np.bool_], size: int
) -> dict[str, NDArray]:
    """By kind of mix, the means over genres and mixes, in percent."""
    figures: dict[str, list[list[float]]] = {"all": [], **{kind: [] for kind in _CONCENTRATIONS}}
    random = np.random.default_rng(0)
    for kind, rows in mixes(truth, estimator.model.palette.names, size):
        mix, true = pages.only(rows), truth[rows].mean(axis=0)
        opinions = with_unjudged_languages(mix.by_model[0], mix.languages, estimator)
        estimate = estimator.estimate(opinions, mix.same_site(), random).among(size)
        low, high = estimate.intervals(random)[:-1].T
        guesses = (
            estimate.shares[:-1],
            opinions.labels.mean(axis=0),
            opinions.labels.sum(axis=0) / opinions.labels.any(axis=1).sum(),
            opinions.best_labels.mean(axis=0),
        )
        errors = [np.abs(guess - true).mean() for guess in guesses]
        row = [*errors, ((low <= true) & (true <= high)).mean(), (high - low).mean()]
        figures["all"].append(row)
        figures[kind].append(row)
    return {kind: 100 * np.mean(rows, axis=0) for kind, rows in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=["formats", "wcxb-dev"], metavar="CORPUS")
    parser.add_argument("--split", type=int, default=1)
    options, failed = parser.parse_args(), False
    for name in options.corpora:
        training, others = split_by_site(list(genrebench.read(corpus(name))), options.split)
        model = genrebench.train(training, all_splits=True)
        estimator, (pages, truth), rows = Estimator(model), predicted(model, others), []
        for size in _SIZES:
            figures = measure(estimator, pages, truth, size)
            rows += [[size, kind, *row.tolist()] for kind, row in figures.items()]
            error, counting, *_, held, _ = figures["all"]
            failed |= held < 90 or (size == _JUDGED_SIZE and error > counting / 2)
        headers = ["Pages", "Mixes", "compare", "Labels", "Of labelled", "Best", "Truth held", "Width"]
        print_table(headers, rows, f"{name}: mean absolute error, coverage and width, in percent")
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
