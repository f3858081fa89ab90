"""`predict` in CPU time on one core, beside lexbor's parse alone and rs-trafilatura.

rs-trafilatura needs Python 3.12. All get the same pages from memory. Loading the models is left out;
benchmarks.startup measures that.
"""

import argparse
from collections.abc import Callable
from importlib.util import find_spec

from selectolax.lexbor import LexborHTMLParser

import genrebench
from benchmarks.corpora import corpus
from benchmarks.timing import best_seconds, cpu_seconds, use_one_core
from genrebench.cli.output import print_table
from genrebench.core.page_batch import in_batches
from genrebench.models.model import SHIPPED

FLOOR, PEER = "lexbor's parse alone", "rs-trafilatura"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="wcxb-dev")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    use_one_core()
    pages = list(genrebench.read(corpus(options.corpus)))
    models = [genrebench.load_model(name) for name in SHIPPED]
    batches = [batch.in_utf8() for batch in in_batches(pages)]  # as they are for the parser
    works: dict[str, Callable[[], object]] = {
        FLOOR: lambda: all(LexborHTMLParser(page.html or b"") for page in pages),
        "predict, one model": lambda: genrebench.predict(pages, models=models[:1], jobs=1),
        "predict, all shipped palettes": lambda: genrebench.predict(pages, models=models, jobs=1),
        "of which the fingerprints": lambda: [batch.fingerprints() for batch in batches],
    }
    if find_spec("rs_trafilatura"):
        from rs_trafilatura import extract

        texts = [(page.markup(), page.url) for page in pages]
        works[PEER] = lambda: [extract(html, url=url).page_type for html, url in texts]
    seconds = best_seconds(works, options.rounds, cpu_seconds)
    rows = [
        (
            name,
            round(len(pages) / taken),
            f"{taken / seconds[FLOOR]:.2f}",
            f"{seconds[PEER] / taken:.1f}" if PEER in seconds else None,
        )
        for name, taken in seconds.items()
    ]
    print_table(("work", "pages a second", "times the floor's time", f"times {PEER}'s speed"), rows)


if __name__ == "__main__":
    main()
