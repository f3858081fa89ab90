"""The `crawl` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genrebench.cli.options import JsonOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.errors import GenrebenchError, InputError
from genrebench.core.progress import printable, say

if TYPE_CHECKING:
    from genrebench.io.crawlstore import CrawlInfo
    from genrebench_crawler.crawl.previews import Preview


def crawl(
    recipe: Annotated[Path, typer.Argument(metavar="RECIPE", help="The recipe, a TOML file.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="The crawl folder to write or resume."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show what each source would yield.")
    ] = False,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Crawl only the I-th of N parts of the sites.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Collect the pages that a recipe asks for. The same command again resumes."""
    from genrebench.api import crawl as api

    if dry_run:
        _dry_run(recipe, as_json)
        return
    if output is None:
        raise InputError("crawl needs a folder for the pages; add -o DIR, or --dry-run.")
    show = print_json if as_json else print_crawl
    try:
        show(api.crawl(recipe, output, shard=shard))
    except api.CrawlFailed as error:
        show(error.info)
        raise


def print_crawl(info: "CrawlInfo") -> None:
    sources = [
        (s.name, s.kind, s.genre or (s.rule and f"{s.rule} rule"), s.listed, s.kept) for s in info.sources
    ]
    print_table(["source", "kind", "genre", "listed", "kept"], sources)
    groups = [group for group, reasons in info.rejected.items() if reasons]
    reasons = sorted({reason for group in groups for reason in info.rejected[group]})
    if reasons:
        rows = [[reason, *(info.rejected[group].get(reason) for group in groups)] for reason in reasons]
        print_table(["reason", *groups], rows, "Rejected")
    genres = [
        (genre, kept, info.quotas.get(genre), info.sites[genre], _platform_share(info.platforms[genre], kept))
        for genre, kept in info.kept.items()
    ]
    print_table(["genre", "kept", "quota", "sites", "largest platform"], genres, "Kept")
    for source in info.sources:
        if source.note:
            say(f"{source.name}: {source.note}.")
    for genre, why in info.shortfalls.items():
        say(f"{genre} has {info.kept[genre]:,} of its quota of {info.quotas[genre]:,} pages: {why}.")


def _platform_share(platforms: dict[str, int], kept: int) -> str:
    return next((f"{name} ({pages / kept:.0%})" for name, pages in platforms.items()), "")


def _dry_run(recipe: Path, as_json: bool) -> None:
    from genrebench.api.crawl import preview_sources

    previews = preview_sources(recipe)
    if as_json:
        print_json({"sources": previews})
    for found in [] if as_json else previews:
        print(printable("\n  ".join(_preview_lines(found))))
    if not any(found.members for found in previews):
        raise GenrebenchError("No source yields anything; see the notes above.")


def _preview_lines(found: "Preview") -> list[str]:
    from genrebench_crawler.crawl.previews import MOST_COUNTED

    more = " or more" if found.members == MOST_COUNTED else ""
    size = "1 member" if found.members == 1 else f"{found.members:,}{more} members"
    if found.pages is not None and found.trial:
        size = f"about {found.pages:,}{more} of the pages from {size}"
    elif found.pages is not None and found.pages < found.members and not more:
        size += f", of which the caps allow {found.pages:,}"
    lines = [f"{found.name} ({found.kind}, {found.genre.strip('()')}): {size}", *found.examples]
    lines += (
        ["..."] if (len(found.trial.kept) if found.trial else found.members) > len(found.examples) else []
    )
    if trial := found.trial:
        lines.append(f"trial: {len(trial.kept):,} kept from {trial.tried:,} tried")
        lines += [f"rejected: {number:,} {reason}" for reason, number in trial.rejected.items()]
    lines += [f"skipped: {number:,} {reason}" for reason, number in found.skipped.items()]
    return lines + ([f"note: {found.note}"] if found.note else [])
