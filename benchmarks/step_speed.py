"""`GenreColumns` and `GenreLabeller` beside `predict`, with one model, in CPU time on one core.

`predict` reads a Parquet file and writes one. The steps get the same pages from their libraries, whose own
cost, measured with a step that does nothing, is taken off.
"""

import argparse
from collections import deque
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
from datatrove.data import Document

import genrebench
from benchmarks.corpora import corpus
from benchmarks.peer_speed import write_input
from benchmarks.timing import best_seconds, cpu_seconds, use_one_core
from genrebench.cli.output import print_table
from genrebench.scale.dataset_map import GenreColumns
from genrebench.scale.datatrove_step import GenreLabeller


def speeds_over_predict(name: str, times: int, folder: Path, rounds: int) -> tuple[object, ...]:
    model = folder / f"{name}.model"
    genrebench.train(corpus(name), model)
    rows = [
        {"url": page.url, **({"html": page.markup()} if page.html else {"text": page.text})}
        for page in genrebench.read(corpus(name))
    ] * times
    table = pa.Table.from_pylist(rows)
    file = write_input(table, folder / "pages.parquet")
    dataset, columns = datasets.Dataset(pq.read_table(file)), GenreColumns(model)
    documents = [Document(row.get("html") or row["text"], "", metadata={"url": row["url"]}) for row in rows]
    options = {"batched": True, "new_fingerprint": "any", "keep_in_memory": True}
    works: dict[str, Callable[[], object]] = {
        "predict": lambda: genrebench.predict(file, folder / "labels.parquet", models=model),
        "map": lambda: dataset.map(columns, **options),
        "idle map": lambda: dataset.map(lambda batch: {"label": [""] * len(batch["url"])}, **options),
        "datatrove": lambda: deque(GenreLabeller(model).run(documents), maxlen=0),
    }
    seconds = best_seconds(works, rounds, cpu_seconds)
    steps = seconds["map"] - seconds["idle map"], seconds["datatrove"]
    return (
        name,
        round(len(rows) / seconds["predict"]),
        *(f"{seconds['predict'] / step:.2f}" for step in steps),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    use_one_core()
    datasets.disable_progress_bars()
    with TemporaryDirectory() as folder:
        rows = [
            speeds_over_predict(name, times, Path(folder), rounds)
            for name, times in (("formats", 4), ("wcxb-dev", 2))
        ]
    print_table(("corpus", "predict's pages a second", "GenreColumns over that", "GenreLabeller"), rows)


if __name__ == "__main__":
    main()
