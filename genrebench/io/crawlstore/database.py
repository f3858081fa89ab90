"""The database of a crawl: its tables, its version and its failures."""

import errno
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from genrebench.core.errors import GenrebenchError, InputError
from genrebench.io.files import StrPath

VERSION = 3  # in a multi-label palette, a page's `label` is a JSON list; the tables are those of 1
DATABASE = "crawl.sqlite"

_SCHEMA = f"""
BEGIN;
CREATE TABLE state (name TEXT PRIMARY KEY, json TEXT NOT NULL);

-- The frontier: what each source lists, in the seeded order in which it is sampled.
CREATE TABLE members (
    listing INTEGER, rank INTEGER, site TEXT, url TEXT, place TEXT, stamp TEXT, locator TEXT,
    must_leave INTEGER, PRIMARY KEY (listing, rank)
) WITHOUT ROWID;

-- What the web answered. It holds whatever the recipe says.
CREATE TABLE visits (request TEXT PRIMARY KEY, problem TEXT, json TEXT NOT NULL);
CREATE TABLE hosts (host TEXT PRIMARY KEY, gap REAL, not_before REAL);
-- A page's WARC records wait in `staged` until they are moved to a file.
CREATE TABLE records (request TEXT PRIMARY KEY, file TEXT, offset INTEGER, length INTEGER, staged BLOB);

-- What the recipe makes of those answers.
CREATE TABLE pages (
    id TEXT PRIMARY KEY, url TEXT, site TEXT, label TEXT, source TEXT, evidence TEXT, fetched_at TEXT,
    request TEXT
);
CREATE TABLE rejections (genre TEXT, source TEXT, url TEXT, reason TEXT);

PRAGMA user_version = {VERSION};
COMMIT;
"""
_NO_SPACE = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


def is_crawl(folder: StrPath) -> bool:
    return (Path(folder) / DATABASE).is_file()


def connect(folder: StrPath, writing: bool = False) -> sqlite3.Connection:
    if not writing and not is_crawl(folder):
        raise InputError(f"{folder} is no crawl folder; make one with `genrebench crawl`.")
    database = sqlite3.connect(Path(folder) / DATABASE, timeout=30, check_same_thread=False)
    version = database.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        database.close()
        raise InputError(f"{folder} was written by a newer genrebench; upgrade to open it.")
    if writing:
        database.executescript("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")
        if not version:
            database.executescript(_SCHEMA)
        elif version < VERSION:
            database.execute(f"PRAGMA user_version = {VERSION}")
    elif not version:
        database.close()
        raise not_begun(folder)
    return database


def state_of(database: sqlite3.Connection, name: str) -> Any:
    row = database.execute("SELECT json FROM state WHERE name = ?", (name,)).fetchone()
    return row and json.loads(row[0])


def not_begun(folder: StrPath) -> InputError:
    return InputError(f"The crawl in {folder} has no pages yet; run `genrebench crawl` again to go on.")


def damaged(folder: StrPath, detail: object) -> InputError:
    return InputError(
        f"The crawl in {folder} is damaged ({detail}); copy it again, or crawl into a new folder."
    )


@contextmanager
def explaining_failures(folder: StrPath) -> Iterator[None]:
    """Turn a full disk or a damaged database into a sentence."""
    remedy = "nothing is lost, so free some space and run the same command again."
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_SPACE:
            raise
        raise GenrebenchError(f"The disk of {folder} is full; {remedy}") from None
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "").startswith(
            ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")
        ):
            raise GenrebenchError(f"The disk of {folder} is full or failing ({error}); {remedy}") from None
        raise damaged(folder, error) from None
