"""`train` on `formats`, beside an earlier checkout; and its time and memory on a corpus of any size.

Times are CPU seconds on one core, less those of the same command on 200 texts. The large corpus is made by
joining halves of two texts of one genre, so its accuracy means nothing.
"""

import argparse
import random
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq

from benchmarks.commands import measure
from benchmarks.corpora import corpus
from benchmarks.peer_speed import net_seconds, write_input
from benchmarks.timing import use_one_core
from genrebench.cli.output import print_table
from genrebench.io.tables import Row, write_rows


def beside(earlier: Path, folder: Path, rounds: int) -> None:
    use_one_core()
    run = "import sys; sys.path.insert(0, sys.argv.pop(1)); from genrebench.cli import main; main()"
    commands: dict[str, list[object]] = {
        name: [sys.executable, "-c", run, checkout, "train", None, "-o", folder / f"{name}.model"]
        for name, checkout in (("now", Path.cwd()), ("earlier", earlier))
    }
    few = write_input(pq.read_table(corpus("formats"))[:200], folder / "few.parquet")
    seconds = net_seconds(commands, few, corpus("formats"), rounds)
    print_table(("seconds", "earlier", "ratio"), [(*seconds.values(), seconds["now"] / seconds["earlier"])])


def at_size(texts: int, folder: Path) -> None:
    rows, draw = pq.read_table(corpus("formats")).to_pylist(), random.Random(0)
    by_genre = defaultdict(list)
    for row in rows:
        by_genre[row["label"]].append(row["text"])

    def made_up(_: int) -> Row:
        first = draw.choice(rows)
        second = draw.choice(by_genre[first["label"]])
        return first | {
            "id": None,
            "text": first["text"][: len(first["text"]) // 2] + second[len(second) // 2 :],
        }

    write_rows(folder / "labelled.parquet", map(made_up, range(texts)))
    write_rows(folder / "pool.parquet", map(made_up, range(texts // 4)))
    train = "train labelled.parquet -o large.model"
    commands = (train, f"{train} --unlabelled pool.parquet")
    print_table(("command", "CPU seconds", "peak MiB"), [(each, *measure(each, folder)) for each in commands])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT")
    parser.add_argument("--texts", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        if options.beside:
            beside(options.beside, Path(folder), options.rounds)
        else:
            at_size(options.texts, Path(folder))


if __name__ == "__main__":
    main()
