"""Write the copy of a benchmark that may be published. It is made anew, so no stray file gets into it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import asdict, replace
from pathlib import Path

from genrebench.benchmark.health.result import Health, stored_health
from genrebench.benchmark.hub.public_names import PublicNames, Withheld
from genrebench.benchmark.hub.redaction import Redactor
from genrebench.benchmark.storage import (
    CONTENT_COLUMNS,
    PAGE_COLUMNS,
    RESTORED_COLUMNS,
    Columns,
    columns_of,
    configs_of,
    write_config,
)
from genrebench.core.progress import track
from genrebench.core.provenance import rule_of
from genrebench.core.sites import platform_of
from genrebench.io.readers.benchmark_folder import (
    PAGES_CONFIG,
    BenchmarkInfo,
    benchmark_info,
    original_date,
    read_config,
    write_info,
)
from genrebench.io.tables import Row

_ISO_DATE = re.compile(r"\d{4}-?\d\d-?\d\d[\dT :.+Z-]*")


class PublicCopy:
    def __init__(
        self, folder: Path, redactor: Redactor, *, with_content: bool, other_columns: Collection[str] = ()
    ) -> None:
        """The input's other columns may hold anything, so only the named ones are copied."""
        self._folder, self._redactor, self._with_content = folder, redactor, with_content
        self._info = benchmark_info(folder)
        self._names = PublicNames(folder, redactor)
        self._other_columns = [name for name in self._info.other_columns if name in other_columns]
        self.withheld_columns = [name for name in self._info.other_columns if name not in other_columns]

    @property
    def withheld(self) -> list[Withheld]:
        return self._names.withheld

    def has_address(self, url_or_host: str) -> bool:
        return self._names.has_address(url_or_host)

    def write(self, staging: Path, title: str) -> None:
        """`title` names a palette that no recipe has named."""
        for config in configs_of(self._folder):
            columns = self._columns(config)
            if set(columns) > {"id", "label"}:
                rows = track(self._rows(config, columns), config, self._info.size)
                write_config(staging, config, columns, self._info.palette, rows)
        write_info(staging, self._public_info(title))

    def _columns(self, config: str) -> Columns:
        columns = columns_of(self._folder, config)
        if config == PAGES_CONFIG:  # an earlier format's pages gain the columns of this one
            own = {name: kind for name, kind in PAGE_COLUMNS.items() if name not in CONTENT_COLUMNS}
            if self._with_content:
                own = PAGE_COLUMNS | {name: columns[name] for name in RESTORED_COLUMNS if name in columns}
            return own | {name: columns[name] for name in self._other_columns}
        learnt = () if self._with_content else self._info.learnt_columns.get(config, ())
        return {name: kind for name, kind in columns.items() if name not in learnt}

    def _rows(self, config: str, columns: Columns) -> Iterator[Row]:
        if config == PAGES_CONFIG:
            return map(self._public_page, read_config(self._folder))
        rows = read_config(self._folder, config, list(columns))
        return ({**row, "id": self._names.ids[row["id"]]} for row in rows)

    def _public_page(self, row: Row) -> Row:
        names = self._names
        evidence = self._redactor.text(row["evidence"]) if self._with_content else None
        return {
            **row,
            "id": names.ids[row["id"]],
            "url": names.urls.get(row["url"]),
            "site": names.sites[row["site"]],
            "source": names.sources[row["source"]],
            "evidence": evidence or rule_of(row["evidence"]),
            "fetched_at": _public_date(row["fetched_at"] if self._with_content else original_date(row)),
            "original_fetched_at": _public_date(original_date(row)),
        }

    def _public_info(self, title: str) -> BenchmarkInfo:
        info, names = self._info, self._names
        health = stored_health(info)
        withheld = {*info.withheld, *(address.id for address in names.withheld)}
        # Without a recipe, a palette is called after the file or folder that held its pages.
        is_from_recipe = any(genre.description for genre in info.palette.genres)
        return replace(
            info,
            palette=info.palette if is_from_recipe else replace(info.palette, name=title),
            sources=[{**row, "source": names.sources[row["source"]]} for row in info.sources],
            health=asdict(_public_health(health, names)) if health else None,
            learnt_columns=info.learnt_columns if self._with_content else {},
            restored=info.restored if self._with_content else {},
            withheld=[public for page, public in names.ids.items() if page in withheld],
            has_content=self._with_content,
            other_columns=self._other_columns,
        )


def _public_date(cell: str | None) -> str | None:
    """An input's `fetched_at` is carried along as it is, and so may hold any remark."""
    return cell if cell and _ISO_DATE.fullmatch(cell) else None


def _public_health(health: Health, names: PublicNames) -> Health:
    platforms = set(map(platform_of, names.sites.values()))
    return replace(
        health,
        findings=[replace(finding, details="") for finding in health.findings],
        genres=[row if row.platform in platforms else replace(row, platform=None) for row in health.genres],
        held_out_sources=[
            replace(row, source=str(names.sources[row.source])) for row in health.held_out_sources
        ],
        suspects=[
            replace(page, id=names.ids[page.id], url=names.urls.get(page.url or ""))
            for page in health.suspects
        ],
        bare_pages=[],  # they are for the author to mend
    )
