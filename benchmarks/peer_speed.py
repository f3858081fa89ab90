"""`predict` beside fastText and Resiliparse, reading the same files.

Each figure is the CPU time of a whole process and its workers on one core, less that of the same process on
a few pages. The corpus is repeated, so that the work outweighs the start-up.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

import genrebench
from benchmarks.corpora import corpus
from benchmarks.peers import train_fasttext
from benchmarks.timing import best_seconds, cpu_seconds, run_quietly, use_one_core
from genrebench.cli.output import print_table
from genrebench.io.tables import write_rows

# The work, its corpus, how often that is repeated, and the file's suffix.
WORKS = (
    ("texts in Parquet", "formats", 6, ".parquet"),
    ("texts in gzipped JSON Lines", "formats", 6, ".jsonl.gz"),
    ("HTML in Parquet", "wcxb-dev", 3, ".parquet"),
    ("the shipped model", "registers", 3, ".parquet"),
)
FEW_PAGES = {
    "formats": 200,
    "wcxb-dev": 20,
    "registers": 200,
}  # enough for `predict` to start a worker and load numba


def write_input(table: pa.Table, path: Path) -> Path:
    if path.suffix == ".parquet":
        pq.write_table(table, path, compression="zstd", row_group_size=256, use_dictionary=False)
    else:
        write_rows(path, table.to_pylist())
    return path


def net_seconds(commands: dict[str, list[object]], few: Path, many: Path, rounds: int) -> dict[str, float]:
    """In each command, None stands for the input."""
    works = {
        (name, path): (lambda words=[path if word is None else word for word in command]: run_quietly(words))
        for name, command in commands.items()
        for path in (few, many)
    }
    seconds = best_seconds(works, rounds, cpu_seconds)
    return {name: seconds[name, many] - seconds[name, few] for name in commands}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--texts", default="formats", help="Another corpus of labelled texts.")
    parser.add_argument("--pages", default="wcxb-dev", help="Another corpus of labelled pages.")
    options = parser.parse_args()
    use_one_core()
    rows = []
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for work, usual, times, suffix in WORKS:
            name = {"formats": options.texts, "wcxb-dev": options.pages}.get(usual, usual)
            table, ours, theirs = (
                pq.read_table(corpus(name)),
                folder / f"{name}.model",
                folder / f"{name}.bin",
            )
            if usual == "registers":
                genrebench.load_model(usual).save(ours)
                train_fasttext([row | {"label": row["label"][0]} for row in table.to_pylist()], theirs)
            elif not ours.exists():
                genrebench.train(corpus(name), ours, all_splits=True)
                train_fasttext(table.to_pylist(), theirs)
            few = write_input(table[: FEW_PAGES[usual]], folder / f"few{suffix}")
            many = write_input(pa.concat_tables([table] * times), folder / f"many{suffix}")
            commands: dict[str, list[object]] = {
                "ours": [
                    sys.executable,
                    "-m",
                    "genrebench",
                    "predict",
                    None,
                    "-m",
                    ours,
                    "-o",
                    folder / "ours.parquet",
                ],
                "peer": [sys.executable, "-m", "benchmarks.peers", theirs, None, folder / "peer.parquet"],
            }
            seconds, pages = (
                net_seconds(commands, few, many, options.rounds),
                len(table) * times - FEW_PAGES[usual],
            )
            speeds = (round(pages / seconds[who]) for who in commands)
            rows.append((f"{work} ({name})", *speeds, f"{seconds['peer'] / seconds['ours']:.2f}"))
    print_table(("work", "pages a second", "the peer's", "times the peer's speed"), rows)


if __name__ == "__main__":
    main()
