"""JSON Lines, gzipped if the name says so."""

from collections.abc import Iterable
from pathlib import Path

from genrebench.io.tables import open_for_writing, to_json
from genrebench.io.writers.output_batch import OutputBatch


def pack(output: OutputBatch) -> str:
    return "".join(f"{to_json(row)}\n" for row in output.plain_rows())


def write(path: Path, pieces: Iterable[str]) -> None:
    with open_for_writing(path) as file:
        file.writelines(pieces)
