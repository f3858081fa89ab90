"""The cells that sheets of labels and of verdicts share, as people really head and fill them."""

import hashlib
import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TypedDict, cast, get_args

from genrebench.core.errors import InputError
from genrebench.io.files import StrPath
from genrebench.io.readers.cells import as_name, means_no_value, text_in
from genrebench.io.readers.source import web_address
from genrebench.io.tables import Row
from genrebench.ledger.annotations import Queue, timestamp

_CORRECTIONS = [
    *("correction", "corrected", "should be"),
    *(
        f"{kind} {thing}"
        for kind in ("correct", "corrected", "right", "true", "actual", "new")
        for thing in ("label", "labels", "genre", "genres", "category", "class")
    ),
]
_USUAL_NAMES = {
    **{name.replace(" ", ""): "correct_label" for name in _CORRECTIONS},
    **{name.replace("_", ""): name for name in ("content_sha256", "label_origin", "as_of")},
}


class SharedCells(TypedDict):
    url: str | None
    fingerprint: str | None
    content_sha256: str | None
    annotator: str | None
    queue: Queue


def with_usual_names(row: Row) -> Row:
    """`Correct Label` becomes `correct_label`. Of two such columns, the one that is filled in counts."""
    usual: Row = {}
    for name, cell in row.items():
        name = _usual_name(name)
        if name not in usual or text_in(usual, name) is None:
            usual[name] = cell
    return usual


@lru_cache(maxsize=1024)  # asked of every cell
def _usual_name(name: str) -> str:
    return _USUAL_NAMES.get(re.sub(r"\(.*\)|[\W_]", "", name), name)


def shared_cells(row: Row, place: str, usual_queue: Queue) -> SharedCells:
    queue = text_in(row, "queue") or usual_queue
    if queue not in get_args(Queue):
        raise InputError(f"{place}: '{queue[:40]}' is no queue; leave the 'queue' column as it was written.")
    return SharedCells(
        url=web_address(text_in(row, "url")),
        fingerprint=hash_in(row, "fingerprint"),
        content_sha256=hash_in(row, "content_sha256"),
        annotator=as_name(row.get("annotator")),
        queue=cast(Queue, queue),
    )


def hash_in(row: Row, column: str) -> str | None:
    text = text_in(row, column)
    return None if means_no_value(text) else str(text).lower()


def time_in(row: Row, column: str) -> str | None:
    """None if a spreadsheet has turned it into something else."""
    with suppress(ValueError, OverflowError):
        return timestamp(datetime.fromisoformat(text_in(row, column) or ""))
    return None


def sheet_name(path: StrPath) -> str:
    """A ledger may be passed on, so the folders are only hashed."""
    whole = Path(path).resolve()
    return f"{whole.name} {hashlib.sha256(bytes(whole)).hexdigest()[:8]}"
