"""`select` beside `predict`, as whole processes on one core, in CPU time, with the model `modern`.

The HTML is wcxb-dev and the texts are those of formats, each repeated under new ids, in one Parquet file.
"""

import argparse
import sys
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import corpus
from benchmarks.timing import best_seconds, cpu_seconds, run_quietly, use_one_core
from genrebench.cli.output import print_table
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import write_rows

CASES = ("wcxb-dev:10", "wcxb-dev:10000", "formats:10000", "formats:100000")
KEEP = ("--keep", "forum,documentation")


def commands(folder: Path) -> dict[str, list[object]]:
    pages, labels = folder / "pages.parquet", folder / "labels.parquet"
    select = ["select", pages, "-o", folder / "selected.parquet"]
    return {
        "predict": ["predict", pages, "-m", "modern", "-o", labels],
        "two genres, --text none": [*select, "-m", "modern", *KEEP, "--text", "none"],
        "every page, --text none": [*select, "-m", "modern", "--text", "none"],
        "that with --drop html": [*select, "-m", "modern", "--text", "none", "--drop", "html"],
        "two genres, main text": [*select, "-m", "modern", *KEEP],
        "the same from --predictions": [*select, "--predictions", labels, *KEEP],
    }


def measure(name: str, count: int, rounds: int) -> list[tuple[object, ...]]:
    with TemporaryDirectory() as folder:
        rows = enumerate(islice(cycle(read_rows(corpus(name))), count))
        write_rows(Path(folder, "pages.parquet"), (row | {"id": str(number)} for number, row in rows))
        works = {
            work: partial(run_quietly, [sys.executable, "-m", "genrebench", *arguments, "--jobs", 1])
            for work, arguments in commands(Path(folder)).items()
        }
        seconds = best_seconds(works, rounds, cpu_seconds)
    return [
        (work, f"{taken:.2f}", round(count / taken), f"{seconds['predict'] / taken:.0%}")
        for work, taken in seconds.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, metavar="CORPUS:PAGES")
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    use_one_core()
    measure("wcxb-dev", 20, rounds=1)  # so that no case pays for compiling
    for case in options.cases:
        name, count = case.split(":")
        headers = ("work", "seconds", "pages a second", "of predict's speed")
        print_table(headers, measure(name, int(count), options.rounds), f"{int(count):,} of {name}")


if __name__ == "__main__":
    main()
