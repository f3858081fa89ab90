from pathlib import Path
from typing import Annotated

import typer

import genrebench
from genrebench.cli.options import (
    AnnotatorOption,
    BrowserOption,
    FolderOption,
    JobsOption,
    JsonOption,
    PortOption,
    SeedOption,
)
from genrebench.cli.output import print_json, print_table
from genrebench.core.progress import printable


def label(
    output: FolderOption,
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="INPUT", help="Pages to add to the pile, in any input form.")
    ] = None,
    genres: Annotated[str | None, typer.Option(metavar="A,B,C", help="The genres' names.")] = None,
    palette: Annotated[
        Path | None, typer.Option(metavar="RECIPE", help="Take the genres, with descriptions, from a recipe.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="Write the next pages as a table to fill in.")
    ] = None,
    import_from: Annotated[
        Path | None,
        typer.Option(
            "--import",
            metavar="SHEET",
            help="Read a table of id and label, a Label Studio export, or predictions.",
        ),
    ] = None,
    teacher: Annotated[
        str | None, typer.Option(metavar="URL", help="Let the language model at this chat server label.")
    ] = None,
    teacher_model: Annotated[str | None, typer.Option(metavar="NAME", help="The model to ask there.")] = None,
    count: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Pages to export (default: 50), or for the teacher to label in all."
        ),
    ] = None,
    annotator: AnnotatorOption = None,
    disagreements: Annotated[
        bool, typer.Option("--disagreements", help="Settle the pages on which annotators differ.")
    ] = False,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    port: PortOption = 0,
    browser: BrowserOption = True,
    as_json: JsonOption = False,
) -> None:
    """Label a pile of pages with your own genres, the most useful pages first."""
    summary = genrebench.label(
        inputs,
        output,
        genres=genres or (),
        palette=palette,
        export=export,
        import_from=import_from,
        teacher=teacher,
        teacher_model=teacher_model,
        count=count,
        annotator=annotator,
        disagreements=disagreements,
        seed=seed,
        jobs=jobs,
        port=port,
        browser=browser,
    )
    if as_json:
        print_json(summary)
        return
    if summary.labelled:
        print_table(*summary.table())
    for remark in summary.remarks():
        print(printable(remark))
    if summary.estimate:
        print_table(*summary.estimate.table())
        print(printable("\n".join(summary.estimate.remarks())))
