from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import genrebench
from genrebench.cli.options import InputsArgument, JobsOption, JsonOption, SampleOption, SeedOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.progress import printable

if TYPE_CHECKING:
    from genrebench.shares.result import Comparison

_DIFFERENCES_SHOWN = 20


def compare(
    inputs: InputsArgument,
    model: Annotated[
        list[str] | None,
        typer.Option(
            "--model", "-m", metavar="MODEL", help="A shipped name or a file. Default: all shipped."
        ),
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Split by language, site, year or any column.")
    ] = None,
    groups: Annotated[
        int, typer.Option(min=1, metavar="N", help="With --by, pool all but the N largest groups.")
    ] = 12,
    verdicts: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="An audit of these pages' predictions.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="REPORT", help="Write an HTML report with plots.")
    ] = None,
    sample: SampleOption = None,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Estimate each input's genre shares, with intervals, and say which differences are real."""
    from genrebench.api.compare import IncompleteComparison

    show = print_json if as_json else _print_comparison
    try:
        comparison = genrebench.compare(
            inputs,
            output,
            models=model,
            by=by,
            groups=groups,
            verdicts=verdicts or (),
            sample=sample,
            seed=seed,
            jobs=jobs,
        )
    except IncompleteComparison as error:
        show(error.comparison)
        raise
    show(comparison)


def _print_comparison(comparison: "Comparison") -> None:
    from genrebench.shares import wording

    print_table(*wording.corpora_table(comparison)[:2])
    for palette in comparison.palettes:
        print_table(*wording.shares_table(comparison, palette.name))
    if comparison.differences:
        print_table(*wording.differences_table(comparison, _DIFFERENCES_SHOWN))
    print()
    for sentence in (wording.METHOD, *wording.remarks(comparison)):
        print(printable(sentence))
    if comparison.report:
        print(printable(f"\nReport: {comparison.report}"))
