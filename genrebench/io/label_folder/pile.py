"""The pages of a label folder, in SQLite, so that any of them can be shown or searched for at once."""

import re
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from genrebench.core.errors import GenrebenchError, InputError
from genrebench.core.fingerprints import fingerprint_of
from genrebench.core.matching import PageKey
from genrebench.core.page import Page
from genrebench.core.progress import track
from genrebench.ledger.annotations import Label

PILE_FILE = "pile.sqlite"

_FORMAT_VERSION = 2  # an entry has its fingerprint and address
_KEPT_FIELDS = ("content_type", "url", "site", "source", "evidence", "fetched_at", "split")
_TABLES = f"""
BEGIN;
CREATE TABLE entries (
    id TEXT UNIQUE, content_sha256 TEXT UNIQUE, site_key TEXT, title TEXT, defect TEXT,
    fingerprint TEXT, url TEXT
);
CREATE TABLE contents (id TEXT PRIMARY KEY, is_html INTEGER, content BLOB, {", ".join(_KEPT_FIELDS)});
CREATE VIRTUAL TABLE words USING fts5(heading, body, content='', tokenize='porter unicode61');
PRAGMA user_version = {_FORMAT_VERSION};
COMMIT;
"""
_PAGES = "SELECT * FROM contents CROSS JOIN entries USING (id)"  # CROSS keeps the order of `contents`
_PAGES_PER_COMMIT = 2000
_HEADING_WEIGHT = 8  # how many words of the body one of the title or address is worth
# Thai, Lao, kana and Han have no spaces, so each character is indexed as a word.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


class PileEntry(NamedTuple):
    id: str
    content_sha256: str
    site_key: str
    title: str
    defect: str | None
    fingerprint: str | None = None  # a pile of format 1 gets these two when it is next added to
    url: str | None = None

    @property
    def key(self) -> PageKey:
        return PageKey.of(self.id, self.url, self.fingerprint, self.content_sha256)

    def tie(self, label: Label) -> Label:
        return replace(
            label, id=self.id, url=None, fingerprint=self.fingerprint, content_sha256=self.content_sha256
        )


class NewPage(NamedTuple):
    entry: PileEntry
    page: Page
    text: str  # to be searched


class Pile:
    """Each call has a connection of its own, so any thread may make it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / PILE_FILE

    def add(self, pages: Iterable[NewPage]) -> None:
        with self._connected("rwc") as database:
            if not (version := database.execute("PRAGMA user_version").fetchone()[0]):
                database.executescript(_TABLES)
            elif version < _FORMAT_VERSION:
                _add_fingerprints(database)
            stream = iter(pages)
            for first in stream:
                with database:
                    _insert(database, first)
                    for new in islice(stream, _PAGES_PER_COMMIT):
                        _insert(database, new)

    def entries(self) -> list[PileEntry]:
        with self._connected() as database:
            return [PileEntry(*row) for row in database.execute("SELECT * FROM entries")]

    def page(self, id: str) -> Page:
        return next(self.pages([id]))

    def pages(self, ids: Iterable[str] | None = None) -> Iterator[Page]:
        with self._connected() as database:
            if ids is None:
                yield from map(_page_of, database.execute(_PAGES))
            for id in ids or ():
                yield _page_of(database.execute(f"{_PAGES} WHERE id = ?", [id]).fetchone())

    def search(self, phrases: Sequence[str], most: int, *, needs_all: bool = False) -> list[str]:
        """The ids of pages that hold the phrases, the best first. No character is an operator."""
        quoted = [
            '"{}"'.format(_indexable(phrase).replace('"', " ").replace("\0", " ")) for phrase in phrases
        ]
        if not quoted:
            return []
        query = f"""
            SELECT id FROM entries JOIN (
                SELECT rowid AS found, bm25(words, {_HEADING_WEIGHT}, 1) AS score
                FROM words WHERE words MATCH ? ORDER BY score LIMIT ?
            ) ON entries.rowid = found ORDER BY score, id"""
        with self._connected() as database:
            return [
                id for (id,) in database.execute(query, [(" " if needs_all else " OR ").join(quoted), most])
            ]

    @contextmanager
    def _connected(self, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        address = f"{self.path.absolute().as_uri()}?mode={mode}"
        try:
            with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
                if database.execute("PRAGMA user_version").fetchone()[0] > _FORMAT_VERSION:
                    raise InputError(f"{self.path} was written by a newer genrebench; upgrade genrebench.")
                yield database
        except (sqlite3.DatabaseError, zlib.error) as error:
            raise GenrebenchError(
                f"{self.path} cannot be used ({error}). If it is damaged, delete it and run `label` with "
                "the same inputs again; the labels are kept."
            ) from None


def _insert(database: sqlite3.Connection, new: NewPage) -> None:
    entry, page = new.entry, new.page
    number = database.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", _storable(entry)).lastrowid
    content = zlib.compress(page.html or (page.text or "").encode(errors="replace"), 1)
    row = _storable([entry.id, bool(page.html), content, *(getattr(page, name) for name in _KEPT_FIELDS)])
    database.execute(f"INSERT INTO contents VALUES ({', '.join('?' * len(row))})", row)
    words = [number, _indexable(f"{entry.title} {page.url or ''}"), _indexable(new.text)]
    database.execute("INSERT INTO words (rowid, heading, body) VALUES (?, ?, ?)", _storable(words))


def _add_fingerprints(database: sqlite3.Connection) -> None:
    pages = track(map(_page_of, database.execute(_PAGES)), "Upgrading the pile")
    facts = [(fingerprint_of(page), page.url, page.id) for page in pages]
    with database:
        database.execute("BEGIN")
        database.execute("ALTER TABLE entries ADD COLUMN fingerprint TEXT")
        database.execute("ALTER TABLE entries ADD COLUMN url TEXT")
        database.executemany("UPDATE entries SET fingerprint = ?, url = ? WHERE id = ?", facts)
        database.execute(f"PRAGMA user_version = {_FORMAT_VERSION}")


def _page_of(row: Sequence[Any]) -> Page:
    id, is_html, packed, *rest = row
    kept, entry = rest[: len(_KEPT_FIELDS)], PileEntry(id, *rest[len(_KEPT_FIELDS) :])
    content = zlib.decompress(packed)
    html, text = (content, None) if is_html else (None, content.decode())
    return Page(id, html, text, fingerprint=entry.fingerprint, **dict(zip(_KEPT_FIELDS, kept, strict=True)))


def _indexable(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


def _storable(values: Iterable[Any]) -> list[Any]:
    """SQLite refuses a lone surrogate."""
    return [value.encode(errors="replace").decode() if isinstance(value, str) else value for value in values]
