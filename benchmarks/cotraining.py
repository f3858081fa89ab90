"""What co-training adds to ten labels a genre, as the mean of ten seeds.

A third of the sites are held out for testing. The other pages, less the labelled, are the unlabelled pool.
"""

import numpy as np

import genrebench
from benchmarks.corpora import corpus
from genrebench.cli.output import print_table
from genrebench.core.mask import NO_MASK
from genrebench.core.palette import Palette
from genrebench.models.corpus import examples_of
from genrebench.models.folds import make_folds
from genrebench.models.multiview.classifier import MultiViewClassifier
from genrebench.scale.encoding import encode_pages

LABELS_A_GENRE = 10


def accuracies(name: str, seeds: range) -> np.ndarray:
    """For each seed, the accuracy without and with the unlabelled pages."""
    pages = encode_pages(genrebench.read(corpus(name)), MultiViewClassifier().needed_views(), NO_MASK)
    examples = examples_of(pages, Palette(name, ()))
    results = []
    for seed in seeds:
        pool, test = next(make_folds(examples.labels, examples.sites, 3, seed))
        random = np.random.default_rng(seed)
        by_genre = (pool[examples.labels[pool] == genre] for genre in range(len(examples.palette.genres)))
        given = np.concatenate([random.choice(rows, LABELS_A_GENRE, replace=False) for rows in by_genre])
        unlabelled, tested = examples.take(np.setdiff1d(pool, given)).features, examples.take(test)
        scorers = [
            MultiViewClassifier(seed).learn(examples.take(given), pages) for pages in (None, unlabelled)
        ]
        results.append([(scorer.judge(tested.features).best == tested.labels).mean() for scorer in scorers])
    return np.array(results)


def main() -> None:
    rows = []
    for name in ("ki04", "wcxb-dev"):
        alone, together = accuracies(name, range(10)).T
        gains = 100 * (together - alone)
        spread = f"{gains.mean():+.1f} ({gains.min():+.1f} to {gains.max():+.1f})"
        rows.append((name, f"{alone.mean():.1%}", f"{together.mean():.1%}", spread, int((gains == 0).sum())))
    print_table(("corpus", "supervised", "co-trained", "gain in points (range)", "seeds unchanged"), rows)


if __name__ == "__main__":
    main()
