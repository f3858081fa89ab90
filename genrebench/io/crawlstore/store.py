"""Write a crawl folder. Every change is part of a transaction, so the writer may be killed at any time."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from genrebench.io.crawlstore.database import connect, explaining_failures, state_of
from genrebench.io.crawlstore.info import CrawlInfo
from genrebench.io.files import StrPath
from genrebench.io.outputs import claim_folder


class Member(NamedTuple):
    """Something that a source lists."""

    url: str
    place: str = ""  # where in the source: a portal's page, a directory's category
    stamp: str = ""  # when an archive captured it, as yyyyMMddhhmmss
    locator: str = ""  # where the archive keeps it
    must_leave: bool = False  # a link into the portal itself, which counts only if it redirects out


@dataclass(frozen=True, slots=True)
class Visit:
    """What one request found: all that is needed to judge the page without its bytes."""

    problem: str | None = None
    chain: list[str] = field(default_factory=list)
    key: str = ""  # the same for every spelling of the final URL
    site: str = ""
    fetched_at: str = ""
    digest: str = ""
    title: str = ""
    heading: str = ""
    schema_types: list[str] = field(default_factory=list)
    language: str = ""
    opt_outs: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)


class KeptPage(NamedTuple):
    id: str
    url: str
    site: str
    labels: tuple[str, ...]
    source: str
    evidence: str | None
    fetched_at: str
    request: str


class Store:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self.database = folder, database

    def commit(self) -> None:
        self.database.commit()

    def state(self, name: str) -> Any:
        return state_of(self.database, name)

    def set_state(self, name: str, value: object) -> None:
        self.database.execute("REPLACE INTO state VALUES (?, ?)", (name, json.dumps(value)))

    def add_member(self, listing: int, rank: int, site: str, member: Member) -> None:
        self.database.execute(
            "INSERT OR IGNORE INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (listing, rank, site, *member)
        )

    def forget_members(self, listing: int) -> None:
        self.database.execute("DELETE FROM members WHERE listing = ?", (listing,))

    def members(self, listing: int) -> Iterator[tuple[str, Member]]:
        """Each member with its site, in the order of their ranks."""
        rows = self.database.execute(
            "SELECT site, url, place, stamp, locator, must_leave FROM members "
            "WHERE listing = ? ORDER BY rank",
            (listing,),
        )
        return ((row[0], Member._make(row[1:])) for row in rows)

    def count_members(self, listing: int) -> int:
        return self.database.execute("SELECT count(*) FROM members WHERE listing = ?", (listing,)).fetchone()[
            0
        ]

    def members_by_site(self, listing: int) -> Iterator[tuple[str, int]]:
        query = "SELECT site, count(*) FROM members WHERE listing = ? GROUP BY site"
        return self.database.execute(query, (listing,))

    def member(self, listing: int, ranks: Collection[int]) -> Member | None:
        """One of these that the listing has, and that is a page rather than a link into a portal."""
        row = self.database.execute(
            "SELECT url, place, stamp, locator, must_leave FROM members "
            f"WHERE listing = ? AND rank IN ({', '.join('?' * len(ranks))}) AND NOT must_leave ORDER BY rank",
            (listing, *ranks),
        ).fetchone()
        return Member._make(row) if row else None

    def lists_any(self, listings: Collection[int], ranks: Collection[int]) -> bool:
        marks = (", ".join("?" * len(values)) for values in (listings, ranks))
        query = "SELECT 1 FROM members WHERE listing IN ({}) AND rank IN ({}) AND NOT must_leave".format(
            *marks
        )
        return bool(self.database.execute(query, (*listings, *ranks)).fetchone())

    def visit(self, request: str) -> Visit | None:
        row = self.database.execute("SELECT json FROM visits WHERE request = ?", (request,)).fetchone()
        return Visit(**json.loads(row[0])) if row else None

    def add_visit(self, request: str, visit: Visit, records: bytes | None = None) -> None:
        facts = {name: value for name in Visit.__slots__ if (value := getattr(visit, name))}
        self.database.execute(
            "REPLACE INTO visits VALUES (?, ?, ?)", (request, visit.problem, json.dumps(facts))
        )
        if records:
            self.database.execute(
                "INSERT OR IGNORE INTO records (request, staged) VALUES (?, ?)", (request, records)
            )

    def has_records(self, request: str) -> bool:
        return bool(self.database.execute("SELECT 1 FROM records WHERE request = ?", (request,)).fetchone())

    def forget_visits(self, problems: Iterable[str]) -> None:
        """Drop the visits whose problem matches one of these glob patterns."""
        self.database.execute(
            "DELETE FROM visits WHERE EXISTS (SELECT 1 FROM json_each(?) WHERE problem GLOB value)",
            (json.dumps(list(problems)),),
        )

    def host(self, host: str) -> tuple[float, float] | None:
        """The gap between requests that a host asked for, and the time before which it wants none."""
        return self.database.execute("SELECT gap, not_before FROM hosts WHERE host = ?", (host,)).fetchone()

    def set_host(self, host: str, gap: float, not_before: float) -> None:
        self.database.execute("REPLACE INTO hosts VALUES (?, ?, ?)", (host, gap, not_before))
        self.commit()

    def clear_rejections(self) -> None:
        self.database.execute("DELETE FROM rejections")

    def add_rejection(self, genre: str, source: str, url: str, reason: str) -> None:
        self.database.execute("INSERT INTO rejections VALUES (?, ?, ?, ?)", (genre, source, url, reason))

    def set_pages(self, pages: Iterable[KeptPage], info: CrawlInfo) -> None:
        def row(page: KeptPage) -> dict[str, Any]:
            label = json.dumps(page.labels) if info.palette.multi_label else "".join(page.labels)
            return page._asdict() | {"label": label if page.labels else None}

        self.database.execute("DELETE FROM pages")
        self.database.executemany(
            "INSERT INTO pages VALUES (:id, :url, :site, :label, :source, :evidence, :fetched_at, :request)",
            map(row, pages),
        )
        self.set_state("info", asdict(info))
        self.commit()


@contextmanager
def open_store(folder: StrPath) -> Iterator[Store]:
    """Open or begin a crawl folder, as its only writer."""
    with (
        explaining_failures(folder),
        claim_folder(folder, "crawl") as path,
        closing(connect(path, writing=True)) as database,
    ):
        yield Store(path, database)
        database.commit()
        # One plain file can be read from a read-only disk. A reader at work prevents the change.
        with suppress(sqlite3.OperationalError):
            database.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
