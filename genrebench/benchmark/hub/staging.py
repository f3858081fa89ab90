"""Write the copy of a benchmark that may be published. It is made anew, so no stray file gets into it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from genrebench.benchmark.health.result import Health, stored_health
from genrebench.benchmark.hub.redaction import is_public_name, public_source, public_text, public_url
from genrebench.benchmark.provenance import rule_of
from genrebench.benchmark.storage import CONTENT_COLUMNS, PAGE_COLUMNS, columns_of, write_config
from genrebench.core.progress import track
from genrebench.core.sites import site_of_url
from genrebench.io.readers.benchmark_folder import (
    PAGES_CONFIG,
    BenchmarkInfo,
    benchmark_info,
    configs_of,
    read_config,
    write_info,
)
from genrebench.io.tables import Row


def stage(folder: Path, staging: Path, with_content: bool) -> BenchmarkInfo:
    info = benchmark_info(folder)
    names = _PublicNames(folder)
    for config in configs_of(folder):
        columns = columns_of(folder, config)
        if not with_content and config == PAGES_CONFIG:
            columns = {name: kind for name, kind in PAGE_COLUMNS.items() if name not in CONTENT_COLUMNS}
        elif not with_content:
            columns = {n: kind for n, kind in columns.items() if n not in info.learnt_columns.get(config, ())}
        if set(columns) > {"id", "label"}:
            rows = _public_rows(read_config(folder, config, list(columns)), names, with_content)
            write_config(staging, config, columns, info.palette.names, track(rows, config, info.size))
    health = stored_health(info)
    public = replace(
        info,
        sources=[{**row, "source": names.sources[row["source"]]} for row in info.sources],
        health=asdict(_public_health(health, names)) if health else None,
        learnt_columns=info.learnt_columns if with_content else {},
        restored=info.restored if with_content else {},
        has_content=with_content,
    )
    write_info(staging, public)
    return public


class _PublicNames:
    """Ids, sites and sources as published. One that may be private gets a name that tells nothing of it."""

    def __init__(self, folder: Path) -> None:
        self.ids: dict[str, str] = {}
        self.sites: dict[str, str] = {}
        self.sources: dict[str | None, str | None] = {None: None}
        seen: Counter[str] = Counter()
        for row in read_config(folder, columns=["id", "url", "site", "source", "html_sha256", "text_sha256"]):
            # Made from the content, since a hash of a path or a password could be guessed.
            alias = (row["html_sha256"] or row["text_sha256"])[:16]
            seen[alias] += 1
            alias += f"-{seen[alias]}" if seen[alias] > 1 else ""
            page, site, url = row["id"], row["site"], public_url(row["url"])
            self.ids[page] = page if is_public_name(page) else alias
            if site not in self.sites:
                is_public = is_public_name(site) or site == site_of_url(url or "")
                self.sites[site] = site if is_public else f"site-{alias}"
            if row["source"] not in self.sources:
                self.sources[row["source"]] = public_source(row["source"]) or f"source-{len(self.sources)}"


def _public_rows(rows: Iterator[Row], names: _PublicNames, with_content: bool) -> Iterator[Row]:
    for row in rows:
        row["id"] = names.ids[row["id"]]
        if "evidence" in row:
            row.update(
                url=public_url(row["url"]),
                site=names.sites[row["site"]],
                source=names.sources[row["source"]],
                evidence=(with_content and public_text(row["evidence"])) or rule_of(row["evidence"]),
            )
        yield row


def _public_health(health: Health, names: _PublicNames) -> Health:
    return replace(
        health,
        findings=[replace(finding, details="") for finding in health.findings],
        held_out_sources=[
            replace(row, source=str(names.sources[row.source])) for row in health.held_out_sources
        ],
        suspects=[replace(page, id=names.ids[page.id], url=public_url(page.url)) for page in health.suspects],
    )
