"""The copies of pages that a restore holds, from this run and from earlier ones."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from genrebench.benchmark.refetched import CHANGED, SAME, Outcome
from genrebench.core.errors import GenrebenchError, InputError
from genrebench.io.readers.benchmark_folder import benchmark_info, is_benchmark, read_config
from genrebench.io.tables import Row


class PageCopies:
    """Stores each copy as it arrives, so that an interrupted restore goes on where it stopped.

    A page is known by the hashes of its original, which outlast a new id, label or split.
    """

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("PRAGMA synchronous = OFF")
        database.execute(
            "CREATE TABLE IF NOT EXISTS copies (page PRIMARY KEY, status, note, fetched_at, html, text)"
        )

    def outcome(self, page: Row) -> Outcome | None:
        query = "SELECT status, note FROM copies WHERE page = ?"
        found = self._database.execute(query, [_key(page)]).fetchone()
        return Outcome(*found) if found else None

    def offer(self, page: Row, outcome: Outcome, copy: Row) -> None:
        """`copy` has `fetched_at`, `html` and `text`. Only the original text replaces a copy that is held."""
        held = self.outcome(page)
        if held and not (outcome.status == SAME and held.status != SAME):
            return
        html = zlib.compress((copy["html"] or "").encode(), 1)
        self._database.execute(
            "REPLACE INTO copies VALUES (?, ?, ?, ?, ?, ?)",
            (_key(page), outcome.status, outcome.note, copy["fetched_at"], html, copy["text"]),
        )

    def copy(self, page: Row) -> Row:
        query = "SELECT fetched_at, html, text FROM copies WHERE page = ?"
        if not (found := self._database.execute(query, [_key(page)]).fetchone()):
            return {"fetched_at": None, "html": None, "text": None}
        fetched_at, html, text = found
        return {"fetched_at": fetched_at, "html": zlib.decompress(html).decode() or None, "text": text}


@contextmanager
def copies_for(output: Path, pages: list[Row]) -> Iterator[PageCopies]:
    """Begin with the pages that `output` holds. The file lies beside it until the block has ended well."""
    stored = _stored_pages(output, pages)
    path = output.resolve().with_name(f".{output.resolve().name}.fetched")
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            copies = PageCopies(database)
            for row in stored:
                if "original_fetched_at" not in row:  # version 0.1 did not date its copies
                    row["fetched_at"] = None
                copies.offer(row, Outcome(row["status"], row["status_note"]), row)
            yield copies
    except sqlite3.Error as error:
        raise GenrebenchError(f"{path} cannot be used ({error}); free some space, or delete it.") from None
    path.unlink()


def _stored_pages(output: Path, pages: list[Row]) -> Iterator[Row]:
    """Refuses an output if restoring these pages to it would lose any that it holds."""
    if not is_benchmark(output) or not (info := benchmark_info(output)).has_content:
        return iter(())
    if not info.restored:
        raise InputError(f"{output} holds a benchmark's original pages; restore to another folder.")
    rows = read_config(output, columns=["status", "html_sha256", "text_sha256"])
    if lost := {_key(row) for row in rows if row["status"] in (SAME, CHANGED)} - set(map(_key, pages)):
        raise InputError(
            f"{output} holds pages that this benchmark lacks ({len(lost):,}); restore to another folder."
        )
    return (row for row in read_config(output) if row["status"] in (SAME, CHANGED))


def _key(page: Row) -> str:
    return f"{page['html_sha256']} {page['text_sha256']}"
