"""Pages fetched again, compared with the hashes of the originals."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from genrebench.benchmark.content import Content, extract
from genrebench.core.errors import GenrebenchError, UnreadablePage
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.sites import site_of_url
from genrebench.document.quality import defect_of
from genrebench.io.tables import Row

SAME, CHANGED, GONE = STATUSES = ("same", "changed", "gone")


@dataclass(frozen=True)
class Fetched:
    content: Content
    doubt: str | None  # why this may be no version of the page at all


@dataclass(frozen=True)
class Outcome:
    status: str
    note: str  # where the page came from, or why it is gone


def examine(mask: Mask, page: Page) -> Fetched:
    """`page.id` is the address that was asked for."""
    content, document = extract(page, mask)
    has_moved = site_of_url(page.url or page.id) != site_of_url(page.id)
    return Fetched(content, "redirected_elsewhere" if has_moved else defect_of(document))


def compare(original: Row, fetched: Fetched | UnreadablePage, origin: str) -> Outcome:
    """A page is the same if its visible text is: markup changes with every visit."""
    if isinstance(fetched, UnreadablePage):
        return Outcome(GONE, fetched.reason)
    if fetched.content.columns()["text_sha256"] == original["text_sha256"]:
        return Outcome(SAME, origin)
    return Outcome(GONE, fetched.doubt) if fetched.doubt else Outcome(CHANGED, origin)


class Refetched:
    """Keeps each page as it arrives, so that an interrupted restore goes on where it stopped."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS pages (id PRIMARY KEY, status, note, html, text)")

    def outcomes(self) -> dict[str, Outcome]:
        rows = self._database.execute("SELECT id, status, note FROM pages")
        return {page: Outcome(status, note) for page, status, note in rows}

    def keep(self, page: str, outcome: Outcome, content: Content) -> None:
        row = (
            page,
            outcome.status,
            outcome.note,
            zlib.compress((content.html or "").encode(), 1),
            content.text,
        )
        self._database.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?)", row)

    def content(self, page: str) -> Row:
        found = self._database.execute("SELECT html, text FROM pages WHERE id = ?", [page]).fetchone()
        html, text = (zlib.decompress(found[0]).decode() or None, found[1]) if found else (None, None)
        return {"html": html, "text": text}


@contextmanager
def refetched_for(output: Path, digest: str) -> Iterator[Refetched]:
    """The file lies beside the output, and goes once the block has ended well."""
    path = output.resolve().with_name(f".{output.resolve().name}.{digest[:16]}.fetched")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            yield Refetched(database)
    except sqlite3.Error as error:
        raise GenrebenchError(f"{path} cannot be used ({error}); free some space, or delete it.") from None
    path.unlink()
