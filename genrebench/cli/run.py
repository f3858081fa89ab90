from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import genrebench
from genrebench.cli.crawl import print_crawl
from genrebench.cli.options import FolderOption, JobsOption, JsonOption, MethodOption, SeedOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.progress import printable, say

if TYPE_CHECKING:
    from genrebench.api.run import Run


def run(
    recipe: Annotated[Path, typer.Argument(metavar="RECIPE", help="The recipe, a TOML file.")],
    output: FolderOption,
    method: MethodOption = "multiview",
    all_splits: Annotated[bool, typer.Option("--all-splits", help="Train on the test split too.")] = False,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Crawl, build, evaluate, train, predict, compare and report. The same command again resumes."""
    from genrebench.api.crawl import CrawlFailed

    try:
        result = genrebench.run(recipe, output, method=method, all_splits=all_splits, seed=seed, jobs=jobs)
    except CrawlFailed as error:
        (print_json if as_json else print_crawl)(error.info)
        raise
    (print_json if as_json else print_run)(result)


def print_run(result: "Run") -> None:
    from genrebench.benchmark.evaluation.precision import percent_range

    scores = result.evaluation.measured_genres if result.evaluation else {}
    f1, crawl = {genre: score.f1 for genre, score in scores.items()}, result.crawl
    rows = [
        (genre, kept, sum(crawl.rejected.get(genre, {}).values()), crawl.sites.get(genre), f1.get(genre))
        for genre, kept in crawl.kept.items()
    ]
    print_table(("Genre", "Kept", "Rejected", "Sites", "F1"), rows, "Pages by genre")
    if (evaluation := result.evaluation) and evaluation.has_enough_pages:
        protocol, interval = evaluation.protocol.description, percent_range(evaluation.accuracy_interval)
        if evaluation.multi_label:
            interval = "{:.3f} to {:.3f}".format(*evaluation.micro_f1_interval)
            print(f"\nMicro-F1 in {protocol}: {evaluation.micro_f1:.3f} (95% interval {interval})")
        else:
            print(f"\nAccuracy in {protocol}: {evaluation.accuracy:.1%} (95% interval {interval})")
    if evaluation and evaluation.caveat:
        print(printable(evaluation.caveat))
    if result.comparison:
        print_table(*result.comparison.table())
    print(printable(f"\nReport: {result.report}"), flush=True)
    if crawl.shortfalls:
        say(f"The quota is unfilled for {', '.join(crawl.shortfalls)}; the report says why.")
    for notice in result.notices:
        say(notice)
    if result.predictions and not result.audits:
        say(f"To learn how many of the predictions are right: genrebench audit {result.folder}")
