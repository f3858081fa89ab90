import sys
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from genrebench.cli.options import (
    ClusterOption,
    InputsArgument,
    JobsOption,
    JsonOption,
    PrecisionOption,
    SampleOption,
    SeedOption,
    ThresholdVerdictsOption,
)
from genrebench.cli.output import counts_in_words, print_table
from genrebench.core.progress import say

if TYPE_CHECKING:
    from genrebench.api.predict import Predictions

_ROWS_PER_TABLE = 1500  # columns are aligned a block at a time, so that rows need not wait for the last


def predict(
    inputs: InputsArgument,
    model: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="A model file, or a shipped one's name. Default: every shipped one.",
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .parquet, .jsonl or .csv file, or a folder for shards that a rerun skips.",
        ),
    ] = None,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show each view's vote and its cues.")] = False,
    precision: PrecisionOption = None,
    verdicts: ThresholdVerdictsOption = None,
    sample: SampleOption = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Label pages by genre, with a confidence, or say why there is no label."""
    from genrebench.api.predict import IncompletePredictions, predict

    json_rows: list[Any] | None = [] if as_json else None

    def print_rows(rows: Iterator[dict[str, Any]]) -> None:
        if json_rows is not None:
            json_rows.extend(map(_packed, rows))
        else:
            (_print_explanations if explain else _print_rows)(rows)

    try:
        result = predict(
            inputs,
            print_rows if output is None else output,
            models=model,
            jobs=jobs,
            cluster=cluster,
            explain=explain,
            precision=precision,
            verdicts=verdicts,
            sample=sample,
            seed=seed,
        )
    except IncompletePredictions as error:
        _print_summary(error.predictions, json_rows)
        raise
    _print_summary(result, json_rows)
    if not result.pages:
        say("The input holds no pages.")


def _print_rows(rows: Iterator[dict[str, Any]]) -> None:
    columns = ("palette", "label", "best", "confidence", "votes", "reason")
    while block := list(islice(rows, _ROWS_PER_TABLE)):
        print_table(
            (*columns, "page"), ([*map(_with_sets(row).get, columns), _page_name(row)] for row in block)
        )


def _with_sets(row: dict[str, Any]) -> dict[str, Any]:
    """A reader wants all of a page's genres, where it has several."""
    shown = {"label": row["labels"], "best": row["best_labels"]}
    return row | {name: ", ".join(genres) for name, genres in shown.items() if genres}


def _print_explanations(rows: Iterator[dict[str, Any]]) -> None:
    for row in map(_with_sets, rows):
        verdict = row["label"] or f"no label ({row['reason']})"
        best = f"; {row['best']} at {row['confidence']:.3f}" if row["best"] else ""
        votes = ((each["view"], each["vote"], ", ".join(each["cues"])) for each in row["explanation"] or ())
        print_table(("view", "vote", "cues"), votes, f"{_page_name(row)}, {row['palette']}: {verdict}{best}")


def _page_name(row: dict[str, Any]) -> str:
    """A record id says less to a reader than the URL."""
    return row["url"] if row["url"] and row["file"] else row["id"]


def _packed(row: dict[str, Any]) -> Any:
    """As text, a row waits in a fraction of the memory."""
    import orjson

    from genrebench.io.tables import to_json

    return orjson.Fragment(to_json(row))


def _print_summary(result: "Predictions", json_rows: list[Any] | None) -> None:
    """`json_rows` are None unless JSON is asked for."""
    if json_rows is not None:
        import orjson

        rows = {"rows": json_rows} if result.output is None else {}
        summary = {name: value for name, value in vars(result).items() if name != "rows"}
        layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
        sys.stdout.buffer.write(orjson.dumps(rows | summary, default=str, option=layout))
    elif result.output is not None:
        palettes = result.palettes
        print_table(
            ("palette", "labelled", "coverage", "no label"),
            (
                (each.palette, each.labelled, f"{each.coverage:.1%}", counts_in_words(each.reasons))
                for each in palettes
            ),
        )
        print()
        print_table(
            ("palette", "genres"), ((each.palette, counts_in_words(each.genres)) for each in palettes)
        )
        say(f"Wrote the predictions for {result.pages:,} page{'s' * (result.pages != 1)} to {result.output}.")
