"""The addresses, ids, sites and sources of a benchmark, as they are published."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from genrebench.benchmark.hub.hosts import host_of
from genrebench.benchmark.hub.randomness import random_length
from genrebench.benchmark.hub.redaction import Redactor
from genrebench.core.sites import site_of_url
from genrebench.io.readers.benchmark_folder import read_config
from genrebench.io.tables import Row

_AMBIGUOUS = "differs_only_in_tracking"


@dataclass(frozen=True)
class Withheld:
    """An address that is not published. Only the owner sees this."""

    url: str
    reason: str
    id: str | None  # of the page in the owner's folder; None for the address of a source


class PublicNames:
    """Each table maps what the folder holds to what is published. A neutral name stands for a private one."""

    def __init__(self, folder: Path, redactor: Redactor) -> None:
        self._redactor = redactor
        columns = ["id", "url", "site", "source", "evidence", "html_sha256", "text_sha256"]
        rows = list(read_config(folder, columns=columns))
        self.urls = self._public_urls({row["url"] for row in rows if row["url"]})
        self.withheld = [
            Withheld(row["url"], redactor.reason_to_withhold(row["url"]) or _AMBIGUOUS, row["id"])
            for row in rows
            if self._is_withheld(row)
        ]
        aliases = _aliases(rows)
        self.ids = {row["id"]: row["id"] if self._has_public_id(row) else aliases[row["id"]] for row in rows}
        self.sites = {row["site"]: row["site"] for row in rows if self._has_public_site(row)}
        self.sources: dict[str | None, str | None] = {None: None}
        for row in rows:
            self.sites.setdefault(row["site"], f"site-{aliases[row['id']]}")
            if row["source"] not in self.sources:
                self._add_source(row["source"], row["evidence"])
        self._addresses = {row[column] for row in rows for column in ("url", "source") if row[column]}
        self._hosts = set(map(host_of, self._addresses))

    def has_address(self, url_or_host: str) -> bool:
        return url_or_host in self._addresses or (
            "/" not in url_or_host and host_of(url_or_host) in self._hosts
        )

    def _public_urls(self, urls: set[str]) -> dict[str, str]:
        """If two pages differ only in what was taken for tracking, that part chooses the page after all."""
        originals = defaultdict(list)
        for url in urls:
            if public := self._redactor.address(url):
                originals[public].append(url)
        return {
            url: public
            for public, spellings in originals.items()
            for url in spellings
            if len(spellings) == 1 or url == public
        }

    def _is_withheld(self, row: Row) -> bool:
        return bool(row["url"]) and row["url"] not in self.urls

    def _has_public_id(self, row: Row) -> bool:
        name = row["id"]
        if self._is_withheld(row) and ("." in name or (name in row["url"] and random_length(name))):
            return False  # it may repeat the host or the secret
        return self._redactor.is_public_key(name)

    def _has_public_site(self, row: Row) -> bool:
        if self._is_withheld(row):
            return False
        url = self.urls.get(row["url"], "")
        is_in_address = bool(url) and row["site"] in (site_of_url(url), host_of(url))
        return is_in_address or self._redactor.is_public_key(row["site"])

    def _add_source(self, source: str, evidence: str | None) -> None:
        # By its form alone, a name such as "personalsit.es" could be a file's.
        is_host = source in self._redactor.public_hosts_in(evidence or "")
        public = source if is_host else self._redactor.text(source)
        self.sources[source] = public or f"source-{len(self.sources)}"
        if "://" in source and (reason := self._redactor.reason_to_withhold(source)):
            self.withheld.append(Withheld(source, reason, None))


def _aliases(rows: list[Row]) -> dict[str, str]:
    """Made from the content, since a hash of a path or a password could be guessed."""
    seen: Counter[str] = Counter()
    aliases = {}
    for row in rows:
        alias = (row["html_sha256"] or row["text_sha256"])[:16]
        seen[alias] += 1
        aliases[row["id"]] = alias if seen[alias] == 1 else f"{alias}-{seen[alias]}"
    return aliases
