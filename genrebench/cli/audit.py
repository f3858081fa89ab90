from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import genrebench
from genrebench.cli.options import AnnotatorOption, BrowserOption, JsonOption, PortOption, SeedOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.progress import printable, say

if TYPE_CHECKING:
    from genrebench.labelling.auditing.result import Audit


def audit(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="PREDICTIONS_OR_BENCHMARK",
            help="Predictions, or the folder of a run, a benchmark or a labelling.",
        ),
    ],
    pages: Annotated[
        list[str] | None,
        typer.Option(metavar="INPUT", help="What was predicted, if its pages are not found. Repeatable."),
    ] = None,
    verdicts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read verdicts from this table, with no browser.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Save verdicts here, not beside the labels."),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the sample as a table to fill in, and stop.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the results as an HTML report.")
    ] = None,
    palette: Annotated[str | None, typer.Option(metavar="NAME", help="Audit only this palette.")] = None,
    suspects: Annotated[
        bool, typer.Option("--suspects", help="Judge the health check's suspects, outside the estimate.")
    ] = False,
    disagreements: Annotated[
        bool, typer.Option("--disagreements", help="Settle the labels on which annotators differ.")
    ] = False,
    annotator: AnnotatorOption = None,
    per_genre: Annotated[int, typer.Option(min=1, help="Pages to sample for each genre.")] = 20,
    seed: SeedOption = 0,
    port: PortOption = 0,
    browser: BrowserOption = True,
    as_json: JsonOption = False,
) -> None:
    """Judge a sample of labels in the browser, get their precision, and correct the wrong ones."""
    result = genrebench.audit(
        source,
        pages=pages,
        verdicts=verdicts,
        output=output,
        export=export,
        report=report,
        palette=palette,
        suspects=suspects,
        disagreements=disagreements,
        annotator=annotator,
        per_genre=per_genre,
        seed=seed,
        port=port,
        browser=browser,
    )
    if result.ignored:
        say(f"{result.ignored} verdicts are on other pages or labels, and do not count.")
    (print_json if as_json else _print_tables)(result)


def _print_tables(result: "Audit") -> None:
    for palette in result.palettes:
        print_table(*palette.table())
    for remark in result.remarks():
        print(printable(remark))
    if result.comparison.overlaps:
        print_table(*result.comparison.commonest_pairs())
