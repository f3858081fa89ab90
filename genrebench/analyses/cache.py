"""Extracted features, kept in the output folder so that a rerun need not extract them again."""

import json
import sqlite3
import zlib
from hashlib import sha256
from pathlib import Path
from typing import Any

from genrebench import __version__
from genrebench.core.errors import InputError
from genrebench.core.mask import Mask
from genrebench.core.page import Page

CACHE_FILE = "cache.sqlite"

_FORMAT_VERSION = 3  # a value holds the opening and the kind of its text too


class FeatureCache:
    """JSON values by page content. `signature` names the extractor and all that changes its results."""

    def __init__(self, folder: Path, signature: str) -> None:
        self._path = folder / CACHE_FILE
        self._signature = signature
        self._database = sqlite3.connect(self._path, isolation_level=None)
        self._run("PRAGMA synchronous = OFF")
        self._run("CREATE TABLE IF NOT EXISTS features (key TEXT PRIMARY KEY, value BLOB)")

    def key(self, page: Page, mask: Mask) -> str:
        """Versions are part of the key, so the entries of another release are simply not found."""
        content = page.html or (page.text or "").encode("utf-8", "replace")
        context = (_FORMAT_VERSION, __version__, self._signature, mask, bool(page.html), page.content_type)
        return sha256(ascii(context).encode() + content).hexdigest()

    def __contains__(self, key: str) -> bool:
        return self._run("SELECT 1 FROM features WHERE key = ?", key) is not None

    def __getitem__(self, key: str) -> Any:
        try:
            return json.loads(zlib.decompress(self._run("SELECT value FROM features WHERE key = ?", key)[0]))
        except zlib.error as error:
            raise self._damaged(error) from None

    def __setitem__(self, key: str, value: Any) -> None:
        self._run("REPLACE INTO features VALUES (?, ?)", key, zlib.compress(json.dumps(value).encode(), 1))

    def close(self) -> None:
        self._database.close()

    def _run(self, query: str, *values: object) -> Any:
        try:
            return self._database.execute(query, values).fetchone()
        except sqlite3.DatabaseError as error:
            self.close()
            raise self._damaged(error) from None

    def _damaged(self, error: Exception) -> InputError:
        return InputError(f"{self._path} cannot be used ({error}); delete it and run the command again.")
