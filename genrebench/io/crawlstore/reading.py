"""Read a crawl folder, also while it is being written."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from genrebench.core.label_origins import SOURCE
from genrebench.core.page import Page
from genrebench.core.progress import say
from genrebench.io.crawlstore.database import connect, damaged, explaining_failures, not_begun, state_of
from genrebench.io.crawlstore.info import CrawlInfo
from genrebench.io.files import StrPath

_FIELDS = ("id", "url", "site", "label", "source", "evidence", "fetched_at")


def crawl_info(folder: StrPath) -> CrawlInfo:
    with explaining_failures(folder), closing(connect(folder)) as database:
        return _info(folder, database)


def read_crawl(folder: StrPath) -> Iterator[Page]:
    """The kept pages, labelled and unlabelled, in the order of their ids."""
    from genrebench.io.crawlstore.records import from_warc

    with explaining_failures(folder), closing(connect(folder)) as database:
        if not (info := _info(folder, database)).finished:
            say(f"The crawl in {folder} is unfinished; reading the pages that it has so far.")
        rows = database.execute(
            f"SELECT file, offset, length, staged, {', '.join(_FIELDS)} "
            "FROM pages JOIN records USING (request) ORDER BY id"
        )
        for file, offset, length, staged, *fields in rows:
            try:
                html, content_type = from_warc(staged or read_records(Path(folder), file, offset, length))
            except (OSError, EOFError, IndexError, zlib.error):
                raise damaged(folder, f"{file or 'a stored page'} is missing, cut off or changed") from None
            stored = dict(zip(_FIELDS, fields, strict=True))
            origin = SOURCE if stored["label"] else None
            if stored["label"] and info.palette.multi_label:
                stored["labels"] = json.loads(stored.pop("label"))
            yield Page(html=html, content_type=content_type, label_origin=origin, **stored)


def read_records(folder: Path, file: str, offset: int, length: int) -> bytes:
    with (folder / Path(file).name).open("rb") as warc:
        warc.seek(offset)
        return warc.read(length)


def _info(folder: StrPath, database: sqlite3.Connection) -> CrawlInfo:
    try:
        stored = state_of(database, "info")
        info = stored and CrawlInfo.from_json(stored)
    except (KeyError, TypeError, ValueError):
        raise damaged(folder, "its summary cannot be read") from None
    if not info:
        raise not_begun(folder)
    return info
