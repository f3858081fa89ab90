from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import genrebench
from genrebench.cli.options import InputArgument, JobsOption, JsonOption, MethodOption, SeedOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.errors import InputError
from genrebench.core.label_origins import WORDING, gold_labels_sentence
from genrebench.core.progress import printable

if TYPE_CHECKING:
    from genrebench.benchmark.evaluation.result import Evaluation, OriginScore, Standing


def evaluate(
    input: InputArgument,
    test: Annotated[
        str | None, typer.Option(metavar="INPUT", help="Train on INPUT and test on this.")
    ] = None,
    folds: Annotated[int, typer.Option(min=2, metavar="K", help="Folds of the cross-validation.")] = 10,
    repeats: Annotated[int, typer.Option(min=1, metavar="R", help="Times to repeat it.")] = 1,
    split: Annotated[
        str,
        typer.Option(metavar="site|random|benchmark", help="Folds by site or at random, or the test split."),
    ] = "site",
    method: MethodOption = "multiview",
    compare: Annotated[
        str | None, typer.Option(metavar="NAME", help="A second method, for a paired test.")
    ] = None,
    renames: Annotated[
        list[str] | None,
        typer.Option(
            "--map", metavar="OLD=NEW", help="Rename a genre; OLD= drops it. Repeat, or use commas."
        ),
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Score this table's genres on the test split. Repeat to compare."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The column of predicted genres, if unclear. Repeat to compare."),
    ] = None,
    name: Annotated[
        list[str] | None,
        typer.Option("--name", metavar="NAME", help="What to call a system of predictions. Repeat for each."),
    ] = None,
    save: Annotated[
        bool, typer.Option("--save", help="Add the scores to the leaderboard in the benchmark's card.")
    ] = False,
    baselines: Annotated[bool, typer.Option(help="Run the majority and character 4-gram baselines.")] = True,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    json: JsonOption = False,
) -> None:
    """Measure a method, or another system's predictions, beside baselines."""
    result = genrebench.evaluate(
        input,
        test=test,
        folds=folds,
        repeats=repeats,
        split=split,
        method=method,
        compare=compare,
        mapping=_mapping(renames or []),
        predictions=predictions,
        columns=column or (),
        names=name or (),
        save=save,
        baselines=baselines,
        seed=seed,
        jobs=jobs,
    )
    (print_json if json else _print_evaluation)(result)


def _mapping(renames: list[str]) -> dict[str, str]:
    pairs = [pair.partition("=") for option in renames for pair in option.split(",") if pair.strip()]
    mapping: dict[str, str] = {}
    for old, equals, new in pairs:
        if not equals:
            raise InputError(f"--map '{old}' has no '='; write it as in --map eshop=shop.")
        if mapping.setdefault(old.strip(), new.strip()) != new.strip():
            raise InputError(f"--map renames '{old.strip()}' twice; give it one new name.")
    return mapping


def _print_evaluation(result: "Evaluation") -> None:
    print(f"{result.pages:,} pages from {result.sites:,} sites; {result.protocol.description}.")
    print(gold_labels_sentence(result.label_origins))
    for origin in result.protocol.predictions:
        confidence = f", with its confidence from '{origin.confidence_column}'" * bool(
            origin.confidence_column
        )
        print(printable(f"{origin.system}: scored the column '{origin.column}'{confidence}."))
    if result.has_enough_pages:
        _print_figures(result)
    _print_genres(result)
    if result.caveat:
        print(f"\n{printable(result.caveat)}")


def _print_figures(result: "Evaluation") -> None:
    from genrebench.benchmark.evaluation.precision import percent_range

    print()
    first = next((origin.system for origin in result.protocol.predictions), result.protocol.method)
    measures = ("micro-F1", "macro-F1", "exact sets") if result.multi_label else ("accuracy", "macro-F1")

    def figures(scores: "Evaluation | OriginScore") -> tuple[object, ...]:
        exact = f"{scores.accuracy:.1%}"
        return (scores.micro_f1, scores.macro_f1, exact) if result.multi_label else (exact, scores.macro_f1)

    def interval(scores: "Evaluation | OriginScore") -> str:
        if result.multi_label:
            return "micro-F1 {:.3f} to {:.3f}".format(*scores.micro_f1_interval)
        return f"accuracy {percent_range(scores.accuracy_interval)}"

    standings = [_standing(row, result.multi_label) for row in result.leaderboard]
    print_table(
        ("system", *measures, f"95% interval of {measures[0]}", "points behind", "paired p"), standings
    )
    low, high = result.macro_f1_interval
    print(printable(f"\nDetails of {first}" if len(standings) > 1 else ""))
    print(f"95% intervals: {interval(result)}, macro-F1 {low:.3f} to {high:.3f}.")
    if result.calibration_error is not None:
        print(f"Calibration error: {result.calibration_error:.3f}.")
    if rows := [(WORDING[name], s.pages, *figures(s), interval(s)) for name, s in result.by_origin.items()]:
        print_table(("gold labels", "pages", *measures, "95% interval"), rows, "By the labels' origin")


def _standing(row: "Standing", multi_label: bool) -> list[object]:
    from genrebench.benchmark.evaluation.precision import percent_range

    cells: list[object] = [f"{row.accuracy:.1%}", row.macro_f1, percent_range(row.interval)]
    if multi_label:
        cells = [row.score, row.macro_f1, f"{row.accuracy:.1%}", "{:.3f} to {:.3f}".format(*row.interval)]
    if not (gap := row.behind):
        return [row.system, *cells, None, None]
    behind = f"{gap.gain * 100:.1f} ({gap.interval[0] * 100:.1f} to {gap.interval[1] * 100:.1f})"
    return [row.system, *cells, behind, f"{gap.p_value:.4f}"]


def _print_genres(result: "Evaluation") -> None:
    from genrebench.benchmark.evaluation.scores import confusion_among

    if result.measured_genres:
        print_table(("genre", "pages", "precision", "recall", "F1"), result.genre_rows(), "By genre")
    genres = result.main_genres
    numbers = [str(number) for number in range(1, len(genres) + 1)]
    rows = zip(numbers, genres, confusion_among(result, genres), strict=True)
    title = "Confusion (columns are the predicted genres)"
    if result.multi_label:
        title = "Confusion of main genres (found, or missed while the column's genre was wrongly given)"
    print_table(("true genre", *numbers), [(f"{n} {name}", *row) for n, name, row in rows], title)
