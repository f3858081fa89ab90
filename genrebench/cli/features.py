from pathlib import Path
from typing import Annotated

import typer

from genrebench.cli.arguments import inputs_and_views
from genrebench.cli.options import InputsArgument, JobsOption, JsonOption, SampleOption, SeedOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.progress import say


def features(
    inputs: InputsArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .parquet, .jsonl, .csv or .tsv file.")
    ],
    view: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME...", help="set1, set2, set3 or counts. Default: the three sets."),
    ] = None,
    sample: SampleOption = None,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write each page's features as a row of named columns."""
    from genrebench.api import features as api

    inputs, views = inputs_and_views(inputs, view)
    result = api.features(inputs, output, views or api.PAPER_VIEWS, jobs, sample=sample, seed=seed)
    if result.unreadable:
        reasons = ", ".join(f"{reason} ({count:,})" for reason, count in result.unreadable.items())
        say(f"Pages that could not be read have a row without values: {reasons}.")
    if as_json:
        print_json(result)
    else:
        print_table(
            ["View", "Columns", "Pages"],
            [(name, len(columns), result.pages) for name, columns in result.columns.items()],
        )
        say(f"Wrote {result.output}.")
