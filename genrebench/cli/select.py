from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from genrebench.cli.options import (
    ClusterOption,
    InputsArgument,
    JobsOption,
    JsonOption,
    LanguageOption,
    PrecisionOption,
    SampleOption,
    SeedOption,
    ThresholdVerdictsOption,
)
from genrebench.cli.output import counts_in_words, print_json, print_table
from genrebench.core.progress import say

if TYPE_CHECKING:
    from genrebench.api.select import Selection


def select(
    inputs: InputsArgument,
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="OUTPUT", help="A .parquet, .jsonl or .warc.gz file, or a folder."
        ),
    ],
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="A model file or a shipped name. Default: the first shipped one with the genres to keep, "
            "unless they are the input's own.",
        ),
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take the labels from what `predict` wrote.")
    ] = None,
    palette: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which palette of --predictions to go by.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Keep the pages with any of these genres. Default: all."),
    ] = None,
    text: Annotated[
        Literal["main", "all", "none"], typer.Option(help="Add the main text, all visible text, or none.")
    ] = "main",
    drop: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Leave out a column of the input, such as html."),
    ] = None,
    language: LanguageOption = None,
    precision: PrecisionOption = None,
    verdicts: ThresholdVerdictsOption = None,
    pages_per_genre: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Keep at most so many of a genre.")
    ] = None,
    pages_per_site: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Keep at most so many of a site.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="For a folder: shards of parquet, jsonl or warc, or txt for a file a page."
        ),
    ] = None,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    sample: SampleOption = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Write the pages of the wanted genres, with their columns, their labels and their main text."""
    from genrebench.api.select import IncompleteSelection, select

    show = print_json if as_json else _print_summary
    try:
        selection = select(
            inputs,
            output,
            model=model,
            predictions=predictions,
            palette=palette,
            keep=keep or (),
            text=text,
            drop=drop or (),
            languages=language or (),
            precision=precision,
            verdicts=verdicts,
            pages_per_genre=pages_per_genre,
            pages_per_site=pages_per_site,
            format=format,
            jobs=jobs,
            cluster=cluster,
            sample=sample,
            seed=seed,
        )
    except IncompleteSelection as error:
        show(error.selection)
        raise
    show(selection)


def _print_summary(selection: "Selection") -> None:
    if selection.genres:
        print_table(("genre", "pages"), selection.genres.items())
    if selection.dropped:
        say(f"Left out: {counts_in_words(selection.dropped)}.")
    pages = f"{selection.pages:,} page{'s' * (selection.pages != 1)}"
    say(f"Wrote {selection.kept:,} of {pages} to {selection.output}.")
