"""How a benchmark's pages came, where it has masked their text or repaired their labels.

So a verdict finds its page in the input as in the benchmark, and a repair can be taken back.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from genrebench.core.errors import InputError
from genrebench.core.page import FirstLabels, Page
from genrebench.io.tables import Row, write_rows

COLLECTED_FILE = "as-collected.jsonl"


def write_collected(folder: Path, pages: Iterable[Page]) -> None:
    if rows := [_row_of(page) for page in pages if page.fingerprint or page.before_repair]:
        write_rows(folder / COLLECTED_FILE, rows)


def read_collected(folder: Path) -> dict[str, dict[str, Any]]:
    """Fields of `Page`, by id."""
    if not (path := folder / COLLECTED_FILE).is_file():
        return {}
    try:
        return {row["id"]: _fields_in(row) for row in map(json.loads, path.read_bytes().splitlines())}
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"{path} is damaged; delete it, and build the benchmark again from its input."
        ) from None


def _row_of(page: Page) -> Row:
    first = page.before_repair or FirstLabels(page.labels, page.label_origin, page.source, page.evidence)
    row = {"id": page.id, "fingerprint": page.fingerprint, "is_repaired": page.before_repair is not None}
    return row | first._asdict() | {"labels": sorted(first.labels)}


def _fields_in(row: Row) -> dict[str, Any]:
    first = FirstLabels(frozenset(row["labels"]), row["label_origin"], row["source"], row["evidence"])
    return {"fingerprint": row["fingerprint"], "before_repair": first if row["is_repaired"] else None}
