"""Move records between the database and the WARC files, so that the files hold just the kept pages."""

import os
from io import BytesIO

from warcio import WARCWriter

from genrebench import __version__
from genrebench.io.crawlstore.reading import read_records
from genrebench.io.crawlstore.store import Store
from genrebench.io.files import replacing_file

_BYTES_PER_FILE = 2**28
_NAME = "pages-{:05}.warc.gz"
_ANY_NAME = "pages-[0-9][0-9][0-9][0-9][0-9].warc.gz"


def pack(store: Store) -> None:
    """A file is whole before the database points to it, and deleted only once nothing does."""
    outdated = (
        "SELECT DISTINCT file FROM records WHERE file NOT NULL AND request NOT IN (SELECT request FROM pages)"
    )
    for (file,) in store.database.execute(outdated).fetchall():
        _unpack(store, file)
    in_use = _files_in_use(store)
    for path in [*store.folder.glob(_ANY_NAME), *store.folder.glob(f".*.{_ANY_NAME}")]:
        if path.name not in in_use:
            path.unlink()
    staged = "SELECT request FROM pages JOIN records USING (request) WHERE file IS NULL ORDER BY id DESC"
    waiting = [request for (request,) in store.database.execute(staged)]
    number = 0
    while waiting:
        number += 1
        if _NAME.format(number) not in in_use:
            _write_file(store, _NAME.format(number), waiting)


def forget_lost_files(store: Store) -> None:
    """Pages whose file was deleted or cut short are then fetched again."""
    for file, size in _files_in_use(store).items():
        path = store.folder / file
        size_now = path.stat().st_size if path.exists() else 0
        if size_now < size:
            store.database.execute(
                "DELETE FROM records WHERE file = ? AND offset + length > ?", (file, size_now)
            )
            _unpack(store, file)


def _files_in_use(store: Store) -> dict[str, int]:
    query = "SELECT file, max(offset + length) FROM records WHERE file NOT NULL GROUP BY file"
    return dict(store.database.execute(query))


def _unpack(store: Store, file: str) -> None:
    """Pages that a changed recipe drops stay in the database, in case it is changed back."""
    rows = store.database.execute("SELECT request, offset, length FROM records WHERE file = ?", (file,))
    for request, offset, length in rows.fetchall():
        store.database.execute(
            "UPDATE records SET file = NULL, offset = NULL, length = NULL, staged = ? WHERE request = ?",
            (read_records(store.folder, file, offset, length), request),
        )
    store.commit()


def _write_file(store: Store, name: str, waiting: list[str]) -> None:
    places = []
    with replacing_file(store.folder / name) as draft, draft.open("wb") as warc:
        warc.write(_warcinfo(name))
        while waiting and warc.tell() < _BYTES_PER_FILE:
            request = waiting.pop()
            (records,) = store.database.execute(
                "SELECT staged FROM records WHERE request = ?", (request,)
            ).fetchone()
            places.append((request, name, warc.tell(), len(records)))
            warc.write(records)
        warc.flush()
        os.fsync(warc.fileno())
    # New rows lie close together. Updated ones would each keep the database page that their bytes began on.
    store.database.executemany("REPLACE INTO records VALUES (?, ?, ?, ?, NULL)", places)
    store.database.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(PASSIVE)")


def _warcinfo(name: str) -> bytes:
    buffer = BytesIO()
    writer = WARCWriter(buffer)
    writer.write_record(writer.create_warcinfo_record(name, {"software": f"genrebench/{__version__}"}))
    return buffer.getvalue()
