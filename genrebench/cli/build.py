from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import genrebench
from genrebench.cli.arguments import inputs_and_views
from genrebench.cli.options import (
    FolderOption,
    InputsArgument,
    JobsOption,
    JsonOption,
    LanguageOption,
    TextOption,
)
from genrebench.cli.output import print_json, print_table
from genrebench.core.label_origins import describe_origins
from genrebench.core.label_sets import in_words
from genrebench.core.progress import printable

if TYPE_CHECKING:
    from genrebench.api.build import Benchmark
    from genrebench.benchmark.health.result import Health

_SUSPECTS_SHOWN, _RELABELLINGS_SHOWN = 5, 10


def build(
    inputs: InputsArgument,
    output: FolderOption,
    view: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME...", help="Feature sets to store beside counts. Default: set1, set2, set3."
        ),
    ] = None,
    verdicts: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Correct or drop the labels judged wrong there.")
    ] = None,
    language: LanguageOption = None,
    pages_per_site: Annotated[int | None, typer.Option(min=1, help="Keep at most so many of a site.")] = None,
    balance: Annotated[bool, typer.Option("--balance", help="Cut every genre to the smallest.")] = False,
    roll_up: Annotated[
        bool, typer.Option("--roll-up", help="Label pages with their genre's parent.")
    ] = False,
    mask: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Hide a word that gives labels away, from now on."),
    ] = None,
    export_text: Annotated[
        bool, typer.Option("--export-text", help="Also write a text file a page, for concordancers.")
    ] = False,
    text: TextOption = "main",
    health: Annotated[bool, typer.Option(help="Run the health check and the baselines.")] = True,
    resplit: Annotated[
        bool, typer.Option("--resplit", help="Split by site even if the input has splits of its own.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Seed of the splits. Default: that of the earlier build, or 0.")
    ] = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a benchmark: cleaned, split by site, with features, a health check and a card."""
    inputs, views = inputs_and_views(inputs, view)
    benchmark = genrebench.build(
        inputs,
        output,
        views=views or None,
        verdicts=verdicts or (),
        languages=language or (),
        pages_per_site=pages_per_site,
        balance=balance,
        roll_up=roll_up,
        mask=mask or (),
        export_text=export_text,
        text=text,
        health=health,
        resplit=resplit,
        seed=seed,
        jobs=jobs,
    )
    if as_json:
        print_json(benchmark)
    else:
        print_benchmark(benchmark)


def print_benchmark(benchmark: "Benchmark") -> None:
    from genrebench.benchmark.lengths import lengths_table
    from genrebench.benchmark.versions import versions_table

    info = benchmark.info
    rows: list[list[object]] = [[g, *(split[g] for split in info.pages.values())] for g in info.palette.names]
    if info.palette.multi_label:
        rows.append(["(pages)", *info.split_sizes.values()])
    if has_sites := info.known_sites > 0:
        rows.append(["(sites)", *info.sites.values()])
    print_table(["Genre", *map(str.title, info.pages)], rows, f"{info.size:,} pages in {benchmark.folder}")
    print(f"\nThe labels are {describe_origins(info.label_origins)}.")
    if info.pages_without_site:
        print(f"{info.unknown_sites_sentence} A `url` or `site` column keeps each site together.")
    print_table(*lengths_table(info.lengths))
    if changes := benchmark.changes:
        print_table(*versions_table([changes]))
        if relabellings := [(row.old, row.new, row.pages) for row in changes.relabellings]:
            print_table(["From", "To", "Pages"], relabellings[:_RELABELLINGS_SHOWN], "Commonest relabellings")
    if info.dropped:
        print_table(["Reason", "Pages"], info.dropped.items(), "Dropped (listed in dropped.csv)")
    if benchmark.health:
        _print_health(benchmark.health, info.palette.multi_label, has_sites)


def _print_health(health: "Health", multi_label: bool, has_sites: bool) -> None:
    spread = [(g.genre, g.sites, g.sources, f"{g.largest_site_share:.0%}") for g in health.genres]
    if has_sites:
        print_table(["Genre", "Sites", "Sources", "Largest site"], spread, "Health check")
    print_table(
        ["Cue", "Accuracy"], [(s.cue, s.accuracy) for s in health.shortcuts], "Label guessed from one cue"
    )
    if health.held_out_sources:
        rows = [(s.source, s.genre, s.accuracy, s.usual_accuracy) for s in health.held_out_sources]
        print_table(["Source", "Genre", "Accuracy", "Otherwise"], rows, "A whole source held out")
    if health.baselines:
        scores = [(b.method, b.micro_f1 if multi_label else b.accuracy, b.macro_f1) for b in health.baselines]
        measure = "Micro-F1" if multi_label else "Accuracy"
        print_table(["Method", measure, "Macro-F1"], scores, "Baselines on the test split")
    if health.suspects:
        pages = [(s.url or s.id, in_words(s.label), s.likely) for s in health.suspects[:_SUSPECTS_SHOWN]]
        title = f"Most likely mislabelled ({len(health.suspects)} in benchmark.json)"
        print_table(["Page", "Label", "Looks like"], pages, title)
    if health.bare_pages:
        pages = [(p.url or p.id, in_words(p.label), p.reason) for p in health.bare_pages[:_SUSPECTS_SHOWN]]
        title = f"Next to no content ({len(health.bare_pages)} in benchmark.json)"
        print_table(["Page", "Label", "Reason"], pages, title)
    print()
    for finding in list(map(str, health.findings)) or ["The health check found no fault."]:
        print(printable(f"* {finding}"))
