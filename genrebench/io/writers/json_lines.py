"""JSON Lines, gzipped if the name says so."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from genrebench.io.outputs.seals import seal_in_blanks
from genrebench.io.tables import open_for_writing, to_json
from genrebench.io.writers.output_batch import OutputBatch


class Lines(NamedTuple):
    text: str  # without the last line's end
    columns: set[str]


def pack(output: OutputBatch) -> Lines:
    rows = output.plain_rows()
    return Lines("\n".join(map(to_json, rows)), set().union(*rows))


def write(path: Path, pieces: Iterable[Lines]) -> None:
    columns: set[str] = set()
    with open_for_writing(path) as file:
        for lines in pieces:
            if lines.text:
                file.writelines(("\n" if columns else "", lines.text))
                columns |= lines.columns
        if columns:
            file.write(f"{seal_in_blanks(columns)}\n")
