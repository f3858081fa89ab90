"""Time `compare` beside `predict` on 10, 10,000 and 100,000 texts, with every shipped model, on one core.

Run: python -m benchmarks.compare_speed
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from benchmarks.corpora import corpus
from benchmarks.timing import best_seconds, cpu_seconds, run_quietly
from genrebench.cli.output import print_table

_SIZES = (10, 10_000, 100_000)


def main() -> None:
    texts, rows = pq.read_table(corpus("formats"), columns=["url", "text", "topic"]), []
    with tempfile.TemporaryDirectory() as scratch:
        pages = Path(scratch, "pages.parquet")
        commands = {
            "predict": ["predict", "-o", Path(scratch, "predictions.parquet")],
            "compare": ["compare"],
            "compare --by topic": ["compare", "--by", "topic"],
        }
        works = {
            name: partial(run_quietly, [sys.executable, "-m", "genrebench", *words, pages, "--jobs", 1])
            for name, words in commands.items()
        }
        for size in _SIZES:
            drawn = np.random.default_rng(0).integers(len(texts), size=size)
            pq.write_table(texts.take(drawn), pages, row_group_size=5000)
            rows.append([size, *best_seconds(works, rounds=1, clock=cpu_seconds).values()])
    print_table(["Texts", *commands], rows, "Seconds of CPU time")


if __name__ == "__main__":
    main()
