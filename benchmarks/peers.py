"""What people who label crawls use today: fastText, behind Resiliparse's main text for HTML.

`python -m benchmarks.peers MODEL INPUT OUTPUT` labels a Parquet or gzipped JSON Lines file, as such a script
would: it streams the file, and writes each page's id, label and probability to Parquet.
"""

import gzip
import json
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import fasttext
import pyarrow as pa
import pyarrow.parquet as pq
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree


def train_fasttext(rows: Iterable[dict[str, Any]], model: Path) -> None:
    """With 100 dimensions and bigrams. Its speed does not depend on how well it is trained."""
    lines = model.with_suffix(".txt")
    lines.write_text("".join(f"__label__{row['label']} {_line_of(row)}\n" for row in rows), "utf-8")
    trained = fasttext.train_supervised(str(lines), dim=100, wordNgrams=2, epoch=1, thread=1, verbose=0)
    trained.save_model(str(model))


def _line_of(row: dict[str, Any]) -> str:
    if "html" in row:
        return extract_plain_text(HTMLTree.parse_from_bytes(row["html"], "utf-8"), main_content=True).replace(
            "\n", " "
        )
    return row["text"].replace("\n", " ")


def _batches(path: str) -> Iterator[list[dict[str, Any]]]:
    if path.endswith(".parquet"):
        file = pq.ParquetFile(path)
        columns = [name for name in file.schema_arrow.names if name in ("id", "html", "text")]
        yield from (batch.to_pylist() for batch in file.iter_batches(256, columns=columns, use_threads=False))
    else:
        with gzip.open(path, "rb") as lines:
            while batch := list(map(json.loads, islice(lines, 256))):
                yield batch


def main(model_path: str, input_path: str, output_path: str) -> None:
    model = fasttext.load_model(model_path)
    schema = pa.schema({"id": pa.string(), "label": pa.string(), "probability": pa.float32()})
    with pq.ParquetWriter(output_path, schema) as writer:
        for rows in _batches(input_path):
            labels, chances = model.predict([_line_of(row) for row in rows])
            columns = [row["id"] for row in rows], [top[0] for top in labels], [top[0] for top in chances]
            writer.write_table(pa.table(list(columns), schema=schema))


if __name__ == "__main__":
    main(*sys.argv[1:])
