"""The append-only file in which `label` and `audit` keep people's work. A later row overrules an earlier."""

import json
import os
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

from genrebench.io.files import StrPath
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import Row, format_of, to_json, write_rows

_START_OF_ROW = b'{"format_version":'


def read_journal(path: StrPath, needs: Collection[str] = ()) -> Iterator[Row]:
    """Any table's rows, without a last one that a crash or a full disk cut short."""
    rows = read_rows(path, needs)
    if _is_json_lines(Path(path)) and (cut := _start_of_cut_row(content := Path(path).read_bytes())) >= 0:
        return islice(rows, sum(bool(line.strip()) for line in content[:cut].splitlines()))
    return rows


def append_rows(path: Path, rows: Sequence[Row]) -> None:
    """Return once the rows are on disk. The caller has claimed the file."""
    if not rows:
        return
    if not _is_json_lines(path):  # new, or in a format that cannot grow in place
        every = [*(read_rows(path) if path.is_file() and path.stat().st_size else ()), *rows]
        columns = dict.fromkeys(name for row in every for name in row)
        write_rows(path, every if format_of(path) == ".jsonl" else (columns | row for row in every))
        return
    with path.open("a+b") as file:
        file.seek(max(path.stat().st_size - 1, 0))
        if file.read() not in (b"\n", b""):
            if (cut := _start_of_cut_row(path.read_bytes())) >= 0:
                file.truncate(cut)
            else:
                file.write(b"\n")
        file.write("".join(f"{to_json(row)}\n" for row in rows).encode())
        file.flush()
        os.fsync(file.fileno())


def _is_json_lines(path: Path) -> bool:
    return path.suffix.lower() == ".jsonl" and path.is_file()


def _start_of_cut_row(content: bytes) -> int:
    """Or -1, if the last row is whole or was not written here."""
    start = content.rfind(b"\n") + 1
    last = content[start:]
    if last and _START_OF_ROW.startswith(last[: len(_START_OF_ROW)]):
        try:
            json.loads(last)
        except ValueError:
            return start
    return -1
