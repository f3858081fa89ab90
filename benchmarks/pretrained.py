"""What `train --encoder` adds on a sample of `registers`, kept and as a teacher."""

import argparse

import numpy as np

import genrebench
from benchmarks.corpora import corpus
from genrebench.cli.output import print_table
from genrebench.core.mask import NO_MASK
from genrebench.core.palette import Palette
from genrebench.core.sampling import RandomOrder
from genrebench.encoders.pretrained import PretrainedEncoder
from genrebench.models.corpus import EncodedPage, examples_of
from genrebench.models.multiview.classifier import DEFAULT_VIEWS, MultiViewClassifier
from genrebench.scale.encoding import encode_pages

LABELLED, UNLABELLED, TESTED = 1000, 2000, 1000


def micro_f1s(pages: list[EncodedPage], encoder: PretrainedEncoder, seed: int) -> list[float]:
    examples = examples_of(pages, Palette("registers", ()))
    rows = np.split(np.random.default_rng(seed).permutation(len(pages)), [LABELLED, LABELLED + UNLABELLED])
    labelled, pool, tested = map(examples.take, rows)
    scorers = (
        MultiViewClassifier().learn(labelled),
        MultiViewClassifier().learn(labelled, pool.features),
        MultiViewClassifier(teacher=encoder.views[0]).learn(labelled, pool.features),
        MultiViewClassifier(views=DEFAULT_VIEWS + encoder.views).learn(labelled),
    )
    truth, answers = tested.memberships, (scorer.judge(tested.features).best_labels for scorer in scorers)
    return [200 * (answer & truth).sum() / (answer.sum() + truth.sum()) for answer in answers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="FacebookAI/xlm-roberta-base")
    parser.add_argument("--seeds", type=int, default=3, help="Each divides the sample anew.")
    options = parser.parse_args()
    encoder = PretrainedEncoder.named(options.encoder)
    texts = RandomOrder(0, "sample").shuffled(genrebench.read(corpus("registers")), key=lambda page: page.id)
    pages = encode_pages(texts[: LABELLED + UNLABELLED + TESTED], DEFAULT_VIEWS + encoder.views, NO_MASK)
    means = np.mean([micro_f1s(pages, encoder, seed) for seed in range(options.seeds)], axis=0)
    names = ("fast views", "co-trained", "taught by the encoder", "with the encoder kept")
    print_table(
        ("model", "micro-F1", "gain"),
        [(n, f"{m:.1f}", f"{m - means[0]:+.1f}") for n, m in zip(names, means, strict=True)],
    )


if __name__ == "__main__":
    main()
