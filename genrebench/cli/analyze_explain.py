from typing import TYPE_CHECKING, Annotated

import typer

import genrebench
from genrebench.cli.options import FolderOption, InputArgument, JobsOption, JsonOption, SeedOption, TextOption
from genrebench.cli.output import print_json, print_table

if TYPE_CHECKING:
    from genrebench.analyses.explain.result import Explanation

_FEATURES_SHOWN = 3


def explain(
    input: InputArgument,
    output: FolderOption,
    test: Annotated[
        str | None, typer.Option(metavar="INPUT", help="Another labelled collection, to transfer to.")
    ] = None,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Make the full search of settings and features. Much slower.")
    ] = False,
    text: TextOption = "main",
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    json: JsonOption = False,
) -> None:
    """Find which of 153 linguistic features mark each genre. English only; needs spaCy."""
    found = genrebench.analyze_explain(
        input, output, test=test, thorough=thorough, text=text, seed=seed, jobs=jobs
    )
    if json:
        print_json(found)
        return
    headers = ["model", "held out", "transfer"][: 3 if found.transfer else 2]
    rows = [(row.model, row.accuracy, row.transfer_accuracy)[: len(headers)] for row in found.models]
    print_table(headers, rows, "Accuracy")
    marks = [_marks(found, genre) for genre in found.scores.genres]
    print_table(("genre", "more", "fewer"), marks, "What marks each genre")


def _marks(found: "Explanation", genre: str) -> tuple[str, str, str]:
    rows = [row for row in found.weights if row.genre == genre]
    more = [row.feature for row in rows if row.weight > 0]
    fewer = [row.feature for row in reversed(rows) if row.weight < 0]
    return genre, ", ".join(more[:_FEATURES_SHOWN]), ", ".join(fewer[:_FEATURES_SHOWN])
