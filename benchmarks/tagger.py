"""The shipped tagger's accuracy on the treebanks' test splits, given their tokens."""

import numpy as np
import pyarrow.parquet as pq

from benchmarks.corpora import corpus
from genrebench.cli.output import print_table
from genrebench.document.tagger import POS_TAGS, tag
from genrebench.document.tokens import Tokens


def accuracy(treebank: str) -> float:
    test = pq.read_table(corpus(treebank), filters=[("split", "=", "test")])
    found = np.array(POS_TAGS)[tag(Tokens.from_sentences(test["tokens"].to_pylist()))]
    return float(np.mean(found == np.concatenate(test["xpos"].to_pylist())))


if __name__ == "__main__":
    print_table(
        ["Test split", "Accuracy"], [(name, f"{accuracy(name):.2%}") for name in ("ud-ewt", "ud-gum")]
    )
